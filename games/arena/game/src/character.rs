//! The playable characters.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
pub enum Character {
    /// A quick fox with a sword.
    #[default]
    Ember,
    /// A stout, horned knight with a hammer.
    Bramble,
    /// A mage with a tall hat and a staff.
    Wren,
}

pub(crate) struct Stats {
    pub(crate) hp: u32,
    pub(crate) mp: f32,
    pub(crate) speed: f32,
    pub(crate) melee: f32,
    pub(crate) magic: f32,
}

impl Character {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn talent(self) -> &'static str {
        match self {
            Self::Ember => "Quick on her feet",
            Self::Bramble => "Tough, hits hard",
            Self::Wren => "Strong spells",
        }
    }

    pub(crate) fn stats(self) -> Stats {
        match self {
            Self::Ember => Stats { hp: 100, mp: 100.0, speed: 560.0, melee: 1.0, magic: 1.0 },
            Self::Bramble => Stats { hp: 125, mp: 80.0, speed: 480.0, melee: 1.15, magic: 0.85 },
            Self::Wren => Stats { hp: 85, mp: 130.0, speed: 520.0, melee: 0.85, magic: 1.3 },
        }
    }
}
