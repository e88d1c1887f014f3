//! Heroes and enemies. Each is modelled facing z, so its right hand is at -x.

mod bestiary;
mod costume;
mod enemy;
mod enemy_pose;
mod hero;
mod hero_pose;

pub(super) use enemy::draw as enemy;
pub(super) use hero::draw as hero;

/// The sign of x on the right and on the left.
const SIDES: [f32; 2] = [-1.0, 1.0];
const INK: u32 = 0x2a1c30;
const IVORY: u32 = 0xfff2d8;
const GOLD: u32 = 0xf6c445;
