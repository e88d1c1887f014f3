//! Limits, whose motions are borrowed from a file in the Drive area. Their timing is a stand-in choice.

use std::cell::Cell;

use crate::files::DRIVE_GROUP;
use crate::layout::global::CURRENT_LIMIT;
use crate::layout::{actor, scratch};
use crate::memory::{Field, at};
use crate::party::SECOND_SEAT;
use crate::{Game, Trap, functions, motion, party};

const FILE: &str = "limit/us/trinity.bar";
pub(crate) const FILE_STAMP: u32 = 0x2_0000;

const SIZE: usize = 0x128;
const USER: Field<u32> = at(0xC);
const FLAGS: Field<u32> = at(0x54);
const ENDING: u32 = 0x4;
/// A stand-in place, after the Limit itself.
const EFFECT_HOLDER: u64 = 0x130;

/// The Limit stays on as the current one for a second after its motion.
const ENDING_AT: f32 = 60.0;
const GONE_AT: f32 = 120.0;
/// What `limit_motion` answers.
const CAPTURE_ID: u32 = 0x51;

#[derive(Default)]
pub(crate) struct Limits {
    /// Frames since the running one began.
    time: Cell<f32>,
}

impl Limits {
    pub(crate) fn is_running(&self, game: &Game) -> bool {
        game.global(CURRENT_LIMIT) != 0
    }

    /// A form or a summon has the Drive area to itself.
    fn area_is_free(&self, game: &Game) -> bool {
        game.forms.current(game) == 0 && !game.forms.is_changing() && !game.summons.is_summoned()
    }

    pub(crate) fn queue_limit(&self, game: &Game) {
        if self.area_is_free(game) {
            game.files.queue(game, FILE, FILE_STAMP, DRIVE_GROUP);
        }
    }

    /// Takes the Drive area back after a form or a summon.
    pub(crate) fn limit_preload(&self, game: &Game) {
        if self.area_is_free(game) && !game.files.is_reading() && game.files.data(game, FILE).is_none() {
            game.files.clear_drive_area(game);
            game.files.load(game, || self.queue_limit(game));
        }
    }

    /// The first seat's member is the partner, and stays.
    pub(crate) fn start(&self, game: &Game, user: u64) {
        let Some(file) = game.files.data(game, FILE) else { return };
        motion::require_motion(game, user, motion::SUMMON);
        let limit = game.address(scratch::LIMIT);
        game.write(limit, &[0; SIZE]);
        game.set(limit, USER, game.get(user, actor::HANDLE));
        game.set_global(CURRENT_LIMIT, limit);
        self.time.set(0.0);
        game.tally.count(|tally| tally.limits += 1);
        game.raise(user, actor::STATE_FLAGS, actor::IN_LIMIT);
        party::send_away(game, &[SECOND_SEAT]);
        let arguments = [limit, file, limit + EFFECT_HOLDER, user, motion::LIMIT as u64, 0, 0];
        if game.call(functions::LIMIT_MOTION, &arguments) as u32 != CAPTURE_ID {
            game.trap(Trap::ResultDropped, format_args!("the Limit lost its motion's id, and would never end"));
        }
    }

    pub(crate) fn limit_motion(&self, game: &Game, file: u64, actor: u64, id: i32) -> u32 {
        game.actors.object_of(game, actor, "limit_motion");
        motion::check_motion_file(game, file, FILE_STAMP);
        motion::play_borrowed(game, actor, file, id);
        CAPTURE_ID
    }

    /// The running Limit if this actor is its user, and otherwise null.
    pub(crate) fn limit_of(&self, game: &Game, actor: u64) -> u64 {
        let limit = game.global(CURRENT_LIMIT);
        if limit != 0 && game.follow(limit, USER) == actor { limit } else { 0 }
    }

    pub(crate) fn task(&self, game: &Game) {
        let limit = game.global(CURRENT_LIMIT);
        if limit == 0 {
            game.call(functions::LIMIT_PRELOAD, &[]);
            return;
        }
        self.time.update(|time| time + game.step());
        if self.time.get() >= ENDING_AT {
            game.raise(limit, FLAGS, ENDING);
        }
        if self.time.get() >= GONE_AT {
            game.lower(game.follow(limit, USER), actor::STATE_FLAGS, actor::IN_LIMIT);
            self.cancel(game);
            game.call(functions::MEMBERS_BRING_BACK, &[]);
        }
    }

    pub(crate) fn cancel(&self, game: &Game) {
        game.set_global(CURRENT_LIMIT, 0);
    }
}
