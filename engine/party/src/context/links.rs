//! A hub's connections, and what waits to leave on them.

use std::collections::{BTreeMap, VecDeque};

use coop_wire::{Channel, Interest, Packet, PlayerKey, Snapshot, Time, WireError};

use crate::ids::{LinkId, Seat};
use crate::message::ToMember;

#[derive(Debug)]
pub enum HubOutput {
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The hub has already forgotten it.
    Close(LinkId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkRole {
    /// It was opened then, and its greeting has not been accepted.
    Caller {
        since: Time,
    },
    Player(Seat),
    /// It is shown the zone of the player in that seat.
    Spectator {
        watches: Seat,
    },
}

pub(crate) struct Link {
    pub(crate) key: PlayerKey,
    pub(crate) role: LinkRole,
    pub(crate) channel: Channel,
}

#[derive(Default)]
pub(crate) struct Links {
    links: BTreeMap<LinkId, Link>,
    output: VecDeque<HubOutput>,
}

impl Links {
    pub(crate) fn open(&mut self, now: Time, id: LinkId, key: PlayerKey) {
        self.links.insert(id, Link { key, role: LinkRole::Caller { since: now }, channel: Channel::default() });
    }

    pub(crate) fn get(&self, id: LinkId) -> Option<&Link> {
        self.links.get(&id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|(&id, link)| (id, link))
    }

    /// Those that `which` picks.
    pub(crate) fn select(&self, which: impl Fn(&Link) -> bool) -> Vec<LinkId> {
        self.iter().filter(|(_, link)| which(link)).map(|(id, _)| id).collect()
    }

    pub(crate) fn of_seat(&self, seat: Seat) -> Option<(LinkId, &Link)> {
        self.iter().find(|(_, link)| link.role == LinkRole::Player(seat))
    }

    pub(crate) fn spectators(&self) -> impl Iterator<Item = PlayerKey> {
        self.links.values().filter(|link| link.is_spectator()).map(|link| link.key)
    }

    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    pub(crate) fn set_role(&mut self, id: LinkId, role: LinkRole) {
        if let LinkRole::Player(seat) = role {
            assert!(self.of_seat(seat).is_none(), "a seat has one link");
        }
        self.links.get_mut(&id).expect("only an open link is given a role").role = role;
    }

    pub(crate) fn send(&mut self, id: LinkId, message: &ToMember) {
        self.output.push_back(HubOutput::Send(id, coop_wire::encode(message)));
    }

    pub(crate) fn send_to_each(&mut self, message: &ToMember, which: impl Fn(LinkId, &Link) -> bool) {
        let packet = std::cell::LazyCell::new(|| coop_wire::encode(message));
        for (&id, link) in &self.links {
            if which(id, link) {
                self.output.push_back(HubOutput::Send(id, packet.clone()));
            }
        }
    }

    /// Sends one tick of state on each link for whose role `make` gives one.
    pub(crate) fn send_snapshots<I: Interest>(&mut self, now: Time, make: impl Fn(LinkRole) -> Option<(Snapshot, I)>) {
        for (&id, link) in &mut self.links {
            if let Some((snapshot, interest)) = make(link.role) {
                link.channel
                    .send(now, snapshot, &interest, |packet| self.output.push_back(HubOutput::Send(id, packet)));
            }
        }
    }

    /// The snapshot that `datagram` completes, if that is newer than any before on its link.
    pub(crate) fn receive_snapshot(
        &mut self,
        now: Time,
        id: LinkId,
        datagram: &[u8],
    ) -> Result<Option<Snapshot>, WireError> {
        self.links.get_mut(&id).expect("only an open link is heard").channel.receive(now, datagram)
    }

    /// With `last_words` it is ended from this side. Without, it has ended already.
    pub(super) fn remove(&mut self, id: LinkId, last_words: Option<&ToMember>) -> Option<LinkRole> {
        if let Some(last_words) = last_words {
            self.send(id, last_words);
            self.output.push_back(HubOutput::Close(id));
        }
        self.links.remove(&id).map(|link| link.role)
    }

    /// The hub is stopping, so nothing else needs to know.
    pub(crate) fn close_all(&mut self, last_words: &ToMember) {
        for id in self.select(|_| true) {
            self.remove(id, Some(last_words));
        }
    }

    pub(crate) fn poll_output(&mut self) -> Option<HubOutput> {
        self.output.pop_front()
    }
}

impl Link {
    pub(crate) fn is_spectator(&self) -> bool {
        matches!(self.role, LinkRole::Spectator { .. })
    }
}
