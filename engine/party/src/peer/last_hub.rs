//! What a guest keeps of another process's hub, so that it can be the next.

use std::time::Duration;

use coop_wire::PlayerKey;

use super::search::LONGEST_WAIT;
use crate::message::ToMember;
use crate::reasons::Ending;
use crate::record::{LiveState, PartyRecord};

/// A server is waited for this long.
const SERVER_WAIT: Duration = Duration::from_secs(10 * 60);

/// What a peer does whose hub has gone, and who has found no other.
pub(super) enum Prospect {
    /// It starts a hub when its turn comes.
    MaySucceed,
    /// It can only wait so long, and then ends with this.
    Waits(Duration, Ending),
}

#[derive(Default)]
pub(super) struct LastHub(Option<LiveState>);

impl LastHub {
    pub(super) fn new(record: PartyRecord) -> Self {
        Self(Some(record.into()))
    }

    pub(super) fn state(&self) -> Option<&LiveState> {
        self.0.as_ref()
    }

    pub(super) fn record(&self) -> Option<&PartyRecord> {
        self.state().map(|state| &state.record)
    }

    pub(super) fn is_server(&self) -> bool {
        self.record().is_some_and(|record| record.dedicated)
    }

    pub(super) fn prospect(&self, me: PlayerKey) -> Prospect {
        let is_spectator = self.record().is_some_and(|record| record.member_with(me).is_none());
        if self.is_server() {
            Prospect::Waits(SERVER_WAIT, Ending::ServerGone)
        } else if is_spectator {
            Prospect::Waits(LONGEST_WAIT, Ending::HostGone)
        } else {
            Prospect::MaySucceed
        }
    }

    /// The hub's other guests, if one of them or this player could take its place.
    pub(super) fn fellows(&self, me: PlayerKey) -> Vec<PlayerKey> {
        let Some(record) = self.record().filter(|_| matches!(self.prospect(me), Prospect::MaySucceed)) else {
            return Vec::new();
        };
        record.connected().map(|member| member.key).filter(|&key| key != me && key != record.host).collect()
    }

    pub(super) fn follow(&mut self, message: ToMember) {
        let Some(state) = &mut self.0 else {
            return;
        };
        match message {
            ToMember::Record(record) if record.is_sound() => state.record = *record,
            ToMember::Story(story) => state.story = Some(story),
            ToMember::Chests(chests) => state.chests = chests,
            ToMember::Chest(chest) if !state.chests.contains(&chest) => state.chests.push(chest),
            // One that is past the limits changes nothing, and makes the member leave.
            ToMember::PartyAttributes(update) => _ = state.attributes.apply(&update),
            _ => {}
        }
    }
}
