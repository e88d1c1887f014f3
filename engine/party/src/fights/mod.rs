//! Knock-outs, revives, pauses, and the one outcome of each fight.

mod hub;
mod member;
mod revive;

pub(crate) use hub::{Referee, revive};
pub use hub::{VICTORY_PAUSE, WIPE_GRACE};
pub(crate) use member::FightNews;
pub use revive::{Revival, RevivePrompt};
