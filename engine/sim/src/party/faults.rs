//! What can be made to go wrong.

use std::time::Duration;

use coop_party::Packet;

use super::{PlayerId, Sim};
use crate::SimGame;
use crate::network::SERVER;

/// A link that is cut for less than this is not given up.
const BRIEF: Duration = Duration::from_millis(2600);

impl<G: SimGame> Sim<G> {
    /// Ends a process without a word, and any hub in it.
    pub fn kill(&mut self, id: PlayerId) {
        let player = &mut self.players[id.0];
        self.upheaved |= player.peer.take().is_some_and(|peer| peer.hub().is_some());
        player.next_frame = None;
        player.last_frame = self.now;
        self.network.remove(self.now, id.0, false);
    }

    /// Ends a process as its player does: it leaves the party, or with `end` ends it, and finishes its writes.
    pub fn quit(&mut self, id: PlayerId, end: bool) {
        self.leave(id, end);
        self.with_peer(id.0, |peer, now| peer.shut_down(now));
        self.players[id.0].disk.flush(self.now);
        self.kill(id);
    }

    /// Ends a player's game, and lets the hub notice at once. A hub in that process goes on, as a server's would.
    pub fn disconnect(&mut self, id: PlayerId) {
        if self.players[id.0].peer.as_ref().is_some_and(|peer| peer.hub().is_some()) {
            self.players[id.0].next_frame = None;
            return self.with_peer(id.0, |peer, now| peer.detach(now));
        }
        self.kill(id);
        self.network.remove(self.now, id.0, true);
    }

    /// Gives a game no frames for a while, as a long load would. Its network thread goes on.
    pub fn stall(&mut self, id: PlayerId, span: Duration) {
        let next = &mut self.players[id.0].next_frame;
        *next = next.map(|next| next.max(self.now + span));
    }

    /// Cuts a player off from everyone for a while.
    pub fn cut(&mut self, id: PlayerId, span: Duration) {
        self.partition(&[id], span);
    }

    /// Nothing passes between `side` and the others for a while.
    pub fn partition(&mut self, side: &[PlayerId], span: Duration) {
        self.cut_paths(span, false, |from, to| side.contains(&from) != side.contains(&to));
    }

    /// Nothing that a player sends arrives, or with `inbound` nothing that is sent to them.
    pub fn cut_one_way(&mut self, id: PlayerId, inbound: bool, span: Duration) {
        self.cut_paths(span, false, |from, to| id == if inbound { to } else { from });
    }

    /// Holds up all that a player sends and is sent, and then lets it through in one burst.
    pub fn hold(&mut self, id: PlayerId, span: Duration) {
        self.cut_paths(span, true, |from, to| from == id || to == id);
    }

    /// A peer's writes fail for a while.
    pub fn fail_party_writes(&mut self, id: PlayerId, span: Duration) {
        self.players[id.0].disk.failing_until = self.now + span;
    }

    /// A machine sleeps for `span`, and its steady clock gains `leap` besides.
    pub fn suspend(&mut self, id: PlayerId, span: Duration, leap: Duration) {
        self.cut(id, span);
        self.stall(id, span);
        let player = &mut self.players[id.0];
        player.clock.leap(leap);
        player.asleep_until = self.now + span;
        player.peer_due = player.asleep_until;
    }

    /// The peer's writes fail for a while, and the game's until [`Self::make_room`].
    pub(crate) fn fill_disk(&mut self, id: PlayerId, span: Duration) {
        self.fail_party_writes(id, span);
        self.set_game_disk_full(id, true);
    }

    pub(crate) fn make_room(&mut self, id: PlayerId) {
        self.set_game_disk_full(id, false);
    }

    fn set_game_disk_full(&mut self, id: PlayerId, full: bool) {
        let player = &mut self.players[id.0];
        player.game.set_disk_full(full);
        if let Some(witness) = &mut player.witness {
            witness.disk_is_full = full;
        }
    }

    /// No link loses anything from now on.
    pub fn mend_links(&mut self) {
        for conditions in &mut self.network.conditions {
            conditions.loss = 0.0;
        }
    }

    /// Sends the hub raw bytes on a player's link.
    pub fn inject(&mut self, id: PlayerId, packet: Packet) {
        self.players[id.0].send(self.now, packet);
        self.drain(id.0);
    }

    fn cut_paths(&mut self, span: Duration, holds: bool, cuts: impl Fn(PlayerId, PlayerId) -> bool) {
        self.upheaved |= span >= BRIEF;
        let all = (0..self.players.len()).chain([SERVER]);
        for path in all.clone().flat_map(|from| all.clone().map(move |to| (from, to))) {
            if path.0 != path.1 && cuts(PlayerId(path.0), PlayerId(path.1)) {
                self.network.cut(self.now, path, span, holds);
            }
        }
    }
}
