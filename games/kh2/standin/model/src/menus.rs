//! The menus that stop the world, and the information bar.

use std::cell::Cell;

use crate::enemies::CALM;
use crate::input::Cursor;
use crate::items::KEYBLADES;
use crate::layout::global::{
    BATTLE_STATE, FADE_STATE, GAME_OVER, IN_FIELD, INFO_BAR, OPEN_MENU, PAUSE_BLOCK, REACTION_COMMAND, WORLD_MODE,
};
use crate::layout::{character, pad};
use crate::memory::at;
use crate::{Game, Trap, functions, game_over, party, stats, title};

pub(crate) const NONE: u8 = 0xFF;
pub(crate) const SAVE: u8 = 0x01;
pub(crate) const LOAD: u8 = 0x03;
pub(crate) const SHOP: u8 = 0x05;
pub(crate) const PAUSE: u8 = 0x08;
pub(crate) const MAIN: u8 = 0x0A;

#[derive(Default)]
pub(crate) struct Menus {
    /// The information bar has been used since the last frame ended.
    info_shown: Cell<bool>,
}

impl Menus {
    pub(crate) fn is_open(&self, game: &Game) -> bool {
        game.global(OPEN_MENU) != NONE
    }

    pub(crate) fn show(&self, game: &Game, menu: u8) {
        if menu == NONE {
            self.forbid_info_bar(game, "as a menu closed");
        }
        game.set_global(OPEN_MENU, menu);
        game.set_global(WORLD_MODE, if menu == NONE { 1 } else { 2 });
    }

    pub(crate) fn task(&self, game: &Game) {
        if game.loader.request_pending(game) || game.weapons.is_swapping() {
            return;
        }
        if game.global(OPEN_MENU) == LOAD {
            return title::run_load_list(game);
        }
        if game.loader.is_at_title() {
            return title::run_title(game);
        }
        if game.global(GAME_OVER) != 0 {
            return game.game_over.task(game);
        }
        let menu = game.global(OPEN_MENU);
        if menu == NONE {
            self.open_menu(game);
        } else if game.input.pressed(game, pad::START | pad::CIRCLE) {
            self.show(game, NONE);
        } else if game.input.pressed(game, pad::CROSS) {
            match (menu, game.input.take_cursor()) {
                (MAIN, Some(Cursor::Keyblade(item))) => self.change_keyblade(game, item),
                (PAUSE, Some(Cursor::MissionChoice(choice))) => game_over::pick_mission_choice(game, choice),
                (SHOP, _) => game.items.buy(game),
                (SAVE, _) => game.saves.save(game),
                _ => {}
            }
        }
    }

    fn open_menu(&self, game: &Game) {
        let pausing = game.input.pressed(game, pad::START) && game.global(PAUSE_BLOCK) == 0;
        if pausing && game.cutscenes.scene_is_playing(game) {
            return self.show(game, PAUSE);
        }
        if !game.loader.gate_is_open(game) || game.global(FADE_STATE) != 0 {
            return;
        }
        // A change of body or party has to finish first, since the main menu can change both.
        let unsettled = game.files.loader_busy(game) || game.limits.is_running(game);
        if pausing && (unsettled || game.global(BATTLE_STATE) != CALM) {
            self.show(game, PAUSE);
        } else if pausing {
            party::check_seats_for_main_menu(game);
            self.show(game, MAIN);
        } else if game.input.pressed(game, pad::TRIANGLE) {
            match game.input.take_cursor() {
                Some(Cursor::Chest(bit)) => game.chests.open_chest(game, bit),
                _ if game.global(REACTION_COMMAND) == 0 || game.reactions.on_offer().is_some() => {}
                Some(Cursor::Shop) => self.show(game, SHOP),
                _ => self.show(game, SAVE),
            }
        } else if game.rooms.current().is_world_map
            && game.input.pressed(game, pad::CROSS)
            && matches!(game.input.take_cursor(), Some(Cursor::Land))
        {
            game.loader.take_off(game);
        }
    }

    fn change_keyblade(&self, game: &Game, item: Option<u16>) {
        let [first, second, ..] = KEYBLADES;
        let other = if game.get(stats::saved_character(game, 0), character::WEAPON) == first { second } else { first };
        game.call(functions::WEAPON_SWAP, &[game.players.local(), item.unwrap_or(other).into()]);
        game.tally.count(|tally| tally.keyblade_changes += 1);
    }

    pub(crate) fn info_bar(&self, game: &Game, text: u64) {
        if game.global(IN_FIELD) == 0 || game.global(INFO_BAR) == 0 {
            game.trap(Trap::InfoBarForbidden, format_args!("the information bar was used outside the field"));
        }
        let codes = (0..).map(|index| game.get(text, at::<u8>(index)));
        let message = codes.take_while(|&code| code != 0).map(decode).collect();
        game.tally.count(|tally| tally.messages.push(message));
        self.info_shown.set(true);
    }

    pub(crate) fn forbid_info_bar(&self, game: &Game, moment: &str) {
        if self.info_shown.get() {
            game.trap(Trap::InfoBarForbidden, format_args!("the information bar was used {moment}"));
        }
    }

    pub(crate) fn forget_info_bar(&self) {
        self.info_shown.set(false);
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
