//! The things that move.

use glam::Vec3;

use coop_wire::{ActorId, ParticipantId};

use super::{Health, SpawnKey};

/// Where a thing is and what it is doing.
///
/// Positions arrive to the nearest unit, within a million of the origin, and facings in 256 steps.
/// What the engine hands to a game is always finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In the game's units, which should be about a centimetre. Up is +y.
    pub position: Vec3,
    /// Radians. Motion costs the fewest bytes if 0 faces along +z, and a quarter turn along +x.
    pub facing: f32,
    /// The game's own number for the animation.
    pub motion: u16,
    /// Seconds into it. It arrives to about a frame.
    pub motion_time: f32,
    /// A second number of the game's own, such as the attack that the animation is for.
    pub action: u16,
}

impl Pose {
    /// With motion 0 and action 0.
    pub fn new(position: Vec3, facing: f32) -> Self {
        Self { position, facing, ..Self::default() }
    }

    /// The same, `time` seconds into `motion`.
    pub fn playing(self, motion: u16, time: f32, action: u16) -> Self {
        Self { motion, motion_time: time, action, ..self }
    }
}

/// The state of a player's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flags {
    /// Off the ground.
    pub airborne: bool,
    /// Nothing can hurt it.
    pub invulnerable: bool,
    /// Reeling from a hit.
    pub staggered: bool,
    /// Knocked out.
    pub down: bool,
}

/// A player's body. Their own game decides all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Avatar {
    /// The game's own number for the body.
    pub character: u16,
    /// Where it is.
    pub pose: Pose,
    /// Units a second.
    pub velocity: Vec3,
    /// A small number of the game's own, such as the step of a combo.
    pub stance: u8,
    /// Its life.
    pub hp: Health,
    /// A second gauge, for games that have one.
    pub mp: Health,
    /// A third gauge, for games that have one.
    pub meter: Health,
    /// The enemy that it is locked on to.
    pub target: Option<ActorId>,
    /// Its state.
    pub flags: Flags,
    /// The held buttons, in the game's own bits.
    pub buttons: u16,
    /// The direction in which the player aims.
    pub aim: Vec3,
}

impl Avatar {
    /// With all else at zero.
    pub fn new(pose: Pose, hp: Health) -> Self {
        Self { pose, hp, ..Self::default() }
    }
}

/// Something to fight. The zone's owner decides all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Enemy {
    /// Each appearance has a new one.
    pub id: ActorId,
    /// The game's own number for what it is. If it changes, mirrors remove the enemy and make it afresh.
    pub kind: u32,
    /// What else a game needs to create it.
    pub spawn_key: SpawnKey,
    /// Where it is.
    pub pose: Pose,
    /// Its life.
    pub hp: Health,
    /// The player whom it is after.
    pub target: Option<ParticipantId>,
}

impl Enemy {
    /// With no spawn key and no target.
    pub fn new(id: ActorId, kind: u32, pose: Pose, hp: Health) -> Self {
        Self { id, kind, pose, hp, ..Self::default() }
    }
}

/// Something that an enemy threw. It exists for as long as the owner lists it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// From the same numbers as the enemies'.
    pub id: ActorId,
    /// The game's own number for what it is.
    pub kind: u32,
    /// Where it is.
    pub pose: Pose,
}

impl Projectile {
    /// From its fields.
    pub fn new(id: ActorId, kind: u32, pose: Pose) -> Self {
        Self { id, kind, pose }
    }
}
