//! Claims, deaths, knock-outs and the one outcome of each fight.

use std::time::Duration;

use super::Hub;
use crate::record::ZoneRecord;
use crate::reward::Source;
use crate::seam::{Bounty, Claim};
use crate::state::{EnemyState, Tally};
use crate::wire::ToMember;
use crate::{ActorId, InstanceId, MemberRecord, Outcome, Reward, Seat, Time, UnixTime};

/// When everyone is down, a blow or a revive that is on its way still has this long to land.
const WIPE_GRACE: Duration = Duration::from_secs(1);
/// A run that is won goes home after this long.
const VICTORY_PAUSE: Duration = Duration::from_secs(4);
/// Bounds what an owner can make the hub remember of one instance.
const MAX_GONE: usize = 1 << 20;

impl Hub {
    pub(super) fn forward_claim(&mut self, seat: Seat, instance: InstanceId, claim: Claim) {
        let own = |member: &MemberRecord| (claim.id.attacker, claim.id.number.boot) == (seat, member.boot);
        let entitled = self.record.member(seat).is_some_and(|member| own(member) && member.has_loaded(instance));
        if let Some(owner) = self.record.zone(instance).and_then(|zone| zone.owner).filter(|_| entitled) {
            self.send(owner, &ToMember::Claim { instance, claim });
        }
    }

    pub(super) fn forward_wound(&mut self, seat: Seat, instance: InstanceId, victim: Seat, damage: u32) {
        if self.owns(seat, instance) {
            self.send(victim, &ToMember::Wounded { instance, damage });
        }
    }

    pub(super) fn accept_death(
        &mut self,
        now: Time,
        seat: Seat,
        instance: InstanceId,
        enemy: EnemyState,
        bounty: Option<Bounty>,
    ) {
        if self.retire(seat, instance, Source::Enemy(enemy.id)) {
            self.broadcast(&ToMember::Died { instance, enemy }, |member| {
                member.seat != seat && member.has_loaded(instance)
            });
            if let Some(bounty) = bounty {
                self.reward(now, instance, Source::Enemy(enemy.id), bounty);
            }
        }
    }

    pub(super) fn accept_despawn(&mut self, seat: Seat, instance: InstanceId, enemy: ActorId) {
        if self.retire(seat, instance, Source::Enemy(enemy)) {
            self.broadcast(&ToMember::Despawned { instance, enemy }, |member| {
                member.seat != seat && member.has_loaded(instance)
            });
        }
    }

    pub(super) fn accept_chest(&mut self, now: Time, seat: Seat, instance: InstanceId, chest: ActorId, bounty: Bounty) {
        if self.retire(seat, instance, Source::Chest(chest)) {
            self.reward(now, instance, Source::Chest(chest), bounty);
        }
    }

    pub(super) fn accept_clear(&mut self, now: Time, seat: Seat, instance: InstanceId, damage: Tally) {
        if self.owns(seat, instance) {
            self.end_fight(now, instance, Outcome::Cleared, damage);
        }
    }

    pub(super) fn revive(&mut self, seat: Seat, fallen: Seat, fall: u32) {
        let Some(helper) = self.record.member(seat).filter(|helper| !helper.is_down()) else {
            return;
        };
        let zone = helper.destination;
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
            let here = || self.record.connected().filter(|member| member.has_loaded(instance));
            let all_down = here().next().is_some() && here().all(MemberRecord::is_down);
            zone.all_down = all_down.then(|| zone.all_down.unwrap_or(now));
            let wiped = zone.all_down.is_some_and(|since| now - since >= WIPE_GRACE);
            let pause = if outcome == Some(Outcome::Wiped) { self.config.game.retry_after } else { VICTORY_PAUSE };
            let shown = zone.ended.is_some_and(|at| now - at >= pause);
            let calm = !zone.is_fighting();
            let on_run = self.record.bound_for(instance).any(|member| member.on_run);
            match outcome {
                Some(Outcome::Wiped) if shown => self.replace(instance, if on_run { location } else { self.home }),
                Some(Outcome::Wiped) => {}
                Some(Outcome::Cleared) if shown && on_run => self.end_run(now),
                Some(Outcome::Cleared) => self.raise_all(instance),
                None if calm => self.raise_all(instance),
                None if wiped => self.end_fight(now, instance, Outcome::Wiped, Tally::default()),
                None => {}
            }
        }
    }

    pub(super) fn date(&self, now: Time) -> UnixTime {
        UnixTime(self.config.date.0 + now.0.as_secs())
    }

    fn end_fight(&mut self, now: Time, instance: InstanceId, outcome: Outcome, damage: Tally) {
        if let Some(zone) = self.record.zone_mut(instance).filter(|zone| zone.outcome.is_none()) {
            zone.outcome = Some(outcome);
            self.zones.entry(instance).and_modify(|zone| zone.ended = Some(now));
            self.broadcast(&ToMember::Ended { outcome, damage }, |member| member.occupies(instance));
        }
    }

    fn raise_all(&mut self, instance: InstanceId) {
        for member in self.record.members.iter_mut().filter(|member| member.has_loaded(instance)) {
            member.raised = member.presence.falls;
        }
    }

    fn owns(&self, seat: Seat, instance: InstanceId) -> bool {
        self.record.zone(instance).is_some_and(|zone| zone.owner == Some(seat))
    }

    /// Takes the owner's word that `source` is gone. True the first time only.
    fn retire(&mut self, seat: Seat, instance: InstanceId, source: Source) -> bool {
        let owns = self.owns(seat, instance);
        self.zones.get_mut(&instance).is_some_and(|zone| {
            let first = owns && zone.gone.len() < MAX_GONE && zone.gone.insert(source);
            zone.drop_the_gone();
            first
        })
    }

    /// Everyone in the zone earns their own, held seats too.
    fn reward(&mut self, now: Time, instance: InstanceId, source: Source, bounty: Bounty) {
        let (scaling, date) = (self.record.scaling(instance), self.date(now));
        let recipients = self.record.members.iter().filter(|member| member.occupies(instance));
        for (seat, key) in recipients.map(|member| (member.seat, member.key)).collect::<Vec<_>>() {
            let reward = Reward::new(instance, source, key, bounty, scaling, date);
            self.ledger.owe(key, reward);
            self.send(seat, &ToMember::Owed(vec![reward]));
        }
    }
}
