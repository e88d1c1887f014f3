//! The shop. Each player has their own, and pays from their own wallet, in whoever's town.

use std::fmt;

use crate::{Class, Item, ItemKind, Profile, Rarity, Thing};

/// This many of an item make one of the next rarity.
pub const FUSED: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ware {
    Shard,
    /// A common one.
    Item(ItemKind),
    /// It goes to the store of the buyer's own town.
    Thing(Thing),
}

impl Ware {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let things = Thing::ALL.into_iter().filter(|thing| thing.class() != Class::Station);
        [Self::Shard].into_iter().chain(ItemKind::all().map(Self::Item)).chain(things.map(Self::Thing))
    }

    /// In coins.
    pub fn price(self) -> u64 {
        match self {
            Self::Shard => 50,
            Self::Item(_) => 40,
            Self::Thing(Thing::Fountain) => 120,
            Self::Thing(thing) if thing.class() == Class::Decoration => 25,
            Self::Thing(_) => 5,
        }
    }
}

impl fmt::Display for Ware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shard => f.write_str("shard"),
            Self::Item(kind) => kind.fmt(f),
            Self::Thing(thing) => f.write_str(thing.name()),
        }
    }
}

impl Item {
    /// What the shop pays for it, in coins.
    pub fn worth(self) -> u64 {
        10 * u64::from(FUSED).pow(self.rarity as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TradeError {
    #[error("That costs {price} coins, and you have {coins}.")]
    TooDear { price: u64, coins: u64 },
    #[error("That takes {needed} × {item}, and you have {held}.")]
    TooFew { item: Item, needed: u32, held: u32 },
    #[error("You have no {0}.")]
    NotOwned(ItemKind),
    #[error("Your town can hold no more.")]
    TownIsFull,
    #[error("Nothing is rarer than mythic.")]
    Rarest,
}

/// An error leaves the profile as it was.
impl Profile {
    pub fn buy(&mut self, ware: Ware) -> Result<(), TradeError> {
        let price = ware.price();
        let left = self.coins.checked_sub(price).ok_or(TradeError::TooDear { price, coins: self.coins })?;
        match ware {
            Ware::Shard => self.add_shards(1),
            Ware::Item(kind) => self.add_item(Item { kind, rarity: Rarity::Common }),
            Ware::Thing(thing) if self.town.stock(thing) => {}
            Ware::Thing(_) => return Err(TradeError::TownIsFull),
        }
        self.coins = left;
        Ok(())
    }

    pub fn sell(&mut self, item: Item) -> Result<(), TradeError> {
        self.remove_items(item, 1)?;
        self.coins = self.coins.saturating_add(item.worth());
        Ok(())
    }

    pub fn fuse(&mut self, item: Item) -> Result<Item, TradeError> {
        let better = Item { rarity: item.rarity.next().ok_or(TradeError::Rarest)?, ..item };
        self.remove_items(item, FUSED)?;
        self.add_item(better);
        Ok(better)
    }
}
