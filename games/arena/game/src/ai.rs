//! What driven enemies decide.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use crate::attack::CHARGE_SPEED;
use crate::geometry::{push_out, turn};
use crate::{Attack, Enemy, EnemyKind, EnemyMotion, Hero, Orb, Place, Stage, flat, forward};

const NOTICE_RANGE: f32 = 650.0;
/// An enemy gives up on a hero who is this far across the border.
const GRUDGE_RANGE: f32 = 400.0;
const NOVA_ORBS: u8 = 14;

/// How an enemy gets at its target.
#[derive(Clone, Copy)]
struct Chase {
    toward: Vec3,
    /// Infinite while rock is in between.
    gap: f32,
}

impl Stage {
    pub(crate) fn drive_enemies(&mut self, dt: f32, heroes: &[Hero], rng: &mut Rng) {
        let place = self.destination.place;
        let cavern = self.cavern().cloned();
        let goals = self.survey(heroes);
        for index in 0..self.enemies.len() {
            let enemy = &mut self.enemies[index];
            let before = enemy.motion_time;
            enemy.motion_time += dt;
            let released =
                Attack::of(enemy.motion).is_some_and(|attack| (before..enemy.motion_time).contains(&attack.windup));
            let motion = enemy.motion;
            let position = enemy.position;
            let facing = enemy.facing;
            match &cavern {
                Some(cavern) => enemy.scent(self.flow.way(&cavern.grid, cavern.grid.cell_at(position)), goals),
                None => enemy.pick_target(dt, place, heroes, rng),
            }
            if cavern.is_some() && enemy.target.is_none() && motion == EnemyMotion::Idle {
                continue;
            }
            let quarry = heroes.iter().find(|hero| Some(hero.id) == enemy.target).map(|hero| hero.position);
            let hidden = cavern.as_ref().filter(|it| quarry.is_some_and(|at| it.grid.clip(position, at) != at));
            let chase = match hidden {
                Some(cavern) => Some(Chase { toward: self.flow.heading(&cavern.grid, position), gap: f32::INFINITY }),
                None => quarry.map(|at| Chase { toward: flat(at - position), gap: enemy.gap_to(at) }),
            };
            enemy.act(dt, place, chase, rng);
            let orbs = match motion {
                EnemyMotion::Throw if released => 1,
                EnemyMotion::Nova if released => NOVA_ORBS,
                _ => 0,
            };
            for orb in 0..orbs {
                let id = self.new_id();
                self.orbs.push(Orb::new(id, position, facing + TAU * f32::from(orb) / f32::from(orbs)));
            }
            self.keep_apart(index, dt);
        }
    }

    /// An orb is gone soon after it leaves the ground where its thrower may walk.
    pub(crate) fn fly_orbs(&mut self, dt: f32) {
        let place = self.destination.place;
        let cavern = self.cavern().cloned();
        self.orbs.retain_mut(|orb| {
            orb.fly(dt);
            let in_rock = cavern.as_ref().is_some_and(|it| it.grid.is_solid(it.grid.cell_at(orb.position)));
            !in_rock && place.confine(orb.position, 0.0).distance(orb.position) < 160.0
        });
    }

    fn keep_apart(&mut self, index: usize, dt: f32) {
        let id = self.enemies[index].id;
        let radius = self.enemies[index].kind.radius();
        let mut position = self.enemies[index].position;
        for other in self.enemies.iter().filter(|other| other.id != id && other.kind.radius() >= radius) {
            let outside = push_out(position, other.position, radius + other.kind.radius());
            position = position.move_towards(outside, 400.0 * dt);
        }
        self.enemies[index].position = self.confine(position, radius);
    }
}

impl Enemy {
    fn pick_target(&mut self, dt: f32, place: Place, heroes: &[Hero], rng: &mut Rng) {
        let standing = || heroes.iter().filter(|hero| !hero.is_down() && place.overstep(hero.position) < GRUDGE_RANGE);
        self.alert |=
            place.beat_of(self.id).is_none() || standing().any(|hero| self.gap_to(hero.position) < NOTICE_RANGE);
        self.patience -= dt;
        if self.alert && (self.patience <= 0.0 || !standing().any(|hero| Some(hero.id) == self.target)) {
            self.patience = 2.0 + rng.f32() * 2.0;
            // The whim keeps a pack from all hounding one hero.
            self.target = standing()
                .map(|hero| (self.gap_to(hero.position) + rng.f32() * 500.0, hero.id))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, id)| id);
            self.alert = self.target.is_some();
        }
    }

    fn act(&mut self, dt: f32, place: Place, chase: Option<Chase>, rng: &mut Rng) {
        self.position += self.knockback * dt;
        self.knockback = self.knockback.move_towards(Vec3::ZERO, 2200.0 * dt);
        let toward = chase.map_or(Vec3::ZERO, |chase| chase.toward);

        if self.motion.duration().is_some_and(|end| self.motion_time < end) {
            if let Some(attack) = Attack::of(self.motion) {
                // It stops aiming well before it strikes, so that the warning can be trusted.
                if self.motion_time < attack.windup * 0.45 {
                    self.facing = turn(self.facing, toward, 5.0 * dt);
                } else if self.motion == EnemyMotion::Charge && attack.is_active(self.motion_time) {
                    self.position += forward(self.facing) * CHARGE_SPEED * dt;
                }
            }
            return;
        }
        if self.kind.is_boss() && !self.enraged && self.hp <= self.max_hp / 2 {
            self.enraged = true;
            return self.play(EnemyMotion::Roar);
        }
        let Some(Chase { gap, .. }) = chase else {
            return match place.beat_of(self.id) {
                Some(beat) => self.patrol(dt, beat),
                None => self.play(EnemyMotion::Idle),
            };
        };
        self.rest -= dt;
        self.facing = turn(self.facing, toward, 7.0 * dt);
        if self.rest <= 0.0
            && let Some(attack) = self.choose_attack(gap, rng)
        {
            self.rest = if self.enraged { 0.15 } else { 0.5 + rng.f32() };
            return self.play(attack);
        }
        let pace = match self.kind {
            EnemyKind::Wisp if gap < 350.0 => -0.7,
            EnemyKind::Wisp if gap < 700.0 => 0.0,
            _ if gap < 85.0 => 0.0,
            _ if self.enraged => 1.35,
            _ => 1.0,
        };
        self.position += toward.normalize_or_zero() * self.kind.speed() * pace * dt;
        self.play(if pace == 0.0 { EnemyMotion::Idle } else { EnemyMotion::Walk });
    }

    fn choose_attack(&self, gap: f32, rng: &mut Rng) -> Option<EnemyMotion> {
        match self.kind {
            EnemyKind::Imp => (gap < 105.0).then_some(EnemyMotion::Claw),
            EnemyKind::Wisp => (gap < 900.0).then_some(EnemyMotion::Throw),
            EnemyKind::Brute => (gap < 200.0).then_some(EnemyMotion::Smash),
            EnemyKind::Warden if self.enraged && self.swing.is_multiple_of(3) => Some(EnemyMotion::Nova),
            EnemyKind::Warden if gap > 350.0 => (gap < 850.0).then_some(EnemyMotion::Charge),
            EnemyKind::Warden => rng.choice([
                EnemyMotion::Slam,
                EnemyMotion::Slam,
                EnemyMotion::Sweep,
                EnemyMotion::Sweep,
                EnemyMotion::Charge,
            ]),
        }
    }
}
