//! The colours that tell a player what something is.

use arena_game::{Rarity, Spell};

pub(super) fn of_spell(spell: Spell) -> u32 {
    match spell {
        Spell::Fire => 0xff8a3c,
        Spell::Thunder => 0xffcf56,
        Spell::Heal => 0x6fdc7c,
        Spell::Frost => 0x9fe8ff,
        Spell::Lance => 0xff9dd1,
        Spell::Meteor => 0xc890ff,
    }
}

pub(super) fn of_rarity(rarity: Rarity) -> u32 {
    match rarity {
        Rarity::Common => 0xd8d8e0,
        Rarity::Fine => 0x6fdc7c,
        Rarity::Rare => 0x5fb4ff,
        Rarity::Mythic => 0xffa030,
    }
}
