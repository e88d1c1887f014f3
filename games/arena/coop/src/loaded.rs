//! One stage's side of the seam: its report, and its orders.

use arena_game::{Destination, Driver, Enemy, EnemyKind, Event, Orb, Place, Prize, Stage, ThingId};
use coop_client::{ActorId, Grip, Health, InstanceId, LoadId, Report, Role, Scaling, ZoneEvent, ZoneOrders};

use crate::bounty::Award;
use crate::convert;

/// A run has at most one chest.
const CHEST: ActorId = ActorId(0);

/// What the adapter keeps for a stage, for as long as that is loaded.
#[derive(Default)]
pub(crate) struct Loaded {
    instance: Option<InstanceId>,
    scaling: Scaling,
    /// Claims applied since the last report.
    settled: Vec<ZoneEvent>,
    /// This frame's own hits on posed enemies, whose numbers are on screen already.
    shown_hits: Vec<(ThingId, u32)>,
    /// A realm's referee will want to know how each hit came about.
    pub(crate) is_refereed: bool,
}

impl Loaded {
    pub(crate) fn report(&mut self, stage: &mut Stage, report: &mut Report) {
        self.rescale(stage);
        self.shown_hits.clear();
        let zone = report.add_zone(LoadId(stage.load), convert::location(stage.destination));
        zone.events.append(&mut self.settled);
        zone.events.extend(stage.events.drain(..).map(|event| self.translate(event, stage.destination)));
        zone.enemies.extend(stage.enemies.iter().map(convert::enemy));
        zone.projectiles.extend(stage.orbs.iter().map(convert::projectile));
        zone.checkpoint = convert::checkpoint(stage.progress);
        zone.fighting = stage.is_fighting();
        zone.grip = if stage.destination.place == Place::Sanctum { Grip::PausesInMenus } else { Grip::Loose };
    }

    pub(crate) fn follow(&mut self, stage: &mut Stage, orders: &ZoneOrders) {
        if orders.instance.is_some_and(|new| self.instance.replace(new).is_some_and(|old| old != new)) {
            let terrain = std::mem::take(&mut stage.terrain);
            *stage = Stage::new(stage.destination, Driver::Outside);
            stage.load = orders.load.0;
            stage.terrain = terrain;
        }
        self.scaling = orders.scaling;
        stage.pack_percent = orders.scaling.pack_size;
        stage.hand_to(if matches!(orders.role, Role::Owner { .. }) { Driver::Here } else { Driver::Outside });
        match orders.role {
            Role::Mirror => self.mirror(stage, orders),
            Role::Owner { first_id } => {
                stage.number_from(ThingId(first_id.0));
                for claim in &orders.claims {
                    stage.wound(ThingId(claim.hit.enemy.0), convert::blow(claim.hit));
                    self.settled.push(ZoneEvent::Settled(claim.id));
                }
            }
            _ => {}
        }
    }

    /// Done just before each report, so that nobody sees a new enemy with a lone hero's health.
    fn rescale(&self, stage: &mut Stage) {
        let lives = EnemyKind::ALL.map(|kind| stage.life_of(kind));
        for enemy in stage.enemies.iter_mut().filter(|_| stage.driver == Driver::Here) {
            let base = lives[enemy.kind as usize];
            let health = self.scaling.apply(Health { now: enemy.hp, max: enemy.max_hp }, base, enemy.kind.is_boss());
            enemy.hp = health.now;
            enemy.max_hp = health.max;
        }
    }

    fn translate(&mut self, event: Event, here: Destination) -> ZoneEvent {
        let bounty = |prize, spot| Award { prize, tier: here.tier, spot }.bounty();
        match event {
            Event::Struck { enemy, blow, strike, dealt } => {
                self.shown_hits.push((enemy, blow.damage));
                ZoneEvent::Hit {
                    hit: convert::hit(enemy, blow, self.is_refereed.then_some(strike)),
                    applied: dealt.is_some(),
                }
            }
            Event::Died { enemy, kind, position } => {
                let prize = if here.place.is_reality() { Prize::Spoils(kind) } else { Prize::Kill(kind) };
                ZoneEvent::Died { enemy: ActorId(enemy.0), bounty: Some(bounty(prize, Some(position))) }
            }
            Event::ChestOpened => ZoneEvent::ChestOpened { chest: CHEST, bounty: bounty(Prize::Chest, None) },
            Event::Cleared => ZoneEvent::Cleared,
        }
    }

    fn mirror(&self, stage: &mut Stage, orders: &ZoneOrders) {
        stage.progress = orders.checkpoint.and_then(convert::progress).unwrap_or(stage.progress);
        stage.enemies.retain(|enemy| orders.removals.iter().all(|id| id.0 != enemy.id.0));
        for (place, told) in orders.enemies.iter().enumerate() {
            let id = ThingId(told.id.0);
            // The two lists are nearly always in one order.
            let mut places = [place].into_iter().chain(0..stage.enemies.len());
            let known = places.find(|&place| stage.enemies.get(place).is_some_and(|enemy| enemy.id == id));
            let enemy = match (known, convert::enemy_kind(told.kind)) {
                (Some(place), _) => &mut stage.enemies[place],
                (None, Some(kind)) => stage.enemies.push_mut(Enemy::new(id, kind, told.pose.position, told.hp.now)),
                (None, None) => continue,
            };
            let lost = if enemy.max_hp == told.hp.max { enemy.hp.saturating_sub(told.hp.now) } else { 0 };
            convert::pose_enemy(enemy, told);
            let own: u32 = self.shown_hits.iter().filter(|(hit, _)| *hit == id).map(|(_, damage)| damage).sum();
            if lost > own {
                stage.show_damage(id, lost - own, false);
            }
        }
        stage.orbs.retain(|orb| orders.projectiles.iter().any(|told| told.id.0 == orb.id.0));
        for told in &orders.projectiles {
            match stage.orbs.iter_mut().find(|orb| orb.id.0 == told.id.0) {
                Some(orb) => orb.position = told.pose.position,
                None => stage.orbs.push(Orb::new(ThingId(told.id.0), told.pose.position, told.pose.facing)),
            }
        }
        for dead in &orders.deaths {
            let id = ThingId(dead.id.0);
            if stage.enemy(id).is_none() {
                let kind = convert::enemy_kind(dead.kind).unwrap_or(EnemyKind::Imp);
                stage.enemies.push(Enemy::new(id, kind, dead.pose.position, 1));
            }
            stage.kill(id);
        }
    }
}
