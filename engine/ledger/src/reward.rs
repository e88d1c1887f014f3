//! What a player is owed for a kill or a chest.
#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

use std::fmt;

use coop_wire::{Blob, PlayerKey, hex};
use serde::{Deserialize, Serialize};

use crate::{Fee, StartProof};

/// What a reward is for. One may come from an earlier build, years later, so never change what existing bytes mean.
pub type Bounty = Blob<8>;

/// A chest that the story remembers, in the game's own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it is only a number")]
pub struct ChestId(pub u16);

/// Tells one player's playthroughs apart, in a game that lets them keep several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it is only a number")]
pub struct PlaythroughId(pub u64);

/// Names a reward or a fee. It derives from the source and the recipient, so that nothing can pay twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RewardId(#[serde(with = "hex")] pub(crate) [u8; 16]);

impl RewardId {
    /// One `source` gives one recipient the same id every time.
    #[doc(hidden)]
    pub fn new(source: &str, recipient: PlayerKey) -> Self {
        let hash = blake3::keyed_hash(&recipient.0, source.as_bytes());
        Self(*hash.as_bytes().first_chunk().expect("a hash is longer"))
    }
}

impl fmt::Display for RewardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&data_encoding::HEXLOWER.encode(&self.0))
    }
}

/// What a player is owed. It is delivered every frame until the game reports it stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reward {
    /// The same at every delivery.
    pub id: RewardId,
    /// What it is for, as the owner's game put it. It is empty for a chest of the story.
    pub bounty: Bounty,
    /// The story's chest that it is for. Any member can name one, so a game checks that it has such a chest.
    pub chest: Option<ChestId>,
    /// Percent of a lone player's loot.
    pub quantity: u32,
    /// Percent of a lone player's luck.
    pub rarity: u32,
    /// The playthrough that earned it. With `None` any may have it.
    pub playthrough: Option<PlaythroughId>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Prize,
    /// It is owed *by* the player. Only one that was stored by version 1 has no proof.
    Bill(Option<StartProof>),
}

impl Reward {
    /// Seeds the loot roll, which is then the same however often it is delivered.
    pub fn seed(&self) -> u64 {
        u128::from_le_bytes(self.id.0) as u64
    }
}

/// The engine makes and sorts rewards. A game only gets them.
#[doc(hidden)]
impl Reward {
    /// With a lone player's loot and luck.
    pub fn new(id: RewardId, bounty: Bounty) -> Self {
        Self { id, bounty, chest: None, quantity: 100, rarity: 100, playthrough: None, kind: Kind::Prize }
    }

    pub fn bill(fee: Fee, proof: Option<StartProof>) -> Self {
        Self { kind: Kind::Bill(proof), ..Self::new(fee.id, fee.price) }
    }

    pub fn is_bill(&self) -> bool {
        self.kind != Kind::Prize
    }

    /// False for a bill whose run is not proved to have started.
    pub fn is_genuine(&self, recipient: PlayerKey) -> bool {
        match self.kind {
            Kind::Prize => true,
            Kind::Bill(Some(proof)) => proof.fee_id(recipient) == self.id,
            Kind::Bill(None) => !StartProof::is_needed_for(self.id),
        }
    }
}
