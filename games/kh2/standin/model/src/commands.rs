//! The command menu, which all player-class actors share, and the commands that it runs.

use crate::input::Cursor;
use crate::layout::{actor, block, field_command, global, pad, scratch};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions, motion};

const ID: Field<u16> = at(0x0);
const TYPE: Field<u16> = at(0x2);

const SPELL: u16 = 2;
const DRIVE: u16 = 4;
const SUMMON: u16 = 0x48;
const SWAP: u16 = 0x49;
const LIMITS: [u16; 2] = [0x51, 0x2C3];
const UNAVAILABLE: u32 = 5;

/// Command ids are stand-in values: an attack has this one, and any other command its type plus `FIRST_ID`.
const ATTACK_ID: u16 = 1;
const FIRST_ID: u16 = 0x100;
/// Stand-in flags: one that the neutral form keeps, and one that it does not.
const RESTING: u8 = 0x20;
const PENDING: u8 = 0x1;
const LOCK_ON_RANGE: f32 = 300.0;

const LIMIT_COUNT: Field<u32> = at(0x4);
const LIMIT_ROWS: u64 = 8;
const LIMIT_ROW_SIZE: u64 = 0x40;

impl Game {
    pub(crate) fn write_commands(&self) {
        let table = self.address(scratch::LIMIT_TABLE);
        self.set_global(global::LIMIT_TABLE, table);
        self.set(table, LIMIT_COUNT, LIMITS.len() as u32);
        self.take_command(self.address(block::FIELD_COMMAND));
    }

    /// The pending command's id, leaving none.
    pub(crate) fn take_command(&self, menu: u64) -> u16 {
        let id = self.get(menu, field_command::ID);
        self.set(menu, field_command::ID, 0);
        self.set(menu, field_command::FLAGS, RESTING);
        self.set(menu, field_command::TARGET, field_command::NO_TARGET);
        id
    }

    fn command_with_id(&self, id: u16) -> u64 {
        let command = self.address(scratch::COMMAND);
        self.set(command, ID, id);
        self.set(command, TYPE, id.wrapping_sub(FIRST_ID));
        command
    }

    pub(crate) fn command_menu_tick(&self, menu: u64) {
        let actor = self.updating.get();
        if self.is_clone(actor) {
            self.trap(Trap::CloneRanMenu, format_args!("the clone {actor:#x} ran the shared command menu"));
        }
        if !self.pressed(pad::CROSS) || self.is_dead(actor) {
            return;
        }
        let id = match self.take_cursor() {
            Some(Cursor::Command(kind)) => self.pick(actor, kind),
            _ => (self.mind(actor).busy <= 0.0).then_some(ATTACK_ID),
        };
        let Some(id) = id else { return };
        self.set(menu, field_command::ID, id);
        self.set(menu, field_command::FLAGS, RESTING | PENDING);
        if let Some(enemy) = self.nearest_enemy(actor).filter(|&it| self.offset(actor, it).length() < LOCK_ON_RANGE) {
            self.set(field_command::TARGET.of(menu), at(0), self.get(enemy, actor::HANDLE));
        }
    }

    fn pick(&self, actor: u64, kind: u16) -> Option<u16> {
        let id = kind.wrapping_add(FIRST_ID);
        let command = self.command_with_id(id);
        let mut state = self.call(functions::COMMAND_STATE, &[command, actor]) as u32;
        if LIMITS.contains(&kind) {
            state = self.call(functions::LIMIT_STATE, &[actor, command, state.into()]) as u32;
        }
        if state == UNAVAILABLE {
            self.tally.borrow_mut().commands_greyed.push(kind);
            return None;
        }
        Some(id)
    }

    pub(crate) fn command_state(&self, command: u64, actor: u64) -> u64 {
        self.object_of(actor, "command_state");
        if self.get(command, ID) == 0 { UNAVAILABLE.into() } else { 0 }
    }

    pub(crate) fn limit_row(&self, id: u32) -> u64 {
        let row = LIMITS.iter().position(|&kind| u32::from(kind + FIRST_ID) == id);
        row.map_or(0, |row| self.global(global::LIMIT_TABLE) + LIMIT_ROWS + row as u64 * LIMIT_ROW_SIZE)
    }

    pub(crate) fn run_pending_command(&self, actor: u64, menu: u64) {
        let target = self.follow(field_command::TARGET.of(menu), at(0));
        match self.take_command(menu) {
            0 => {}
            ATTACK_ID => {
                if self.actor_is_live(target) {
                    self.face(actor, self.offset(actor, target));
                }
                // Chosen at random, so that the same id sometimes follows itself.
                self.act(actor, if self.random() < 0.0 { motion::ATTACK } else { motion::SECOND_ATTACK });
            }
            id => {
                let run = if id == SUMMON + FIRST_ID { functions::SUMMON_RUN } else { functions::COMMAND_RUN };
                self.call(run, &[actor, self.command_with_id(id)]);
            }
        }
    }

    /// Only a spell has an effect here. The others are recorded.
    pub(crate) fn command_run(&self, actor: u64, command: u64) {
        self.object_of(actor, "command_run");
        let kind = self.get(command, TYPE);
        if self.is_clone(actor) {
            self.trap(Trap::CloneRanCommand, format_args!("the clone {actor:#x} ran a command of type {kind:#x}"));
        }
        let limit = LIMITS.contains(&kind);
        if limit && self.call(functions::LIMIT_USABLE, &[self.get(command, ID).into()]) == 0 {
            return;
        }
        if (limit || [DRIVE, SUMMON, SWAP].contains(&kind)) && self.clone_exists() {
            self.trap(Trap::PartyCommandBesideClone, format_args!("a command of type {kind:#x} ran beside a clone"));
        }
        self.tally.borrow_mut().commands_run.push(kind);
        if kind == SPELL {
            self.set(self.get(actor, actor::PENDING_CAST), motion::CASTER, self.get(actor, actor::HANDLE));
            self.act(actor, motion::CAST);
        }
    }
}
