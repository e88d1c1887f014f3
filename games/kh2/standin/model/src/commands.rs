//! The command menu, which all player-class actors share, and the commands that it runs.

use crate::forms::VALOR;
use crate::input::Cursor;
use crate::items::POTION;
use crate::layout::{actor, block, field_command, global, pad, scratch};
use crate::memory::{Field, at};
use crate::spells::FIRE;
use crate::{Game, Trap, functions, motion, movement, party};

const ID: Field<u16> = at(0x0);
const TYPE: Field<u16> = at(0x2);

pub(crate) const SPELL: u16 = 2;
pub(crate) const DRIVE: u16 = 4;
pub(crate) const SUMMON: u16 = 0x48;
const SWAP: u16 = 0x49;
pub(crate) const LIMITS: [u16; 2] = [0x51, 0x2C3];
// Stand-in types.
pub(crate) const ITEM: u16 = 3;
pub(crate) const REVERT: u16 = 5;
pub(crate) const DISMISS: u16 = 0x4A;
const UNAVAILABLE: u32 = 5;

/// Command ids are stand-in values. An attack has this one, and a command with no choice its type plus `FIRST_ID`.
const ATTACK_ID: u16 = 1;
const FIRST_ID: u16 = 0x100;
/// A command that chooses a spell, a form or an item has its type above these bits, and the choice in them.
const CHOICE_BITS: u32 = 12;
const CHOICE_MASK: u16 = (1 << CHOICE_BITS) - 1;
/// Stand-in flags: one that the neutral form keeps, and one that it does not.
const RESTING: u8 = 0x20;
const PENDING: u8 = 0x1;
const LOCK_ON_RANGE: f32 = 300.0;
const COMBO_LENGTH: u32 = 3;

const LIMIT_COUNT: Field<u32> = at(0x4);
const LIMIT_ROWS: u64 = 8;
const LIMIT_ROW_SIZE: u64 = 0x40;

pub(crate) fn plain_id(kind: u16) -> u16 {
    kind.wrapping_add(FIRST_ID)
}

pub(crate) fn choice_id(kind: u16, choice: u16) -> u16 {
    kind << CHOICE_BITS | choice & CHOICE_MASK
}

/// These send companions away, and only one can be in use at a time.
fn is_power(kind: u16) -> bool {
    kind == DRIVE || kind == SUMMON || LIMITS.contains(&kind)
}

fn type_of(id: u16) -> u16 {
    if id > CHOICE_MASK { id >> CHOICE_BITS } else { id.wrapping_sub(FIRST_ID) }
}

fn choice_of(id: u16) -> Option<u16> {
    (id > CHOICE_MASK).then_some(id & CHOICE_MASK)
}

pub(crate) fn write_commands(game: &Game) {
    let table = game.address(scratch::LIMIT_TABLE);
    game.set_global(global::LIMIT_TABLE, table);
    game.set(table, LIMIT_COUNT, LIMITS.len() as u32);
    take_command(game, game.address(block::FIELD_COMMAND));
}

/// The pending command's id, leaving none.
pub(crate) fn take_command(game: &Game, menu: u64) -> u16 {
    let id = game.get(menu, field_command::ID);
    game.set(menu, field_command::ID, 0);
    game.set(menu, field_command::FLAGS, RESTING);
    game.set(menu, field_command::TARGET, field_command::NO_TARGET);
    id
}

fn command_with_id(game: &Game, id: u16) -> u64 {
    let command = game.address(scratch::COMMAND);
    game.set(command, ID, id);
    game.set(command, TYPE, type_of(id));
    command
}

pub(crate) fn command_menu_tick(game: &Game, menu: u64) {
    let actor = game.updates.updating();
    if game.actors.is_clone(game, actor) {
        game.trap(Trap::CloneRanMenu, format_args!("the clone {actor:#x} ran the shared command menu"));
    }
    if !game.input.pressed(game, pad::CROSS) || game.actors.is_dead(game, actor) {
        return;
    }
    let id = match game.input.take_cursor() {
        Some(Cursor::Command(id)) => pick(game, actor, id),
        Some(Cursor::Attack) => Some(ATTACK_ID),
        _ => (game.actors.mind(game, actor).busy <= 0.0).then_some(ATTACK_ID),
    };
    let Some(id) = id else { return };
    let enemy = game
        .actors
        .nearest_enemy(game, actor)
        .filter(|&enemy| movement::offset(game, actor, enemy).length() < LOCK_ON_RANGE);
    let aimed_at = if type_of(id) == ITEM { Some(actor) } else { enemy };
    let target = game.address(scratch::TARGET);
    game.set(target, at(0), aimed_at.map_or(0, |aimed_at| game.get(aimed_at, actor::HANDLE)));
    game.call(functions::COMMAND_EXECUTE, &[menu, command_with_id(game, id), target]);
}

