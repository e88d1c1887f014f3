//! Player-class actors: the local player, and the clones that would obey the same pad.

use std::cell::Cell;

use glam::Vec3;

use crate::attack_rows::Row;
use crate::forms::GAUGE_FRAMES;
use crate::layout::global::{CAMERA_ACTOR, IN_FIELD, MISSION_LOCK, PLAYER, TRIGGER_ACTOR};
use crate::layout::{actor, block, field_command, pad, status};
use crate::memory::Global;
use crate::objects::{BRAIN_METHOD, DISPOSE_METHOD};
use crate::{Game, Trap, commands, functions, grabs, motion, movement, objects, spawn};

/// Units a frame; a stand-in value.
pub(crate) const RUN_SPEED: f32 = 8.0;
/// A stand-in place for the cast record, past the actor's published fields.
const CAST_RECORD: u64 = 0xFC0;
const PLAYER_GLOBALS: [Global<u64>; 3] = [PLAYER, CAMERA_ACTOR, TRIGGER_ACTOR];

#[derive(Default)]
pub(crate) struct Players {
    /// The player as the game built them, whatever a plugin has since written to the player's global.
    local: Cell<u64>,
    /// A Drive or a Revert is building the next body.
    replacing: Cell<bool>,
    /// A plugin has built a player-class actor in mid-room.
    built_late: Cell<bool>,
}

impl Players {
    pub(crate) fn local(&self) -> u64 {
        self.local.get()
    }

    pub(crate) fn forget_local(&self) {
        self.local.set(0);
    }

    /// Whoever is built last is the player.
    pub(crate) fn construct_player(&self, game: &Game, actor: u64) {
        if game.global(IN_FIELD) != 0 && !self.replacing.get() {
            self.built_late.set(true);
        }
        let command = game.address(block::FIELD_COMMAND);
        game.set(actor, actor::PAD, game.address(block::PAD_0));
        game.set(actor, actor::COMMAND, command);
        game.set(actor, actor::COMMAND_MENU, command);
        // The record starts out spent, so that a mirrored cast motion meets the published stale one.
        game.set(actor, actor::PENDING_CAST, actor + CAST_RECORD);
        for global in PLAYER_GLOBALS {
            game.set_global(global, actor);
        }
        self.local.set(actor);
        game.raise(actor, actor::KIND_FLAGS, actor::PLAYER_CLASS);
        let form = game.actors.mind(game, actor).object.form;
        game.set(actor, actor::FORM, form.into());
        if form != 0 {
            game.set(game.get(actor, actor::STATUS), status::FORM_GAUGE, GAUGE_FRAMES);
        }
        game.call(functions::PLAYER_REFRESH, &[actor]);
    }

    /// A late clone is judged after it is built, since a plugin may try to undo what its constructor did.
    pub(crate) fn audit(&self, game: &Game) {
        if !self.built_late.get() {
            return;
        }
        if game.global(PLAYER) != self.local() {
            game.trap(Trap::PlayerGlobalsRestored, format_args!("the player was put back after a spawn in mid-room"));
        }
        game.trap(Trap::CloneBuiltLast, format_args!("a player-class actor was built after the room's load"));
    }

    pub(crate) fn player_refresh(&self, game: &Game, actor: u64) {
        game.actors.object_of(game, actor, "player_refresh");
        game.call(functions::STATUS_REFRESH, &[game.get(actor, actor::STATUS), game.get(actor, actor::FORM).into()]);
    }

    /// When the class's own refresh runs is not published. Here it is the worst case: the clones' comes last.
    pub(crate) fn refresh_all(&self, game: &Game) {
        for actor in game.actors.list(game).filter(|&actor| game.actors.is_player_body(game, actor)) {
            game.call(functions::PLAYER_REFRESH_METHOD, &[game.follow(actor, actor::CLASS), actor]);
        }
    }

    /// Gives the local player a body of this object, where the old one stands, and returns it.
    pub(crate) fn replace_body(&self, game: &Game, id: u32) -> u64 {
        let old = self.local();
        objects::call_method(game, old, DISPOSE_METHOD);
        game.actors.change_mind(game, old, |mind| mind.departed = true);
        game.weapons.disarm(game, old);
        game.effects.end_all_of(game, old);
        if !game.options.old_body_stays {
            game.actors.mark_torn_down(game, old);
        }
        self.replacing.set(true);
        let new = spawn::build_actor(game, id, game.actors.position(game, old), movement::yaw(game, old));
        self.replacing.set(false);
        new.unwrap_or_else(|| game.trap(Trap::Fault, format_args!("the stand-in has no room for another body")))
    }

