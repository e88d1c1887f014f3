//! A game's own signals, and its attributes of players and of the party. Those of zones are `coop_zone`'s own work.

mod hub;
mod member;

pub(crate) use hub::SharingRelay;
pub(crate) use member::Sharing;
