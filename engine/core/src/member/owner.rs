//! Owning a zone: applying each claim once, and telling the hub what the game did.

use std::collections::VecDeque;
use std::sync::Arc;

use super::zone::Context;
use crate::ids::{ClaimNumber, Epoch};
use crate::seam::{Claim, Enemy, ZoneEvent, ZoneOrders, ZoneReport};
use crate::state::{ActorState, EnemyState, MAX_ACTORS, ProjectileState, Tally, ZoneState};
use crate::wire::ToHub;
use crate::{ClaimId, InstanceId, MAX_SEATS, Time};

/// Claims beyond this, piled up while the game does not run, are lost.
const MAX_QUEUED_CLAIMS: usize = 4096;

pub(super) struct Owner {
    instance: InstanceId,
    epoch: Epoch,
    /// Claims in order of arrival, and whether the game has applied each.
    claims: VecDeque<(Claim, bool)>,
    /// By seat, the last claim taken into `claims`.
    accepted: [ClaimNumber; MAX_SEATS],
    settled: [ClaimNumber; MAX_SEATS],
    damage: Tally,
    /// The enemies of the last report, in the order of their ids. `None` before the first.
    living: Option<Vec<Enemy>>,
    last_state: Arc<ZoneState>,
}

impl Owner {
    pub(super) fn new(instance: InstanceId, epoch: Epoch) -> Self {
        Self {
            instance,
            epoch,
            claims: VecDeque::new(),
            accepted: Default::default(),
            settled: Default::default(),
            damage: Tally::default(),
            living: None,
            last_state: Arc::default(),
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

    pub(super) fn frame(&mut self, context: &mut Context, report: &ZoneReport, orders: &mut ZoneOrders) {
        let instance = self.instance;
        let mut before = self.living.take().unwrap_or_default();
        for &event in &report.events {
            match event {
                ZoneEvent::Hit { hit, dealt } => {
                    let claim = context.claim(hit);
                    self.queue(claim);
                    dealt.into_iter().for_each(|dealt| self.settle(claim.id, dealt));
                }
                ZoneEvent::Settled { claim, dealt } => self.settle(claim, dealt),
                ZoneEvent::Died { enemy: id, bounty } => {
                    let last = before.binary_search_by_key(&id, |enemy| enemy.id).map(|index| before.remove(index));
                    let enemy =
                        EnemyState::pack(&last.unwrap_or(Enemy { id, ..Enemy::default() }), context.now.into(), &[]);
                    context.send(&ToHub::Died { instance, enemy, bounty });
                }
                ZoneEvent::ChestOpened { chest, bounty } => {
                    context.send(&ToHub::ChestOpened { instance, chest, bounty })
                }
                ZoneEvent::HitPlayer { victim, damage } => context.send(&ToHub::HitPlayer { instance, victim, damage }),
                ZoneEvent::Cleared => context.send(&ToHub::Cleared { instance, damage: self.damage }),
            }
        }
        let mut living = report.enemies.clone();
        living.sort_unstable_by_key(|enemy| enemy.id);
        for left in before.iter().filter(|old| living.binary_search_by_key(&old.id, |enemy| enemy.id).is_err()) {
            context.send(&ToHub::Despawned { instance, enemy: left.id });
        }
        self.living = Some(living);
        orders.claims.extend(self.claims.iter().filter(|(_, applied)| !applied).map(|&(claim, _)| claim));
    }

    pub(super) fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        let (at, last) = (now.into(), &self.last_state);
        self.last_state = Arc::new(ZoneState {
            at,
            instance: self.instance,
            epoch: self.epoch,
            fighting: report.fighting,
            checkpoint: report.checkpoint,
            settled: self.settled,
            enemies: listed(self.living.as_ref()?.iter().map(|it| EnemyState::pack(it, at, &last.enemies))),
            projectiles: listed(report.projectiles.iter().map(|it| ProjectileState::pack(it, at, &last.projectiles))),
        });
        Some(self.last_state.clone())
    }

    /// A game may apply claims out of order, but the settled number passes only those that it has applied.
    fn settle(&mut self, id: ClaimId, dealt: u32) {
        if let Some((_, applied)) = self.claims.iter_mut().find(|(claim, applied)| claim.id == id && !applied) {
            *applied = true;
            self.damage[id.attacker.index()] += u64::from(dealt);
        }
        while let Some((claim, _)) = self.claims.pop_front_if(|(_, applied)| *applied) {
            self.settled[claim.id.attacker.index()] = claim.id.number;
        }
    }
}

/// Actors as the wire needs them, whatever the game reported.
fn listed<const N: usize>(actors: impl Iterator<Item = ActorState<N>>) -> Vec<ActorState<N>> {
    let mut actors: Vec<_> = actors.collect();
    actors.sort_unstable_by_key(|actor| actor.id);
    actors.dedup_by_key(|actor| actor.id);
    actors.truncate(MAX_ACTORS);
    actors
}
