//! What one game has done and shown.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_party::seam::{ChestId, GameEvent, Inspection, Orders, Report, Role, ZoneEvent, ZoneOrders};
use coop_party::{ActorId, ClaimId, InstanceId, LoadId, RewardId, Time};

pub(super) type EnemyId = (InstanceId, ActorId);

#[derive(Clone, Copy)]
pub(super) enum Repeat {
    Claim(ClaimId),
    Death(EnemyId),
}

/// One load of one instance.
pub(super) struct Stay {
    pub(super) instance: InstanceId,
    pub(super) from: Time,
    /// `None` while it lasts.
    pub(super) to: Option<Time>,
    /// Every enemy that the game has shown in it.
    pub(super) shown: BTreeSet<ActorId>,
    paused: bool,
}

#[derive(Default)]
pub(crate) struct Diary {
    /// The game as it is now.
    pub(super) seen: Inspection,
    /// The instance in which it stands.
    pub(super) instance: Option<InstanceId>,
    /// The same, if it is told to own it.
    owns: Option<InstanceId>,
    /// The instance beside that, if it owns it.
    pub(super) owns_beside: Option<InstanceId>,
    pub(super) stays: BTreeMap<LoadId, Stay>,
    /// Each spell as an owner, known by the first id that it was given.
    pub(super) ownerships: BTreeSet<EnemyId>,
    pub(super) deaths: BTreeMap<EnemyId, Time>,
    /// Those that it was ordered to show, which a hub had accepted.
    pub(super) deaths_told: BTreeMap<EnemyId, Time>,
    /// What this game says that the zone has earned, and when. True is for a chest.
    pub(super) bounties: BTreeMap<(EnemyId, bool), Time>,
    pub(super) treasures: BTreeSet<ChestId>,
    /// What this player's hits add up to.
    pub(super) damage: BTreeMap<EnemyId, u64>,
    pub(super) max_hp: BTreeMap<EnemyId, u32>,
    /// The hits that it left for an owner to apply.
    pub(super) claims_made: BTreeMap<InstanceId, usize>,
    pub(super) claims_applied: Vec<(InstanceId, ClaimId)>,
    pub(super) rewards_ordered: BTreeSet<RewardId>,
    pub(super) rewards_at_start: u64,
    pub(super) longest_frame: Duration,
    /// The first thing that it did twice.
    pub(super) repeat: Option<Repeat>,
    /// For how long it has run its zone's enemies beside another game.
    pub(super) rivalry: Duration,
    pub(super) last_step: Duration,
    /// The claims applied in its present spell as an owner. One from an earlier spell may rightly come back.
    spell: Vec<(LoadId, ClaimId)>,
    loaded: Vec<LoadId>,
    last_frame: Option<Time>,
}

impl Diary {
    pub(crate) fn new(rewards_at_start: u64) -> Self {
        Self { rewards_at_start, ..Self::default() }
    }

    /// Whether it runs the enemies of `instance`, and how often it has been made to.
    pub(crate) fn role_in(&self, instance: InstanceId) -> (bool, usize) {
        (self.owns == Some(instance), self.ownerships.iter().filter(|(zone, _)| *zone == instance).count())
    }

    pub(crate) fn note_inspection(&mut self, seen: Inspection) {
        if let Some(stay) = self.loaded.first().and_then(|load| self.stays.get_mut(load)) {
            for enemy in seen.enemies.iter().filter(|_| Some(stay.instance) == self.instance) {
                stay.shown.insert(enemy.id);
                self.max_hp.insert((stay.instance, enemy.id), enemy.hp.max);
            }
        }
        self.seen = seen;
    }

    pub(crate) fn note_report(&mut self, now: Time, report: &Report) {
        self.last_step = now - self.last_frame.replace(now).unwrap_or(now);
        self.longest_frame = self.longest_frame.max(self.last_step);
        for zone in &report.zones {
            for &event in &zone.events {
                self.note_event(now, zone.load, event);
            }
        }
        for event in &report.events {
            if let GameEvent::Treasure(chest) = *event {
                self.treasures.insert(chest);
            }
        }
    }

    pub(crate) fn note_orders(&mut self, now: Time, orders: &Orders) {
        let joined = || orders.zones.iter().filter(|zone| zone.role != Role::Idle);
        self.instance = orders.zones.first().and_then(|zone| zone.instance);
        let owned = |index| {
            let zone: &ZoneOrders = orders.zones.get(index)?;
            zone.instance.filter(|_| matches!(zone.role, Role::Owner { .. }))
        };
        self.owns = owned(0);
        self.owns_beside = owned(1);
        for load in std::mem::replace(&mut self.loaded, joined().map(|zone| zone.load).collect()) {
            self.stays.entry(load).and_modify(|stay| stay.to = Some(now));
        }
        for (zone, instance) in joined().filter_map(|zone| Some((zone, zone.instance?))) {
            let new = Stay { instance, from: now, to: None, shown: BTreeSet::new(), paused: false };
            let stay = self.stays.entry(zone.load).or_insert(new);
            stay.to = None;
            stay.paused = zone.paused;
            for enemy in &zone.deaths {
                self.deaths_told.entry((instance, enemy.id)).or_insert(now);
            }
            match zone.role {
                Role::Owner { first_id } => drop(self.ownerships.insert((instance, first_id))),
                _ => self.spell.retain(|&(load, _)| load != zone.load),
            }
        }
        self.rewards_ordered.extend(orders.rewards.iter().map(|reward| reward.id));
    }

    fn note_event(&mut self, now: Time, load: LoadId, event: ZoneEvent) {
        let Some(&Stay { instance, paused, .. }) = self.stays.get(&load).filter(|stay| stay.to.is_none()) else {
            return;
        };
        match event {
            ZoneEvent::Hit { hit, applied } if !paused => {
                *self.damage.entry((instance, hit.enemy)).or_default() += u64::from(hit.damage);
                *self.claims_made.entry(instance).or_default() += usize::from(!applied);
            }
            ZoneEvent::Settled(claim) if self.spell.contains(&(load, claim)) => {
                self.repeat.get_or_insert(Repeat::Claim(claim));
            }
            ZoneEvent::Settled(claim) => {
                self.claims_applied.push((instance, claim));
                self.spell.push((load, claim));
            }
            ZoneEvent::Died { enemy, bounty } => {
                if self.deaths.insert((instance, enemy), now).is_some() {
                    self.repeat.get_or_insert(Repeat::Death((instance, enemy)));
                }
                self.bounties.extend(bounty.map(|_| (((instance, enemy), false), now)));
            }
            ZoneEvent::ChestOpened { chest, .. } => self.bounties.extend([(((instance, chest), true), now)]),
            _ => {}
        }
    }
}
