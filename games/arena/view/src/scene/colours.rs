//! The colours that tell a player what something is.

use arena_game::{HeroId, Rarity, Spell};

/// That of their name.
pub(super) fn of_hero(id: HeroId) -> u32 {
    let [red, green, blue, _] = crate::theme::of_seat(id.0.into()).to_array();
    u32::from_be_bytes([0, red, green, blue])
}

/// Of ground that is about to be hit, which may be grass.
pub(super) fn of_warning(is_colour_blind: bool) -> u32 {
    if is_colour_blind { 0x5a24ff } else { 0xff2424 }
}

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
