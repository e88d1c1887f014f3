//! The party's zones. Their rules are in `coop_zone`. This carries its messages and snapshots, and tells it who is where.

mod hub;
mod member;
mod relay;
mod stream;

pub use hub::HandOvers;
pub(crate) use hub::{ZoneNews, Zones};
pub(crate) use member::LoadedZones;
pub(crate) use relay::Relay;
pub(crate) use stream::StateStream;
