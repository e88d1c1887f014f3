//! What one game has done and shown.

use std::collections::{BTreeMap, BTreeSet};

use coop_core::seam::{Inspection, Orders, Report, ZoneEvent};
use coop_core::{ActorId, ClaimId, InstanceId, LoadId, RewardId, Time};

#[derive(Default)]
pub(crate) struct Diary {
    /// The game as it is now.
    pub(super) seen: Inspection,
    /// Every enemy that it has shown.
    pub(super) shown: BTreeSet<(InstanceId, ActorId)>,
    /// The instance in which it stands.
    pub(super) instance: Option<InstanceId>,
    /// From when to when it had each instance loaded.
    pub(super) stays: BTreeMap<InstanceId, (Time, Time)>,
    pub(super) deaths: BTreeMap<(InstanceId, ActorId), Time>,
    /// When this game, as an owner, made the party earn something.
    pub(super) bounties: Vec<(InstanceId, Time)>,
    /// The hits that it left for an owner to apply.
    pub(super) claims_made: BTreeMap<InstanceId, usize>,
    pub(super) claims_applied: Vec<(InstanceId, ClaimId)>,
    pub(super) rewards_ordered: BTreeSet<RewardId>,
    pub(super) rewards_at_start: u64,
    /// The first thing that it did twice.
    pub(super) repeat: Option<String>,
    loads: BTreeMap<LoadId, InstanceId>,
}

impl Diary {
    pub(crate) fn new(rewards_at_start: u64) -> Self {
        Self { rewards_at_start, ..Self::default() }
    }

    pub(crate) fn note_inspection(&mut self, seen: Inspection) {
        self.shown.extend(seen.enemies.iter().filter_map(|enemy| Some((self.instance?, enemy.id))));
        self.seen = seen;
    }

    pub(crate) fn note_report(&mut self, now: Time, report: &Report) {
        for zone in &report.zones {
            let Some(&instance) = self.loads.get(&zone.load) else {
                continue;
            };
            zone.events.iter().for_each(|&event| self.note_event(now, instance, event));
        }
    }

    pub(crate) fn note_orders(&mut self, now: Time, orders: &Orders) {
        self.instance = orders.zones.first().and_then(|zone| zone.instance);
        self.loads = orders.zones.iter().filter_map(|zone| Some((zone.load, zone.instance?))).collect();
        for &instance in self.loads.values() {
            self.stays.entry(instance).or_insert((now, now)).1 = now;
        }
        self.rewards_ordered.extend(orders.rewards.iter().map(|reward| reward.id));
    }

    fn note_event(&mut self, now: Time, instance: InstanceId, event: ZoneEvent) {
        match event {
            ZoneEvent::Hit { applied: false, .. } => *self.claims_made.entry(instance).or_default() += 1,
            ZoneEvent::Settled(claim) if self.claims_applied.contains(&(instance, claim)) => {
                self.repeat.get_or_insert(format!("applied {claim:?} twice"));
            }
            ZoneEvent::Settled(claim) => self.claims_applied.push((instance, claim)),
            ZoneEvent::Died { enemy, bounty } => {
                if self.deaths.insert((instance, enemy), now).is_some() {
                    self.repeat.get_or_insert(format!("saw enemy {} die twice", instance.label(enemy)));
                }
                self.bounties.extend(bounty.filter(|_| self.seen.runs_enemies).map(|_| (instance, now)));
            }
            ZoneEvent::ChestOpened { .. } => self.bounties.push((instance, now)),
            ZoneEvent::Hit { .. } | ZoneEvent::HitPlayer { .. } | ZoneEvent::Cleared => {}
        }
    }
}
