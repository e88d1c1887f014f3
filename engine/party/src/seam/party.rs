//! How the party stands.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What the party is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// Nobody has arrived anywhere yet.
    #[default]
    Lobby,
    /// No run is on.
    Hideout,
    /// Some or all of it are on a run.
    Run,
    /// The run is over and its players are on their way home.
    Returning,
}

/// How the party moves between zones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Travel {
    /// Only the leader takes doors, and the others are kept near.
    #[default]
    Together,
    /// Each player takes their own doors.
    Free,
}

/// How a player's link to the hub is doing. Only its two ends know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LinkQuality {
    /// It goes through a relay.
    pub relayed: bool,
    /// Its round trip.
    pub ping_ms: u32,
    /// Of what this end sent in the last ten seconds.
    pub loss_percent: u8,
}

impl LinkQuality {
    #[doc(hidden)]
    pub fn new(relayed: bool, round_trip: Duration, loss_percent: u8) -> Self {
        Self { relayed, ping_ms: round_trip.as_millis() as u32, loss_percent }
    }
}

impl std::fmt::Display for LinkQuality {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = if self.relayed { "relayed" } else { "direct" };
        write!(f, "{path}, {} ms, {}% loss", self.ping_ms, self.loss_percent)
    }
}
