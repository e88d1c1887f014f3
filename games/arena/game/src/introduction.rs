//! The short introduction: six things to try in the hideout.

use strum::{EnumCount, VariantArray};

use crate::{HeroMotion, World};

/// Finishing it for the first time pays this many coins.
pub const WELCOME_COINS: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum Lesson {
    Run,
    Jump,
    Combo,
    Dodge,
    Cast,
    Station,
}

impl Lesson {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    /// Whether the first hero is doing it now.
    pub fn is_shown(self, world: &World) -> bool {
        let hero = &world.heroes[0];
        match self {
            Self::Run => hero.motion == HeroMotion::Run && hero.motion_time > 0.4,
            Self::Jump => hero.is_airborne(),
            Self::Combo => hero.motion == HeroMotion::Finisher,
            Self::Dodge => hero.motion == HeroMotion::Dodge,
            Self::Cast => hero.motion.spell().is_some(),
            Self::Station => world.station_in_reach().is_some(),
        }
    }
}
