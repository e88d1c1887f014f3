//! The realm's other nodes: which of them live, and which is the least busy.
//!
//! No clocks are compared. A node counts as dead when its pulse has stood still for a lease of this node's own time, in
//! which the database answered this node all along. So an outage of the database ends nobody's lease.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::Contact;
use coop_wire::{PROTOCOL, Time};

use crate::mail::{Bulletin, NodeId, PeerRow, Pulse};

const BEAT_PAUSE: Duration = Duration::from_secs(1);
/// It is over before that node's players have given up on their links, and call another.
const LEASE: Duration = Duration::from_secs(4);
/// Nobody is sent to a node that has been silent for this long.
const DOUBT: Duration = Duration::from_millis(2500);
/// So many are told to a player.
const MAX_NAMED_NODES: usize = 8;

struct Peer {
    row: PeerRow,
    /// When its pulse last changed, or this node last had reason to doubt itself.
    last_sign: Time,
}

#[derive(Default)]
pub(super) struct Peers {
    peers: BTreeMap<NodeId, Peer>,
    last_answer: Time,
    /// `None` while one is with the database.
    next_beat: Option<Time>,
}

impl Peers {
    /// One that is alone on its database never beats.
    pub(super) fn new(now: Time, is_shared: bool) -> Self {
        Self { peers: BTreeMap::new(), last_answer: now, next_beat: is_shared.then_some(now) }
    }

    pub(super) fn take_due_beat(&mut self, now: Time) -> bool {
        self.next_beat.take_if(|due| now >= *due).is_some()
    }

    pub(super) fn note_failed_beat(&mut self, now: Time) {
        self.next_beat = Some(now + BEAT_PAUSE);
    }

    /// Returns those whose leases are over.
    pub(super) fn follow(&mut self, now: Time, rows: Vec<PeerRow>) -> Vec<(NodeId, Pulse)> {
        let was_away = now - std::mem::replace(&mut self.last_answer, now) >= DOUBT;
        self.next_beat = Some(now + BEAT_PAUSE);
        let before = std::mem::take(&mut self.peers);
        for row in rows {
            let unchanged = before.get(&row.id).filter(|peer| peer.row.pulse == row.pulse && !was_away);
            let last_sign = unchanged.map_or(now, |peer| peer.last_sign);
            self.peers.insert(row.id, Peer { row, last_sign });
        }
        let dead = self.peers.values().filter(|peer| now - peer.last_sign >= LEASE);
        dead.map(|peer| (peer.row.id, peer.row.pulse)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.peers.is_empty()
    }

    /// Those that a player of this node could play on.
    pub(super) fn live(&self) -> impl Iterator<Item = &PeerRow> {
        let heard = self.peers.values().filter(|peer| self.last_answer - peer.last_sign < DOUBT);
        heard.map(|peer| &peer.row).filter(|row| row.bulletin.protocol == PROTOCOL)
    }

    /// Those that would take so many more players.
    pub(super) fn with_room_for(&self, players: usize) -> impl Iterator<Item = &PeerRow> {
        let has_room =
            move |it: &Bulletin| !it.is_draining && !it.is_hard_to_reach && it.players + players <= it.max_players;
        self.live().filter(move |row| has_room(&row.bulletin))
    }

    pub(super) fn least_busy(&self, players: usize) -> Option<&PeerRow> {
        self.with_room_for(players).min_by_key(|row| row.bulletin.players)
    }

    /// Until its next bulletin, so that not everyone is sent to the same one.
    pub(super) fn note_sent_to(&mut self, node: NodeId, players: usize) {
        if let Some(peer) = self.peers.get_mut(&node) {
            peer.row.bulletin.players += players;
        }
    }

    pub(super) fn contact_of(&self, node: NodeId) -> Option<Contact> {
        self.live().find(|row| row.id == node).map(|row| row.contact.clone())
    }

    pub(super) fn contacts(&self) -> Vec<Contact> {
        let lasting = self.live().filter(|row| !row.bulletin.is_draining);
        lasting.take(MAX_NAMED_NODES).map(|row| row.contact.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use coop_wire::PlayerKey;

    use super::*;

    /// The seconds at which a node with this pulse counts as dead, if the database answers at `seconds`.
    fn deaths(seconds: impl IntoIterator<Item = u64>, pulse: impl Fn(u64) -> u64) -> Vec<u64> {
        let mut peers = Peers::new(Time::default(), true);
        let is_dead = |&second: &u64| {
            let contact = Contact { key: PlayerKey([1; 32]), addresses: Default::default() };
            let row =
                PeerRow { id: NodeId(1), pulse: Pulse(pulse(second) as i64), contact, bulletin: Bulletin::default() };
            !peers.follow(Time(Duration::from_secs(second)), vec![row]).is_empty()
        };
        seconds.into_iter().filter(is_dead).collect()
    }

    #[test]
    fn a_node_is_dead_after_four_seconds_without_a_pulse() {
        assert_eq!(deaths(0..8, |second| second.min(2)), [6, 7]);
    }

    #[test]
    fn a_minute_without_the_database_ends_no_lease() {
        let back_a_little_later = |second| if (3..65).contains(&second) { 2 } else { second };
        assert_eq!(deaths((0..3).chain(62..70), back_a_little_later), [0; 0]);
    }
}
