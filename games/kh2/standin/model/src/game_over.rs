//! Game Over, Mickey's rescue, and the choices that start a fight again or leave it.

use std::cell::Cell;

use crate::input::Cursor;
use crate::layout::global::GAME_OVER;
use crate::layout::{actor, character, pad, scratch, status};
use crate::memory::{Field, at};
use crate::objects::DISPOSE_METHOD;
use crate::{Game, chapter, functions, load, menus, motion, objects, stats};

const STEP: Field<u32> = at(0x10);
const MICKEY_CHOSEN: Field<u8> = at(0x14);
const DYING: u32 = 0;
const RESCUE: u32 = 5;
const CONTINUE_MENU: u32 = 6;

const CONTINUE: u32 = 2;
pub(crate) const RETRY: u32 = 3;
pub(crate) const QUIT: u32 = 4;

/// From the death to the Continue menu, or to the end of a rescue; stand-in values.
const DYING_FRAMES: f32 = 30.0;
const RESCUE_FRAMES: f32 = 120.0;

#[derive(Default)]
pub(crate) struct GameOver {
    /// Frames since it began.
    time: Cell<f32>,
    /// Here he comes once in a load.
    mickey_came: Cell<bool>,
    /// The coming load follows a choice, and so starts with full HP.
    starting_again: Cell<bool>,
}

impl GameOver {
    pub(crate) fn begin(&self, game: &Game) {
        let object = game.address(scratch::GAME_OVER);
        game.set(object, STEP, DYING);
        game.set(object, MICKEY_CHOSEN, 0);
        game.set_global(GAME_OVER, object);
        self.time.set(0.0);
    }

    pub(crate) fn begin_after_death(&self, game: &Game) {
        self.begin(game);
        if game.missions.is_running() && !self.mickey_came.get() && game.ask(functions::MICKEY_ALLOWED, &[]) {
            self.mickey_came.set(true);
            game.set(game.global(GAME_OVER), STEP, RESCUE);
            game.set(game.global(GAME_OVER), MICKEY_CHOSEN, 1);
            game.tally.count(|tally| tally.mickeys += 1);
        }
    }

    pub(crate) fn task(&self, game: &Game) {
        let object = game.global(GAME_OVER);
        self.time.update(|time| time + game.step());
        match game.get(object, STEP) {
            CONTINUE_MENU if game.input.pressed(game, pad::CROSS) => match game.input.take_cursor() {
                Some(Cursor::Load) => game.menus.show(game, menus::LOAD),
                Some(Cursor::MissionChoice(choice)) => pick_mission_choice(game, choice),
                _ => {
                    game.call(functions::GAME_OVER_CHOICE, &[CONTINUE.into()]);
                }
            },
            RESCUE if self.time.get() >= RESCUE_FRAMES => revive_player(game),
            DYING if self.time.get() >= DYING_FRAMES => {
                game.loader.clear_field(game, |player| objects::call_method(game, player, DISPOSE_METHOD));
                game.loader.end_powers(game);
                game.set(object, STEP, CONTINUE_MENU);
                game.menus.show(game, menus::PAUSE);
                game.tally.count(|tally| tally.game_overs += 1);
            }
            _ => {}
        }
    }

    /// It does nothing until the menu is up.
    pub(crate) fn game_over_choice(&self, game: &Game, choice: u32) {
        let object = game.global(GAME_OVER);
        if choice != CONTINUE || object == 0 || game.get(object, STEP) != CONTINUE_MENU {
            return;
        }
        let earlier = game.saves.earlier_room(game);
        if self.leave_for(game, earlier.unwrap_or(game.loader.now(game)), functions::FROM_CONTINUE) {
            match earlier {
                Some(_) => game.saves.rewind_to_earlier_room(game),
                None => game.saves.rewind_save(game),
            }
        }
    }

    pub(crate) fn mission_choice(&self, game: &Game, choice: u32) {
        game.missions.require(game, "mission_choice");
        if choice == RETRY && self.leave_for(game, game.loader.now(game), 0) {
            game.saves.rewind_save(game);
            game.tally.count(|tally| tally.retries += 1);
        } else if choice == QUIT {
            self.leave_for(game, load::by_default(chapter::GATE_ROOM, 0), 0);
        }
    }

    /// False if a plugin refused the request.
    fn leave_for(&self, game: &Game, location: [u16; 6], from: u32) -> bool {
        game.loader.request(game, location, from);
        let granted = game.loader.request_pending(game);
        if granted {
            self.starting_again.set(true);
            game.menus.show(game, menus::NONE);
        }
        granted
    }

    /// For each load, once the old room's actors have gone.
    pub(crate) fn end(&self, game: &Game) {
        if self.starting_again.take() || game.global(GAME_OVER) != 0 {
            let sora = stats::saved_character(game, 0);
            game.set(sora, character::HP, game.get(sora, character::HP_MAX));
        }
        game.set_global(GAME_OVER, 0);
        self.mickey_came.set(false);
    }
}

/// The pause and Game Over offer Retry and Quit only in a mission that allows them.
pub(crate) fn pick_mission_choice(game: &Game, choice: u32) {
    if game.missions.allows_retry(game) {
        game.call(functions::MISSION_CHOICE, &[choice.into()]);
    }
}

/// Mickey himself is not modelled: the rescue always works.
fn revive_player(game: &Game) {
    let player = game.players.local();
    let stats = game.get(player, actor::STATUS);
    game.set_global(GAME_OVER, 0);
    game.lower(player, actor::LIFE_FLAGS, actor::DEAD);
    game.set(player, actor::ACTION, 0);
    game.call(functions::ADD_STAT, &[player, game.get(stats, status::MAX) as u64, 0, 0]);
    motion::play(game, player, motion::IDLE);
}
