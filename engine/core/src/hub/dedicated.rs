//! A hub in a server, and what that server's operator can do with it.

use super::{Hub, HubConfig, Legacy};
use crate::seam::Story;
use crate::stored::PartyEditor;
use crate::wire::ToMember;
use crate::{PlayerKey, Seat, StoredParty, Time};

impl Hub {
    /// With a `legacy` it goes on from where the server stopped.
    pub(crate) fn dedicated(
        now: Time,
        config: HubConfig,
        stored: StoredParty,
        founder: PlayerKey,
        legacy: Option<Legacy>,
    ) -> Self {
        let mut hub = match legacy {
            Some(legacy) => Self::succeed(now, config, stored, legacy),
            None => Self::new(now, config, stored),
        };
        (hub.record.founder, hub.record.dedicated, hub.record.open) = (founder, true, true);
        hub
    }

    /// So that whoever comes before the founder sees the founder's town.
    pub(crate) fn recall(&mut self, story: Option<Story>) {
        self.chronicle.inherit(story, Vec::new());
    }

    pub(crate) fn spectators(&self) -> Vec<PlayerKey> {
        self.links.values().filter(|link| link.watches.is_some()).map(|link| link.key).collect()
    }

    pub(crate) fn legacy(&self) -> Legacy {
        let (story, chests) = self.chronicle.bequest();
        Legacy { record: self.record.clone(), story, chests }
    }

    /// Nobody is linked to it, and no seat is held.
    pub(crate) fn is_deserted(&self) -> bool {
        self.links.is_empty() && self.record.members.is_empty()
    }

    pub(crate) fn ping_ms(&self, seat: Seat) -> u16 {
        self.pings.0[seat.index()]
    }

    /// Removes the players and spectators whom `who` picks.
    pub(crate) fn expel(&mut self, now: Time, who: impl Fn(PlayerKey) -> bool, why: &str) {
        self.send_away(now, who, why);
        self.settle(now);
    }

    /// Lets the operator change the stored party.
    pub(crate) fn edit_party(&mut self, now: Time, edit: impl FnOnce(&mut PartyEditor)) {
        edit(&mut self.party);
        self.settle(now);
    }

    /// The new founder's story takes the place of the last one's as soon as their game tells it.
    pub(crate) fn set_founder(&mut self, now: Time, founder: PlayerKey) {
        self.record.founder = founder;
        for member in &mut self.record.members {
            member.may_edit = false;
        }
        self.announce("The server's operator has given the party another founder.".into());
        self.settle(now);
    }

    pub(crate) fn order_resync(&mut self) {
        self.announce("Resync: everyone but each zone's owner loads it again.".into());
        self.broadcast(&ToMember::Resync, |_| true);
    }
}
