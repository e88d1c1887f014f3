//! A visitor's end of the plaza: their own body out, and the others' in.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::seam::{Companion, Location, Orders, Puppet, Report, Role, ZoneOrders};
use coop_wire::{Channel, InstanceId, Packet, ParticipantId, Snapshot, Time, WireError};
use coop_zone::{Cadence, OwnAvatar, Puppets, Viewer};
use glam::Vec3;

use crate::message::Presence;

/// Another player in the same copy of the plaza.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub seat: ParticipantId,
    pub name: String,
}

pub(super) struct PlazaView {
    instance: InstanceId,
    location: Location,
    me: ParticipantId,
    others: BTreeMap<ParticipantId, Presence>,
    channel: Channel,
    cadence: Cadence,
    own_avatar: OwnAvatar,
    puppets: Puppets,
    recall: Option<Vec3>,
}

impl PlazaView {
    pub(super) fn new(
        now: Time,
        instance: InstanceId,
        location: Location,
        me: ParticipantId,
        others: Vec<Presence>,
    ) -> Self {
        Self {
            instance,
            location,
            me,
            others: others.into_iter().map(|other| (other.participant, other)).collect(),
            channel: Channel::default(),
            cadence: Cadence::new(now),
            own_avatar: OwnAvatar::default(),
            puppets: Puppets::default(),
            recall: None,
        }
    }

    pub(super) fn me(&self) -> ParticipantId {
        self.me
    }

    pub(super) fn location(&self) -> Location {
        self.location
    }

    pub(super) fn round_trip(&self) -> Option<Duration> {
        self.channel.round_trip()
    }

    pub(super) fn neighbours(&self) -> impl Iterator<Item = Neighbour> {
        self.others.values().map(|other| Neighbour { seat: other.participant, name: other.name.to_string() })
    }

    pub(super) fn handle_presence(&mut self, presence: Presence) {
        self.others.insert(presence.participant, presence);
    }

    pub(super) fn handle_departure(&mut self, participant: ParticipantId) {
        self.others.remove(&participant);
        self.puppets.forget(participant);
    }

    pub(super) fn handle_recall(&mut self, spot: Vec3) {
        self.recall = Some(spot).filter(|spot| spot.is_finite());
    }

    pub(super) fn handle_datagram(&mut self, arrived: Time, datagram: &[u8]) -> Result<(), WireError> {
        let snapshot = self.channel.receive(arrived, datagram)?;
        if let Some(echo) = self.channel.take_echo() {
            self.cadence.note(echo);
        }
        if let Some(snapshot) = snapshot {
            self.puppets.handle_snapshot(arrived, &snapshot);
        }
        Ok(())
    }

    pub(super) fn is_loaded_in(&self, report: &Report) -> bool {
        report.zones.first().is_some_and(|zone| zone.location.is_same_zone(self.location))
    }

    pub(super) fn order(&mut self, now: Time, report: &Report, orders: &mut Orders) {
        let is_here = self.is_loaded_in(report);
        orders.seat = self.me;
        orders.go_to = Some(self.location).filter(|_| report.safe && !is_here);
        orders.recall = self.recall.take().filter(|_| is_here);
        orders.companions.extend(self.others.values().map(|other| Companion::new(other.participant, other.loadout)));
        let Some(zone) = report.zones.first().filter(|_| is_here) else {
            return;
        };
        orders.zones.push_mut(ZoneOrders::idle(zone.load, Some(self.instance))).role = Role::Mirror;
        for &seat in self.others.keys().filter(|&&seat| seat != self.me) {
            if let Some(avatar) = self.puppets.play(now, seat, |instance| instance == self.instance) {
                orders.puppets.push(Puppet::new(seat, avatar));
            }
        }
    }

    /// Call it in each frame, with the time since the last. It sends in those that are due.
    pub(super) fn send(&mut self, now: Time, dt: Duration, report: &Report, transmit: impl FnMut(Packet)) {
        if self.cadence.is_due(now, dt) {
            let standing = report.avatar.filter(|_| self.is_loaded_in(report)).map(|avatar| (avatar, self.instance));
            let mut snapshot = Snapshot::default();
            snapshot.avatars.extend(self.own_avatar.sample(now, self.me, standing));
            self.channel.send(now, snapshot, &Viewer::default(), transmit);
        }
    }
}
