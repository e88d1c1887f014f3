//! The identities that only a party has.

use std::fmt;

use coop_wire::{ParticipantId, ParticipantSet, hex};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

/// No party has more players.
pub const MAX_SEATS: usize = 4;

/// A player's place in the party, and their id in each of its zones. It is no identity: the next player may get it.
pub type Seat = ParticipantId;
pub(crate) type Seats = ParticipantSet;

/// One connection. The transport chooses the numbers and never repeats one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(pub u64);

/// What an invite code proves.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartySecret(#[serde(with = "hex")] pub [u8; 12]);

impl PartySecret {
    /// Another, which cannot be foreseen without this one.
    pub(crate) fn derive(self, from: &[u8]) -> Self {
        let hash = blake3::Hasher::new().update(&self.0).update(from).finalize();
        Self(*hash.as_bytes().first_chunk().expect("a hash is longer"))
    }

    /// A number that cannot be foreseen without this secret, and gives nothing of it away.
    pub(crate) fn derive_number(self, from: &[u8]) -> u32 {
        u32::from_le_bytes(*self.derive(from).0.first_chunk().expect("a secret is longer"))
    }

    /// Compares in constant time.
    pub fn matches(self, other: Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for PartySecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PartySecret(..)")
    }
}
