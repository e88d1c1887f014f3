//! What the game's scripts do to actors: hide them, show them, and hold them.

use std::cell::Cell;

use crate::layout::global::SCRIPT_TABLES;
use crate::layout::{actor, block, scratch};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions, motion};

pub(crate) const THREAD_OWNER: Field<u64> = at(0x60);

const CALL_SIZE: u64 = 16;
const CALL_FUNCTION: Field<u64> = at(0x0);
const CALL_ARGUMENT_COUNT: Field<u32> = at(0x8);
/// The calls of table 1 that exist here.
const CALLS: [(u64, u32); 2] = [(133, functions::SCRIPT_HIDE), (134, functions::SCRIPT_SHOW)];

const ARGUMENT_VALUE: Field<u32> = at(0x0);
const ARGUMENT_TAG: Field<u32> = at(0x4);
const HANDLE_TAG: u32 = 0x5244_4140;

#[derive(Default)]
pub(crate) struct Scripts {
    /// Frames for which a script goes on holding the clones.
    hold_left: Cell<f32>,
}

impl Scripts {
    pub(crate) fn write_table(&self, game: &Game) {
        let table = game.address(block::SCRIPT_TABLE_1);
        game.set_global(SCRIPT_TABLES.nth(1), table);
        for (index, function) in CALLS {
            game.set(table + index * CALL_SIZE, CALL_FUNCTION, game.address(function));
            game.set(table + index * CALL_SIZE, CALL_ARGUMENT_COUNT, 1);
        }
    }

    pub(crate) fn set_hidden(&self, game: &Game, arguments: u64, hidden: bool) {
        if game.get(arguments, ARGUMENT_TAG) != HANDLE_TAG {
            game.trap(Trap::Fault, format_args!("a script call's argument is not tagged as a handle"));
        }
        let actor = game.follow(arguments, ARGUMENT_VALUE);
        game.actors.object_of(game, actor, "a script call");
        game.actors.change_mind(game, actor, |mind| mind.hidden = hidden);
        if game.options.hiding_hides_weapon
            && let Some(weapon) = game.weapons.held_weapon(game, actor, 0)
        {
            game.actors.change_mind(game, weapon, |mind| mind.hidden = hidden);
        }
    }

    pub(crate) fn hold_clones(&self, frames: u32) {
        self.hold_left.set(frames as f32);
    }

    /// A held clone flinches for as long as it is held.
    pub(crate) fn hold_task(&self, game: &Game) {
        if self.hold_left.get() <= 0.0 {
            return;
        }
        self.hold_left.update(|frames| frames - game.step());
        let holding = self.hold_left.get() > 0.0;
        for clone in game.actors.clones(game) {
            game.set(clone, actor::HELD_BY, if holding { game.address(scratch::HOLDING_THREAD) } else { 0 });
            if holding && game.actors.mind(game, clone).busy <= game.step() {
                motion::act(game, clone, motion::FLINCH);
            }
        }
    }
}
