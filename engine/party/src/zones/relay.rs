//! The hub's end of the snapshots: state in from whoever owns it, and out to whoever shares a zone with it.

use std::time::Duration;

use coop_wire::{Snapshot, Time};
use coop_zone::{Avatars, Viewer};

use super::Zones;
use crate::context::{HubContext, LinkRole};
use crate::ids::{LinkId, MAX_SEATS, Seat};
use crate::message::ToMember;
use crate::record::PartyRecord;

const ROUND_TRIP_PAUSE: Duration = Duration::from_secs(1);
/// A round trip that moves by fewer milliseconds than this is not worth a message.
const ROUND_TRIP_STEP: u16 = 3;
const LONGEST_ROUND_TRIP: Duration = Duration::from_millis(9999);

#[derive(Default)]
pub(crate) struct Relay {
    avatars: Avatars,
    /// In milliseconds, as last sent out.
    round_trips: [u16; MAX_SEATS],
    next_round_trips: Time,
}

impl Relay {
    pub(crate) fn round_trip_ms(&self, seat: Seat) -> u16 {
        self.round_trips.get(seat.index()).copied().unwrap_or_default()
    }

    pub(crate) fn welcome(&self, cx: &mut HubContext, link: LinkId) {
        cx.links.send(link, &ToMember::RoundTrips(self.round_trips));
    }

    /// The game on the seat's new link may have another clock than the last.
    pub(crate) fn handle_new_link(&mut self, seat: Seat) {
        self.avatars.remove(seat);
    }

    pub(crate) fn handle_snapshot(&mut self, cx: &HubContext, zones: &mut Zones, seat: Seat, snapshot: &Snapshot) {
        self.avatars.handle_snapshot(seat, snapshot);
        for tick in &snapshot.zones {
            zones.handle_state(cx, seat, tick);
        }
    }

    /// Call it once a tick.
    pub(crate) fn send(&mut self, cx: &mut HubContext, zones: &Zones) {
        for seat in Seat::first(MAX_SEATS).filter(|&seat| cx.links.of_seat(seat).is_none()) {
            self.avatars.remove(seat);
        }
        cx.links.send_snapshots(cx.now, |role| self.snapshot_for(role, &cx.record, zones));
        self.send_round_trips(cx);
    }

    fn snapshot_for(&self, role: LinkRole, record: &PartyRecord, zones: &Zones) -> Option<(Snapshot, Viewer)> {
        let (player, seen_through) = match role {
            LinkRole::Caller { .. } => return None,
            LinkRole::Player(seat) => (Some(seat), seat),
            LinkRole::Spectator { watches } => (None, watches),
        };
        let mut snapshot = self.avatars.snapshot_for(player);
        for &(instance, _) in record.member(seen_through).into_iter().flat_map(|member| &member.presence.zones) {
            let is_their_own =
                player.is_some() && record.zone(instance).is_some_and(|zone| zone.status.owner == player);
            if !is_their_own {
                snapshot.zones.extend(zones.state(instance));
            }
        }
        let eyes = self.avatars.position(seen_through).map(|position| (seen_through, position));
        Some((snapshot, Viewer::new(eyes, Seat::first(MAX_SEATS).collect())))
    }

    fn send_round_trips(&mut self, cx: &mut HubContext) {
        if cx.now < self.next_round_trips {
            return;
        }
        let mut measured = [0; MAX_SEATS];
        for (_, link) in cx.links.iter() {
            if let (LinkRole::Player(seat), Some(round_trip)) = (link.role, link.channel.round_trip()) {
                measured[seat.index()] = round_trip.min(LONGEST_ROUND_TRIP).as_millis() as u16;
            }
        }
        let has_moved = |(new, old): (u16, u16)| new.abs_diff(old) >= ROUND_TRIP_STEP;
        if measured.into_iter().zip(self.round_trips).any(has_moved) {
            self.round_trips = measured;
            self.next_round_trips = cx.now + ROUND_TRIP_PAUSE;
            cx.send_to_all(&ToMember::RoundTrips(self.round_trips));
        }
    }
}
