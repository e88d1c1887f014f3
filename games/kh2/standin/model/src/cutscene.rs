//! Story cutscenes, which stop the actors for a while and then set a flag.

use crate::layout::global::{
    CUTSCENE_NAME, CUTSCENE_SKIPPED, CUTSCENE_STATE, CUTSCENE_TIME, EVENT_CONTEXT, FROZEN_GROUPS,
};
use crate::layout::{group, scratch};
use crate::load::DEFAULT_PROGRAM;
use crate::{Game, Trap};

const PLAYING: i32 = 3;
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
}

#[derive(Clone, Copy)]
pub(crate) struct Showing {
    cutscene: Cutscene,
    time: f32,
    skipped: bool,
}

impl Game {
    /// The gate stays open for the rest of this frame, as it is published to for a moment.
    pub(crate) fn cue_opening_cutscene(&self) {
        let room = self.room();
        if let Some(it) = room.opening.filter(|_| self.now()[5] == room.programs[2]) {
            self.cue(it);
        }
    }

    pub(crate) fn trip_story_area(&self, area: u64) {
        if let Some(cutscene) = self.room().walk_in.filter(|_| self.gate_is_open() && !self.request_pending()) {
            self.raise(area, group::FLAGS, group::DONE);
            self.cue(cutscene);
        }
    }

    fn cue(&self, cutscene: Cutscene) {
        self.cutscene.set(Some(Showing { cutscene, time: 0.0, skipped: false }));
    }

    pub(crate) fn cutscene_task(&self) {
        let Some(mut showing) = self.cutscene.get().filter(|_| !self.request_pending()) else { return };
        match self.global(CUTSCENE_STATE) {
            PLAYING => {
                showing.time += self.step();
                self.cutscene.set(Some(showing));
                if showing.time >= STALE_FRAMES {
                    self.set_global(CUTSCENE_TIME, showing.time as i32);
                }
                if showing.skipped || showing.time >= FRAMES {
                    self.set_global(CUTSCENE_STATE, ENDING);
                }
            }
            ENDING => self.finish(showing.cutscene),
            _ => {
                self.set_global(CUTSCENE_STATE, PLAYING);
                self.set_global(CUTSCENE_SKIPPED, 0);
                self.set_global(CUTSCENE_NAME, showing.cutscene.name);
                self.set_global(FROZEN_GROUPS, ALL_FROZEN);
                self.set_global(EVENT_CONTEXT, self.address(scratch::EVENT));
                let name = String::from_utf8_lossy(&showing.cutscene.name).trim_end_matches('\0').into();
                self.tally.borrow_mut().cutscenes.push(name);
            }
        }
    }

    /// One whose request is refused never ends.
    fn finish(&self, cutscene: Cutscene) {
        self.set_story_flag(cutscene.flag);
        if cutscene.may_reload && !self.options.scenes_end_in_place {
            let [world, room, door, ..] = self.now();
            self.request([world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
        } else {
            self.end_event();
        }
    }

    pub(crate) fn end_event(&self) {
        self.cutscene.set(None);
        self.set_global(CUTSCENE_STATE, 0);
        self.set_global(FROZEN_GROUPS, 0);
        self.set_global(EVENT_CONTEXT, 0);
    }

    pub(crate) fn cutscene_skip(&self) {
        let ready = |it: &Showing| !it.skipped && it.time as i32 >= FIRST_SKIPPABLE_FRAME;
        let Some(showing) = self.cutscene.get().filter(ready) else {
            self.trap(Trap::SkipTooEarly, format_args!("no cutscene is ready to be skipped"));
        };
        self.cutscene.set(Some(Showing { skipped: true, ..showing }));
        self.set_global(CUTSCENE_SKIPPED, 1);
        self.tally.borrow_mut().cutscenes_skipped += 1;
    }
}
