//! One copy of the public zone: who is in it, and their bodies.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::LinkId;
use coop_party::seam::{Loadout, Location};
use coop_wire::snapshot::PoseRow;
use coop_wire::{Channel, InstanceId, Name, ParticipantId, ParticipantSet, Time, WireError};
use coop_zone::{Avatars, Viewer};

use super::links::Links;
use super::stride::Stride;
use crate::message::{Presence, ToVisitor};

/// Strangers go to another copy from here on.
pub(super) const SIZE: usize = 200;
/// Friends of those who are in it still get in, up to this.
pub(super) const SIZE_WITH_FRIENDS: usize = 240;
/// 8 kB a second is 266 bytes a tick. A packet's headers take 63 of those, and chat needs some.
const SNAPSHOT_BYTES: usize = 160;
const RECALL_PAUSE: Duration = Duration::from_secs(1);

struct Occupant {
    presence: Presence,
    channel: Channel,
    stride: Stride,
    next_recall: Time,
}

pub(super) struct Plaza {
    instance: InstanceId,
    location: Location,
    top_speed: f32,
    occupants: BTreeMap<LinkId, Occupant>,
    avatars: Avatars,
    /// Ids are given in turn, so that a newcomer is not shown where the last to leave stood.
    last_given: ParticipantId,
}

impl Plaza {
    pub(super) fn new(instance: InstanceId, location: Location, top_speed: f32) -> Self {
        let last_given = ParticipantId::from(u8::MAX);
        Self { instance, location, top_speed, occupants: BTreeMap::new(), avatars: Avatars::default(), last_given }
    }

    pub(super) fn len(&self) -> usize {
        self.occupants.len()
    }

    pub(super) fn has(&self, link: LinkId) -> bool {
        self.occupants.contains_key(&link)
    }

    pub(super) fn links(&self) -> impl Iterator<Item = LinkId> {
        self.occupants.keys().copied()
    }

    pub(super) fn enter(&mut self, links: &mut Links, link: LinkId, name: Name, loadout: Loadout) {
        let taken = ParticipantSet::from_iter(self.occupants.values().map(|occupant| occupant.presence.participant));
        let ids = ParticipantId::first(SIZE_WITH_FRIENDS);
        let mut in_turn = ids.clone().filter(|&id| id > self.last_given).chain(ids);
        let me = in_turn.find(|&id| !taken.contains(id)).expect("nobody is sent to a full plaza");
        self.last_given = me;

        let others = self.occupants.values().map(|occupant| occupant.presence.clone()).collect();
        links.send(link, &ToVisitor::Plaza { instance: self.instance, location: self.location, me, others });
        let presence = Presence { participant: me, name, loadout };
        links.send_to_all(self.links(), &ToVisitor::Present(presence.clone()));
        let occupant =
            Occupant { presence, channel: Channel::default(), stride: Stride::default(), next_recall: Time::default() };
        self.occupants.insert(link, occupant);
    }

    pub(super) fn leave(&mut self, links: &mut Links, link: LinkId) {
        if let Some(Occupant { presence, .. }) = self.occupants.remove(&link) {
            self.avatars.remove(presence.participant);
            links.send_to_all(self.links(), &ToVisitor::Departed(presence.participant));
        }
    }

    pub(super) fn set_loadout(&mut self, links: &mut Links, link: LinkId, loadout: Loadout) {
        let Some(occupant) = self.occupants.get_mut(&link).filter(|it| it.presence.loadout != loadout) else {
            return;
        };
        occupant.presence.loadout = loadout;
        let news = ToVisitor::Present(occupant.presence.clone());
        links.send_to_all(self.links().filter(|&other| other != link), &news);
    }

    /// Returns how many actors it had, which its sender pays for.
    pub(super) fn handle_datagram(
        &mut self,
        links: &mut Links,
        now: Time,
        link: LinkId,
        datagram: &[u8],
    ) -> Result<usize, WireError> {
        let Some(occupant) = self.occupants.get_mut(&link) else {
            return Ok(0);
        };
        let Some(snapshot) = occupant.channel.receive(now, datagram)? else {
            return Ok(0);
        };
        let me = occupant.presence.participant;
        let position = snapshot.avatar(me).map(|avatar| PoseRow::of(&avatar.row).position());
        match position.map_or(Ok(()), |position| occupant.stride.step(now, position, self.top_speed)) {
            Ok(()) => self.avatars.handle_snapshot(me, &snapshot),
            Err(_) if now < occupant.next_recall => {}
            Err(spot) => {
                occupant.next_recall = now + RECALL_PAUSE;
                links.send(link, &ToVisitor::Recall(spot.into()));
            }
        }
        Ok(snapshot.actor_count())
    }

    /// Call it once a tick.
    pub(super) fn send_snapshots(&mut self, links: &mut Links, now: Time) {
        for (&link, occupant) in &mut self.occupants {
            let me = occupant.presence.participant;
            let eyes = self.avatars.position(me).map(|position| (me, position));
            let viewer = Viewer::new(eyes, ParticipantSet::default()).with_budget(SNAPSHOT_BYTES);
            occupant
                .channel
                .send(now, self.avatars.snapshot_for(Some(me)), &viewer, |packet| links.transmit(link, packet));
        }
    }
}
