//! A type for each kind of identity.

use serde::{Deserialize, Serialize};

use crate::PlayerKey;

/// Random for each start of a host or a participant, so that their counters may begin again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BootId(pub u32);

/// One process's time in charge. It is part of every instance that this process issues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term {
    pub counter: u32,
    /// A hash of the process's key and start, so that a counter which is lost in a crash cannot repeat an id.
    pub issuer: u32,
}

impl Term {
    pub fn new(counter: u32, key: PlayerKey, boot: BootId) -> Self {
        let hash = blake3::keyed_hash(&key.0, &boot.0.to_le_bytes());
        let issuer = u32::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash is longer"));
        Self { counter, issuer }
    }
}

/// One occupation of a location, with its own enemies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InstanceId {
    pub(crate) term: Term,
    pub(crate) serial: u32,
}

impl InstanceId {
    #[doc(hidden)]
    pub fn new(term: Term, serial: u32) -> Self {
        Self { term, serial }
    }

    /// An actor's id as events give it: the same on every machine, and never used again.
    #[doc(hidden)]
    pub fn label(self, actor: ActorId) -> String {
        format!("{}.{:08x}.{}:{}", self.term.counter, self.term.issuer, self.serial, actor.0)
    }
}

/// An enemy, a projectile or a chest within an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActorId(pub u32);

impl ActorId {
    /// No owner gives this id or a higher one. A mirror reports an enemy that the owner never listed under one of them,
    /// and is then ordered to remove it.
    pub const FIRST_STRAY: Self = Self(0xFFF0_0000);
}

/// A game's own count of its zone loads. A reload gets a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LoadId(pub u32);

/// Counts the owners that an instance has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch(pub u8);

/// A claim's place among those of one start of one attacker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimNumber {
    pub boot: BootId,
    pub count: u32,
}

impl ClaimNumber {
    /// Whether `claim` is this one or an earlier one.
    pub fn covers(self, claim: Self) -> bool {
        self.boot == claim.boot && self.count >= claim.count
    }
}
