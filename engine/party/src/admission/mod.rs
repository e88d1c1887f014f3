//! Who gets a seat, who loses it, and how much each may send.

mod allowance;
pub(crate) mod departure;
mod hub;
mod member;
pub(crate) mod moderation;
pub(crate) mod spectators;

pub use allowance::Allowances;
pub use hub::SEAT_HOLD;
pub(crate) use hub::{Admission, note_addresses, rename};
pub(crate) use member::Roster;
