//! Party members' AI. Its numbers are stand-in values.

use glam::Vec3;

use crate::items::POTION;
use crate::layout::global::PLAYER;
use crate::layout::{actor, status};
use crate::{Game, Trap, enemies, motion, movement};

const SPEED: f32 = 7.0;
const FOLLOW_DISTANCE: f32 = 200.0;
const FOLLOW_DELAY: f32 = 20.0;
const SIGHT: f32 = 600.0;

pub(crate) fn friend_update(game: &Game, friend: u64) {
    game.actors.object_of(game, friend, "friend_update");
    let truce = game.fixtures.is_truce();
    let target = game
        .actors
        .nearest_enemy(game, friend)
        .filter(|&enemy| !truce && movement::offset(game, friend, enemy).length() < SIGHT);
    game.set(friend, actor::FRIEND_TARGET, target.unwrap_or(0));
    if game.actors.mind(game, friend).busy > 0.0 {
        return;
    }
    let Some(enemy) = target else {
        return movement::go(game, friend, Vec3::ZERO);
    };
    game.set(friend, actor::FOLLOW_TIMER, FOLLOW_DELAY);
    if movement::approach(game, friend, enemy, crate::attacks::MELEE_RANGE, SPEED)
        && game.actors.mind(game, friend).cooldown <= 0.0
    {
        enemies::rest(game, friend);
        motion::act(game, friend, motion::FRIEND_ATTACK);
    }
}

/// A party member heals only itself, so that a player's HP changes only when a test expects it.
pub(crate) fn friend_think(game: &Game, friend: u64) {
    game.actors.object_of(game, friend, "friend_think");
    let record = game.get(friend, actor::STATUS);
    let hurt = game.get(record, status::VALUE) < game.get(record, status::MAX) / 2;
    if hurt && game.actors.mind(game, friend).busy <= 0.0 && !game.fixtures.is_truce() {
        game.items.start_using(game, friend, POTION);
    }
}

/// This runs even when a plugin skips `friend_update`, which is what keeps the target fresh.
pub(crate) fn steer_friend(game: &Game, friend: u64) {
    let target = game.get(friend, actor::FRIEND_TARGET);
    // After a room request a plugin may write to no actor, so it cannot be blamed for the pointer.
    if target != 0 && !game.actors.exists(game, target) && !game.loader.request_pending(game) {
        game.trap(Trap::DanglingFriendTarget, format_args!("{friend:#x} is after {target:#x}, which was freed"));
    }
    let due = game.change(friend, actor::FOLLOW_TIMER, |timer| timer - game.step()) < 0.0;
    let player = game.global(PLAYER);
    let free = game.actors.mind(game, friend).busy <= 0.0 && !game.fixtures.is_truce();
    if due && free && player != 0 && movement::approach(game, friend, player, FOLLOW_DISTANCE, SPEED) {
        game.set(friend, actor::FOLLOW_TIMER, FOLLOW_DELAY);
    }
}
