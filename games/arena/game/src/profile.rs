//! What a player keeps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Boon, Character, Chests, Gear, Haul, Item, ItemKind, Journal, OwnTown, Prize, TradeError};

const MAX_LEVEL: u32 = 50;
/// How many jewels count at once.
pub const JEWELS_WORN: usize = 2;

/// An optional field that a file lacks starts as a new player's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub character: Character,
    pub xp: u64,
    pub shards: u64,
    /// How many kills and chests have paid out.
    pub prizes: u64,
    #[serde(default)]
    pub journal: Journal,
    /// The chests that have paid this player, in whoever's story.
    #[serde(default)]
    pub received: Chests,
    #[serde(default)]
    pub coins: u64,
    /// All that have dropped for this player.
    #[serde(default)]
    pub shards_found: u64,
    /// Billed when there was none to pay with. The next that come in settle it.
    #[serde(default)]
    pub shards_owing: u64,
    #[serde(default)]
    pub bag: BTreeMap<Item, u32>,
    /// The best jewel of each of these is worn. The oldest choice comes first.
    #[serde(default)]
    pub worn: Vec<Boon>,
    #[serde(default)]
    pub town: OwnTown,
    #[serde(default)]
    pub introduced: bool,
}

impl Profile {
    /// Raise it with any change to what is stored.
    pub const VERSION: u32 = 2;

    /// The experience at which `level` begins.
    pub fn xp_for(level: u32) -> u64 {
        100 * u64::from(level) * u64::from(level.saturating_sub(1))
    }

    pub fn level(&self) -> u32 {
        (1..MAX_LEVEL).find(|&level| self.xp < Self::xp_for(level + 1)).unwrap_or(MAX_LEVEL)
    }

    /// Has neither fought nor done the introduction.
    pub fn is_new(&self) -> bool {
        !self.introduced && self.xp == 0
    }

    pub fn gear(&self) -> Gear {
        let counts = |item: &Item| match item.kind {
            ItemKind::Jewel(boon) => self.worn.iter().take(JEWELS_WORN).any(|&worn| worn == boon),
            ItemKind::Gem(_) => true,
        };
        self.bag.keys().copied().filter(counts).collect()
    }

    /// Adds what `prize` has rolled. A treasure pays once, ever; after that this is false.
    pub fn collect(&mut self, prize: Prize, haul: &Haul) -> bool {
        if let Prize::Treasure(chest) = prize {
            if self.received.has(chest) {
                return false;
            }
            self.received.add(chest);
        }
        self.prizes = self.prizes.saturating_add(1);
        self.xp = self.xp.saturating_add(haul.xp);
        self.coins = self.coins.saturating_add(haul.coins);
        self.shards_found = self.shards_found.saturating_add(haul.shards);
        self.add_shards(haul.shards);
        for &item in &haul.items {
            self.add_item(item);
        }
        true
    }

    pub fn add_shards(&mut self, count: u64) {
        let settled = count.min(self.shards_owing);
        self.shards = self.shards.saturating_add(count - settled);
        self.shards_owing -= settled;
    }

    /// What cannot be paid now is owing.
    pub fn pay_shards(&mut self, count: u64) {
        let paid = count.min(self.shards);
        self.shards -= paid;
        self.shards_owing = self.shards_owing.saturating_add(count - paid);
    }

    /// Wears the best jewel of `boon`, in place of the one that has been worn longest.
    pub fn wear(&mut self, boon: Boon) -> Result<(), TradeError> {
        if !self.has_jewel(boon) {
            return Err(TradeError::NotOwned(ItemKind::Jewel(boon)));
        }
        self.worn.retain(|&worn| worn != boon);
        self.worn.push(boon);
        self.worn.drain(..self.worn.len().saturating_sub(JEWELS_WORN));
        Ok(())
    }

    /// A jewel is put on if there is room.
    pub fn add_item(&mut self, item: Item) {
        let count = self.bag.entry(item).or_default();
        *count = count.saturating_add(1);
        if let ItemKind::Jewel(boon) = item.kind
            && self.worn.len() < JEWELS_WORN
            && !self.worn.contains(&boon)
        {
            self.worn.push(boon);
        }
    }

    pub(crate) fn remove_items(&mut self, item: Item, count: u32) -> Result<(), TradeError> {
        let held = self.bag.get(&item).copied().unwrap_or(0);
        let left = held.checked_sub(count).ok_or(TradeError::TooFew { item, needed: count, held })?;
        self.bag.insert(item, left);
        self.bag.retain(|_, &mut count| count > 0);
        self.worn = self.worn.iter().copied().filter(|&boon| self.has_jewel(boon)).collect();
        Ok(())
    }

    fn has_jewel(&self, boon: Boon) -> bool {
        self.bag.keys().any(|item| item.kind == ItemKind::Jewel(boon))
    }
}
