//! What a player keeps.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::{Character, Chest, Chests, EnemyKind, Journal};

const MAX_LEVEL: u32 = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub character: Character,
    pub xp: u64,
    pub shards: u64,
    /// How many kills and chests have paid out.
    pub prizes: u64,
    pub journal: Journal,
    /// The chests that have paid this player, in whoever's story.
    pub received: Chests,
}

/// What a reward is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prize {
    Kill(EnemyKind),
    /// The arena's, which every run has.
    Chest,
    Treasure(Chest),
}

impl Profile {
    /// The experience at which `level` begins.
    pub fn xp_for(level: u32) -> u64 {
        100 * u64::from(level) * u64::from(level.saturating_sub(1))
    }

    pub fn level(&self) -> u32 {
        (1..MAX_LEVEL).find(|&level| self.xp < Self::xp_for(level + 1)).unwrap_or(MAX_LEVEL)
    }

    /// Adds a prize's experience and rolls its shards. The same `seed` gives the same roll.
    /// Quantity raises the number of shards, and rarity the chance that they double. A treasure pays once, ever.
    pub fn collect(&mut self, prize: Prize, tier: u8, seed: u64, quantity_percent: u32, rarity_percent: u32) {
        let (xp, shard_percent) = match prize {
            Prize::Kill(EnemyKind::Imp) => (5, 5),
            Prize::Kill(EnemyKind::Wisp) => (6, 8),
            Prize::Kill(EnemyKind::Brute) => (20, 40),
            Prize::Kill(EnemyKind::Warden) => (100, 200),
            Prize::Chest => (0, 100),
            Prize::Treasure(chest) if self.received.has(chest) => return,
            Prize::Treasure(chest) => {
                self.received.add(chest);
                (40, 300)
            }
        };
        let mut rng = Rng::with_seed(seed);
        let shards = (shard_percent * u64::from(quantity_percent) / 100 + rng.u64(0..100)) / 100;
        let doubled = rng.u32(0..1000) < rarity_percent;
        self.prizes = self.prizes.saturating_add(1);
        self.xp = self.xp.saturating_add(xp * u64::from(tier));
        self.shards = self.shards.saturating_add(if doubled { 2 * shards } else { shards });
    }
}
