//! Who has called on a server, and whom its operator has banned.

use std::collections::{BTreeSet, VecDeque};

use coop_wire::{Name, PlayerKey};

/// The operator can still name this many players after they have gone.
const MAX_SEEN: usize = 4096;

pub(super) struct Visitors {
    banned: BTreeSet<PlayerKey>,
    /// The latest last.
    seen: VecDeque<(PlayerKey, Name)>,
}

impl Visitors {
    pub(super) fn new(banned: BTreeSet<PlayerKey>) -> Self {
        Self { banned, seen: VecDeque::new() }
    }

    pub(super) fn banned(&self) -> &BTreeSet<PlayerKey> {
        &self.banned
    }

    pub(super) fn ban(&mut self, key: PlayerKey) {
        self.banned.insert(key);
    }

    /// False if they were not banned.
    pub(super) fn unban(&mut self, key: PlayerKey) -> bool {
        self.banned.remove(&key)
    }

    pub(super) fn seen(&self) -> impl Iterator<Item = (PlayerKey, String)> {
        self.seen.iter().map(|(key, name)| (*key, name.to_string()))
    }

    pub(super) fn note_seen(&mut self, key: PlayerKey, name: Name) {
        self.seen.retain(|(other, _)| *other != key);
        if self.seen.len() == MAX_SEEN {
            self.seen.pop_front();
        }
        self.seen.push_back((key, name));
    }
}
