//! Owning a zone: applying each claim once, and telling the hub what the game did.

use std::collections::VecDeque;
use std::sync::Arc;

use super::resume::remember;
use super::zone::Context;
use crate::ids::{ClaimNumber, Epoch};
use crate::seam::{Claim, Enemy, ZoneEvent, ZoneOrders, ZoneReport};
use crate::state::{ActorState, EnemyState, MAX_ACTORS, ProjectileState, ZonePool, ZoneState};
use crate::wire::{Deed, ToHub};
use crate::{ClaimId, InstanceId, MAX_SEATS, Time};

/// Claims beyond this, piled up while the game does not run, are lost.
const MAX_QUEUED_CLAIMS: usize = 4096;
/// More deaths, or hits of its own, than an owner can have on their way to the hub.
const REMEMBERED: usize = 64;

pub(super) struct Owner {
    instance: InstanceId,
    pub(super) epoch: Epoch,
    /// Claims in order of arrival, and whether each has been applied.
    claims: VecDeque<(Claim, bool)>,
    /// By seat, the last claim taken into `claims`.
    accepted: [ClaimNumber; MAX_SEATS],
    settled: [ClaimNumber; MAX_SEATS],
    pub(super) deeds: u32,
    /// The enemies of the last report, in the order of their ids.
    pub(super) living: Vec<Enemy>,
    /// The list of the report before, kept for its memory.
    spare: Vec<Enemy>,
    pool: ZonePool,
    /// The game has reported since it was told that it is the owner.
    started: bool,
    pub(super) last_state: Option<Arc<ZoneState>>,
    /// The latest. The hub may never accept them, if it has already chosen another owner.
    pub(super) deaths: VecDeque<Deed>,
    pub(super) own_claims: VecDeque<Claim>,
}

impl Owner {
    pub(super) fn new(instance: InstanceId, epoch: Epoch, settled: [ClaimNumber; MAX_SEATS]) -> Self {
        let (claims, deaths, own_claims, living, spare, pool) = Default::default();
        Self {
            instance,
            epoch,
            claims,
            accepted: settled,
            settled,
            deeds: 0,
            living,
            spare,
            pool,
            started: false,
            last_state: None,
            deaths,
            own_claims,
        }
    }

    /// Takes a claim, unless it has been here before.
    pub(super) fn queue(&mut self, claim: Claim) {
        let accepted = &mut self.accepted[claim.id.attacker.index()];
        if !accepted.covers(claim.id.number) && self.claims.len() < MAX_QUEUED_CLAIMS {
            *accepted = claim.id.number;
            self.claims.push_back((claim, false));
        }
    }

    /// Takes the queued claims off the HP of `enemies`, as a mirror's prediction does, so that the game never shows
    /// more than it did. A claim that kills is left for the game's own death path, and finds its enemy at 1 HP.
    pub(super) fn inherit(&mut self, mut enemies: Vec<Enemy>) {
        for (claim, _) in self.claims.clone() {
            if let Some(enemy) = enemies.iter_mut().find(|enemy| enemy.id == claim.hit.enemy) {
                let left = enemy.hp.now.saturating_sub(claim.hit.damage);
                enemy.hp.now = left.max(1);
                if left > 0 {
                    self.settle(claim.id);
                }
            }
        }
        self.living = enemies;
    }

