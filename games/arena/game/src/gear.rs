//! Jewels and gems, and what they do for a hero.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::Spell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Rarity {
    Common,
    Fine,
    Rare,
    Mythic,
}

impl Rarity {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What an item of it adds.
    pub fn percent(self) -> u32 {
        [10, 20, 35, 60][self as usize]
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

/// What a jewel raises.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumCount, VariantArray, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Boon {
    Might,
    Vigour,
    Haste,
    Spirit,
}

impl Boon {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemKind {
    /// Counts while it is worn.
    Jewel(Boon),
    /// The best for each skill counts.
    Gem(Spell),
}

impl ItemKind {
    pub const COUNT: usize = Boon::ALL.len() + Spell::ALL.len();

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Boon::ALL.map(Self::Jewel).into_iter().chain(Spell::ALL.map(Self::Gem))
    }

    /// What its percentage is of.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Jewel(boon) => ["damage", "health", "skill recovery", "MP recovery"][boon as usize],
            Self::Gem(_) => "power and reach",
        }
    }

    fn index(self) -> usize {
        match self {
            Self::Jewel(boon) => boon as usize,
            Self::Gem(spell) => Boon::ALL.len() + spell as usize,
        }
    }
}

impl fmt::Display for ItemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jewel(boon) => write!(f, "{} jewel", boon.name()),
            Self::Gem(spell) => write!(f, "{} gem", spell.name()),
        }
    }
}

/// It is stored by its name, such as "rare fire gem".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Item {
    pub kind: ItemKind,
    pub rarity: Rarity,
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.rarity.name(), self.kind)
    }
}

impl From<Item> for String {
    fn from(item: Item) -> Self {
        item.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no item \"{0}\"")]
pub struct UnknownItem(String);

impl TryFrom<String> for Item {
    type Error = UnknownItem;

    fn try_from(name: String) -> Result<Self, UnknownItem> {
        let mut all = ItemKind::all().flat_map(|kind| Rarity::ALL.map(|rarity| Self { kind, rarity }));
        all.find(|item| item.to_string() == name).ok_or(UnknownItem(name))
    }
}

/// The items that count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gear([Option<Rarity>; ItemKind::COUNT]);

impl Gear {
    pub fn of(self, kind: ItemKind) -> Option<Rarity> {
        self.0[kind.index()]
    }

    pub fn items(self) -> impl Iterator<Item = Item> {
        ItemKind::all().filter_map(move |kind| Some(Item { kind, rarity: self.of(kind)? }))
    }

    /// 1, plus what its item of that kind adds.
    pub fn factor(self, kind: ItemKind) -> f32 {
        1.0 + self.of(kind).map_or(0, Rarity::percent) as f32 / 100.0
    }
}

/// The best of each kind.
impl FromIterator<Item> for Gear {
    fn from_iter<T: IntoIterator<Item = Item>>(items: T) -> Self {
        items.into_iter().fold(Self::default(), |mut gear, Item { kind, rarity }| {
            gear.0[kind.index()] = gear.of(kind).max(Some(rarity));
            gear
        })
    }
}
