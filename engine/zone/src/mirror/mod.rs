//! Showing a zone that someone else owns, and passing from mirror to owner and back with no enemy jumping, healing or
//! vanishing.

mod deaths;
mod desync;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use coop_ledger::Bounty;
use coop_wire::snapshot::{ActorState, MAX_ACTORS, PoseRow, ZoneState};
use coop_wire::{ActorId, Epoch, Time};
pub use desync::Desync;

use self::deaths::Deaths;
use self::desync::DesyncCheck;
use crate::claims::{ClaimQueue, hp_after};
use crate::owner::{FormerOwner, Owner, death};
use crate::playback::Playback;
use crate::rows::{enemy_hp, pose_in, unpack_enemy, unpack_projectile};
use crate::seam::{Checkpoint, Enemy, Health, Hit, ZoneEvent, ZoneOrders, ZoneReport};
use crate::view::Frame;
use crate::{OwnerEvent, ViewOutput};

/// An enemy that is no longer listed stays this long, for the event that says why.
const EXPLANATION_WAIT: Duration = Duration::from_secs(5);
/// A wound that has waited longer for a frame is dropped, or a game that comes back would get them all at once.
const FRESH_WOUND: Duration = Duration::from_millis(300);
/// More than any enemy has.
const KILLING_DAMAGE: u32 = i32::MAX as u32;

/// An enemy that the game is ordered to show.
struct Shown {
    /// As the newest tick that listed it had it, but for its HP, which is as last ordered.
    enemy: Enemy,
    /// When that tick arrived.
    listed: Time,
}

/// How far the game is on its way from mirror to owner.
#[derive(Clone, Copy, Default, PartialEq)]
enum TakeOver {
    #[default]
    None,
    /// The game is to be the owner. HP is what the grant has fixed, and is no longer predicted.
    Granted,
    /// The game has had the orders of that grant.
    Ordered,
}

#[derive(Default)]
pub(crate) struct Mirror {
    playback: Playback<Arc<ZoneState>>,
    shown: BTreeMap<ActorId, Shown>,
    /// Ids that have come to stand for an enemy of another kind, while the game still shows the old one. Two owners who
    /// never heard of each other may have numbered theirs alike.
    replaced: BTreeSet<ActorId>,
    deaths: Deaths,
    check: DesyncCheck,
    /// Ticks from before this epoch are stale.
    epoch: Epoch,
    /// The next tick is on another owner's clock, even if its epoch is the same.
    awaits_new_owner: bool,
    /// When the newest tick arrived.
    last_tick: Time,
    /// The newest tick all of whose events have arrived.
    newest_whole: Option<Arc<ZoneState>>,
    /// The epoch and the number of the last event that has arrived.
    last_event: (Epoch, u32),
    checkpoint: Option<Checkpoint>,
    /// Each with when it arrived.
    wounds: Vec<(Time, u32)>,
    take_over: TakeOver,
    /// The game ran its last frame as the owner, so a death in its next report is its own work.
    was_owner: bool,
    /// The last orders said that the fight is paused.
    was_paused: bool,
}

impl Mirror {
    pub(crate) fn newest_whole(&self) -> Option<&Arc<ZoneState>> {
        self.newest_whole.as_ref()
    }

    pub(crate) fn is_beyond_repair(&self) -> bool {
        self.check.is_beyond_repair()
    }

    pub(crate) fn has_deaths_to_play(&self) -> bool {
        !self.deaths.dying().is_empty()
    }

    pub(crate) fn table_size(&self) -> usize {
        self.shown.len() + self.deaths.table_size()
    }

