//! The script of the prop in the boss's room, which has no HP and only turns.

use std::f32::consts::TAU;

use crate::script::Value::{Actor, Float};
use crate::script::entries;
use crate::{Game, movement};

const RADIANS_PER_FRAME: f32 = 0.01;

pub(crate) fn think(game: &Game, prop: u64) {
    let yaw = (movement::yaw(game, prop) + RADIANS_PER_FRAME * game.step()) % TAU;
    game.banks.call(game, entries::TURN, &[Actor(prop), Float(yaw)]);
}