    pub(super) fn frame(&mut self, context: &mut Context, report: &ZoneReport, orders: &mut ZoneOrders) {
        let mut before = std::mem::take(&mut self.living);
        // A game may report a death before the blow that caused it, and the hub counts no hit on the dead.
        let is_hit = |event: &&ZoneEvent| matches!(event, ZoneEvent::Hit { .. });
        for &event in report.events.iter().filter(is_hit).chain(report.events.iter().filter(|it| !is_hit(it))) {
            match event {
                ZoneEvent::Hit { hit, applied } => {
                    let claim = context.claim(self.instance, hit);
                    remember(&mut self.own_claims, REMEMBERED, claim);
                    self.queue(claim);
                    applied.then(|| self.settle(claim.id));
                }
                ZoneEvent::Settled(claim) => self.settle(claim),
                ZoneEvent::Died { enemy: id, bounty } => {
                    let last = before.binary_search_by_key(&id, |enemy| enemy.id).map(|index| before.remove(index));
                    let enemy =
                        EnemyState::pack(&last.unwrap_or(Enemy { id, ..Enemy::default() }), context.now.into(), &[]);
                    self.tell(context, Deed::Died { enemy, bounty });
                }
                ZoneEvent::ChestOpened { chest, bounty } => self.tell(context, Deed::ChestOpened { chest, bounty }),
                ZoneEvent::HitPlayer { victim, damage } => self.tell(context, Deed::HitPlayer { victim, damage }),
                ZoneEvent::Cleared => self.tell(context, Deed::Cleared),
            }
        }
        let mut living = std::mem::take(&mut self.spare);
        living.clone_from(&report.enemies);
        living.sort_unstable_by_key(|enemy| enemy.id);
        for left in before.iter().filter(|old| living.binary_search_by_key(&old.id, |enemy| enemy.id).is_err()) {
            self.tell(context, Deed::Despawned(left.id));
        }
        (self.living, self.spare, self.started) = (living, before, true);
        self.order_claims(orders);
    }

    pub(super) fn order_claims(&self, orders: &mut ZoneOrders) {
        orders.claims.extend(self.claims.iter().filter(|(_, applied)| !applied).map(|&(claim, _)| claim));
    }

    pub(super) fn tell(&mut self, context: &mut Context, deed: Deed) {
        if matches!(deed, Deed::Died { .. }) {
            remember(&mut self.deaths, REMEMBERED, deed);
        }
        if !matches!(deed, Deed::HitPlayer { .. }) {
            self.deeds += 1;
            context.recent.note_deed(context.now, context.record, self.instance, deed);
        }
        context.send(&ToHub::Deed { instance: self.instance, epoch: self.epoch, deed });
    }

    /// While a claim is applied ahead of an earlier one, HP and the settled numbers disagree, and the last state stands.
    pub(super) fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        if self.started && self.claims.iter().all(|(_, applied)| !applied) {
            let (at, last) = (now.into(), self.last_state.take().unwrap_or_default());
            self.last_state = Some(self.pool.fill(|state| {
                let (enemies, projectiles) =
                    (std::mem::take(&mut state.enemies), std::mem::take(&mut state.projectiles));
                *state = ZoneState {
                    at,
                    instance: self.instance,
                    epoch: self.epoch,
                    fighting: report.fighting,
                    grip: report.grip,
                    checkpoint: report.checkpoint,
                    deeds: self.deeds,
                    settled: self.settled,
                    enemies: listed(enemies, self.living.iter().map(|it| EnemyState::pack(it, at, &last.enemies))),
                    projectiles: listed(
                        projectiles,
                        report.projectiles.iter().map(|it| ProjectileState::pack(it, at, &last.projectiles)),
                    ),
                };
            }));
        }
        self.last_state.clone()
    }

    /// A game may apply claims out of order, but an attacker's settled number passes only those that it has applied.
    fn settle(&mut self, id: ClaimId) {
        let mut blocked = false;
        self.claims.retain_mut(|(claim, applied)| {
            if claim.id.attacker != id.attacker {
                return true;
            }
            *applied |= claim.id == id;
            blocked |= !*applied;
            if !blocked {
                self.settled[id.attacker.index()] = claim.id.number;
            }
            blocked
        });
    }
}

/// Actors as the wire needs them, whatever the game reported.
fn listed<const N: usize>(
    mut actors: Vec<ActorState<N>>,
    reported: impl Iterator<Item = ActorState<N>>,
) -> Vec<ActorState<N>> {
    actors.clear();
    actors.extend(reported);
    actors.sort_unstable_by_key(|actor| actor.id);
    actors.dedup_by_key(|actor| actor.id);
    actors.truncate(MAX_ACTORS);
    actors
}
