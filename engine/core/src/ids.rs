//! A type for each kind of identity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{PlayerKey, hex};

/// No party has more players.
pub const MAX_SEATS: usize = 4;

/// What an invite code proves.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartySecret(#[serde(with = "hex")] pub [u8; 12]);

impl PartySecret {
    /// Another, which cannot be foreseen without this one.
    pub(crate) fn derive(self, from: &[u8]) -> Self {
        let hash = blake3::Hasher::new().update(&self.0).update(from).finalize();
        Self(*hash.as_bytes().first_chunk().expect("a hash is longer"))
    }

    /// Compares in constant time.
    pub(crate) fn matches(self, other: Self) -> bool {
        blake3::hash(&self.0) == blake3::hash(&other.0)
    }
}

impl fmt::Debug for PartySecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PartySecret(..)")
    }
}

/// A place in the party. It is no identity: the next player may get it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    /// In order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..MAX_SEATS as u8).map(Self)
    }

    /// Below [`MAX_SEATS`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<u8> for Seat {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        Self::all().nth(index.into()).ok_or("no such seat")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seats(u8);

impl Seats {
    pub(crate) fn has(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<T: IntoIterator<Item = Seat>>(seats: T) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat.0))
    }
}

/// Random for each start of a hub or a member, so that counters may begin again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BootId(pub u32);

/// One hub's spell in charge of a party.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Term {
    pub(crate) counter: u32,
    /// Stands for the hub's key and its start, so that a counter lost in a crash cannot repeat an id.
    pub(crate) hub: u32,
}

impl Term {
    pub(crate) fn new(counter: u32, key: PlayerKey, boot: BootId) -> Self {
        let hash = blake3::keyed_hash(&key.0, &boot.0.to_le_bytes());
        let [a, b, c, d, ..] = *hash.as_bytes();
        Self { counter, hub: u32::from_le_bytes([a, b, c, d]) }
    }
}

/// One occupation of a location, with its own enemies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InstanceId {
    pub(crate) term: Term,
    pub(crate) serial: u32,
}

impl InstanceId {
    /// An actor's id as events give it: the same on every machine, and never used again.
    #[doc(hidden)]
    pub fn label(self, actor: ActorId) -> String {
        format!("{}.{:08x}.{}:{}", self.term.counter, self.term.hub, self.serial, actor.0)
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
pub(crate) struct Epoch(pub(crate) u8);

impl Epoch {
    /// Each owner numbers its actors in a range of its own, even where a partition has given two the same epoch.
    ///
    /// The two sides of a long partition may even give one seat to two players. So the key says where in that range the
    /// numbers start.
    pub(crate) fn first_actor(self, seat: Seat, key: PlayerKey) -> ActorId {
        let start = u32::from(u16::from_le_bytes([key.0[0], key.0[1]]) % 2048) << 10;
        ActorId((u32::from(self.0) << 24) + (u32::from(seat.0) << 22) + start + 1)
    }
}

/// A claim's place among those of one start of one attacker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ClaimNumber {
    pub(crate) boot: BootId,
    pub(crate) count: u32,
}

impl ClaimNumber {
    /// Whether `claim` is this one or an earlier one.
    pub(crate) fn covers(self, claim: Self) -> bool {
        self.boot == claim.boot && self.count >= claim.count
    }
}

/// Names one hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimId {
    /// Who landed it.
    pub attacker: Seat,
    pub(crate) number: ClaimNumber,
}
