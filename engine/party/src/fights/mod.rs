//! Knock-outs, revives, pauses, and the one outcome of each fight.

mod hub;
mod member;
mod revive;

pub(crate) use hub::{Referee, revive};
pub(crate) use member::FightNews;
pub(crate) use revive::Revival;
pub use revive::RevivePrompt;
