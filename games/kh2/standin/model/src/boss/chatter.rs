//! A fixture: the flood of calls that a real boss makes, most of which change nothing.

use std::cell::Cell;

use glam::Vec3;

use super::new_attack;
use crate::Game;
use crate::attack_rows::Row;
use crate::layout::actor;
use crate::script::Value::{Actor, Float, Int, Pointer, Vector};
use crate::script::entries;

const EFFECT: i32 = 3;
/// One call in this many moves something.
const MOVE_EVERY: u32 = 10;
const ORBIT_RADIUS: f32 = 300.0;
const RADIANS_PER_FRAME: f32 = 0.05;

/// What circles the boss. The attacks have no radius. Any of them is null if none was made.
#[derive(Clone, Copy)]
struct Movers {
    effects: [u64; 3],
    attacks: [u64; 2],
}

#[derive(Default)]
pub(super) struct Chatter {
    calls_per_second: Cell<u32>,
    calls_due: Cell<f32>,
    calls_made: Cell<u32>,
    angle: Cell<f32>,
    movers: Cell<Option<Movers>>,
}

impl Chatter {
    pub(super) fn set_rate(&self, calls_per_second: u32) {
        self.calls_per_second.set(calls_per_second);
    }

    pub(super) fn reset(&self) {
        self.movers.set(None);
    }

    pub(super) fn run(&self, game: &Game, boss: u64) {
        if self.calls_per_second.get() == 0 {
            return self.end_movers(game);
        }
        let movers = self.movers.get().unwrap_or_else(|| start_movers(game, boss));
        self.movers.set(Some(movers));
        self.angle.update(|angle| angle + RADIANS_PER_FRAME * game.step());
        let due = self.calls_due.get() + self.calls_per_second.get() as f32 * game.step() / 60.0;
        self.calls_due.set(due.fract());
        for _ in 0..due as u32 {
            self.calls_made.update(|calls| calls.wrapping_add(1));
            let number = self.calls_made.get();
            if number.is_multiple_of(MOVE_EVERY) {
                self.move_one(game, boss, movers, (number / MOVE_EVERY) as usize);
            } else {
                repeat_one(game, boss, number);
            }
        }
    }

    fn move_one(&self, game: &Game, boss: u64, Movers { effects, attacks }: Movers, turn: usize) {
        let index = turn % (effects.len() + attacks.len());
        let (call, mover) = match effects.get(index) {
            Some(&effect) => (entries::EFFECT_POSITION, effect),
            None => (entries::ATTACK_POSITION, attacks[index - effects.len()]),
        };
        let (sin, cos) = (self.angle.get() + index as f32).sin_cos();
        let position = game.actors.position(game, boss) + Vec3::new(sin, 0.0, cos) * ORBIT_RADIUS;
        if mover != 0 {
            game.banks.call(game, call, &[Pointer(mover), Vector(position)]);
        }
    }

    pub(super) fn end_movers(&self, game: &Game) {
        let Some(movers) = self.movers.take() else { return };
        for effect in movers.effects.into_iter().filter(|&effect| effect != 0) {
            game.banks.call(game, entries::EFFECT_END_LOOP, &[Pointer(effect)]);
        }
        for attack in movers.attacks.into_iter().filter(|&attack| attack != 0) {
            game.banks.call(game, entries::FREE_ATTACK, &[Pointer(attack)]);
        }
    }
}

fn start_movers(game: &Game, boss: u64) -> Movers {
    let start = [Actor(boss), Int(EFFECT), Int(0), Int(0)];
    Movers {
        effects: std::array::from_fn(|_| game.banks.call_for_pointer(game, entries::START_EFFECT, &start)),
        attacks: std::array::from_fn(|_| new_attack(game, boss, Row::Bolt)),
    }
}

fn repeat_one(game: &Game, boss: u64, number: u32) {
    match number % 5 {
        0 => game.banks.call(game, entries::MOTION_SPEED, &[Actor(boss), Float(1.0)]),
        1 => game.banks.call(game, entries::SHOW_PART, &[Actor(boss), Int(2)]),
        2 => game.banks.call(game, entries::START_TEXTURE, &[Actor(boss), Int(1)]),
        3 => game.banks.call(game, entries::ENABLE_COLLISION, &[Actor(boss), Int(2)]),
        _ => game.banks.call(game, entries::ELEMENT_RATE, &[Pointer(game.get(boss, actor::STATUS)), Int(0), Int(100)]),
    };
}
