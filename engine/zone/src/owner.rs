//! Owning a zone: having the game apply each claim, and telling the host what it did.

use std::collections::VecDeque;
use std::sync::Arc;

use coop_ledger::Bounty;
use coop_wire::snapshot::{ActorState, MAX_ACTORS, ZoneHead, ZonePool, ZoneState};
use coop_wire::{ActorId, BootId, Epoch, InstanceId, ParticipantId, Time};

use crate::claims::ClaimQueue;
use crate::message::Tenure;
use crate::rows::{pack_enemy, pack_projectile};
use crate::seam::{Claim, Enemy, ZoneEvent, ZoneOrders, ZoneReport};
use crate::view::Frame;
use crate::{OwnerEvent, ToHost};

/// More deaths than an owner can have on their way to the host.
const REMEMBERED_DEATHS: usize = 64;

pub(crate) struct Owner {
    instance: InstanceId,
    tenure: Tenure,
    claims: ClaimQueue,
    /// The enemies of the last report, in the order of their ids.
    living: Vec<Enemy>,
    /// The list of the report before, kept to reuse its allocation.
    spare: Vec<Enemy>,
    pool: ZonePool,
    /// The game has reported since it was told that it is the owner.
    has_started: bool,
    last_tick: Option<Arc<ZoneState>>,
    /// The latest deaths, kept for stepping down. A host that has chosen another owner has dropped them.
    deaths: VecDeque<OwnerEvent>,
}

/// What a game that was the owner shows, as it becomes a mirror.
pub(crate) struct FormerOwner {
    pub(crate) epoch: Epoch,
    pub(crate) living: Vec<Enemy>,
    pub(crate) deaths: VecDeque<OwnerEvent>,
    pub(crate) last_tick: Option<Arc<ZoneState>>,
}

impl Owner {
    /// It starts with the `living` enemies, and with `claims` still to apply.
    pub(crate) fn new(instance: InstanceId, epoch: Epoch, claims: ClaimQueue, living: Vec<Enemy>) -> Self {
        Self {
            instance,
            tenure: Tenure { epoch, events: 0 },
            claims,
            living,
            spare: Vec::new(),
            pool: ZonePool::default(),
            has_started: false,
            last_tick: None,
            deaths: VecDeque::new(),
        }
    }

    pub(crate) fn tenure(&self) -> Tenure {
        self.tenure
    }

    pub(crate) fn last_tick(&self) -> Option<&Arc<ZoneState>> {
        self.last_tick.as_ref()
    }

    pub(crate) fn is_living(&self, enemy: ActorId) -> bool {
        self.find(enemy).is_some()
    }

    pub(crate) fn step_down(self) -> FormerOwner {
        FormerOwner { epoch: self.tenure.epoch, living: self.living, deaths: self.deaths, last_tick: self.last_tick }
    }

    pub(crate) fn queue(&mut self, claim: Claim) {
        self.claims.push(claim);
    }

    pub(crate) fn frame(&mut self, frame: &mut Frame, report: &ZoneReport, orders: &mut ZoneOrders) {
        // A game may report a death before the blow that caused it, and the host counts no hit on the dead.
        let is_hit = |event: &&ZoneEvent| matches!(event, ZoneEvent::Hit { .. });
        let hits = report.events.iter().filter(is_hit);
        let others = report.events.iter().filter(|event| !is_hit(event));
        for &event in hits.chain(others) {
            self.take_event(frame, event);
        }
        self.take_enemies(frame, &report.enemies);
        if let Some(settled) = self.claims.settled() {
            frame.attacker.note_settled(settled.get(frame.me));
        }
        self.has_started = true;
        self.order_claims(orders);
    }

    pub(crate) fn order_claims(&self, orders: &mut ZoneOrders) {
        orders.claims.extend(self.claims.unapplied());
    }

    pub(crate) fn tell(&mut self, frame: &mut Frame, event: OwnerEvent) {
        if let Some(enemy) = event.gone_enemy() {
            self.living.retain(|living| living.id != enemy);
            frame.attributes.remove_enemy(enemy);
        }
        if matches!(event, OwnerEvent::Died { .. }) {
            if self.deaths.len() == REMEMBERED_DEATHS {
                self.deaths.pop_front();
            }
            self.deaths.push_back(event);
        }
        // A wound leaves nothing behind that a tick could show.
        if !matches!(event, OwnerEvent::HitPlayer { .. }) {
            self.tenure.events += 1;
            frame.outbox.remember(frame.now, event, frame.present);
        }
        frame.outbox.send(ToHost::Event(self.tenure.epoch, event));
    }

