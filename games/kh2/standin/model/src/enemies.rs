//! Enemies' AI and their choice of target. Its numbers are stand-in values.

use glam::Vec3;

use crate::attacks::MELEE_RANGE;
use crate::layout::global::{BATTLE_STATE, IN_FIELD, PLAYER, REACTION_COMMAND};
use crate::layout::{actor, header};
use crate::memory::{Field, at};
use crate::objects::SOLDIER;
use crate::{Game, functions, motion};

const SPEED: f32 = 4.5;
const SHOOTING_RANGE: f32 = 400.0;
/// An AI rests this many frames between attacks, give or take the spread.
const REST: f32 = 150.0;
const REST_SPREAD: f32 = 30.0;
const SAVE_REACTION: u16 = 0x37;

/// A target slot is a handle, a part, a second handle and a mode.
const SLOT: Field<u32> = at(0x0);
const MODE_PLAYER: u64 = 0;
const MODE_LAST_ATTACKER: u32 = 1;

pub(crate) const CALM: u32 = 0;
const ENEMIES_NEAR: u32 = 1;
const FORCED_FIGHT: u32 = 2;

impl Game {
    pub(crate) fn rest(&self, actor: u64) {
        let frames = REST + REST_SPREAD * self.random();
        self.change_mind(actor, |mind| mind.cooldown = frames);
    }

    pub(crate) fn enemy_brain(&self, enemy: u64) {
        let shoots = self.object_of(enemy, "enemy_brain").id == SOLDIER;
        self.tally.borrow_mut().brain_ticks += 1;
        if !self.ask(functions::ACTOR_IS_LIVE, &[self.follow(enemy, actor::TARGET)]) {
            self.call(functions::SET_TARGET, &[actor::TARGET.of(enemy), MODE_PLAYER, enemy]);
        }
        if self.mind(enemy).busy > 0.0 {
            return;
        }
        let target = self.follow(enemy, actor::TARGET);
        if self.truce.get() || !self.actor_is_live(target) || self.is_dead(target) {
            return self.go(enemy, Vec3::ZERO);
        }
        let range = if shoots { SHOOTING_RANGE } else { MELEE_RANGE };
        if self.approach(enemy, target, range, SPEED) && self.mind(enemy).cooldown <= 0.0 {
            self.rest(enemy);
            self.act(enemy, motion::ATTACK);
            if shoots {
                self.shoot(enemy);
            }
        }
    }

    /// No mode picks a clone unaided.
    pub(crate) fn set_target(&self, slot: u64, mode: u32, enemy: u64) {
        self.object_of(enemy, "set_target");
        let attacker = self.follow(enemy, actor::LAST_PARTY_ATTACKER);
        let avenges = mode == MODE_LAST_ATTACKER && self.actor_is_live(attacker);
        let target = if avenges { attacker } else { self.global(PLAYER) };
        let handle = if target == 0 { 0 } else { self.get(target, actor::HANDLE) };
        for (index, word) in (0..).zip([handle, 0, 0, mode]) {
            self.set(slot, SLOT.nth(index), word);
        }
    }

    pub(crate) fn publish_battle_state(&self) {
        let enemies = self.actors().into_iter().filter(|&actor| self.is_living_enemy(actor));
        let is_placed = |group| group != 0 && self.group_type(group) == header::PLACED;
        let states = enemies.map(|it| if is_placed(self.get(it, actor::GROUP)) { FORCED_FIGHT } else { ENEMIES_NEAR });
        let state = states.max().unwrap_or(CALM);
        self.set_global(BATTLE_STATE, state);
        self.set_global(REACTION_COMMAND, if state == CALM && self.global(IN_FIELD) != 0 { SAVE_REACTION } else { 0 });
    }
}
