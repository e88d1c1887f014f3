//! The hub's end: who may get up, when a fight is over, and what follows.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::{InstanceId, Time};
use coop_zone::seam::Outcome;

use crate::context::HubContext;
use crate::ids::Seat;
use crate::instances;
use crate::message::ToMember;
use crate::record::{MemberRecord, ZoneRecord};
use crate::runs::{Runs, fees};
use crate::seam::Travel;
use crate::storage::Storage;
use crate::zones::Zones;

/// When everyone is down, a blow or a revive that is on its way still has this long to land.
pub const WIPE_GRACE: Duration = Duration::from_secs(1);
/// A run that is won goes home after this long.
pub const VICTORY_PAUSE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub(crate) struct Referee {
    /// Since when everyone in an instance has been down.
    all_down: BTreeMap<InstanceId, Time>,
    /// When an instance's fight got its outcome, or this hub learnt of that.
    ended: BTreeMap<InstanceId, Time>,
}

impl Referee {
    /// The first outcome stands.
    pub(crate) fn end_fight(
        &mut self,
        cx: &mut HubContext,
        zones: &mut Zones,
        storage: &mut Storage,
        instance: InstanceId,
        outcome: Outcome,
    ) {
        let Some(damage) = zones.end_fight(cx, instance, outcome) else {
            return;
        };
        self.ended.insert(instance, cx.now);
        if outcome == Outcome::Cleared && cx.record.is_run_in(instance) {
            fees::bill(cx, storage);
        }
        let ended = ToMember::FightEnded { outcome, damage };
        cx.send_to_spectators_of(instance, &ended);
        cx.send_to_players(&ended, |member| member.destination == instance || member.stands_in(instance));
    }

    pub(crate) fn judge(&mut self, cx: &mut HubContext, zones: &mut Zones, runs: &mut Runs, storage: &mut Storage) {
        self.all_down.retain(|&instance, _| cx.record.zone(instance).is_some());
        self.ended.retain(|&instance, _| cx.record.zone(instance).is_some());
        for zone in cx.record.zones.clone() {
            let instance = zone.instance();
            let is_wiped = self.is_wiped(cx, instance);
            let Some(outcome) = zone.status.outcome else {
                if !zones.is_fighting(instance) {
                    raise_all(cx, instance);
                } else if is_wiped {
                    self.end_fight(cx, zones, storage, instance, Outcome::Wiped);
                }
                continue;
            };
            let shown_for = cx.now - *self.ended.entry(instance).or_insert(cx.now);
            if outcome == Outcome::Wiped {
                if shown_for >= cx.config.game.retry_after {
                    retry(cx, runs, storage, zone);
                }
            } else if cx.record.is_run_in(instance) && shown_for >= VICTORY_PAUSE {
                runs.end(cx, storage);
            } else {
                raise_all(cx, instance);
            }
        }
    }

    fn is_wiped(&mut self, cx: &HubContext, instance: InstanceId) -> bool {
        let mut here = cx.record.connected().filter(|member| member.stands_in(instance)).peekable();
        if here.peek().is_none() || !here.all(MemberRecord::is_down) {
            self.all_down.remove(&instance);
            return false;
        }
        cx.now - *self.all_down.entry(instance).or_insert(cx.now) >= WIPE_GRACE
    }
}

/// `helper` has held the button beside `fallen`, who was down for the `fall`th time.
pub(crate) fn revive(cx: &mut HubContext, helper: Seat, fallen: Seat, fall: u32) {
    let helper = cx.member(helper);
    let instance = helper.instance().unwrap_or(helper.destination);
    if helper.is_down() || cx.record.outcome_of(instance) == Some(Outcome::Wiped) {
        return;
    }
    if let Some(fallen) = cx.record.member_mut(fallen)
        && fallen.has_loaded(instance)
        && fallen.presence.falls == fall
    {
        fallen.last_revived_fall = fall;
    }
}

/// A run is tried again if its terms allow. Anywhere else the players go home, and the place starts afresh.
fn retry(cx: &mut HubContext, runs: &mut Runs, storage: &mut Storage, zone: ZoneRecord) {
    let instance = zone.instance();
    if cx.record.is_run_in(instance) {
        if !runs.retry_or_end(cx, storage) {
            return;
        }
    } else {
        // Travelling freely, a friend who was only on the way still gets there.
        let together = cx.record.rules.travel == Travel::Together;
        let goes_home =
            |member: &MemberRecord| member.destination == instance && (together || member.stands_in(instance));
        instances::send_to(cx, cx.record.home, goes_home);
    }
    instances::renew(cx, zone.location);
}

fn raise_all(cx: &mut HubContext, instance: InstanceId) {
    for member in cx.record.members.iter_mut().filter(|member| member.stands_in(instance)) {
        member.last_revived_fall = member.presence.falls;
    }
}
