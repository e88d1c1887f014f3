//! The real engine and the real arena in the simulator.

mod fighting;
mod getting_in;
mod party;
mod puppets;
mod rewards;
mod seeds;
mod stage;
