//! The arena: a small 3D action game for one to four heroes.
//!
//! It knows nothing of the network. Each hero, and the enemies of a stage, are either driven here
//! or posed from outside ([`Driver`]). An attack is a pure function of a pose, so a posed enemy
//! threatens a hero exactly as a driven one does. Start at [`World::step`].
//!
//! Lengths are centimetres with y up, times are seconds, and a facing is radians with forward at
//! `(sin, 0, cos)`.

mod ai;
mod attack;
mod character;
mod combat;
mod controls;
mod effect;
mod encounter;
mod enemy;
mod field;
mod geometry;
mod hero;
mod moves;
mod passage;
mod place;
mod profile;
mod projectile;
mod roam;
mod stage;
mod story;
mod touch;
mod world;

pub use attack::{Attack, Shape};
pub use character::Character;
pub use controls::{Button, Buttons, Controls};
pub use effect::{Effect, EffectKind};
pub use encounter::{CHEST_POSITION, Progress, WAVES};
pub use enemy::{Blow, Enemy, EnemyKind, EnemyMotion, ThingId};
pub use field::Mark;
pub use geometry::{facing_of, flat, forward};
pub use hero::{HERO_RADIUS, Hero, HeroId, HeroMotion, REVIVE_RANGE, Spell};
pub use passage::{BORDER, PASSAGE_HALF_WIDTH, PASSAGE_LENGTH};
pub use place::{DOOR_RADIUS, Destination, Door, MAX_TIER, Obstacle, Place};
pub use profile::{Prize, Profile};
pub use projectile::{Bolt, Orb};
pub use stage::{Event, Stage};
pub use story::{BEACON, Chest, Chests, Journal, SCENE_LENGTH, Story};
pub use touch::Touch;
pub use world::{Driver, World};
