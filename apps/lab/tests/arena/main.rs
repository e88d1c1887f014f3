//! The real engine and the real arena in the simulator.

mod fighting;
mod getting_in;
mod hand_over;
mod party;
mod puppets;
mod rewards;
mod roaming;
mod seeds;
mod stage;
