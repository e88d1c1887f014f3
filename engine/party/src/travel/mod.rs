//! Doors: who goes where when one player takes one.
//!
//! A member's destination is state in the record. Its game is ordered there when it is safe, so the newest always wins.

pub(crate) mod hub;
mod leash;
mod member;

pub(crate) use member::Traveller;
