//! Each player's account of the last minutes, for a report.
//!
//! Only what the engine itself has worded goes in. A game's or a system's own message may hold a path or an address,
//! and chat is private.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dossier {
    pub cause: String,
    pub testimonies: Vec<Testimony>,
    /// The names of the players whose games did not answer.
    pub silent: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Testimony {
    pub name: String,
    /// Of kh2coop.
    pub version: String,
    pub game: String,
    pub build: String,
    pub mods: Vec<String>,
    pub capabilities: BTreeMap<String, bool>,
    pub hosts: bool,
    pub link: LinkStats,
    pub zone: String,
    pub runs_enemies: bool,
    /// The HP and maximum HP that the game shows, by enemy id.
    pub enemies: BTreeMap<String, [u32; 2]>,
    /// The oldest first.
    pub events: Vec<Happening>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LinkStats {
    pub round_trip_ms: u32,
    /// On the present link.
    pub snapshots_received: u64,
    pub snapshots_missed: u64,
    pub reconnects: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    /// Before the report was asked for.
    pub ms_ago: u64,
    pub text: String,
    /// This game differed from its zone's owner.
    pub desync: bool,
}
