//! A member's end: asking for doors, and ordering the game to where its player should be.

use coop_wire::LoadId;
use coop_zone::seam::Location;

use super::leash::Leash;
use crate::context::MemberContext;
use crate::ids::Seat;
use crate::message::{Door, ToHub, Way};
use crate::reasons::Rejection;
use crate::record::PartyRecord;
use crate::seam::{Companion, Game, Orders, Report, Travel};
use crate::zones::LoadedZones;

#[derive(Default)]
pub(crate) struct Traveller {
    /// How many doors it has asked for.
    doors: u32,
    /// The last of them, until the hub has answered it.
    unanswered: Option<Door>,
    /// The load in which the player stood at the last frame.
    last_load: Option<LoadId>,
    leash: Leash,
}

impl Traveller {
    /// Until the hub has answered a door, the record may show the place just left, or an instance that is about to end.
    pub(crate) fn is_answered(&self, cx: &MemberContext, record: &PartyRecord) -> bool {
        record.member(cx.seat).is_some_and(|me| me.last_answered_door == self.doors || cx.config.spectates)
    }

    pub(crate) fn take_door(&mut self, cx: &mut MemberContext, to: Location, way: Way) {
        if cx.config.spectates {
            return;
        }
        self.doors += 1;
        let door = Door { to, way, number: self.doors };
        self.unanswered = Some(door);
        cx.send(&ToHub::Door(door));
    }

    pub(crate) fn visit(&mut self, cx: &mut MemberContext, record: &PartyRecord, seat: Seat) -> Result<(), Rejection> {
        let friend =
            record.connected().find(|member| member.seat == seat && seat != cx.seat).ok_or(Rejection::NoSuchFriend)?;
        self.leash.visit(cx.now, seat);
        let is_elsewhere = record.member(cx.seat).is_some_and(|me| me.destination != friend.destination);
        if is_elsewhere && let Some(location) = record.location_of(friend.destination) {
            self.take_door(cx, location, Way::Asked);
        }
        Ok(())
    }

    pub(crate) fn handle_record(&mut self, cx: &MemberContext, record: &PartyRecord) {
        if self.is_answered(cx, record) {
            self.unanswered = None;
        }
    }

    /// Takes the first record on a new link. A door that this hub has not heard of is asked for again.
    pub(crate) fn handle_new_hub(&mut self, cx: &mut MemberContext, record: &PartyRecord) {
        self.handle_record(cx, record);
        self.doors = record.member(cx.seat).map_or(0, |me| me.last_answered_door);
        if let Some(door) = self.unanswered.take() {
            self.take_door(cx, door.to, door.way);
        }
    }

    /// A player who has two zones loaded, and now stands in the other, has walked through a door.
    pub(crate) fn note_crossing(&mut self, cx: &mut MemberContext, report: &Report) {
        if let [entered, left] = &report.zones[..]
            && Some(left.load) == self.last_load
        {
            self.take_door(cx, entered.location, Way::Walked);
        }
        self.last_load = report.zones.first().map(|zone| zone.load);
    }

    /// Gives `go_to` and `hold`. A member that has no link is not sent anywhere, as its record may be out of date.
    pub(crate) fn order_travel(
        &self,
        cx: &MemberContext,
        record: &PartyRecord,
        zones: &LoadedZones,
        may_travel: bool,
        game: &dyn Game,
        orders: &mut Orders,
    ) {
        let Some(me) = record.member(cx.seat) else {
            return;
        };
        let must_travel = !zones.has_arrived(record, me.destination) && self.is_answered(cx, record);
        let destination = record.location_of(me.destination).filter(|_| must_travel && may_travel);
        orders.go_to = destination.filter(|&place| game.name_of(place).is_some());
        orders.hold = zones.is_at_barrier(cx.now, record, me.destination);

        let others = record.bound_for(me.destination).filter(|other| !cx.is_me(other.seat));
        orders.companions.clear();
        orders.companions.extend(others.map(|other| Companion { seat: other.seat, loadout: other.loadout }));
    }

    /// Gives `recall`, from the puppets that are in the orders.
    pub(crate) fn order_recall(
        &mut self,
        cx: &mut MemberContext,
        record: &PartyRecord,
        zones: &LoadedZones,
        report: &Report,
        orders: &mut Orders,
    ) {
        let Some(me) = record.member(cx.seat) else {
            return;
        };
        let is_leashed = record.rules.travel == Travel::Together && record.scene.is_none();
        let leader = record.leader().filter(|leader| is_leashed && leader.destination == me.destination);
        let is_settled = zones.has_arrived(record, me.destination) && self.is_answered(cx, record);
        let in_sight = if is_settled { &orders.puppets[..] } else { &[] };
        orders.recall = self.leash.frame(cx, report, in_sight, leader.map(|leader| leader.seat));
    }
}
