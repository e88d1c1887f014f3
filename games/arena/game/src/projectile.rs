//! Things in flight.

use glam::Vec3;

use crate::{HeroId, Mark, Strike, ThingId, forward};

pub(crate) const FLIGHT_HEIGHT: f32 = 80.0;

/// An enemy's projectile. It hits each hero at most once, and flies on.
#[derive(Clone, Debug)]
pub struct Orb {
    pub id: ThingId,
    pub position: Vec3,
    pub facing: f32,
    pub(crate) reached: [bool; 4],
}

impl Orb {
    pub const RADIUS: f32 = 26.0;
    pub const SPEED: f32 = 620.0;
    pub(crate) const DAMAGE: u32 = 10;

    pub fn new(id: ThingId, position: Vec3, facing: f32) -> Self {
        Self { id, position: position.with_y(FLIGHT_HEIGHT), facing, reached: [false; 4] }
    }

    pub(crate) fn fly(&mut self, dt: f32) {
        self.position += forward(self.facing) * Self::SPEED * dt;
    }
}

/// A hero's fire spell. It follows its caster's target, and only a driven hero's does damage.
#[derive(Clone, Debug)]
pub struct Bolt {
    pub position: Vec3,
    pub facing: f32,
    pub(crate) caster: HeroId,
    pub(crate) strike: Strike,
    pub(crate) target: Option<Mark>,
    pub(crate) damage: u32,
    pub(crate) age: f32,
    pub(crate) lifetime: f32,
}

impl Bolt {
    pub const RADIUS: f32 = 24.0;
    pub(crate) const SPEED: f32 = 1500.0;
    pub(crate) const LIFETIME: f32 = 1.3;
}

/// A hero's meteor, on its way down.
#[derive(Clone, Debug)]
pub struct Meteor {
    /// Where it will land.
    pub position: Vec3,
    pub radius: f32,
    pub age: f32,
    pub(crate) caster: HeroId,
    pub(crate) strike: Strike,
    pub(crate) damage: u32,
}

impl Meteor {
    /// Seconds until it lands.
    pub const FALL: f32 = 0.7;
}
