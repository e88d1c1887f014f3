//! What a kill or a chest pays.

use fastrand::Rng;

use crate::{Chest, EnemyKind, Item, ItemKind, Rarity};

/// What a reward is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prize {
    Kill(EnemyKind),
    /// A kill in a reality, the only place where jewels and gems drop.
    Spoils(EnemyKind),
    /// The arena's or the rift's, which every run has.
    Chest,
    Treasure(Chest),
}

/// A party's bonus, in percent of a lone player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Luck {
    pub quantity: u32,
    pub rarity: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Haul {
    pub xp: u64,
    pub coins: u64,
    pub shards: u64,
    pub items: Vec<Item>,
}

impl Haul {
    pub fn add(&mut self, other: &Self) {
        self.xp += other.xp;
        self.coins += other.coins;
        self.shards += other.shards;
        self.items.extend(&other.items);
    }
}

impl Prize {
    /// The same `seed` gives the same. Quantity raises every count. Rarity raises the chance that shards double, and,
    /// like the tier, that of a better item.
    pub fn roll(self, tier: u8, seed: u64, luck: Luck) -> Haul {
        // Experience, and hundredths of a coin, a shard and an item.
        let (xp, coins, shards, items) = match self {
            Self::Kill(kind) => [(5, 100, 1, 0), (6, 100, 2, 0), (20, 400, 8, 0), (100, 2000, 60, 0)][kind as usize],
            Self::Spoils(kind) => {
                [(5, 200, 1, 10), (6, 200, 2, 12), (20, 800, 8, 50), (100, 4000, 60, 300)][kind as usize]
            }
            Self::Chest => (0, 1000, 100, 0),
            Self::Treasure(_) => (40, 3000, 300, 0),
        };
        let mut rng = Rng::with_seed(seed);
        let quantity = u64::from(luck.quantity.min(1000));
        let [coins, shards, items] =
            [coins, shards, items].map(|it: u64| (it * quantity / 100 + rng.u64(0..100)) / 100);
        let doubled = rng.u32(0..1000) < luck.rarity;
        let promotion = ((160 + 14 * u32::from(tier)) * luck.rarity.min(1000) / 100).min(800);
        let item = |_| {
            let kind = ItemKind::all().nth(rng.u32(..ItemKind::COUNT as u32) as usize)?;
            let promotions = (1..Rarity::ALL.len()).take_while(|_| rng.u32(0..1000) < promotion).count();
            Some(Item { kind, rarity: Rarity::ALL[promotions] })
        };
        let items = (0..items).filter_map(item).collect();
        Haul { xp: xp * u64::from(tier), coins, shards: shards << u8::from(doubled), items }
    }
}
