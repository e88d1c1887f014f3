//! The colours that tell a player what something is. The interface has the same.

use arena_game::{HeroId, Rarity, Spell};
use eframe::egui::Color32;

use crate::theme;

/// That of their name.
pub(super) fn of_hero(id: HeroId) -> u32 {
    packed(theme::of_seat(id.0.into()))
}

/// Of ground that is about to be hit, which may be grass.
pub(super) fn of_warning(is_colour_blind: bool) -> u32 {
    if is_colour_blind { 0x5a24ff } else { 0xff2424 }
}

pub(super) fn of_spell(spell: Spell) -> u32 {
    packed(theme::of_spell(spell))
}

pub(super) fn of_rarity(rarity: Rarity) -> u32 {
    packed(theme::of_rarity(rarity))
}

fn packed(colour: Color32) -> u32 {
    u32::from_be_bytes([0, colour.r(), colour.g(), colour.b()])
}
