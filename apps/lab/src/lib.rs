//! The real games, fitted to the simulator, and measurements made with them.

mod accuracy;
mod arena;

pub use accuracy::{Accuracy, puppet_accuracy};
pub use arena::SimArena;
