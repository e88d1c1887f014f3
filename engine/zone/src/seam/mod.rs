//! What a game reports of one zone, and what it is ordered to show there.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod actors;
mod orders;
mod report;
mod scaling;
mod shared;

pub use actors::{Avatar, Enemy, Flags, Pose, Projectile};
use coop_wire::Blob;
pub use orders::{Claim, ClaimId, Outcome, Role, ZoneOrders};
pub use report::{Grip, Hit, ZoneEvent, ZoneReport};
pub use scaling::{Growth, Health, Scaling};
pub use shared::{Attribute, Audience, MAX_VALUE_BYTES, Signal, SignalKind};

/// What a game needs to create an enemy, beyond its kind.
pub type SpawnKey = Blob<16>;
/// What a game needs to land a hit, beyond its damage.
pub type AttackData = Blob<16>;
/// How far a zone's script has run.
pub type Checkpoint = Blob<32>;

/// A place to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// Players with the same bytes here share a zone.
    pub zone: Blob<16>,
    /// The game's own number for a way in. Those who are sent to a zone get that of whoever opened it.
    pub entrance: u8,
    /// Whoever enters pulls in all who are out with them, and they start behind the load barrier.
    pub boss: bool,
}

impl Location {
    /// By entrance 0, with no boss.
    pub fn new(zone: Blob<16>) -> Self {
        Self { zone, ..Self::default() }
    }

    /// Whatever their entrances.
    pub fn is_same_zone(self, other: Self) -> bool {
        self.zone == other.zone
    }
}
