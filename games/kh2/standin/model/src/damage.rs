//! From a hit record to a changed stat, and death.

use crate::layout::{actor, block, hit, record, save, status};
use crate::objects::Kind;
use crate::{Game, Trap, functions, motion, stats};

/// Stand-in values. The grace after a hit bounds the damage that a whole pack can do, so scripted fights are safe.
const GRACE_FRAMES: f32 = 120.0;
const DEATH_FADE_FRAMES: f32 = 30.0;
const EXPERIENCE_PER_KILL: u32 = 10;
const FULL_DRIVE_BAR: u8 = 100;
const DROP_ROLLS: usize = 3;

pub(crate) fn record_attacker(game: &Game, enemy: u64, attacker: u64) {
    game.actors.object_of(game, enemy, "record_attacker");
    game.actors.object_of(game, attacker, "record_attacker");
    let handle = game.get(attacker, actor::HANDLE);
    game.set(enemy, actor::LAST_ATTACKER, handle);
    if game.get(attacker, actor::TEAM) == actor::TEAM_PARTY {
        game.set(enemy, actor::LAST_PARTY_ATTACKER, handle);
    }
}

pub(crate) fn apply_hit(game: &Game, victim: u64, record: u64) {
    let kind = game.actors.object_of(game, victim, "apply_hit").kind;
    if game.has(record, hit::FLAGS, hit::APPLIED) {
        return;
    }
    game.raise(record, hit::FLAGS, hit::APPLIED);
    if kind.is_enemy() && game.follow(record, hit::ATTACKER) == game.players.local() {
        game.tally.count(|tally| tally.hits_landed += 1);
    }
    let damage = game.get(record, hit::DAMAGE);
    if damage == 0 {
        return;
    }
    if game.attacks.heals(game, game.follow(record, hit::ROW)) {
        game.call(functions::ADD_STAT, &[victim, damage as u64, 0, 0]);
        return;
    }
    let arguments = [victim, damage.saturating_neg() as u64, game.get(record, hit::STAT).into(), 1];
    if kind.is_enemy() {
        game.call(functions::ADD_STAT, &arguments);
        return;
    }
    game.call_with_float(functions::SET_INVULNERABLE, victim, GRACE_FRAMES);
    game.call(functions::TAKE_DAMAGE, &arguments);
}

pub(crate) fn take_damage(game: &Game, actor: u64, delta: i32, stat: i32, react: u8) {
    if game.actors.object_of(game, actor, "take_damage").kind == Kind::Player && delta < 0 {
        game.change(game.get(actor, actor::STATUS), status::DRIVE, |[fill, bars, most]| {
            [fill.saturating_add(1).min(FULL_DRIVE_BAR), bars, most]
        });
    }
    game.call(functions::ADD_STAT, &[actor, delta as u64, stat as u64, react.into()]);
}

pub(crate) fn add_stat(game: &Game, actor: u64, delta: i32, stat: i32) -> i32 {
    let kind = game.actors.object_of(game, actor, "add_stat").kind;
    let record = game.get(actor, actor::STATUS);
    if record == 0 || game.actors.is_dead(game, actor) {
        return 0;
    }
    stats::check_status(game, record, "add_stat");
    if !(0..status::CHANNELS).contains(&stat) {
        game.trap(Trap::Fault, format_args!("add_stat was given stat {stat}, which is outside the record"));
    }
    if delta != 0 && game.actors.is_clone(game, actor) && !stats::status_is_own(game, actor) {
        game.trap(Trap::CloneChangedSharedStatus, format_args!("a change of {delta} on the clone {actor:#x}"));
    }
    let channel = record + stat as u64 * status::CHANNEL_SIZE;
    let floor = game.get(channel, status::FLOOR);
    let max = game.get(channel, status::MAX);
    let value = game.change(channel, status::VALUE, |value| value.saturating_add(delta).min(max).max(floor));
    if kind.is_enemy() {
        let bar = if delta < 0 { functions::HP_BAR_LOSS } else { functions::HP_BAR_GAIN };
        game.call(bar, &[actor, stat as u64, value as u64]);
    }
    if stat == 0 && value == 0 {
        die(game, actor, kind);
    }
    value
}

fn die(game: &Game, actor: u64, kind: Kind) {
    if game.menus.is_open(game) {
        game.trap(Trap::KillDuringPause, format_args!("{actor:#x} was killed under a menu"));
    }
    if !game.updates.in_frame() {
        game.trap(Trap::KillOutsideFrame, format_args!("{actor:#x} was killed outside the game's frame"));
    }
    if game.actors.going_away(game, actor) {
        game.trap(Trap::KillWhileGoingAway, format_args!("{actor:#x} was killed after its removal had started"));
    }
    game.raise(actor, actor::LIFE_FLAGS, actor::DEAD);
    if kind.is_enemy() {
        return defeat(game, actor);
    }
    motion::act(game, actor, motion::COLLAPSE);
    // A clone has the player's class, and so the player's death handler.
    if kind == Kind::Player {
        game.set(actor, actor::ACTION, game.handle(game.address(block::DEAD_ACTION)));
        game.menus.begin_game_over(game);
    }
}

fn defeat(game: &Game, enemy: u64) {
    let record = game.get(enemy, actor::RECORD);
    let serial = if record == 0 { 0 } else { game.get(record, record::SERIAL) };
    game.tally.count(|tally| {
        tally.deaths.push(serial);
        tally.drops += 1;
    });
    // No prize appears, but the rolls move the random state as they are published to.
    for _ in 0..DROP_ROLLS {
        game.random();
    }
    game.change(game.address(block::SAVE), save::EXPERIENCE, |total| total.saturating_add(EXPERIENCE_PER_KILL));
    game.groups.count_kill(game, game.get(enemy, actor::GROUP));
    game.raise(enemy, actor::FLAGS, actor::FADING);
    game.raise(enemy, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    game.set(enemy, actor::FADE_SPEED, -1.0 / DEATH_FADE_FRAMES);
    motion::act(game, enemy, motion::ENEMY_DEATH);
}
