//! Where the mod is in the game, kept so that it can be read after the process has died.
//!
//! The words are a file that is mapped into memory. Writing one is a plain store, and the system keeps it through a crash.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::script_calls::ScriptCall;
use crate::place::Place;
use crate::{Capability, Function};

/// Tells this build's record from another's, and from anything else.
const STAMP: usize = 0;
/// One more than the number of the capability whose code is running, or 0.
const INSIDE: usize = 1;
/// A bit for each capability that the player has chosen to go on without.
const KEPT_OFF: usize = 2;
const HOOKS: Ring = Ring { count: 3, length: 16 };
const ROOMS: Ring = Ring { count: HOOKS.end(), length: 4 };
const WORDS: usize = ROOMS.end();

/// The record's memory.
pub type TrailWords = [AtomicU64; WORDS];

/// A word that counts its entries, and then the newest of them.
#[derive(Clone, Copy)]
struct Ring {
    count: usize,
    length: usize,
}

impl Ring {
    const fn end(self) -> usize {
        self.count + 1 + self.length
    }

    fn slot(self, number: u64) -> usize {
        self.count + 1 + (number % self.length as u64) as usize
    }

    /// An entry that repeats the last is left out, or a room's updates would fill the ring.
    fn push(self, words: &TrailWords, entry: u64) {
        let count = words[self.count].load(Relaxed);
        if count == 0 || words[self.slot(count - 1)].load(Relaxed) != entry {
            words[self.slot(count)].store(entry, Relaxed);
            words[self.count].store(count + 1, Relaxed);
        }
    }

    /// The oldest first.
    fn entries(self, words: &[u64; WORDS]) -> impl Iterator<Item = u64> {
        let count = words[self.count];
        (count.saturating_sub(self.length as u64)..count).map(move |number| words[self.slot(number)])
    }
}

/// A way from the game into the mod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entry {
    Function(Function),
    Script(ScriptCall),
}

impl Entry {
    fn number(self) -> u64 {
        match self {
            Self::Function(function) => function as u64,
            Self::Script(call) => Function::ALL.len() as u64 + call as u64,
        }
    }

    fn with_number(number: u64) -> Option<Self> {
        let functions = Function::ALL.iter().copied().map(Self::Function);
        functions.chain(ScriptCall::ALL.iter().copied().map(Self::Script)).nth(number.try_into().ok()?)
    }
}

/// It keeps nothing until it has been given its memory.
#[derive(Default)]
pub(crate) struct Trail(OnceLock<&'static TrailWords>);

impl Trail {
    /// Starts a new record in `words`.
    pub(crate) fn begin(&self, words: &'static TrailWords) {
        for word in words {
            word.store(0, Relaxed);
        }
        words[STAMP].store(stamp(), Relaxed);
        self.0.get_or_init(|| words);
    }

    pub(crate) fn running(&self) -> Option<Capability> {
        capability_in(self.0.get()?[INSIDE].load(Relaxed))
    }

    /// A crash is put down to `capability` until the guard is dropped.
    pub(crate) fn enter(&self, capability: impl Into<Option<Capability>>) -> Inside {
        Inside(self.0.get().map(|words| {
            let before = words[INSIDE].load(Relaxed);
            words[INSIDE].store(capability.into().map_or(0, |it| it as u64 + 1), Relaxed);
            (&words[INSIDE], before)
        }))
    }

    pub(crate) fn note_entry(&self, entry: Entry) {
        if let Some(words) = self.0.get() {
            HOOKS.push(words, entry.number());
        }
    }

    pub(crate) fn note_request(&self, place: Place) {
        if let Some(words) = self.0.get() {
            let [world, room, door] = place.spot();
            // No room has a program above 255. "As the save has it" is cut to that.
            let [map, battle, event] = place.numbers().2.map(|program| program as u8);
            ROOMS.push(words, u64::from_le_bytes([world, room, door, map, battle, event, 0, 0]));
        }
    }

    pub(crate) fn keep_off(&self, capabilities: &[Capability]) {
        if let Some(words) = self.0.get() {
            words[KEPT_OFF].store(Capability::mask_of(capabilities.iter().copied()), Relaxed);
        }
    }
}

#[must_use]
pub(crate) struct Inside(Option<(&'static AtomicU64, u64)>);

impl Drop for Inside {
    fn drop(&mut self) {
        if let Some((word, before)) = self.0 {
            word.store(before, Relaxed);
        }
    }
}

/// The record as the last process left it.
#[derive(Debug, PartialEq)]
pub(crate) struct LastRun {
    pub(crate) running: Option<Capability>,
    pub(crate) kept_off: Vec<Capability>,
    entries: Vec<Entry>,
    requests: Vec<[u8; 8]>,
}

impl LastRun {
    /// `None` if it is damaged, or another version's.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else {
            return None;
        };
        let words = <[[u8; 8]; WORDS]>::try_from(words).ok()?.map(u64::from_ne_bytes);
        let running = capability_in(words[INSIDE]);
        let kept_off = Vec::from_iter(Capability::all_in(words[KEPT_OFF]));
        let is_whole = words[STAMP] == stamp()
            && (running.is_some() || words[INSIDE] == 0)
            && kept_off.len() == words[KEPT_OFF].count_ones() as usize;
        let entries = HOOKS.entries(&words).map(Entry::with_number).collect::<Option<_>>()?;
        let requests = ROOMS.entries(&words).map(u64::to_le_bytes).collect();
        is_whole.then_some(Self { running, kept_off, entries, requests })
    }
}

impl fmt::Display for LastRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Running: {}", self.running.map_or("no part of co-op", Capability::name))?;
        writeln!(f, "Last hooks, the oldest first:")?;
        for entry in &self.entries {
            writeln!(f, "  {entry:?}")?;
        }
        writeln!(f, "Last room requests, the oldest first:")?;
        for [world, room, door, map, battle, event, ..] in &self.requests {
            writeln!(f, "  world {world}, room {room}, door {door}, programs {map}, {battle}, {event}")?;
        }
        Ok(())
    }
}

fn capability_in(word: u64) -> Option<Capability> {
    Capability::ALL.get(usize::try_from(word).ok()?.checked_sub(1)?).copied()
}

/// The numbers in a record mean something only beside the same lists.
fn stamp() -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{} {:?} {:?} {:?}", env!("CARGO_PKG_VERSION"), Capability::ALL, Function::ALL, ScriptCall::ALL)
        .hash(&mut hasher);
    hasher.finish()
}
