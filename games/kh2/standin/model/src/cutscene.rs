//! Story cutscenes, which stop the actors for a while and then set a flag.

use std::cell::Cell;

use crate::layout::global::{
    CUTSCENE_NAME, CUTSCENE_SKIPPED, CUTSCENE_STATE, CUTSCENE_TIME, EVENT_CONTEXT, FROZEN_GROUPS,
};
use crate::layout::{group, scratch};
use crate::load::DEFAULT_PROGRAM;
use crate::rooms::STORY_GROUP;
use crate::{Game, Trap, functions, signals, story};

pub(crate) const PLAYING: i32 = 3;
const ENDING: i32 = 4;
const ALL_FROZEN: u32 = 3;
const FIRST_SKIPPABLE_FRAME: i32 = 10;
/// A stand-in value.
const FRAMES: f32 = 300.0;
/// The clock is published to keep the last cutscene's value. Here it does so this far into the next.
const STALE_FRAMES: f32 = 8.0;

#[derive(Clone, Copy)]
pub(crate) struct Cutscene {
    pub(crate) name: [u8; 8],
    pub(crate) flag: u16,
    /// It ends by requesting its room again, unless the options say that none does.
    pub(crate) may_reload: bool,
    /// The objects that its script declares.
    pub(crate) cast: &'static [u32],
}

#[derive(Clone, Copy)]
struct Showing {
    cutscene: Cutscene,
    time: f32,
    skipped: bool,
}

#[derive(Default)]
pub(crate) struct Cutscenes {
    showing: Cell<Option<Showing>>,
}

impl Cutscenes {
    /// The gate stays open for the rest of this frame, as it is published to for a moment.
    pub(crate) fn cue_opening_cutscene(&self, game: &Game) {
        let room = game.rooms.current();
        if let Some(it) = room.opening.filter(|_| game.loader.now(game)[5] == room.programs[2]) {
            self.cue(game, it);
        }
        if game.signals.answers(signals::ROOM_LOADED) {
            game.call(functions::SIGNAL, &[signals::ROOM_LOADED.into(), 0]);
        }
    }

    pub(crate) fn trip_story_area(&self, game: &Game, area: u64) {
        if !game.loader.gate_is_open(game) || game.loader.request_pending(game) {
            return;
        }
        game.raise(area, group::FLAGS, group::DONE);
        match game.rooms.current().walk_in {
            Some(cutscene) => self.cue(game, cutscene),
            None => {
                game.call(functions::SIGNAL, &[signals::WALKED_IN.into(), STORY_GROUP.into()]);
            }
        }
    }

    pub(crate) fn cue(&self, game: &Game, cutscene: Cutscene) {
        game.shots.end(game);
        self.showing.set(Some(Showing { cutscene, time: 0.0, skipped: false }));
    }

    pub(crate) fn task(&self, game: &Game) {
        let Some(mut showing) =
            self.showing.get().filter(|_| !game.loader.request_pending(game) && !game.menus.is_open(game))
        else {
            return;
        };
        match game.global(CUTSCENE_STATE) {
            PLAYING => {
                showing.time += game.step();
                self.showing.set(Some(showing));
                game.scene.advance(game, showing.time);
                if showing.time >= STALE_FRAMES {
                    game.set_global(CUTSCENE_TIME, showing.time as i32);
                }
                if showing.skipped || showing.time >= FRAMES {
                    game.set_global(CUTSCENE_STATE, ENDING);
                }
            }
            ENDING => self.finish(game, showing.cutscene),
            _ => {
                game.set_global(CUTSCENE_STATE, PLAYING);
                game.set_global(CUTSCENE_SKIPPED, 0);
                game.set_global(CUTSCENE_NAME, showing.cutscene.name);
                game.set_global(FROZEN_GROUPS, ALL_FROZEN);
                game.set_global(EVENT_CONTEXT, game.address(scratch::EVENT));
                let name = String::from_utf8_lossy(&showing.cutscene.name).trim_end_matches('\0').into();
                game.tally.count(|tally| tally.cutscenes.push(name));
                if game.options.story_frees_clones {
                    game.players.free_clones(game);
                }
                game.scene.start(game, showing.cutscene.name, showing.cutscene.cast);
            }
        }
    }

    /// One whose request is refused never ends.
    fn finish(&self, game: &Game, cutscene: Cutscene) {
        if game.rooms.current().is_in_chapter() {
            game.signals.conclude(game);
            if game.signals.due_move().is_none() {
                self.end_event(game);
            }
            return;
        }
        story::set_story_flag(game, cutscene.flag);
        if cutscene.may_reload && !game.options.scenes_end_in_place {
            let [world, room, door, ..] = game.loader.now(game);
            game.loader.request(game, [world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
        } else {
            self.end_event(game);
        }
    }

    pub(crate) fn end_event(&self, game: &Game) {
        self.showing.set(None);
        game.shots.end(game);
        game.scene.clear();
        game.set_global(CUTSCENE_STATE, 0);
        game.set_global(FROZEN_GROUPS, 0);
        game.set_global(EVENT_CONTEXT, 0);
    }

    pub(crate) fn cutscene_skip(&self, game: &Game) {
        if game.shots.is_playing() {
            return game.shots.end(game);
        }
        let ready = |it: &Showing| !it.skipped && it.time as i32 >= FIRST_SKIPPABLE_FRAME;
        let Some(showing) = self.showing.get().filter(ready) else {
            game.trap(Trap::SkipTooEarly, format_args!("no cutscene is ready to be skipped"));
        };
        self.showing.set(Some(Showing { skipped: true, ..showing }));
        game.set_global(CUTSCENE_SKIPPED, 1);
        game.tally.count(|tally| tally.cutscenes_skipped += 1);
    }

    pub(crate) fn in_cutscene(&self) -> bool {
        self.showing.get().is_some()
    }

    pub(crate) fn scene_is_playing(&self, game: &Game) -> bool {
        game.global(CUTSCENE_STATE) == PLAYING
    }

    /// Whether the cutscene that began with the load has yet to end.
    pub(crate) fn opening_is_due(&self, game: &Game) -> bool {
        self.in_cutscene() && game.rooms.current().opening.is_some()
    }
}
