//! Who has a steady link to which hub.

use std::time::Duration;

use coop_party::{PlayerKey, Route, Status};

use crate::network::{Node, SERVER};
use crate::party::{SERVER_KEY, key};
use crate::player::Process;
use crate::{PlayerId, Sim, SimGame};

/// A game that has had no frame for longer shows an old picture of the party.
const STALL: Duration = Duration::from_millis(100);

/// A player's link to a hub, which may be in their own process. It is the same for as long as nothing is lost on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    pub(crate) hub: PlayerKey,
    pub(crate) node: Node,
    player: PlayerId,
    route: Route,
}

impl<G: SimGame> Sim<G> {
    /// `Some` if both ends show that the player is seated, and nothing is cut between them.
    pub(crate) fn touch(&self, id: PlayerId) -> Option<Touch> {
        let player = &self.players[id.0];
        let record = player.member.record().filter(|record| record.open && self.is_live(player))?;
        let node = if record.host == SERVER_KEY { SERVER } else { self.host_of(player, record.host)? };
        let is_linked = node == id.0 || self.network.are_linked(self.time(), id.0, node);
        is_linked.then_some(Touch { hub: record.host, node, player: id, route: player.member.route() })
    }

    fn host_of(&self, guest: &Process<G>, host: PlayerKey) -> Option<Node> {
        let host = self.players.iter().rfind(|it| key(it.setup.key) == host)?;
        let record = host.member.record().filter(|_| host.member.hosts() && self.is_live(host))?;
        record.members.iter().any(|it| it.connected && it.key == key(guest.setup.key)).then_some(host.id)
    }

    fn is_live(&self, player: &Process<G>) -> bool {
        let has_frames = player.next_frame.is_some() && self.time() - player.last_frame < STALL;
        has_frames && *player.member.status() == Status::Seated && !player.member.is_adrift()
    }
}
