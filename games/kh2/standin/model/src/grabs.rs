//! The three ways in which a script holds an actor: a captured motion, a hooked thread and an attachment.

use std::cell::Cell;

use crate::layout::global::SCRIPT_THREAD;
use crate::layout::{actor, scratch};
use crate::script::threads;
use crate::{Game, Trap, functions, motion};

/// What `capture_motion` answers; a stand-in value.
const CAPTURE_ID: u32 = 0x29;
/// The published cure caps a hold at 30 seconds, so one of 35 will never end.
const LONGEST_HOLD_FRAMES: f32 = 35.0 * 60.0;

#[derive(Default)]
pub(crate) struct Grabs {
    /// The original `capture_motion` has run, so its caller is owed its result.
    captured: Cell<bool>,
    /// Frames for which the fixture goes on holding the clones.
    fixture_left: Cell<f32>,
}

impl Grabs {
    pub(crate) fn capture(&self, game: &Game, grabber: u64, actor: u64, id: i32) -> i32 {
        self.captured.set(false);
        let arguments = [grabber + actor::MOTION_CONTROLLER, actor, u64::from(id as u32)];
        let result = game.call(functions::CAPTURE_MOTION, &arguments) as u32;
        if self.captured.get() && result != CAPTURE_ID {
            game.trap(Trap::ResultDropped, format_args!("the result of capture_motion was lost"));
        }
        result as i32
    }

    pub(crate) fn capture_motion(&self, game: &Game, controller: u64, actor: u64, id: i32) -> u32 {
        let grabber = controller.wrapping_sub(actor::MOTION_CONTROLLER);
        game.actors.object_of(game, grabber, "capture_motion");
        game.actors.object_of(game, actor, "capture_motion");
        if actor == game.players.local() && !is_captured(game, actor) {
            game.tally.count(|tally| tally.grabs += 1);
        }
        motion::play_captured(game, grabber, actor, id);
        self.captured.set(true);
        CAPTURE_ID
    }

    pub(crate) fn hold_clones(&self, frames: u32) {
        self.fixture_left.set(frames as f32);
    }

    /// A clone that the fixture holds flinches for as long as it is held.
    pub(crate) fn fixture_task(&self, game: &Game) {
        if self.fixture_left.get() <= 0.0 {
            return;
        }
        self.fixture_left.update(|frames| frames - game.step());
        let holding = self.fixture_left.get() > 0.0;
        for clone in game.actors.clones(game) {
            game.set(clone, actor::HELD_BY, if holding { game.address(scratch::HOLDING_THREAD) } else { 0 });
            if holding && game.actors.mind(game, clone).busy <= game.step() {
                motion::act(game, clone, motion::FLINCH);
            }
        }
    }
}

pub(crate) fn is_captured(game: &Game, actor: u64) -> bool {
    game.has(actor, actor::MOTION_FLAGS, actor::CAPTURED)
}

/// A held player obeys no input.
pub(crate) fn is_held(game: &Game, player: u64) -> bool {
    let hooked = ![0, game.address(scratch::HOLDING_THREAD)].contains(&game.get(player, actor::HELD_BY));
    hooked || is_captured(game, player) || game.actors.mind(game, player).parent != 0
}

pub(crate) fn hook(game: &Game, actor: u64) {
    let thread = game.global(SCRIPT_THREAD);
    if thread == 0 {
        game.trap(Trap::Fault, format_args!("an actor was hooked outside any script"));
    }
    game.set(actor, actor::HELD_BY, threads::hook_thread(game.get(thread, threads::OWNER)));
}

pub(crate) fn held_step(game: &Game, actor: u64) {
    game.actors.object_of(game, actor, "held_step");
    let thread = game.get(actor, actor::HELD_BY);
    if thread != 0 {
        threads::resume(game, thread);
    }
}

pub(crate) fn set_idle(game: &Game, actor: u64) {
    if !(is_captured(game, actor) && game.options.grab_motion_outlasts_idle) {
        motion::play(game, actor, motion::IDLE);
    }
}

/// For each update of a player-class actor.
pub(crate) fn time_hold(game: &Game, player: u64) {
    let frames = if is_held(game, player) { game.actors.mind(game, player).held_for + game.step() } else { 0.0 };
    game.actors.change_mind(game, player, |mind| mind.held_for = frames);
    if frames > LONGEST_HOLD_FRAMES {
        game.trap(Trap::HeldForEver, format_args!("nothing has let {player:#x} go"));
    }
}

/// A holder that has left the actor list takes its threads and attachments with it.
pub(crate) fn forget_holder(game: &Game, holder: u64) {
    for actor in game.actors.list(game) {
        if game.actors.mind(game, actor).parent == holder {
            game.actors.change_mind(game, actor, |mind| mind.parent = 0);
        }
        if game.get(actor, actor::HELD_BY) == threads::hook_thread(holder) {
            game.set(actor, actor::HELD_BY, 0);
        }
    }
}
