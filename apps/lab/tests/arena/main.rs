//! The real engine and the real arena in the simulator.

mod fighting;
mod getting_in;
mod hand_over;
mod outdoors;
mod party;
mod passage;
mod puppets;
mod repair;
mod rewards;
mod roaming;
mod scenes;
mod seeds;
mod stage;
mod story;
mod survival;
