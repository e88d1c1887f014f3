//! A member's end of the snapshots: its own avatar and zones out, and the others' in.

use std::time::Duration;

use coop_wire::{Channel, Snapshot, SnapshotCounts, Stamp, Time, WireError};
use coop_zone::{Cadence, OwnAvatar, Puppets, Starvation, Viewer};

use super::LoadedZones;
use crate::context::MemberContext;
use crate::ids::{MAX_SEATS, Seat};
use crate::record::PartyRecord;
use crate::seam::{Avatar, Orders, Puppet, Report};

pub(crate) struct StateStream {
    channel: Channel,
    cadence: Cadence,
    own_avatar: OwnAvatar,
    puppets: Puppets,
    /// Each player's round trip to the hub, in milliseconds.
    round_trips: [u16; MAX_SEATS],
}

impl StateStream {
    pub(crate) fn new(now: Time) -> Self {
        Self {
            channel: Channel::default(),
            cadence: Cadence::new(now),
            own_avatar: OwnAvatar::default(),
            puppets: Puppets::default(),
            round_trips: [0; MAX_SEATS],
        }
    }

    /// The newest word on another player's avatar, wherever they are.
    pub(crate) fn avatar(&self, seat: Seat) -> Option<Avatar> {
        self.puppets.newest(seat)
    }

    /// How far that player's puppet has played, on their own clock.
    pub(crate) fn shown(&self, seat: Seat) -> Option<Stamp> {
        self.puppets.shown(seat)
    }

    pub(crate) fn round_trip(&self, seat: Seat) -> Duration {
        Duration::from_millis(self.round_trips.get(seat.index()).copied().unwrap_or_default().into())
    }

    pub(crate) fn starvation(&self) -> Starvation {
        self.puppets.starvation()
    }

    pub(crate) fn counts(&self) -> SnapshotCounts {
        self.channel.counts()
    }

    pub(crate) fn is_congested(&self) -> bool {
        self.channel.is_congested()
    }

    pub(crate) fn stock(&mut self, blanks: impl Iterator<Item = Vec<u8>>) {
        self.channel.stock(blanks);
    }

    pub(crate) fn handle_round_trips(&mut self, round_trips: [u16; MAX_SEATS]) {
        self.round_trips = round_trips;
    }

    pub(crate) fn handle_datagram(
        &mut self,
        arrived: Time,
        datagram: &[u8],
        zones: &mut LoadedZones,
    ) -> Result<(), WireError> {
        let snapshot = self.channel.receive(arrived, datagram)?;
        if let Some(echo) = self.channel.take_echo() {
            self.cadence.note(echo);
        }
        if let Some(snapshot) = snapshot {
            self.puppets.handle_snapshot(arrived, &snapshot);
            for tick in &snapshot.zones {
                zones.handle_state(arrived, tick);
            }
        }
        Ok(())
    }

    /// A seat whose game is another than before has another clock too.
    pub(crate) fn handle_record(&mut self, old: Option<&PartyRecord>, new: &PartyRecord) {
        for seat in Seat::first(MAX_SEATS) {
            let game_in =
                |record: &PartyRecord| record.member(seat).filter(|member| member.connected).map(|member| member.boot);
            if game_in(new).is_none() || game_in(new) != old.and_then(game_in) {
                self.puppets.forget(seat);
            }
        }
    }

    pub(crate) fn handle_new_link(&mut self, now: Time) {
        self.cadence = Cadence::new(now);
        self.channel = Channel::default();
        self.puppets.forget_all();
    }

    pub(crate) fn order_puppets(
        &mut self,
        cx: &MemberContext,
        record: &PartyRecord,
        zones: &LoadedZones,
        orders: &mut Orders,
    ) {
        orders.puppets.clear();
        for member in record.connected().filter(|member| !cx.is_me(member.seat)) {
            if let Some(avatar) = self.puppets.play(cx.now, member.seat, |instance| zones.has(instance)) {
                orders.puppets.push(Puppet { seat: member.seat, avatar });
            }
        }
    }

    /// Call it in each frame, with the time since the last. It sends in those that are due.
    pub(crate) fn send(&mut self, cx: &mut MemberContext, dt: Duration, zones: &mut LoadedZones, report: &Report) {
        if self.channel.is_congested() {
            self.cadence.note_congestion(cx.now);
        }
        let sends = self.cadence.is_due(cx.now, dt) || (!zones.owns_any() && self.cadence.is_worth_an_extra(cx.now));
        if !sends {
            return;
        }
        let mut snapshot = Snapshot::default();
        snapshot.avatars.extend(self.own_avatar.sample(cx.now, cx.seat, report.avatar.zip(zones.instance())));
        snapshot.zones.extend(zones.capture(cx.now, report));
        // The hub takes a short silence in a fight for a stall.
        if snapshot.zones.iter().any(|tick| tick.head.fighting) {
            self.channel.insist();
        }
        // An owner's enemies are for the other players to see.
        let others = self.puppets.positions().filter(|&(seat, _)| seat != cx.seat);
        let viewer = Viewer::new(others, Seat::first(MAX_SEATS).collect());
        self.channel.send(cx.now, snapshot, &viewer, |packet| cx.transmit(packet));
    }
}
