//! The mission timer. That it counts in frames, and how it keeps its value while paused, are stand-in choices.

use std::cell::Cell;

use crate::Game;
use crate::memory::{Global, rva};

const CLOCK: Global<u32> = rva(0xABB850);
const PAUSES: Global<u32> = rva(0xABB854);
const START: Global<u32> = rva(0xABB858);
const DURATION: Global<u32> = rva(0xABB85C);
const VALUE: Global<u32> = rva(0xABB860);
const STATE: Global<u32> = rva(0xABB864);
const MODE: Global<u8> = rva(0xABB868);

const RUNNING: u32 = 2;
pub(super) const COUNTS_DOWN: u8 = 1;
const PAUSED_BY_MENU: u32 = 1;
const PAUSED_BY_MISSION: u32 = 2;
const PAUSED_BY_EVENT: u32 = 4;

#[derive(Default)]
pub(crate) struct Timer {
    /// The part of a frame that the clock has yet to count.
    remainder: Cell<f32>,
    /// The start as the game last left it.
    start: Cell<u32>,
}

impl Timer {
    pub(crate) fn start(&self, game: &Game, duration: u32, mode: u8) {
        game.set_global(DURATION, duration);
        game.set_global(MODE, mode);
        self.restart(game);
    }

    pub(crate) fn restart(&self, game: &Game) {
        game.set_global(STATE, RUNNING);
        pause_for_mission(game, false);
        self.set_elapsed(game, 0);
    }

    pub(crate) fn set_frames_left(&self, game: &Game, frames: u32) {
        self.set_elapsed(game, game.global(DURATION).saturating_sub(frames));
    }

    fn set_elapsed(&self, game: &Game, elapsed: u32) {
        self.start.set(game.global(CLOCK).wrapping_sub(elapsed));
        game.set_global(START, self.start.get());
        let counts_down = game.global(MODE) == COUNTS_DOWN;
        game.set_global(VALUE, if counts_down { game.global(DURATION).saturating_sub(elapsed) } else { elapsed });
    }

    pub(crate) fn task(&self, game: &Game) {
        let was_paused = game.global(PAUSES) != 0;
        set_pause(game, PAUSED_BY_MENU, game.menus.is_open(game));
        set_pause(game, PAUSED_BY_EVENT, game.cutscenes.in_cutscene());
        let frames = self.remainder.get() + game.step();
        self.remainder.set(frames - frames.round());
        let ticks = frames.round() as u32;
        let elapsed = (game.global(CLOCK).wrapping_sub(game.global(START)) as i32).max(0) as u32;
        game.set_global(CLOCK, game.global(CLOCK).wrapping_add(ticks));
        if game.global(STATE) != RUNNING {
            return;
        }
        if was_paused && game.global(START) != self.start.get() {
            // Moving the start of a paused timer is published to run it out.
            self.set_frames_left(game, 0);
        } else if game.global(PAUSES) != 0 {
            self.set_elapsed(game, elapsed);
        } else {
            self.set_elapsed(game, elapsed + ticks);
        }
    }
}

fn set_pause(game: &Game, bit: u32, paused: bool) {
    let others = game.global(PAUSES) & !bit;
    game.set_global(PAUSES, if paused { others | bit } else { others });
}

pub(crate) fn pause_for_mission(game: &Game, paused: bool) {
    set_pause(game, PAUSED_BY_MISSION, paused);
}

pub(crate) fn stop(game: &Game) {
    game.set_global(STATE, 0);
}

/// None unless it is counting down.
pub(super) fn frames_left(game: &Game) -> Option<u32> {
    (game.global(STATE) == RUNNING && game.global(MODE) == COUNTS_DOWN).then(|| game.global(VALUE))
}
