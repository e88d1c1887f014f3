//! From a hit record to a changed stat, and death.

use crate::layout::global::PLAYER;
use crate::layout::{actor, block, hit, record, save, status};
use crate::objects::{Kind, WARDEN};
use crate::{Blow, Game, Trap, functions, grabs, hits, motion, stats, survival};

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
    if damage == 0 || kind == Kind::Prop {
        return;
    }
    if game.attacks.heals(game, game.follow(record, hit::ROW)) {
        game.call(functions::ADD_STAT, &[victim, damage as u64, 0, 0]);
        return;
    }
    count_hit(game, victim, record);
    let damage = survival::allowed_damage(game, victim, record);
    let arguments = [victim, damage.saturating_neg() as u64, game.get(record, hit::STAT).into(), 1];
    if kind.is_enemy() {
        game.call(functions::ADD_STAT, &arguments);
        return;
    }
    // A hit with a reaction gives no grace, so that a boss can follow it with another.
    if game.get(record, hit::REACTION) == 0 && !grabs::is_captured(game, victim) {
        game.call_with_float(functions::SET_INVULNERABLE, victim, GRACE_FRAMES);
    }
    game.call(functions::TAKE_DAMAGE, &arguments);
}

fn count_hit(game: &Game, victim: u64, record: u64) {
    if victim == game.players.local() {
        game.tally.count(|tally| tally.hits_taken += 1);
    } else if game.actors.mind(game, victim).object.id == WARDEN {
        let blow = Blow { attacker: game.follow(record, hit::ATTACKER), finisher: hits::is_finisher(game, record) };
        game.tally.count(|tally| tally.last_boss_blow = Some(blow));
    }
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
    let channel = stats::channel(game, record, stat);
    if delta != 0 && game.actors.is_clone(game, actor) && !stats::status_is_own(game, actor) {
        game.trap(Trap::CloneChangedSharedStatus, format_args!("a change of {delta} on the clone {actor:#x}"));
    }
    let floor = game.get(channel, status::FLOOR);
    let max = game.get(channel, status::MAX);
    let value = game.change(channel, status::VALUE, |value| value.saturating_add(delta).min(max).max(floor));
    if kind.is_enemy() {
        let bar = if delta < 0 { functions::HP_BAR_LOSS } else { functions::HP_BAR_GAIN };
        game.call(bar, &[actor, stat as u64, value as u64]);
    }
    if stat == 0 && value == 0 && kind != Kind::Prop {
        die(game, actor);
    }
    value
}

pub(crate) fn die(game: &Game, actor: u64) {
    let kind = game.actors.kind(game, actor);
    if game.menus.is_open(game) {
        game.trap(Trap::KillDuringPause, format_args!("{actor:#x} was killed under a menu"));
    }
    if !game.updates.in_frame() {
        game.trap(Trap::KillOutsideFrame, format_args!("{actor:#x} was killed outside the game's frame"));
    }
    if game.actors.going_away(game, actor) {
        game.trap(Trap::KillWhileGoingAway, format_args!("{actor:#x} was killed after its removal had started"));
    }
    if kind.is_enemy() && game.get(actor, actor::SCRIPT) == 0 {
        game.trap(Trap::KillWithoutScript, format_args!("{actor:#x} was killed with no script"));
    }
    game.raise(actor, actor::LIFE_FLAGS, actor::DEAD);
    if kind == Kind::Prop {
        return fade_away(game, actor);
    }
    if kind.is_enemy() {
        return defeat(game, actor);
    }
    motion::act(game, actor, motion::COLLAPSE);
    // A clone has the player's class, and so the player's death handler.
    if kind == Kind::Player {
        game.set(actor, actor::ACTION, game.handle(game.address(block::DEAD_ACTION)));
        game.game_over.begin_after_death(game);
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
    game.call(functions::KILL_GRANT, &[enemy]);
    game.groups.count_kill(game, game.get(enemy, actor::GROUP));
    fade_away(game, enemy);
    motion::act(game, enemy, motion::ENEMY_DEATH);
    if game.actors.mind(game, enemy).object.id == WARDEN {
        game.boss.on_death(game, enemy);
    }
}

fn fade_away(game: &Game, actor: u64) {
    game.raise(actor, actor::FLAGS, actor::FADING);
    game.raise(actor, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    game.set(actor, actor::FADE_SPEED, -1.0 / DEATH_FADE_FRAMES);
}

/// In a mission the EXP goes to whoever the player's global points at, so a clone's is lost.
pub(crate) fn kill_grant(game: &Game, enemy: u64) {
    game.actors.object_of(game, enemy, "kill_grant");
    if !(game.missions.is_running() && game.actors.is_clone(game, game.global(PLAYER))) {
        game.change(game.address(block::SAVE), save::EXPERIENCE, |total| total.saturating_add(EXPERIENCE_PER_KILL));
    }
}