    pub(crate) fn handle_tick(&mut self, arrived: Time, tick: &Arc<ZoneState>) {
        if tick.head.epoch < self.epoch {
            return;
        }
        let is_listed = |id| ActorState::find(&tick.enemies, id).is_some();
        if tick.head.epoch != self.epoch || self.awaits_new_owner {
            self.epoch = tick.head.epoch;
            self.awaits_new_owner = false;
            self.playback = Playback::default();
            self.newest_whole = None;
            self.shown.retain(|&id, _| is_listed(id));
            self.check.excuse();
        }
        self.playback.push(arrived, tick.clone());
        self.last_tick = arrived;
        self.checkpoint = Some(tick.head.checkpoint);

        let shows_up_to = (tick.head.epoch, tick.head.events);
        let is_whole = tick.head.events == 0 || shows_up_to <= self.last_event;
        // The events before the first tick happened before this game was here.
        if is_whole || self.newest_whole.is_none() {
            self.newest_whole = Some(tick.clone());
            self.last_event = self.last_event.max(shows_up_to);
        }

        self.deaths.keep_disputes(is_listed);
        for listed in &tick.enemies {
            if self.deaths.accept_listing(arrived, listed.id) {
                self.show(arrived, unpack_enemy(listed, tick.at));
            }
        }
        // While an event is still on its way, it may be the explanation.
        if is_whole {
            self.shown.retain(|_, shown| arrived - shown.listed < EXPLANATION_WAIT);
        }
    }

    pub(crate) fn handle_event(&mut self, epoch: Epoch, number: u32, event: OwnerEvent) {
        self.last_event = self.last_event.max((epoch, number));
        match event {
            OwnerEvent::Died { enemy: last_row, .. } => {
                let shown = self.shown.remove(&last_row.id).map(|shown| shown.enemy);
                let as_it_died = || unpack_enemy(&last_row, PoseRow::of(&last_row.row).motion_start());
                self.deaths.note_death(shown.unwrap_or_else(as_it_died));
            }
            OwnerEvent::Despawned(id) => {
                self.shown.remove(&id);
                self.deaths.note_despawn(id);
            }
            _ => {}
        }
    }

    pub(crate) fn handle_wound(&mut self, arrived: Time, damage: u32) {
        self.wounds.push((arrived, damage));
    }

    /// The next tick is from another host, and counts whatever its epoch.
    pub(crate) fn handle_new_host(&mut self) {
        self.epoch = Epoch(0);
        self.awaits_new_owner = true;
        self.last_event = Default::default();
        self.deaths.keep_disputes(|_| false);
    }

    /// Whether the last orders paused the game. Its hits since then do not count.
    pub(crate) fn was_paused(&self) -> bool {
        self.was_paused
    }

    pub(crate) fn frame(&mut self, frame: &mut Frame, report: &ZoneReport, orders: &mut ZoneOrders) {
        for &event in &report.events {
            if let ZoneEvent::Died { enemy, bounty } = event {
                self.note_death(frame.now, enemy, bounty);
            }
        }
        self.was_owner = false;
        self.was_paused = orders.paused;
        while let Some(enemy) = self.deaths.poll_claim(self.last_tick) {
            frame.claim(Hit::new(enemy, KILLING_DAMAGE));
        }

        self.compare(frame, report, orders);
        if self.take_over == TakeOver::None {
            self.predict_hp(frame);
        }
        self.order_poses(frame.now, orders);
        orders.checkpoint = self.checkpoint;
        orders.enemies.retain(|enemy| !orders.removals.contains(&enemy.id));
        orders.deaths.extend_from_slice(self.deaths.dying());
        for (arrived, damage) in self.wounds.drain(..) {
            if !orders.paused && frame.now - arrived < FRESH_WOUND {
                orders.wounds.push(damage);
            }
        }
    }

