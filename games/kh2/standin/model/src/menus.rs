//! The menus that stop the world, Game Over, and the information bar.

use crate::enemies::CALM;
use crate::input::Cursor;
use crate::layout::global::{
    BATTLE_STATE, FADE_STATE, GAME_OVER, IN_FIELD, INFO_BAR, OPEN_MENU, PAUSE_BLOCK, REACTION_COMMAND, WORLD_MODE,
};
use crate::layout::{character, pad, scratch};
use crate::memory::{Field, at};
use crate::objects::DISPOSE_METHOD;
use crate::stats::KEYBLADES;
use crate::{Game, Trap, functions};

pub(crate) const NONE: u8 = 0xFF;
pub(crate) const SAVE: u8 = 0x01;
pub(crate) const LOAD: u8 = 0x03;
pub(crate) const PAUSE: u8 = 0x08;
pub(crate) const MAIN: u8 = 0x0A;

const GAME_OVER_STEP: Field<u32> = at(0x10);
const CONTINUE_MENU: u32 = 6;
/// From the death to the Continue menu; a stand-in value.
const DYING_FRAMES: f32 = 30.0;

impl Game {
    pub(crate) fn menu_is_open(&self) -> bool {
        self.global(OPEN_MENU) != NONE
    }

    pub(crate) fn set_menu(&self, menu: u8) {
        if menu == NONE {
            self.forbid_info_bar("as a menu closed");
        }
        self.set_global(OPEN_MENU, menu);
        self.set_global(WORLD_MODE, if menu == NONE { 1 } else { 2 });
    }

    pub(crate) fn menu_task(&self) {
        if self.request_pending() {
            return;
        }
        if self.global(OPEN_MENU) == LOAD {
            return self.run_load_list();
        }
        if self.is_at_title() {
            return self.run_title();
        }
        if self.global(GAME_OVER) != 0 {
            return self.run_game_over();
        }
        let menu = self.global(OPEN_MENU);
        if menu == NONE {
            self.open_menu();
        } else if self.pressed(pad::START | pad::CIRCLE) {
            self.set_menu(NONE);
        } else if self.pressed(pad::CROSS) {
            match (menu, self.take_cursor()) {
                (MAIN, Some(Cursor::Keyblade)) => self.change_keyblade(),
                (SAVE, _) => self.save(),
                _ => {}
            }
        }
    }

    fn open_menu(&self) {
        if !self.gate_is_open() || self.global(FADE_STATE) != 0 {
            return;
        }
        if self.pressed(pad::START) && self.global(PAUSE_BLOCK) == 0 {
            self.set_menu(if self.global(BATTLE_STATE) == CALM { MAIN } else { PAUSE });
        } else if self.pressed(pad::TRIANGLE) {
            match self.take_cursor() {
                Some(Cursor::Chest(bit)) => self.open_chest(bit),
                _ if self.global(REACTION_COMMAND) != 0 => self.set_menu(SAVE),
                _ => {}
            }
        }
    }

    fn change_keyblade(&self) {
        if self.clone_exists() {
            self.trap(Trap::KeybladeChangeBesideClone, format_args!("the change frees files that a clone uses"));
        }
        let [first, second, ..] = KEYBLADES;
        self.change(self.saved_character(0), character::WEAPON, |weapon| if weapon == first { second } else { first });
        self.tally.borrow_mut().keyblade_changes += 1;
    }

    pub(crate) fn begin_game_over(&self) {
        let object = self.address(scratch::GAME_OVER);
        self.set(object, GAME_OVER_STEP, 0);
        self.set_global(GAME_OVER, object);
        self.game_over_time.set(0.0);
    }

    fn run_game_over(&self) {
        let object = self.global(GAME_OVER);
        if self.get(object, GAME_OVER_STEP) != CONTINUE_MENU {
            self.game_over_time.set(self.game_over_time.get() + self.step());
            if self.game_over_time.get() >= DYING_FRAMES {
                self.tear_down_actors(|player| self.call_method(player, DISPOSE_METHOD));
                self.set(object, GAME_OVER_STEP, CONTINUE_MENU);
                self.set_menu(PAUSE);
            }
        } else if self.pressed(pad::CROSS) {
            if matches!(self.take_cursor(), Some(Cursor::Load)) {
                return self.set_menu(LOAD);
            }
            self.request(self.now(), functions::FROM_CONTINUE);
            if self.request_pending() {
                self.rewind_save();
                self.set_menu(NONE);
            }
        }
    }

    /// Continue starts with full HP.
    pub(crate) fn end_game_over(&self) {
        if self.global(GAME_OVER) != 0 {
            let sora = self.saved_character(0);
            self.set(sora, character::HP, self.get(sora, character::HP_MAX));
            self.set_global(GAME_OVER, 0);
        }
    }

    pub(crate) fn info_bar(&self, text: u64) {
        if self.global(IN_FIELD) == 0 || self.global(INFO_BAR) == 0 {
            self.trap(Trap::InfoBarForbidden, format_args!("the information bar was used outside the field"));
        }
        let codes = (0..).map(|index| self.get(text, at::<u8>(index)));
        let message = codes.take_while(|&code| code != 0).map(decode).collect();
        self.tally.borrow_mut().messages.push(message);
        self.info_shown.set(true);
    }

    pub(crate) fn forbid_info_bar(&self, moment: &str) {
        if self.info_shown.get() {
            self.trap(Trap::InfoBarForbidden, format_args!("the information bar was used {moment}"));
        }
    }
}

/// A code whose meaning is not published becomes the replacement character.
fn decode(code: u8) -> char {
    match code {
        1 => ' ',
        2 => '\n',
        0x2E..=0x47 => (b'A' + (code - 0x2E)).into(),
        0x9A..=0xB3 => (b'a' + (code - 0x9A)).into(),
        _ => char::REPLACEMENT_CHARACTER,
    }
}
