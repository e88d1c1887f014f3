//! Runs the real hub, the real members and real games on a made-up clock and a seeded bad network.
//!
//! Nothing here reads a clock or an unseeded random number, so a seed replays exactly. The checkers
//! read the games, never the engine's idea of them.

#![forbid(unsafe_code)]

mod checks;
mod fight;
mod link;
mod party;
mod player;
mod shelf;

use std::time::Duration;

pub use checks::Failure;
use coop_core::Game;
pub use fight::{FightReport, whole_fight};
pub use link::Conditions;
pub use party::{PlayerId, Sim};
pub use player::Setup;
pub use shelf::SimShelf;

/// A game that plays itself.
pub trait SimGame: Game {
    /// Runs one frame of the game.
    fn step(&mut self, dt: Duration);

    /// While set, nothing new may hurt an enemy, though frames go on.
    fn set_truce(&mut self, truce: bool);

    /// How many rewards have changed the profile on the game's disk.
    fn rewards_stored(&self) -> u64;
}
