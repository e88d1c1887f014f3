//! The boss's whirl: a vacuum that grows stronger, and then a push.

use glam::Vec3;

use super::{Action, Boss, the_player};
use crate::script::Value::{Actor, Float, Int, Pointer, Vector};
use crate::script::entries;
use crate::{Game, movement};

const FRAMES: f32 = 180.0;
/// In units a frame, at its end.
const STRONGEST_PULL: f32 = 8.0;
const PUSH: f32 = 300.0;
const PRIZE: i32 = 1;

impl Boss {
    pub(super) fn whirl(&self, game: &Game, boss: u64) {
        let here = Vector(game.actors.position(game, boss));
        self.begin(Action::Whirling(game.banks.call_for_pointer(game, entries::NEW_VACUUM, &[here, Float(0.0)])));
    }

    pub(super) fn go_on_whirling(&self, game: &Game, boss: u64, vacuum: u64) {
        let time = self.memory.get().time;
        if time < FRAMES {
            let speed = Float(STRONGEST_PULL * time / FRAMES);
            game.banks.call(game, entries::VACUUM_SPEED, &[Pointer(vacuum), speed, speed, speed]);
            return;
        }
        self.begin(Action::Resting);
        game.banks.call(game, entries::END_VACUUM, &[Pointer(vacuum)]);
        game.banks.call(game, entries::PRIZE_APPEAR, &[Vector(game.actors.position(game, boss)), Int(PRIZE)]);
        if let Some(player) = the_player(game) {
            let away = movement::offset(game, boss, player).normalize_or(Vec3::X);
            game.banks.call(game, entries::PUSH, &[Actor(player), Vector(away), Float(PUSH)]);
        }
    }
}