/// Leaves the command pending, for the next `player_move` to run.
pub(crate) fn command_execute(game: &Game, menu: u64, command: u64, target: u64) -> bool {
    game.set(menu, field_command::ID, game.get(command, ID));
    game.set(menu, field_command::FLAGS, RESTING | PENDING);
    game.set(field_command::TARGET.of(menu), at::<u32>(0), game.get(target, at(0)));
    true
}

fn pick(game: &Game, actor: u64, id: u16) -> Option<u16> {
    let kind = type_of(id);
    let command = command_with_id(game, id);
    let mut state = game.call(functions::COMMAND_STATE, &[command, actor]) as u32;
    if LIMITS.contains(&kind) {
        state = game.call(functions::LIMIT_STATE, &[actor, command, state.into()]) as u32;
    }
    if state == UNAVAILABLE {
        game.tally.count(|tally| tally.commands_greyed.push(kind));
        return None;
    }
    Some(id)
}

pub(crate) fn command_state(game: &Game, command: u64, actor: u64) -> u64 {
    game.actors.object_of(game, actor, "command_state");
    let id = game.get(command, ID);
    let available = match game.get(command, TYPE) {
        SPELL => game.rooms.current().has_magic() && game.spells.knows_spell(choice_of(id).unwrap_or(FIRE)),
        ITEM => game.items.has_stock(),
        kind if is_power(kind) => game.rooms.current().has_powers(),
        _ => id != 0,
    };
    if available { 0 } else { UNAVAILABLE.into() }
}

pub(crate) fn limit_row(game: &Game, id: u32) -> u64 {
    let row = LIMITS.iter().position(|&kind| u32::from(kind + FIRST_ID) == id);
    row.map_or(0, |row| game.global(global::LIMIT_TABLE) + LIMIT_ROWS + row as u64 * LIMIT_ROW_SIZE)
}

pub(crate) fn run_pending_command(game: &Game, actor: u64, menu: u64) {
    let target = game.follow(field_command::TARGET.of(menu), at(0));
    match take_command(game, menu) {
        0 => {}
        ATTACK_ID => {
            if game.actors.is_live(game, target) {
                movement::face(game, actor, movement::offset(game, actor, target));
            }
            motion::act(game, actor, next_swing(game, actor));
        }
        id => {
            let run = if id == SUMMON + FIRST_ID { functions::SUMMON_RUN } else { functions::COMMAND_RUN };
            game.call(run, &[actor, command_with_id(game, id)]);
        }
    }
}

/// Only the chapter's rooms have combos.
fn next_swing(game: &Game, actor: u64) -> i32 {
    let ends_combo = (game.actors.mind(game, actor).swings + 1).is_multiple_of(COMBO_LENGTH);
    if ends_combo && game.rooms.current().is_in_chapter() && game.fixtures.allows_finishers() {
        return motion::FINISHER;
    }
    // Chosen at random, so that the same id sometimes follows itself.
    if game.random() < 0.0 { motion::ATTACK } else { motion::SECOND_ATTACK }
}

/// A Drive, a summon, a Limit or a swap is recorded even when one that is in use keeps it from doing anything.
pub(crate) fn command_run(game: &Game, actor: u64, command: u64) {
    game.actors.object_of(game, actor, "command_run");
    let kind = game.get(command, TYPE);
    if game.actors.is_clone(game, actor) {
        game.trap(Trap::CloneRanCommand, format_args!("the clone {actor:#x} ran a command of type {kind:#x}"));
    }
    let limit = LIMITS.contains(&kind);
    if limit && game.call(functions::LIMIT_USABLE, &[game.get(command, ID).into()]) == 0 {
        return;
    }
    game.tally.count(|tally| tally.commands_run.push(kind));
    let power_in_use = game.forms.current(game) != 0
        || game.forms.is_changing()
        || game.summons.is_summoned()
        || game.limits.is_running(game);
    if power_in_use && (is_power(kind) || kind == SWAP) {
        return;
    }
    let choice = choice_of(game.get(command, ID));
    match kind {
        SPELL => game.spells.run_spell_command(game, actor, choice.unwrap_or(FIRE)),
        ITEM => game.items.run_item_command(game, actor, choice.unwrap_or(POTION)),
        DRIVE => {
            game.call(functions::FORM_CHANGE, &[actor, choice.unwrap_or(VALOR.into()).into()]);
        }
        REVERT => {
            game.call(functions::FORM_CHANGE, &[actor, 0]);
        }
        SUMMON => game.summons.start(game, actor),
        DISMISS => game.summons.dismiss(game),
        SWAP => party::swap_with_bench(game),
        _ if limit => game.limits.start(game, actor),
        _ => {}
    }
}