    /// This tick's state. While a claim is applied ahead of an earlier one, it returns the last tick again.
    pub(crate) fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        let Some(settled) = self.claims.settled().filter(|_| self.has_started) else {
            return self.last_tick.clone();
        };
        let at = now.into();
        let last = self.last_tick.take().unwrap_or_default();
        self.last_tick = Some(self.pool.fill(|tick| {
            tick.at = at;
            tick.head = ZoneHead {
                instance: self.instance,
                epoch: self.tenure.epoch,
                fighting: report.fighting,
                grip: report.grip as u8,
                checkpoint: report.checkpoint,
                events: self.tenure.events,
            };
            tick.settled.clone_from(settled);
            fill(&mut tick.enemies, self.living.iter().map(|enemy| pack_enemy(enemy, at, &last.enemies)));
            let projectiles = report.projectiles.iter().map(|shot| pack_projectile(shot, at, &last.projectiles));
            fill(&mut tick.projectiles, projectiles);
        }));
        self.last_tick.clone()
    }

    fn find(&self, enemy: ActorId) -> Option<&Enemy> {
        let place = self.living.binary_search_by_key(&enemy, |enemy| enemy.id).ok()?;
        Some(&self.living[place])
    }

    fn take_event(&mut self, frame: &mut Frame, event: ZoneEvent) {
        match event {
            ZoneEvent::Hit { hit, applied } => {
                let claim = frame.claim(hit);
                let hp = self.find(hit.enemy).map_or(hit.damage, |enemy| enemy.hp.now);
                frame.score.note_hit_as_owner(claim.id, hit.damage.min(hp));
                self.claims.push(claim);
                if applied {
                    self.claims.note_applied(claim.id);
                }
            }
            ZoneEvent::Settled(claim) => self.claims.note_applied(claim),
            ZoneEvent::Died { enemy, bounty } => {
                let last_seen = self.find(enemy).copied();
                self.tell(frame, death(frame.now, enemy, last_seen, bounty));
            }
            ZoneEvent::ChestOpened { chest, bounty } => self.tell(frame, OwnerEvent::ChestOpened { chest, bounty }),
            ZoneEvent::HitPlayer { victim, damage } => self.tell(frame, OwnerEvent::HitPlayer { victim, damage }),
            ZoneEvent::Cleared => self.tell(frame, OwnerEvent::Cleared),
        }
    }

    /// One that the game no longer lists, and that has not died, has left.
    fn take_enemies(&mut self, frame: &mut Frame, reported: &[Enemy]) {
        let mut before = std::mem::take(&mut self.spare);
        std::mem::swap(&mut before, &mut self.living);
        self.living.clear();
        self.living.extend_from_slice(reported);
        self.living.sort_unstable_by_key(|enemy| enemy.id);
        self.drop_the_dead();
        for enemy in &before {
            if !self.is_living(enemy.id) {
                self.tell(frame, OwnerEvent::Despawned(enemy.id));
            }
        }
        self.spare = before;
    }

    /// A game's list may lag behind its deaths, and the host takes an enemy that a later tick lists to be alive.
    fn drop_the_dead(&mut self) {
        for dead in self.deaths.iter().filter_map(|death| death.gone_enemy()) {
            if let Ok(place) = self.living.binary_search_by_key(&dead, |enemy| enemy.id) {
                self.living.remove(place);
            }
        }
    }
}

/// An enemy may have died in the frame in which it appeared, and so never have been seen.
pub(crate) fn death(now: Time, id: ActorId, last_seen: Option<Enemy>, bounty: Option<Bounty>) -> OwnerEvent {
    let enemy = last_seen.unwrap_or(Enemy { id, ..Enemy::default() });
    OwnerEvent::Died { enemy: pack_enemy(&enemy, now.into(), &[]), bounty }
}

/// The first id that an owner gives to an actor. No two owners of one instance may ever use the same.
///
/// Each epoch has a range, and in it each of four neighbouring participants has a part, as a split network may give two
/// owners one epoch. The two sides of a long split may even give two players one id, and a host that has restarted may
/// give a player an epoch that they had before they restarted too. So the owner's boot picks the start.
pub(crate) fn first_actor(epoch: Epoch, owner: ParticipantId, boot: BootId) -> ActorId {
    let range = u32::from(epoch.0) << 24;
    let part = (owner.index() as u32 % 4) << 22;
    let start = (boot.0 % 2048) << 10;
    ActorId(range + part + start + 1)
}

/// Makes `actors` as the wire needs them, whatever the game has reported.
fn fill<const N: usize>(actors: &mut Vec<ActorState<N>>, reported: impl Iterator<Item = ActorState<N>>) {
    actors.clear();
    actors.extend(reported);
    actors.sort_unstable_by_key(|actor| actor.id);
    actors.dedup_by_key(|actor| actor.id);
    actors.truncate(MAX_ACTORS);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_who_has_restarted_numbers_actors_afresh_in_the_same_epoch() {
        let [before, after] = [BootId(1), BootId(2)].map(|boot| first_actor(Epoch(3), ParticipantId::default(), boot));
        assert!(before.0.abs_diff(after.0) >= 1024);
    }
}
