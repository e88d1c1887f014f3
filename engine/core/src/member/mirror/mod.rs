//! Showing a zone that someone else owns: its registry of enemies, and this player's unconfirmed hits.

mod hand_over;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::desync::Watch;
use super::playback::Playback;
use super::zone::Context;
use crate::ids::Epoch;
use crate::seam::{Checkpoint, Claim, Enemy, Hit, Projectile, ZoneEvent, ZoneOrders, ZoneReport};
use crate::state::{ActorState, MAX_ACTORS, PoseRow, ZoneState};
use crate::wire::Deed;
use crate::{ActorId, Event, InstanceId, Time};

/// An enemy that state no longer lists stays this long for the event that says why.
const EXPLANATION_WAIT: Duration = Duration::from_secs(5);
/// An enemy that is gone from this game, and that the owner still lists after this long, is claimed dead: its death
/// was under another owner or hub.
const DISPUTE: Duration = Duration::from_secs(1);
/// If it is listed for this long, it is alive after all.
const LOST_DISPUTE: Duration = Duration::from_secs(4);
/// A wound that has waited longer for a frame is dropped, or a game that comes back would get them all at once.
const FRESH_WOUND: Duration = Duration::from_millis(300);
/// Hits beyond this, while the owner confirms none, are not claimed.
const MAX_UNCONFIRMED: usize = 1024;

struct Entry {
    /// As the newest state that listed it had it, but for its HP, which is as last ordered.
    enemy: Enemy,
    /// When that state arrived.
    listed: Time,
}

#[derive(Default)]
pub(super) struct Mirror {
    playback: Playback<Arc<ZoneState>>,
    registry: BTreeMap<ActorId, Entry>,
    /// Dead or departed. State that was overtaken cannot bring one back.
    gone: BTreeSet<ActorId>,
    /// Dead on the owner, and not yet in this game.
    dying: Vec<Enemy>,
    /// Dead in this game while it was the owner.
    buried: BTreeMap<ActorId, Deed>,
    /// Gone or buried, yet listed: since when, and whether it has been claimed dead.
    disputed: BTreeMap<ActorId, (Time, bool)>,
    /// The newest state all of whose deeds have arrived.
    whole: Option<Arc<ZoneState>>,
    /// The last deed that has.
    deeds: (Epoch, u32),
    /// Each with when it arrived.
    wounds: Vec<(Time, u32)>,
    unconfirmed: VecDeque<Claim>,
    /// State from before this epoch is stale, and that of a later one has another's clock.
    epoch: Epoch,
    /// The next state is the first of its owner.
    awaits_first: bool,
    /// When the newest state arrived.
    last_listed: Time,
    checkpoint: Option<Checkpoint>,
    /// HP is what a hand-over has fixed, and no longer predicted.
    inherited: bool,
    /// The game has had the orders of that hand-over.
    coached: bool,
    /// The game ran its last frame as the owner.
    was_owner: bool,
    /// The last orders said so.
    paused: bool,
    watch: Watch,
}

impl Mirror {
    pub(super) fn note_state(&mut self, arrived: Time, state: &Arc<ZoneState>) {
        if state.epoch < self.epoch {
            return;
        }
        let is_listed = |id| ActorState::find(&state.enemies, id).is_some();
        if (std::mem::replace(&mut self.epoch, state.epoch) != state.epoch) | std::mem::take(&mut self.awaits_first) {
            (self.playback, self.whole) = (Playback::default(), None);
            self.registry.retain(|&id, _| is_listed(id));
            self.watch.excuse();
        }
        self.playback.push(arrived, state.clone());
        self.last_listed = arrived;
        (self.checkpoint, self.inherited) = (Some(state.checkpoint), false);
        if self.whole.is_none() || state.deeds == 0 || (state.epoch, state.deeds) <= self.deeds {
            (self.whole, self.deeds) = (Some(state.clone()), self.deeds.max((state.epoch, state.deeds)));
        }
        self.disputed.retain(|&id, _| is_listed(id));
        for listed in &state.enemies {
            if self.gone.contains(&listed.id) || self.buried.contains_key(&listed.id) {
                if arrived - self.disputed.entry(listed.id).or_insert((arrived, false)).0 < LOST_DISPUTE {
                    continue;
                }
                self.gone.remove(&listed.id);
                self.buried.remove(&listed.id);
                self.disputed.remove(&listed.id);
            }
            let mut enemy = listed.unpack(state.at);
            if let Some(entry) = self.registry.get_mut(&enemy.id) {
                enemy.hp = entry.enemy.hp;
                *entry = Entry { enemy, listed: arrived };
            } else if self.registry.len() < 2 * MAX_ACTORS {
                self.registry.insert(enemy.id, Entry { enemy, listed: arrived });
            }
        }
        self.registry.retain(|_, entry| arrived - entry.listed < EXPLANATION_WAIT);
    }

    pub(super) fn note_deed(&mut self, epoch: Epoch, number: u32, deed: Deed) {
        self.deeds = self.deeds.max((epoch, number));
        match deed {
            Deed::Died { enemy: last, .. } if self.gone.insert(last.id) && self.buried.remove(&last.id).is_none() => {
                let shown = self.registry.remove(&last.id).map(|entry| entry.enemy);
                self.dying.push(shown.unwrap_or_else(|| last.unpack(PoseRow::of(&last.row).motion_start())));
            }
            Deed::Despawned(id) => {
                self.gone.insert(id);
                self.registry.remove(&id);
            }
            _ => {}
        }
    }