    /// This game has been granted the zone. From now on it is ordered the enemies that it is to start with, which are
    /// returned. They keep the poses on show.
    pub(crate) fn begin_take_over(
        &mut self,
        now: Time,
        tick: Option<ZoneState>,
        claims: &mut ClaimQueue,
    ) -> Vec<Enemy> {
        let mut enemies = Vec::new();
        if let Some(tick) = &tick {
            let living = tick.enemies.iter().filter(|enemy| !self.deaths.is_gone(enemy.id));
            enemies.extend(living.map(|enemy| unpack_enemy(enemy, tick.at)));
        }
        claims.apply_to(&mut enemies);
        self.deaths.take_over(&mut enemies);

        let shown_before = std::mem::take(&mut self.shown);
        for &enemy in &enemies {
            let before = shown_before.get(&enemy.id).map_or(enemy, |shown| shown.enemy);
            if before.kind != enemy.kind {
                self.replaced.insert(enemy.id);
            }
            self.shown.insert(enemy.id, Shown { enemy: Enemy { pose: before.pose, ..enemy }, listed: now });
        }
        self.checkpoint = Some(tick.as_ref().map(|tick| tick.head.checkpoint).unwrap_or_default());
        self.newest_whole = tick.map(Arc::new);
        self.take_over = TakeOver::Granted;
        enemies
    }

    /// Call it after [`Self::frame`]. True once the game shows all that `heir` starts with, and nothing else.
    pub(crate) fn continue_take_over(
        &mut self,
        frame: &mut Frame,
        heir: &mut Owner,
        report: &ZoneReport,
        orders: &mut ZoneOrders,
    ) -> bool {
        while let Some(death) = self.deaths.pop_unconfirmed() {
            heir.tell(frame, death);
        }
        let wanted_hp = |id| self.shown.get(&id).filter(|_| !self.replaced.contains(&id)).map(|shown| shown.enemy.hp);
        let is_unwanted = |&id: &ActorId| wanted_hp(id).is_none() && !self.deaths.is_dying(id);
        orders.removals = report.enemies.iter().map(|enemy| enemy.id).filter(is_unwanted).collect();
        let shows_them_all = report.enemies.len() == self.shown.len()
            && report.enemies.iter().all(|enemy| wanted_hp(enemy.id) == Some(enemy.hp));

        // The first report is from before the game had the checkpoint.
        let had_orders = self.take_over == TakeOver::Ordered;
        self.take_over = TakeOver::Ordered;
        had_orders && shows_them_all && !self.has_deaths_to_play()
    }

    /// The game runs the zone now. Only what is final is kept.
    pub(crate) fn finish_take_over(&mut self) {
        let old = std::mem::take(self);
        self.deaths = old.deaths.into_final();
        self.newest_whole = old.newest_whole;
    }

    /// The game has lost the zone. It keeps what it shows until the next owner's first tick.
    pub(crate) fn resume_after(&mut self, now: Time, former: FormerOwner) {
        self.shown = former.living.into_iter().map(|enemy| (enemy.id, Shown { enemy, listed: now })).collect();
        for death in former.deaths {
            let enemy = death.gone_enemy().expect("an owner remembers only deaths");
            self.deaths.note_unconfirmed(enemy, death);
        }
        self.playback = Playback::default();
        self.newest_whole = former.last_tick.or(self.newest_whole.take());
        self.epoch = Epoch(former.epoch.0.saturating_add(1));
        self.awaits_new_owner = true;
        self.take_over = TakeOver::None;
        self.was_owner = true;
    }

    fn show(&mut self, arrived: Time, enemy: Enemy) {
        if let Some(shown) = self.shown.get_mut(&enemy.id) {
            if shown.enemy.kind != enemy.kind {
                self.replaced.insert(enemy.id);
            }
            *shown = Shown { enemy: Enemy { hp: shown.enemy.hp, ..enemy }, listed: arrived };
        } else if self.shown.len() < 2 * MAX_ACTORS {
            self.shown.insert(enemy.id, Shown { enemy, listed: arrived });
        }
    }

    fn note_death(&mut self, now: Time, enemy: ActorId, bounty: Option<Bounty>) {
        self.deaths.note_played(enemy);
        if self.was_owner && !self.deaths.is_gone(enemy) {
            let last_seen = self.shown.remove(&enemy).map(|shown| shown.enemy);
            self.deaths.note_unconfirmed(enemy, death(now, enemy, last_seen, bounty));
        }
    }

