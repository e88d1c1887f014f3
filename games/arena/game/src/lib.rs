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
mod cavern;
mod character;
mod combat;
mod controls;
mod duel;
mod effect;
mod encounter;
mod enemy;
mod field;
mod flow;
mod gear;
mod geometry;
mod grid;
mod hero;
mod introduction;
mod loot;
mod moves;
mod passage;
mod pickup;
mod place;
mod profile;
mod projectile;
mod reality;
mod referee;
mod rift;
mod roam;
mod shop;
mod spell;
mod stage;
mod story;
mod strike;
mod terrain;
pub mod tier;
mod touch;
mod town;
mod ways;
mod world;

pub use attack::{Attack, Shape};
pub use cavern::Cavern;
pub use character::Character;
pub use controls::{Button, Buttons, Controls};
pub use duel::{DUEL_LEVEL, DuelReferee, Ruling, Stance};
pub use effect::{Effect, EffectKind};
pub use encounter::{CHEST_POSITION, Progress, WAVES};
pub use enemy::{Blow, Enemy, EnemyKind, EnemyMotion, ThingId};
pub use field::Mark;
pub use flow::{FlowField, Way};
pub use gear::{Boon, Gear, Item, ItemKind, Rarity, UnknownItem};
pub use geometry::{facing_of, flat, forward};
pub use grid::{Cell, Grid};
pub use hero::{HERO_RADIUS, Hero, HeroId, HeroMotion, REVIVE_RANGE, Volley};
pub use introduction::{Lesson, WELCOME_COINS};
pub use loot::{Haul, Luck, Prize};
pub use passage::{BORDER, PASSAGE_HALF_WIDTH, PASSAGE_LENGTH};
pub use pickup::{Find, Pickup};
pub use place::{DOOR_RADIUS, Destination, Door, MAX_TIER, Obstacle, Place};
pub use profile::{JEWELS_WORN, Profile};
pub use projectile::{Bolt, Meteor, Orb};
pub use reality::{PORTALS, REALITY_SHARDS};
pub use referee::{Foul, Referee};
pub use rift::ROUNDS;
pub use shop::{FUSED, TradeError, Ware};
pub use spell::{FROST_SPREAD, Spell};
pub use stage::{Event, Stage};
pub use story::{BEACON, Chest, Chests, Journal, SCENE_LENGTH, Story};
pub use strike::{Move, Strike};
pub use terrain::Terrain;
pub use touch::Touch;
pub use town::{Class, Flaw, Offer, OwnTown, Piece, THING_RADIUS, TOWN_PITCH, Thing, Town};
pub use world::{Driver, World};
