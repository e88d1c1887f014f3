//! What a player is owed for a kill or a chest.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::blob::hex;
use crate::seam::{Bounty, ChestId, Fee};
use crate::{ActorId, InstanceId, PlayerKey, Scaling, UnixTime};

/// A reward is owed for this long.
pub(crate) const REWARD_LIFETIME_SECONDS: u64 = 30 * 24 * 60 * 60;

/// Names a reward or a fee. It derives from the instance, the source and the recipient, so that nothing can pay twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RewardId(#[serde(with = "hex")] [u8; 16]);

impl RewardId {
    pub(crate) fn new(name: &str, recipient: PlayerKey) -> Self {
        Self(*blake3::keyed_hash(&recipient.0, name.as_bytes()).as_bytes().first_chunk().expect("a hash is longer"))
    }

    #[doc(hidden)]
    pub fn of_kill(instance: InstanceId, enemy: ActorId, recipient: PlayerKey) -> Self {
        Self::new(&Source::Enemy(enemy).name(instance), recipient)
    }
}

impl fmt::Display for RewardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&data_encoding::HEXLOWER.encode(&self.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Enemy(ActorId),
    Chest(ActorId),
}

impl Source {
    pub(crate) fn name(self, instance: InstanceId) -> String {
        match self {
            Self::Enemy(id) => format!("enemy {}", instance.label(id)),
            Self::Chest(id) => format!("chest {}", instance.label(id)),
        }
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
    pub(crate) earned: UnixTime,
    /// It is owed by the player, for a run that they proposed.
    pub(crate) bill: bool,
}

impl Reward {
    /// One `name` gives one recipient the same id every time.
    pub(crate) fn new(name: &str, recipient: PlayerKey, bounty: Bounty, scaling: Scaling, earned: UnixTime) -> Self {
        Self {
            id: RewardId::new(name, recipient),
            bounty,
            chest: None,
            quantity: scaling.loot_quantity,
            rarity: scaling.loot_rarity,
            earned,
            bill: false,
        }
    }

    pub(crate) fn bill(Fee { id, price }: Fee, earned: UnixTime) -> Self {
        Self { id, bounty: price, chest: None, quantity: 100, rarity: 100, earned, bill: true }
    }

    /// Seeds the loot roll, which is then the same however often it is delivered.
    pub fn seed(&self) -> u64 {
        u128::from_le_bytes(self.id.0) as u64
    }
}
