//! The things that move.

use glam::Vec3;

use super::SpawnKey;
use crate::{ActorId, Health, Seat};

/// Positions arrive to the nearest unit, within a million of the origin, and facings in 256 steps.
/// What the engine hands to a game is always finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    /// Radians. Motion costs the fewest bytes if 0 faces along +z, and a quarter turn along +x.
    pub facing: f32,
    /// The game's own number for the animation.
    pub motion: u16,
    /// Seconds into it. It arrives to about a frame.
    pub motion_time: f32,
    /// The game's own.
    pub action: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub airborne: bool,
    pub invulnerable: bool,
    pub staggered: bool,
    /// Knocked out.
    pub down: bool,
}

/// A player's body. Their own game decides all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Avatar {
    pub character: u16,
    pub pose: Pose,
    /// Units a second.
    pub velocity: Vec3,
    pub combo_step: u8,
    pub hp: Health,
    pub mp: Health,
    /// A third gauge, for games that have one.
    pub drive: Health,
    pub target: Option<ActorId>,
    pub flags: Flags,
    /// The held buttons, in the game's own bits.
    pub buttons: u16,
    pub aim: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Enemy {
    /// Each appearance has a new one.
    pub id: ActorId,
    pub kind: u32,
    pub spawn_key: SpawnKey,
    pub pose: Pose,
    pub hp: Health,
    pub target: Option<Seat>,
}

/// Something that an enemy threw. It exists for as long as the owner lists it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projectile {
    pub id: ActorId,
    pub kind: u32,
    pub pose: Pose,
}