    /// Compares the game's report with what it was last ordered, and orders what is wrong removed.
    fn compare(&mut self, frame: &mut Frame, report: &ZoneReport, orders: &mut ZoneOrders) {
        let ordered = self.shown.values().map(|shown| (shown.enemy.id, shown.enemy.hp));
        let reported = report.enemies.iter().map(|enemy| (enemy.id, enemy.hp));
        if ordered.eq(reported) {
            self.check.note_agreement(frame.dt);
        } else {
            let ordered_hp = |id| self.shown.get(&id).map(|shown| shown.enemy.hp);
            let raise = |id, desync| frame.outbox.push(ViewOutput::Desync(id, desync));
            self.check.compare(frame.dt, &report.enemies, ordered_hp, self.shown.keys().copied(), raise);
        }
        self.replaced.retain(|&id| report.enemies.iter().any(|enemy| enemy.id == id));
        for enemy in &report.enemies {
            let is_unwanted = self.deaths.is_gone(enemy.id)
                || self.check.wants_removed(enemy.id)
                || self.replaced.contains(&enemy.id);
            if is_unwanted && !self.deaths.is_dying(enemy.id) {
                orders.removals.push(enemy.id);
            }
        }
    }

    /// The owner's HP, less this player's hits that it does not include yet. Only the owner can kill, so 1 is left.
    fn predict_hp(&mut self, frame: &mut Frame) {
        let Some(tick) = self.playback.newest() else {
            return;
        };
        frame.attacker.note_settled(tick.settled.get(frame.me));
        let unsettled = frame.attacker.unsettled();
        let mut listed = &tick.enemies[..];
        for (&id, shown) in &mut self.shown {
            if let Some(enemy) = ActorState::seek(&mut listed, id) {
                let hp = enemy_hp(enemy);
                shown.enemy.hp = Health { now: hp_after(hp.now, id, unsettled.clone()).max(1), max: hp.max.max(1) };
            }
        }
    }

    fn order_poses(&mut self, now: Time, orders: &mut ZoneOrders) {
        let Some(moment) = self.playback.advance(now) else {
            return orders.enemies.extend(self.shown.values().map(|shown| shown.enemy));
        };
        let mut earlier = &moment.from.enemies[..];
        let mut later = &moment.to.enemies[..];
        for (&id, shown) in &self.shown {
            let from = ActorState::seek(&mut earlier, id).map(|enemy| PoseRow::of(&enemy.row));
            let pose = match ActorState::seek(&mut later, id) {
                Some(to) => moment.pose(from, PoseRow::of(&to.row)).pose,
                None => shown.enemy.pose,
            };
            orders.enemies.push(Enemy { pose, ..shown.enemy });
        }
        for projectile in &moment.to.projectiles {
            let from = pose_in(&moment.from.projectiles, projectile.id);
            let pose = moment.pose(from, PoseRow::of(&projectile.row)).pose;
            orders.projectiles.push(unpack_projectile(projectile, pose));
        }
    }
}

#[cfg(test)]
mod tests {
    use coop_wire::snapshot::{EnemyState, ZoneHead};

    use super::*;

    #[test]
    fn an_enemy_stays_for_as_long_as_the_event_that_ends_it_is_on_its_way() {
        let enemy = EnemyState { id: ActorId(1), ..EnemyState::default() };
        let mut mirror = Mirror::default();
        mirror.handle_tick(Time::default(), &ZoneState { enemies: vec![enemy], ..ZoneState::default() }.into());

        let after_its_death = ZoneState { head: ZoneHead { events: 1, ..ZoneHead::default() }, ..ZoneState::default() };
        mirror.handle_tick(Time(2 * EXPLANATION_WAIT), &after_its_death.into());
        assert!(mirror.shown.contains_key(&enemy.id));
    }
}
