//! Claims, deaths, knock-outs and the one outcome of each fight.

use std::time::Duration;

use super::Hub;
use super::gone::Death;
use crate::ids::{Epoch, Seats};
use crate::record::ZoneRecord;
use crate::reward::Source;
use crate::seam::Claim;
use crate::wire::{Deed, ToMember};
use crate::{InstanceId, MemberRecord, Outcome, Seat, Time, Travel};

/// When everyone is down, a blow or a revive that is on its way still has this long to land.
const WIPE_GRACE: Duration = Duration::from_secs(1);
/// A run that is won goes home after this long.
const VICTORY_PAUSE: Duration = Duration::from_secs(4);

impl Hub {
    pub(super) fn take_claim(&mut self, seat: Seat, instance: InstanceId, claim: Claim) {
        let own = |member: &MemberRecord| (claim.id.attacker, claim.id.number.boot) == (seat, member.boot);
        let entitled = self.record.member(seat).is_some_and(|member| own(member) && member.has_loaded(instance));
        let Some(zone) = self.zones.get_mut(&instance).filter(|_| entitled) else {
            return;
        };
        let dealt = if zone.gone.has_enemy(claim.hit.enemy) { 0 } else { zone.custody.worth(claim) };
        if !zone.custody.note_claim(claim) {
            return;
        }
        let is_granted = zone.custody.is_granted();
        let damage = zone.score.count(claim.id, dealt).then(|| zone.score.damage());

        let owner = self.record.owner_of(instance).filter(|owner| owner.has_loaded(instance)).map(|owner| owner.seat);
        // An owner has its own claims, and one who is yet to be told gets them all then.
        if let Some(owner) = owner.filter(|&owner| owner != seat && is_granted) {
            self.send(owner, &ToMember::Claim { instance, claim });
        }
        if let Some(damage) = damage {
            let score = ToMember::Dealt { instance, damage, by: seat, count: claim.id.number.count };
            // Each guest tells the next hub of their own hits. The host's copy would go with this hub, so all keep that.
            let by_host = self.record.member(seat).is_some_and(|member| member.key == self.record.host);
            self.broadcast(&score, |member| member.has_loaded(instance) && (by_host || member.seat == seat));
        }
    }

    pub(super) fn accept_deed(&mut self, now: Time, seat: Seat, instance: InstanceId, epoch: Epoch, deed: Deed) {
        if !self.owns(seat, instance, epoch) {
            return;
        }
        if let Deed::HitPlayer { victim, damage } = deed {
            return self.send(victim, &ToMember::Wounded { instance, damage });
        }
        let number = self.zones.get_mut(&instance).map_or(0, |zone| zone.custody.note_deed(epoch));
        let mirrors = |member: &MemberRecord| member.seat != seat && member.has_loaded(instance);
        self.broadcast(&ToMember::Deed { instance, epoch, number, deed }, mirrors);
        self.show(&ToMember::Deed { instance, epoch, number, deed }, Some(instance));
        self.apply_deed(now, instance, deed, self.record.occupants(instance));
    }

    /// Makes it final, and pays for it. True the first time only.
    pub(super) fn apply_deed(&mut self, now: Time, instance: InstanceId, deed: Deed, earners: Seats) -> bool {
        if deed == Deed::Cleared {
            return self.end_fight(now, instance, Outcome::Cleared);
        }
        let (Some((source, bounty)), Some(zone)) = (Source::of(deed), self.zones.get_mut(&instance)) else {
            return false;
        };
        let death = matches!(deed, Deed::Died { .. }).then_some(Death { earners, bounty });
        if !zone.gone.insert(source, death) {
            return false;
        }
        zone.custody.drop_enemies(|enemy| Source::Enemy(enemy) == source);
        if let Some(bounty) = bounty {
            let scaling = self.record.scaling(instance);
            self.reward(now, earners, |earner| source.reward(instance, bounty, scaling, earner));
        }
        true
    }

    pub(super) fn revive(&mut self, seat: Seat, fallen: Seat, fall: u32) {
        let Some(helper) = self.record.member(seat).filter(|helper| !helper.is_down()) else {
            return;
        };
        let zone = helper.presence.zones.first().map_or(helper.destination, |&(instance, _)| instance);
        let may_rise = |member: &&mut MemberRecord| member.has_loaded(zone) && member.presence.falls == fall;
        if self.record.outcome_of(zone) != Some(Outcome::Wiped)
            && let Some(member) = self.record.member_mut(fallen).filter(may_rise)
        {
            member.raised = fall;
        }
    }

    pub(super) fn judge_fights(&mut self, now: Time) {
        for ZoneRecord { instance, location, outcome, .. } in self.record.zones.clone() {
            let Some(zone) = self.zones.get_mut(&instance) else {
                continue;
            };
            let here = || self.record.connected().filter(|member| member.stands_in(instance));
            let all_down = here().next().is_some() && here().all(MemberRecord::is_down);
            zone.all_down = all_down.then(|| zone.all_down.unwrap_or(now));
            let wiped = zone.all_down.is_some_and(|since| now - since >= WIPE_GRACE);
            let pause = if outcome == Some(Outcome::Wiped) { self.config.game.retry_after } else { VICTORY_PAUSE };
            let shown = zone.ended.is_some_and(|at| now - at >= pause);
            let calm = !zone.custody.is_fighting();
            let on_run = self.record.bound_for(instance).any(|member| member.on_run);
            match outcome {
                Some(Outcome::Wiped) if shown => {
                    if on_run && !self.may_try_again(now) {
                        continue;
                    }
                    // Travelling freely, a friend who was only on the way still gets there.
                    let together = self.record.rules.travel == Travel::Together;
                    self.send_to(self.record.home, |it| {
                        !on_run && it.destination == instance && (together || it.stands_in(instance))
                    });
                    self.replace(instance, location);
                }
                Some(Outcome::Wiped) => {}
                Some(Outcome::Cleared) if shown && on_run => self.end_run(now),
                Some(Outcome::Cleared) => self.raise_all(instance),
                None if calm => self.raise_all(instance),
                None if wiped => _ = self.end_fight(now, instance, Outcome::Wiped),
                None => {}
            }
        }
    }

    /// False if it has ended before.
    fn end_fight(&mut self, now: Time, instance: InstanceId, outcome: Outcome) -> bool {
        let record = self.record.zone_mut(instance).filter(|zone| zone.outcome.is_none());
        let Some((record, zone)) = record.zip(self.zones.get_mut(&instance)) else {
            return false;
        };
        (record.outcome, zone.ended) = (Some(outcome), Some(now));
        let ended = ToMember::Ended { outcome, damage: zone.score.damage() };
        if outcome == Outcome::Cleared && self.record.bound_for(instance).any(|member| member.on_run) {
            self.bill_run();
        }
        self.show(&ended, Some(instance));
        self.broadcast(&ended, |member| member.destination == instance || member.stands_in(instance));
        true
    }

    fn raise_all(&mut self, instance: InstanceId) {
        for member in self.record.members.iter_mut().filter(|member| member.stands_in(instance)) {
            member.raised = member.presence.falls;
        }
    }

    pub(super) fn owns(&self, seat: Seat, instance: InstanceId, epoch: Epoch) -> bool {
        self.record.zone(instance).is_some_and(|zone| (zone.owner, zone.epoch) == (Some(seat), epoch))
    }
}
