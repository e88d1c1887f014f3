//! The terms on which a run is played. The game sets them, and the hub keeps to them.

use serde::{Deserialize, Serialize};

use super::{Location, Price};

/// The terms on which a run is played. By default a run is free, open to latecomers, and tried again after each wipe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Terms {
    /// What the proposer pays, if it is played. See [`Vault::tend_fees`](crate::Vault::tend_fees).
    pub price: Option<Price>,
    /// The hub adds four random bytes to the end of the location's zone, for every game to make the same place from.
    pub seeded: bool,
    /// Where [`GameEvent::Onward`](super::GameEvent::Onward) takes everyone on the run.
    pub finale: Option<Location>,
    /// How many entries the players share after the start. A retry after a wipe uses one for each player. `None` is no
    /// limit.
    pub portals: Option<u8>,
    /// It is not tried again.
    pub ends_at_wipe: bool,
}
