//! Script threads: the interpreter that resumes one, and the callbacks that the engine runs on one.

use super::arguments::{self, BITS, SLOT_SIZE, Value};
use crate::layout::global::SCRIPT_THREAD;
use crate::layout::{actor, scratch};
use crate::memory::{Field, at};
use crate::objects::{self, Kind};
use crate::{Game, boss, functions};

pub(crate) const OWNER: Field<u64> = at(0x60);

/// Stand-in places for an actor's threads, past its published fields.
const ROOT: u64 = 0xE00;
const HOOK: u64 = 0xE80;

pub(crate) const DAMAGE: u32 = 0x6;
pub(crate) const REACTION: u32 = 0xB;
pub(crate) const MOTION_FRAME: u32 = 0x10;
pub(crate) const REFLECT: u32 = 0x13;

pub(crate) fn give_threads(game: &Game, owner: u64) {
    game.set(owner + ROOT, OWNER, owner);
    game.set(owner + HOOK, OWNER, owner);
    game.set(owner, actor::SCRIPT, owner + ROOT);
}

/// The thread that the owner's script hooks on an actor that it holds.
pub(crate) fn hook_thread(owner: u64) -> u64 {
    owner + HOOK
}

pub(crate) fn resume(game: &Game, thread: u64) {
    game.call(functions::INTERPRETER, &[thread, game.address(scratch::SCRIPT_TABLES), 0, 0]);
}

pub(crate) fn run_as(game: &Game, thread: u64, script: impl FnOnce()) {
    let outer = game.global(SCRIPT_THREAD);
    game.set_global(SCRIPT_THREAD, thread);
    script();
    game.set_global(SCRIPT_THREAD, outer);
}

pub(crate) fn interpreter(game: &Game, thread: u64) {
    let owner = game.get(thread, OWNER);
    run_as(game, thread, || {
        if thread == game.address(scratch::MISSION_THREAD) {
            game.missions.run_script(game);
        } else if owner == 0 {
            // A spell's thread, or the fixture's that holds clones, has nothing to resume.
        } else if game.actors.object_of(game, owner, "the interpreter").kind == Kind::Prop {
            boss::prop::think(game, owner);
        } else if thread == hook_thread(owner) {
            game.boss.run_hook(game);
        } else if game.actors.mind(game, owner).object.id == objects::WARDEN {
            game.boss.think(game, owner);
        }
    });
}

/// Runs the actor's callback for the event, if it has a script.
pub(crate) fn raise_event(game: &Game, actor: u64, event: u32, values: &[Value]) {
    let thread = game.get(actor, actor::SCRIPT);
    if thread == 0 {
        return;
    }
    let from = if event == DAMAGE { functions::FROM_DAMAGE_CALLBACK } else { 0 };
    game.banks.with_frame(game, values, |frame| {
        game.call_from(from, functions::SCRIPT_CALLBACK, &[thread, event.into(), frame, values.len() as u64, 0]);
    });
}

pub(crate) fn callback(game: &Game, thread: u64, event: u32, values: u64) {
    let owner = game.get(thread, OWNER);
    let object = game.actors.object_of(game, owner, "a script callback");
    run_as(game, thread, || match (object.id, event) {
        (objects::WARDEN, DAMAGE) => game.boss.on_damage(game, owner, game.follow(values, BITS)),
        (objects::WARDEN, REACTION) => {
            let user = arguments::unwrap_actor(game, game.get(values, BITS));
            game.boss.on_reaction(game, user, game.get(values + SLOT_SIZE, BITS) as u16);
        }
        (objects::WARDEN, MOTION_FRAME) => boss::on_motion_frame(game, owner),
        (objects::BRAZIER, DAMAGE) => game.tally.count(|tally| tally.prop_hits += 1),
        _ => {}
    });
}
