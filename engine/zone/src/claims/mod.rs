//! A hit on an enemy is applied exactly once, whoever lands it and whoever owns the zone by then.
//!
//! Only the owner's game may change an enemy's HP, so every hit travels there as a numbered *claim*:
//!
//! 1. `attacker.rs` numbers the hit and sends it. Until it is settled, its damage is taken off the HP that is shown.
//! 2. `host.rs` keeps the claim, and passes it to the owner. If the owner goes, the next one gets it.
//! 3. `owner.rs` has the game apply it. The owner's state then carries the new HP together with that claim's number.
//!
//! That number is the only confirmation. As it travels with the HP, no hit is ever counted twice or not at all. Any of
//! the three may hear of a claim again, and knows it by its number.

mod attacker;
mod host;
mod owner;
mod score;

pub use attacker::ClaimCounter;
pub(crate) use attacker::{Attacker, hp_after};
pub(crate) use host::PendingClaims;
pub(crate) use owner::ClaimQueue;
pub use score::Damage;
pub(crate) use score::{Score, ScoreCopy};
