//! Player-class actors: the local player, and the clones that would obey the same pad.

use glam::Vec3;

use crate::layout::global::{CAMERA_ACTOR, IN_FIELD, PLAYER, TRIGGER_ACTOR};
use crate::layout::{actor, block, field_command};
use crate::memory::Global;
use crate::{Game, Trap, functions};

/// Units a frame; a stand-in value.
pub(crate) const RUN_SPEED: f32 = 8.0;
/// A stand-in place for the cast record, past the actor's published fields.
const CAST_RECORD: u64 = 0xFC0;
const PLAYER_GLOBALS: [Global<u64>; 3] = [PLAYER, CAMERA_ACTOR, TRIGGER_ACTOR];

impl Game {
    /// Whoever is built last is the player.
    pub(crate) fn construct_player(&self, actor: u64) {
        if self.global(IN_FIELD) != 0 {
            self.trap(Trap::CloneBuiltLast, format_args!("a player-class actor was built after the room's load"));
        }
        let command = self.address(block::FIELD_COMMAND);
        self.set(actor, actor::PAD, self.address(block::PAD_0));
        self.set(actor, actor::COMMAND, command);
        self.set(actor, actor::COMMAND_MENU, command);
        // The record starts out spent, so that a mirrored cast motion meets the published stale one.
        self.set(actor, actor::PENDING_CAST, actor + CAST_RECORD);
        for global in PLAYER_GLOBALS {
            self.set_global(global, actor);
        }
        self.local_player.set(actor);
    }

    pub(crate) fn player_removed(&self, actor: u64) {
        self.object_of(actor, "player_removed");
        if self.global(PLAYER) != 0 {
            for global in PLAYER_GLOBALS {
                self.set_global(global, 0);
            }
        }
    }

    /// Runs a clean-up, and looks at what it did to the local player.
    pub(crate) fn remove_player_with(&self, actor: u64, remove: impl Fn(u64)) {
        let bystander = self.is_clone(actor) && self.actor_is_live(self.local_player.get());
        remove(actor);
        if bystander && PLAYER_GLOBALS.into_iter().any(|global| self.global(global) == 0) {
            self.trap(Trap::PlayerGlobalsNulled, format_args!("removing the clone {actor:#x} cleared the player"));
        }
    }

    pub(crate) fn update_player(&self, actor: u64) {
        if !self.is_clone(actor) {
            let damage = self.hurt.take();
            if damage != 0 {
                self.call(functions::TAKE_DAMAGE, &[actor, damage.saturating_neg() as u64, 0, 1]);
            }
        } else if self.mind(actor).updated && self.get(actor, actor::PAD) == self.address(block::PAD_0) {
            // The first update is let off, because plugins are advised to write to an actor after its update.
            self.trap(Trap::CloneOnSharedPad, format_args!("the clone {actor:#x} reads the local pad"));
        }
        self.call(functions::COMMAND_MENU_TICK, &[self.get(actor, actor::COMMAND_MENU)]);
        self.call(functions::PLAYER_MOVE, &[actor]);
    }

    pub(crate) fn player_move(&self, actor: u64) {
        self.object_of(actor, "player_move");
        if self.is_dead(actor) {
            return;
        }
        let command = self.get(actor, actor::COMMAND);
        if self.is_clone(actor) && !self.command_is_neutral(command) {
            self.trap(Trap::CloneMovedOnCommand, format_args!("the clone {actor:#x} obeys the local player's input"));
        }
        if self.is_collapsed(actor) {
            self.take_command(command);
            self.go(actor, Vec3::ZERO);
        } else if self.mind(actor).busy <= 0.0 {
            let stick = self.get(command, field_command::STICK);
            self.go(actor, Vec3::new(stick.x, 0.0, stick.y).clamp_length_max(1.0) * RUN_SPEED);
            self.run_pending_command(actor, command);
        }
    }

    fn command_is_neutral(&self, command: u64) -> bool {
        self.get(command, field_command::ID) == 0
            && self.get(command, field_command::FLAGS) & !field_command::NEUTRAL_FLAGS == 0
            && self.get(command, field_command::TARGET) == field_command::NO_TARGET
            && self.get(command, field_command::STICK) == Vec3::ZERO
    }
}
