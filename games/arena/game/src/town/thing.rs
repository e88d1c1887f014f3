//! What a town is made of.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumCount, VariantArray, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Thing {
    Path,
    Planks,
    Flowers,
    Wall,
    Shop,
    /// Opens realities.
    Mirror,
    /// Opens the rift.
    Riftstone,
    /// Opens the editor.
    Workbench,
    Campfire,
    Tent,
    Lantern,
    Tree,
    Banner,
    Fountain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Lies under anything else.
    Tile,
    Wall,
    /// A town has one of each, and none may be in store.
    Station,
    Decoration,
}

impl Thing {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|thing| thing.name() == name)
    }

    pub fn class(self) -> Class {
        match self {
            Self::Path | Self::Planks | Self::Flowers => Class::Tile,
            Self::Wall => Class::Wall,
            Self::Shop | Self::Mirror | Self::Riftstone | Self::Workbench => Class::Station,
            _ => Class::Decoration,
        }
    }

    /// Nobody walks through it.
    pub fn stands(self) -> bool {
        self.class() != Class::Tile
    }
}