    pub(crate) fn free_clones(&self, game: &Game) {
        for clone in game.actors.clones(game) {
            self.remove_player_with(game, clone, |clone| objects::call_method(game, clone, DISPOSE_METHOD));
            game.actors.mark_torn_down(game, clone);
        }
    }

    pub(crate) fn player_removed(&self, game: &Game, actor: u64) {
        game.actors.object_of(game, actor, "player_removed");
        if game.global(PLAYER) != 0 {
            for global in PLAYER_GLOBALS {
                game.set_global(global, 0);
            }
        }
    }

    /// Runs a clean-up, and looks at what it did to the local player.
    pub(crate) fn remove_player_with(&self, game: &Game, actor: u64, remove: impl Fn(u64)) {
        let bystander = game.actors.is_clone(game, actor) && game.actors.is_live(game, self.local());
        remove(actor);
        if bystander && PLAYER_GLOBALS.into_iter().any(|global| game.global(global) == 0) {
            game.trap(Trap::PlayerGlobalsNulled, format_args!("removing the clone {actor:#x} cleared the player"));
        }
    }

    pub(crate) fn update_player(&self, game: &Game, actor: u64) {
        self.audit(game);
        if !game.actors.is_clone(game, actor) {
            let damage = game.fixtures.take_hurt();
            if damage != 0 {
                game.call(functions::TAKE_DAMAGE, &[actor, damage.saturating_neg() as u64, 0, 1]);
            }
            game.reactions.update(game, actor);
            game.attacks.keep_guard(game, actor, self.wanted_guard(game, actor));
        } else if game.actors.mind(game, actor).updated && game.get(actor, actor::PAD) == game.address(block::PAD_0) {
            // The first update is let off, because plugins are advised to write to an actor after its update.
            game.trap(Trap::CloneOnSharedPad, format_args!("the clone {actor:#x} reads the local pad"));
        }
        game.call(functions::COMMAND_MENU_TICK, &[game.get(actor, actor::COMMAND_MENU)]);
        objects::call_method(game, actor, BRAIN_METHOD);
        game.weapons.check_weapon_slots(game, actor);
        grabs::time_hold(game, actor);
    }

    /// Square holds a guard, and with L1 holds Reflect's barrier. Neither has a motion or a cost here.
    fn wanted_guard(&self, game: &Game, player: u64) -> Option<Row> {
        if !game.input.holds(game, pad::SQUARE) || game.actors.is_dead(game, player) || grabs::is_held(game, player) {
            return None;
        }
        Some(if game.input.holds(game, pad::L1) { Row::Reflect } else { Row::Guard })
    }

    pub(crate) fn player_tick(&self, game: &Game, actor: u64) {
        game.call(functions::PLAYER_MOVE, &[actor]);
        if !game.actors.is_dead(game, actor) {
            game.forms.run_form_gauge(game, actor);
            game.summons.run_summon_gauge(game, actor);
        }
    }

    pub(crate) fn player_move(&self, game: &Game, actor: u64) {
        game.actors.object_of(game, actor, "player_move");
        if game.actors.is_dead(game, actor) {
            return;
        }
        let command = game.get(actor, actor::COMMAND);
        if game.actors.is_clone(game, actor) && !self.command_is_neutral(game, command) {
            game.trap(Trap::CloneMovedOnCommand, format_args!("the clone {actor:#x} obeys the local player's input"));
        }
        if game.get(actor, actor::HELD_BY) != 0 {
            game.call(functions::HELD_STEP, &[actor]);
        }
        if grabs::is_held(game, actor) {
            commands::take_command(game, command);
        } else if motion::is_collapsed(game, actor) || game.global(MISSION_LOCK) != 0 {
            commands::take_command(game, command);
            movement::go(game, actor, Vec3::ZERO);
        } else if game.actors.mind(game, actor).busy <= 0.0 {
            let stick = game.get(command, field_command::STICK);
            movement::go(game, actor, Vec3::new(stick.x, 0.0, stick.y).clamp_length_max(1.0) * RUN_SPEED);
            commands::run_pending_command(game, actor, command);
        }
    }

    fn command_is_neutral(&self, game: &Game, command: u64) -> bool {
        game.get(command, field_command::ID) == 0
            && game.get(command, field_command::FLAGS) & !field_command::NEUTRAL_FLAGS == 0
            && game.get(command, field_command::TARGET) == field_command::NO_TARGET
            && game.get(command, field_command::STICK) == Vec3::ZERO
    }
}
