//! The pad: read for ourselves, and withheld from the game where it must be.

use super::Hook;
use crate::game::layout::pad::{BUTTONS, CENTRE, LEFT_STICK, START, TRIANGLE};
use crate::game::memory::Ptr;

#[derive(Default)]
pub(crate) struct Pad {
    /// As the player holds them.
    pub(crate) buttons: u16,
    /// Pressed since the menu last looked.
    pub(crate) pressed: u16,
    /// Our menu is open, and the game gets nothing.
    pub(crate) captured: bool,
    /// Another save could crash the game.
    pub(crate) keeps_save_points_shut: bool,
    /// Pressed for our menu, and hidden from the game until they are let go.
    swallowed: u16,
}

impl Hook<'_> {
    pub(super) fn input_collect(&self) -> u64 {
        let result = self.original();
        let memory = self.game.memory;
        let input = Ptr::argument(self.call.int[0]);
        let buttons = memory.get(input, BUTTONS);
        self.game.with(|state| {
            // A menu that is open already stays the player's.
            let held = state.held && !memory.has_menu();
            let pad = &mut state.pad;
            pad.pressed |= buttons & !pad.buttons;
            pad.buttons = buttons;
            pad.swallowed = buttons & if pad.captured { u16::MAX } else { pad.swallowed };
            let mut hidden = if held { u16::MAX } else { pad.swallowed };
            if pad.keeps_save_points_shut || state.owed.keeps_chests_shut() {
                hidden |= TRIANGLE;
            }
            if state.downed.is_down() {
                hidden |= !START;
            }
            // The main menu can free files that a clone uses, and a save point's pages are unproven beside one.
            if state.puppets.has_clones() {
                hidden |= START | TRIANGLE;
            }
            if buttons & hidden != 0 {
                memory.set(input, BUTTONS, buttons & !hidden);
            }
            if pad.captured || held || state.downed.is_down() {
                memory.set(input, LEFT_STICK, [CENTRE; 2]);
            }
        });
        result
    }
}
