//! Enemy attacks. The warning on the ground and the area that hurts come from the same table.

use glam::Vec3;

use crate::{Enemy, EnemyMotion, HERO_RADIUS, flat, forward};

pub(crate) const CHARGE_SPEED: f32 = 1500.0;

/// The ground that an attack threatens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Circle {
        centre: Vec3,
        radius: f32,
    },
    /// A strip from `from` to `to`, `radius` wide on either side.
    Lane {
        from: Vec3,
        to: Vec3,
        radius: f32,
    },
}

impl Shape {
    /// The shortest way out for a hero at `point`, or `None` if they are outside.
    pub fn escape(self, point: Vec3) -> Option<Vec3> {
        let (nearest, radius, fallback) = match self {
            Self::Circle { centre, radius } => (centre, radius, Vec3::X),
            Self::Lane { from, to, radius } => {
                let along = (to - from).normalize_or_zero();
                let reach = (point - from).dot(along).clamp(0.0, from.distance(to));
                (from + along * reach, radius, along.cross(Vec3::Y))
            }
        };
        let offset = flat(point - nearest);
        (offset.length() < radius + HERO_RADIUS * 0.5).then(|| offset.normalize_or(fallback))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Attack {
    /// Seconds of warning.
    pub windup: f32,
    /// Seconds for which it hurts.
    pub active: f32,
    pub recovery: f32,
    /// How far ahead of the enemy it is centred.
    ahead: f32,
    /// Zero for an attack that only throws orbs.
    radius: f32,
    /// A hero higher than this is missed.
    pub(crate) height: f32,
    pub(crate) damage: u32,
    /// A guard stops all of it, not just half.
    pub(crate) light: bool,
}

impl Attack {
    pub fn of(motion: EnemyMotion) -> Option<Self> {
        let (windup, active, recovery, ahead, radius, height, damage) = match motion {
            EnemyMotion::Claw => (0.5, 0.15, 0.45, 80.0, 85.0, 110.0, 9),
            EnemyMotion::Throw => (0.7, 0.15, 0.4, 0.0, 0.0, 0.0, 0),
            EnemyMotion::Smash => (0.95, 0.15, 0.8, 160.0, 200.0, 250.0, 22),
            EnemyMotion::Slam => (0.95, 0.15, 0.8, 260.0, 270.0, 400.0, 28),
            EnemyMotion::Sweep => (1.0, 0.25, 0.7, 0.0, 430.0, 60.0, 22),
            EnemyMotion::Charge => (0.95, 0.6, 0.8, 0.0, 160.0, 400.0, 25),
            EnemyMotion::Nova => (0.9, 0.15, 0.6, 0.0, 0.0, 0.0, 0),
            _ => return None,
        };
        let light = motion == EnemyMotion::Claw;
        Some(Self { windup, active, recovery, ahead, radius, height, damage, light })
    }

    pub(crate) fn is_active(&self, motion_time: f32) -> bool {
        (self.windup..self.windup + self.active).contains(&motion_time)
    }
}

impl Enemy {
    /// The attack that it winds up or delivers, and the ground that this will still reach.
    pub fn threat(&self) -> Option<(Attack, Shape)> {
        let attack = Attack::of(self.motion).filter(|attack| attack.radius > 0.0)?;
        let left = (attack.windup + attack.active - self.motion_time).min(attack.active);
        let from = flat(self.position);
        let ahead = forward(self.facing);
        let radius = attack.radius;
        let shape = match self.motion {
            EnemyMotion::Charge => Shape::Lane { from, to: from + ahead * CHARGE_SPEED * left, radius },
            _ => Shape::Circle { centre: from + ahead * attack.ahead, radius },
        };
        (left > 0.0).then_some((attack, shape))
    }

    /// The attack that hurts a hero at `point` at this very moment.
    pub(crate) fn strikes(&self, point: Vec3) -> Option<Attack> {
        let (attack, shape) = self.threat()?;
        let shape = match shape {
            Shape::Lane { from, radius, .. } => Shape::Circle { centre: from, radius },
            circle => circle,
        };
        let hits = attack.is_active(self.motion_time) && point.y < attack.height && shape.escape(point).is_some();
        hits.then_some(attack)
    }
}
