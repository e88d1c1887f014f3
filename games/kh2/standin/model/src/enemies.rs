//! Enemies' AI and their choice of target. Its numbers are stand-in values.

use glam::Vec3;

use crate::attack_rows::Row;
use crate::attacks::MELEE_RANGE;
use crate::layout::global::{BATTLE_STATE, IN_FIELD, PLAYER, REACTION_COMMAND};
use crate::layout::{actor, header};
use crate::memory::{Field, at};
use crate::objects::{BRAZIER, SOLDIER, WARDEN};
use crate::script::threads;
use crate::{Game, Trap, functions, motion, movement};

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
pub(crate) const FORCED_FIGHT: u32 = 2;

pub(crate) fn rest(game: &Game, actor: u64) {
    let frames = REST + REST_SPREAD * game.random();
    game.actors.change_mind(game, actor, |mind| mind.cooldown = frames);
}

pub(crate) fn enemy_brain(game: &Game, enemy: u64) {
    let object = game.actors.object_of(game, enemy, "enemy_brain").id;
    note_thought(game, enemy);
    game.tally.count(|tally| tally.brain_ticks += 1);
    let last_target = game.follow(enemy, actor::TARGET);
    if !game.ask(functions::ACTOR_IS_LIVE, &[last_target]) || game.actors.mind(game, last_target).departed {
        game.call(functions::SET_TARGET, &[actor::TARGET.of(enemy), MODE_PLAYER, enemy]);
    }
    if [WARDEN, BRAZIER].contains(&object) {
        threads::resume(game, game.get(enemy, actor::SCRIPT));
    } else {
        pursue_target(game, enemy, object == SOLDIER);
    }
}

/// The crash is published from a mission's enemies, so it is not assumed of the others.
fn note_thought(game: &Game, enemy: u64) {
    let fading = game.has(enemy, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    if fading && game.actors.mind(game, enemy).mirrored && game.missions.is_running() {
        game.trap(Trap::BrainDuringFade, format_args!("the brain of the mirror {enemy:#x} ran as it faded away"));
    }
    game.actors.change_mind(game, enemy, |mind| {
        mind.thought = true;
        mind.mirrored = false;
    });
}

fn pursue_target(game: &Game, enemy: u64, shoots: bool) {
    if game.actors.mind(game, enemy).busy > 0.0 {
        return;
    }
    let target = game.follow(enemy, actor::TARGET);
    if game.fixtures.is_truce() || !game.actors.is_live(game, target) || game.actors.is_dead(game, target) {
        return movement::go(game, enemy, Vec3::ZERO);
    }
    let range = if shoots { SHOOTING_RANGE } else { MELEE_RANGE };
    if movement::approach(game, enemy, target, range, SPEED) && game.actors.mind(game, enemy).cooldown <= 0.0 {
        rest(game, enemy);
        motion::act(game, enemy, motion::ATTACK);
        if shoots {
            game.attacks.launch(game, enemy, Row::Shot);
        }
    }
}

/// No mode picks a clone unaided.
pub(crate) fn set_target(game: &Game, slot: u64, mode: u32, enemy: u64) {
    game.actors.object_of(game, enemy, "set_target");
    let attacker = game.follow(enemy, actor::LAST_PARTY_ATTACKER);
    let avenges = mode == MODE_LAST_ATTACKER && game.actors.is_live(game, attacker);
    let target = if avenges { attacker } else { game.global(PLAYER) };
    let handle = if target == 0 { 0 } else { game.get(target, actor::HANDLE) };
    for (index, word) in (0..).zip([handle, 0, 0, mode]) {
        game.set(slot, SLOT.nth(index), word);
    }
}

pub(crate) fn publish_battle_state(game: &Game) {
    let enemies = game.actors.list(game).filter(|&actor| game.actors.is_living_enemy(game, actor));
    let is_placed = |group| group != 0 && game.groups.group_type(game, group) == header::PLACED;
    let states = enemies.map(|it| if is_placed(game.get(it, actor::GROUP)) { FORCED_FIGHT } else { ENEMIES_NEAR });
    let state = states.max().unwrap_or(CALM).max(game.missions.least_battle_state());
    game.set_global(BATTLE_STATE, state);
    let at_rest = if state == CALM && game.global(IN_FIELD) != 0 { SAVE_REACTION } else { 0 };
    game.set_global(REACTION_COMMAND, game.reactions.on_offer().unwrap_or(at_rest));
}
