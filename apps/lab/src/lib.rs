//! The real games, fitted to the simulator.

mod arena;

pub use arena::SimArena;
