//! What each player's game has seen in the last minutes, for a report.
//!
//! Only what the engine itself has worded goes in. A game's or a system's own message may hold a path or an address,
//! and chat is private.

use std::collections::{BTreeMap, VecDeque};

use coop_wire::Time;
use serde::{Deserialize, Serialize};

use crate::event::Event;

/// With these limits the log fits a message.
const MAX_ENTRIES: usize = 200;
const MAX_ENTRY_CHARACTERS: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DiagnosticReport {
    pub cause: String,
    pub players: Vec<Diagnostics>,
    /// The names of the players whose games did not answer.
    pub silent: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics {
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
    pub events: Vec<LogEntry>,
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
pub struct LogEntry {
    /// Before the report was asked for.
    pub ms_ago: u64,
    pub text: String,
    /// This game differed from its zone's owner.
    pub desync: bool,
}

/// A member's latest entries, each with its time.
#[derive(Default)]
pub(crate) struct EventLog(VecDeque<(Time, LogEntry)>);

impl EventLog {
    pub(crate) fn note(&mut self, now: Time, text: &str) {
        self.add(now, text, false);
    }

    pub(crate) fn note_event(&mut self, now: Time, event: &Event) {
        use Event::*;
        match event {
            MemberJoined { .. }
            | MemberLeft { .. }
            | Proposal { .. }
            | ZoneEntered { .. }
            | EnemyDied { .. }
            | KnockedOut { .. }
            | Revived { .. }
            | EncounterCleared { .. }
            | Wiped
            | Paused { .. }
            | Resumed
            | SceneStarted
            | SceneEnded => self.add(now, &event.to_string(), false),
            Desync { .. } => self.add(now, &event.to_string(), true),
            _ => {}
        }
    }

    /// For a report that was asked for at `asked`.
    pub(crate) fn entries(&self, asked: Time) -> Vec<LogEntry> {
        let dated =
            |(at, entry): &(Time, LogEntry)| LogEntry { ms_ago: (asked - *at).as_millis() as u64, ..entry.clone() };
        self.0.iter().map(dated).collect()
    }

    fn add(&mut self, now: Time, text: &str, desync: bool) {
        if self.0.len() == MAX_ENTRIES {
            self.0.pop_front();
        }
        let text = text.chars().take(MAX_ENTRY_CHARACTERS).collect();
        self.0.push_back((now, LogEntry { ms_ago: 0, text, desync }));
    }
}
