//! Keeping the [`StoredParty`](crate::StoredParty) on the hub's disk and on every member's.
//!
//! A member's end is its peer's, in `peer/copies.rs`, because the copy must outlive any one member.

mod hub;
mod writes;

pub(crate) use hub::Storage;
pub(crate) use writes::Confirmation;
