//! What a player is owed, until their game has stored it.
//!
//! A kill is earned when a game is shown it, so the member makes that reward itself, whatever hub it can or cannot reach.
//! The hub owes it as well, in case that game never stores it, and to everyone whose seat is held. Both ends make it with
//! [`Earner`], so it has one id, and the player's [`Vault`](crate::Vault) takes it once.

mod earner;
mod hub;
mod member;

pub(crate) use earner::Earner;
pub use hub::REWARDS_PER_MESSAGE;
pub(crate) use hub::{FreshDebts, note_playthrough, send_debts};
pub(crate) use member::Earnings;
