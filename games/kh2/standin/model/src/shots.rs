//! A boss's camera shots: cutscenes in every published sign, under which the fight goes on.

use std::cell::Cell;

use crate::cutscene::PLAYING;
use crate::layout::global::{CUTSCENE_NAME, CUTSCENE_STATE, EVENT_CONTEXT};
use crate::layout::scratch;
use crate::memory::at;
use crate::{Game, Trap};

/// A stand-in value.
const FRAMES: f32 = 150.0;

#[derive(Default)]
pub(crate) struct Shots {
    frames_left: Cell<Option<f32>>,
}

impl Shots {
    pub(crate) fn is_playing(&self) -> bool {
        self.frames_left.get().is_some()
    }

    pub(crate) fn camera_start(&self, game: &Game, owner: u64, text: u64) {
        game.actors.object_of(game, owner, "camera_start");
        if game.cutscenes.in_cutscene() {
            return;
        }
        let mut name = [0; 8];
        let letters = (0..).map(|index| game.get(text, at::<u8>(index))).take_while(|&letter| letter != 0);
        for (place, letter) in name.iter_mut().zip(letters) {
            *place = letter;
        }
        if !name.starts_with(b"re_") {
            game.trap(Trap::Fault, format_args!("there is no shot named {}", name.escape_ascii()));
        }
        self.frames_left.set(Some(FRAMES));
        game.set_global(CUTSCENE_STATE, PLAYING);
        game.set_global(CUTSCENE_NAME, name);
        game.set_global(EVENT_CONTEXT, game.address(scratch::EVENT));
        game.tally.count(|tally| tally.camera_shots += 1);
        game.scene.start(game, name, &[]);
    }

    pub(crate) fn task(&self, game: &Game) {
        match self.frames_left.get() {
            Some(frames) if frames > game.step() => self.frames_left.set(Some(frames - game.step())),
            _ => self.end(game),
        }
    }

    pub(crate) fn end(&self, game: &Game) {
        if self.frames_left.take().is_some() {
            game.set_global(CUTSCENE_STATE, 0);
            game.set_global(EVENT_CONTEXT, 0);
        }
    }
}
