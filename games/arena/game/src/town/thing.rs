//! What a town is made of.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    pub const ALL: [Self; 14] = [
        Self::Path,
        Self::Planks,
        Self::Flowers,
        Self::Wall,
        Self::Shop,
        Self::Mirror,
        Self::Riftstone,
        Self::Workbench,
        Self::Campfire,
        Self::Tent,
        Self::Lantern,
        Self::Tree,
        Self::Banner,
        Self::Fountain,
    ];

    pub fn name(self) -> &'static str {
        const NAMES: [&str; 14] = [
            "path",
            "planks",
            "flowers",
            "wall",
            "shop",
            "mirror",
            "riftstone",
            "workbench",
            "campfire",
            "tent",
            "lantern",
            "tree",
            "banner",
            "fountain",
        ];
        NAMES[self as usize]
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
