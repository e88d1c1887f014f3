//! The real engine and the real arena in the simulator.

mod cheats;
mod duels;
mod fees;
mod fighting;
mod getting_in;
mod hand_over;
mod lasting;
mod news;
mod outdoors;
mod party;
mod passage;
mod proposals;
mod puppets;
mod realities;
mod realm;
mod repair;
mod rewards;
mod rift;
mod roaming;
mod scenes;
mod seeds;
mod stage;
mod state;
mod story;
mod survival;
mod town;
