//! The boss's projectile: an attack and an effect, which its script moves every frame.

use glam::Vec3;

use super::{Boss, new_attack};
use crate::attack_rows::Row;
use crate::chapter::BOLT_REACTION;
use crate::script::Value::{Actor, Float, Int, Pointer, Untyped, Vector};
use crate::script::entries;
use crate::{Game, motion, movement};

const SPEED: f32 = 10.0;
const FRAMES: f32 = 90.0;
const RADIUS: f32 = 60.0;
const EFFECT: i32 = 2;

/// Its attack or its effect is null if none was made.
#[derive(Clone, Copy)]
pub(super) struct Bolt {
    attack: u64,
    effect: u64,
    position: Vec3,
    velocity: Vec3,
    frames_left: f32,
}

impl Boss {
    pub(super) fn throw_bolt(&self, game: &Game, boss: u64, player: u64) {
        self.end_bolt(game);
        motion::act(game, boss, motion::CAST);
        let position = game.actors.position(game, boss);
        let attack = new_attack(game, boss, Row::Bolt);
        if attack != 0 {
            game.banks.call(game, entries::ATTACK_RADIUS, &[Pointer(attack), Untyped(RADIUS.to_bits()), Float(RADIUS)]);
            game.banks.call(game, entries::ATTACK_POSITION, &[Pointer(attack), Vector(position)]);
        }
        if attack != 0 && self.memory.get().second_phase {
            let offer = [Pointer(attack), Int(BOLT_REACTION.into()), Int(0), Int(0), Int(0)];
            game.banks.call(game, entries::ATTACK_REACTION, &offer);
        }
        let start = [Actor(boss), Int(EFFECT), Vector(position), Int(0), Int(0)];
        let effect = game.banks.call_for_pointer(game, entries::START_EFFECT_AT, &start);
        let velocity = movement::offset(game, boss, player).normalize_or_zero() * SPEED;
        self.remember(|memory| memory.bolt = Some(Bolt { attack, effect, position, velocity, frames_left: FRAMES }));
    }

    pub(super) fn fly_bolt(&self, game: &Game) {
        let Some(mut bolt) = self.memory.get().bolt else { return };
        bolt.position += bolt.velocity * game.step();
        bolt.frames_left -= game.step();
        if bolt.frames_left <= 0.0 {
            return self.end_bolt(game);
        }
        self.remember(|memory| memory.bolt = Some(bolt));
        if bolt.attack != 0 {
            game.banks.call(game, entries::ATTACK_POSITION, &[Pointer(bolt.attack), Vector(bolt.position)]);
        }
        if bolt.effect != 0 {
            let effect = Untyped(game.ptr_to_handle(bolt.effect));
            game.banks.call(game, entries::EFFECT_POSITION, &[effect, Vector(bolt.position)]);
        }
    }

    pub(super) fn end_bolt(&self, game: &Game) {
        let Some(bolt) = self.memory.get().bolt else { return };
        self.remember(|memory| memory.bolt = None);
        if bolt.attack != 0 {
            game.banks.call(game, entries::FREE_ATTACK, &[Pointer(bolt.attack)]);
        }
        if bolt.effect != 0 {
            game.banks.call(game, entries::EFFECT_KILL, &[Pointer(bolt.effect)]);
        }
    }
}
