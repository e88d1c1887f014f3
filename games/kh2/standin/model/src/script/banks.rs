//! The banks of script calls, and the way from a script through an entry.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::arguments::{self, BITS, SLOT_SIZE, Value};
use super::entries::{ENTRIES, Id};
use crate::Game;
use crate::layout::global::SCRIPT_TABLES;
use crate::layout::{block, scratch};
use crate::memory::{Field, at};

const ENTRY_SIZE: u64 = 16;
const FUNCTION: Field<u64> = at(0x0);
const FLAGS: Field<u32> = at(0x8);
const RETURNS: u32 = 1 << 30;
const UNPUBLISHED_BANK_SIZE: u32 = 0x1000;

/// A frame has eight slots, and then spare bytes for each.
const FRAME_SIZE: u64 = 0x100;
const FIRST_SPARE: u64 = 8 * SLOT_SIZE;
const SPARE_SIZE: u64 = 16;
/// What an answer is a handle to lasts until this many more have been given.
const ANSWERS: u64 = 16;

pub(crate) struct Banks {
    /// Calls nest, since a strike runs its victim's callback.
    depth: Cell<u64>,
    answers_given: Cell<u64>,
    /// How often each entry's own function has run.
    runs: [Cell<u32>; ENTRIES.len()],
}

impl Default for Banks {
    fn default() -> Self {
        Self { depth: Cell::new(0), answers_given: Cell::new(0), runs: std::array::from_fn(|_| Cell::new(0)) }
    }
}

impl Banks {
    pub(crate) fn write_tables(&self, game: &Game) {
        for entry in ENTRIES {
            let Id(bank, _) = entry.id;
            let table = match bank {
                1 => block::SCRIPT_TABLE_1,
                4 => block::SCRIPT_TABLE_4,
                _ => scratch::SCRIPT_TABLES + bank * UNPUBLISHED_BANK_SIZE,
            };
            game.set_global(SCRIPT_TABLES.nth(bank.into()), game.address(table));
            let address = entry_address(game, entry.id);
            game.set(address, FUNCTION, game.address(entry.rva()));
            game.set(address, FLAGS, entry.arguments.len() as u32 | if entry.returns { RETURNS } else { 0 });
        }
    }

    /// Calls whatever the entry holds, and returns the bits that are left in the first argument.
    pub(crate) fn call(&self, game: &Game, id: Id, values: &[Value]) -> u32 {
        self.with_frame(game, values, |frame| {
            game.call_address(game.get(entry_address(game, id), FUNCTION), &[frame]);
            game.get(frame, BITS)
        })
    }

    pub(crate) fn call_for_pointer(&self, game: &Game, id: Id, values: &[Value]) -> u64 {
        game.pointer(self.call(game, id, values))
    }

    pub(crate) fn call_for_actor(&self, game: &Game, id: Id, values: &[Value]) -> u64 {
        arguments::unwrap_actor(game, self.call(game, id, values))
    }

    /// Lays the values out as arguments, for as long as `user` runs.
    pub(super) fn with_frame<T>(&self, game: &Game, values: &[Value], user: impl FnOnce(u64) -> T) -> T {
        let frame = game.address(scratch::SCRIPT_FRAMES) + self.depth.get() * FRAME_SIZE;
        game.set(frame, BITS, 0);
        for (index, value) in (0..).zip(values) {
            value.write(game, frame + index * SLOT_SIZE, frame + FIRST_SPARE + index * SPARE_SIZE);
        }
        self.depth.update(|depth| depth + 1);
        let result = user(frame);
        self.depth.update(|depth| depth - 1);
        result
    }

    pub(super) fn answer(&self, game: &Game, arguments: u64, value: Value) {
        if matches!(value, Value::Actor(_) | Value::Vector(_)) {
            self.answers_given.update(|count| count + 1);
        }
        let spare = game.address(scratch::SCRIPT_ANSWERS) + self.answers_given.get() % ANSWERS * SPARE_SIZE;
        value.write(game, arguments, spare);
    }

    pub(super) fn count_run(&self, position: usize) {
        self.runs[position].update(|runs| runs + 1);
    }

    pub(crate) fn runs_by_name(&self) -> BTreeMap<String, u32> {
        let used = ENTRIES.iter().zip(&self.runs).filter(|(_, runs)| runs.get() > 0);
        used.map(|(entry, runs)| (entry.name.into(), runs.get())).collect()
    }
}

fn entry_address(game: &Game, Id(bank, index): Id) -> u64 {
    game.global(SCRIPT_TABLES.nth(bank.into())) + u64::from(index) * ENTRY_SIZE
}