    pub(super) fn whole(&self) -> Option<&Arc<ZoneState>> {
        self.whole.as_ref()
    }

    pub(super) fn is_beyond_repair(&self) -> bool {
        self.watch.is_beyond_repair()
    }

    pub(super) fn note_wound(&mut self, arrived: Time, damage: u32) {
        self.wounds.push((arrived, damage));
    }

    pub(super) fn has_deaths(&self) -> bool {
        !self.dying.is_empty()
    }

    pub(super) fn frame(
        &mut self,
        context: &mut Context,
        instance: InstanceId,
        report: &ZoneReport,
        orders: &mut ZoneOrders,
    ) {
        let was_paused = std::mem::replace(&mut self.paused, orders.paused);
        for &event in &report.events {
            match event {
                ZoneEvent::Hit { hit, .. } if !was_paused && self.unconfirmed.len() < MAX_UNCONFIRMED => {
                    self.unconfirmed.push_back(context.claim(instance, hit));
                }
                ZoneEvent::Died { enemy, bounty } => self.note_own_death(context.now, enemy, bounty),
                _ => {}
            }
        }
        self.was_owner = false;
        let listed_at = self.last_listed;
        for (&enemy, (_, claimed)) in
            self.disputed.iter_mut().filter(|(_, (since, claimed))| !claimed && listed_at - *since >= DISPUTE)
        {
            *claimed = true;
            context.claim(instance, Hit { enemy, damage: i32::MAX as u32, data: Default::default() });
        }
        self.check(context, instance, report, orders);
        self.predict_health(context.seat);
        self.order_poses(context.now, orders);
        orders.enemies.retain(|enemy| !orders.removals.contains(&enemy.id));
        orders.deaths.extend_from_slice(&self.dying);
        let fresh = self.wounds.drain(..).filter(|&(arrived, _)| !orders.paused && context.now - arrived < FRESH_WOUND);
        orders.wounds.extend(fresh.map(|(_, damage)| damage));
    }

    pub(super) fn table_size(&self) -> usize {
        self.registry.len()
            + self.gone.len()
            + self.buried.len()
            + self.dying.len()
            + self.unconfirmed.len()
            + self.disputed.len()
    }

    /// Compares the game's report with what it was last told, before that changes.
    fn check(&mut self, context: &mut Context, instance: InstanceId, report: &ZoneReport, orders: &mut ZoneOrders) {
        let listed = self.registry.values().map(|entry| (entry.enemy.id, entry.enemy.hp));
        if listed.eq(report.enemies.iter().map(|enemy| (enemy.id, enemy.hp))) {
            self.watch.note_agreement(context.dt);
        } else {
            let told = |id| self.registry.get(&id).map(|entry| entry.enemy.hp);
            self.watch.compare(context.dt, &report.enemies, told, self.registry.keys().copied(), |id, fault| {
                context.events.push_back(Event::Desync { message: format!("enemy {} {fault}", instance.label(id)) });
            });
        }
        let alive_here = |id: ActorId| self.dying.iter().all(|dying| dying.id != id);
        let unwanted = |&id: &ActorId| alive_here(id) && (self.gone.contains(&id) || self.watch.wants_removed(id));
        orders.removals.extend(report.enemies.iter().map(|enemy| enemy.id).filter(unwanted));
    }

    /// HP and the number that confirms a claim come in one state, so no hit is counted twice or not at all.
    fn predict_health(&mut self, seat: crate::Seat) {
        let Some(newest) = self.playback.newest().filter(|_| !self.inherited) else {
            return;
        };
        self.unconfirmed.retain(|claim| !newest.settled[seat.index()].covers(claim.id.number));
        let mut enemies = &newest.enemies[..];
        for (&id, entry) in &mut self.registry {
            if let Some(listed) = ActorState::seek(&mut enemies, id) {
                let mine = self.unconfirmed.iter().filter(|claim| claim.hit.enemy == listed.id);
                let hp = listed.hp();
                let now = mine.fold(hp.now, |hp, claim| hp.saturating_sub(claim.hit.damage)).max(1);
                entry.enemy.hp = crate::Health { now, max: hp.max.max(1) };
            }
        }
    }

    fn order_poses(&mut self, now: Time, orders: &mut ZoneOrders) {
        orders.checkpoint = self.checkpoint;
        let Some(moment) = self.playback.advance(now) else {
            return orders.enemies.extend(self.registry.values().map(|entry| entry.enemy));
        };
        let mut lists = [&moment.from.enemies[..], &moment.to.enemies[..]];
        orders.enemies.extend(self.registry.values().map(|entry| {
            let [from, to] =
                lists.each_mut().map(|list| ActorState::seek(list, entry.enemy.id).map(|it| PoseRow::of(&it.row)));
            let pose = to.map_or(entry.enemy.pose, |to| moment.pose(from, to).0);
            Enemy { pose, ..entry.enemy }
        }));
        orders.projectiles.extend(moment.to.projectiles.iter().map(|to| {
            let from = ActorState::find(&moment.from.projectiles, to.id).map(|it| PoseRow::of(&it.row));
            Projectile { pose: moment.pose(from, PoseRow::of(&to.row)).0, ..to.unpack(moment.to.at) }
        }));
    }
}
