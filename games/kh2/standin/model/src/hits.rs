//! From an attack that has landed to a hit record, and the classes' handlers that take one.

use crate::layout::global::MISSION_LOCK;
use crate::layout::{actor, attack, block, hit, scratch, status};
use crate::memory::at;
use crate::objects::{Kind, TAKE_HIT_METHOD};
use crate::script::{Value, threads};
use crate::{Game, functions, grabs, motion, movement, objects};

/// How long a player counts as in a hit's reaction, and the knockback of every hit; stand-in values.
const REELING_FRAMES: f32 = 90.0;
const KNOCKBACK: f32 = 0.0;

pub(crate) struct Hit {
    pub(crate) attack: u64,
    pub(crate) attacker: u64,
    pub(crate) victim: u64,
    pub(crate) channel: u8,
    pub(crate) reaction: u8,
}

/// Builds the record, and gives it to the victim's class.
pub(crate) fn deliver(game: &Game, Hit { attack, attacker, victim, channel, reaction }: Hit) {
    if game.get(victim, actor::STATUS) == 0 {
        return;
    }
    let record = game.address(block::HIT);
    let row = game.get(attack, attack::ROW);
    game.set(record, hit::DIRECTION, movement::offset(game, attacker, victim).normalize_or_zero());
    game.set(record, hit::ATTACKER, game.get(attacker, actor::HANDLE));
    game.set(record, hit::VICTIM, game.get(victim, actor::HANDLE));
    game.set(record, hit::FLAGS, 0);
    game.set(record, hit::ATTACK, game.handle(attack));
    game.set(record, hit::ROW, game.handle(row));
    game.set(record, hit::STAT, channel);
    game.set(record, hit::REACTION, reaction);
    game.set(record, hit::KIND, game.get(row, attack::ROW_KIND));
    game.set(record, hit::DAMAGE, damage_of(game, row, victim));
    let class = game.follow(victim, actor::CLASS);
    match objects::method_of(game, class, TAKE_HIT_METHOD) {
        0 => game.call(functions::APPLY_HIT, &[victim, record]),
        handler => game.call_address(handler, &[class, victim, record]),
    };
}

/// The formula is a stand-in choice.
fn damage_of(game: &Game, row: u64, victim: u64) -> i32 {
    let power = i32::from(game.get(row, attack::ROW_POWER));
    if power == 0 || game.attacks.heals(game, row) {
        return power;
    }
    let defence = game.get(game.get(victim, actor::STATUS), status::DEFENCE);
    (power - i32::from(defence)).max(1)
}

pub(crate) fn is_protected(game: &Game, actor: u64) -> bool {
    let shielded = game.actors.object_of(game, actor, "the protection test").kind.is_party()
        && (game.get(actor, actor::INVULNERABLE) > 0.0 || game.has(actor, actor::STATE_FLAGS, actor::IN_LIMIT));
    shielded || game.has(actor, actor::FLAGS, actor::UNHITTABLE) || game.global(MISSION_LOCK) != 0
}

fn is_refused(game: &Game, victim: u64, record: u64) -> bool {
    !game.options.strikes_ignore_protection
        && !game.attacks.heals(game, game.follow(record, hit::ROW))
        && is_protected(game, victim)
}

pub(crate) fn is_finisher(game: &Game, record: u64) -> bool {
    let row = game.follow(record, hit::ROW);
    row != 0 && game.get(row, attack::ROW_FLAGS) & attack::MAY_KILL_BOSS != 0
}

fn causes_reaction(game: &Game, record: u64) -> bool {
    game.get(record, hit::REACTION) != 0 && !game.has(record, hit::FLAGS, hit::NO_REACTION)
}

pub(crate) fn script_sees_reaction(game: &Game, record: u64) -> bool {
    if game.options.reaction_test_ignores_flag {
        return game.get(record, hit::REACTION) != 0;
    }
    causes_reaction(game, record)
}

pub(crate) fn enemy_take_hit(game: &Game, enemy: u64, record: u64) {
    let kind = game.actors.object_of(game, enemy, "an enemy's hit handler").kind;
    if is_refused(game, enemy, record) {
        return;
    }
    let row = game.follow(record, hit::ROW);
    if row != 0 {
        game.change(enemy, actor::REVENGE, |revenge| revenge + f32::from(game.get(row, attack::ROW_REVENGE)));
    }
    game.call(functions::RECORD_ATTACKER, &[enemy, game.follow(record, hit::ATTACKER)]);
    game.call(functions::APPLY_HIT, &[enemy, record]);
    if game.actors.is_dead(game, enemy) {
        return;
    }
    threads::raise_event(game, enemy, threads::DAMAGE, &[Value::Pointer(record)]);
    if kind == Kind::Enemy && !game.has(record, hit::FLAGS, hit::NO_REACTION) {
        motion::act(game, enemy, motion::FLINCH);
    }
}

pub(crate) fn player_take_hit(game: &Game, class: u64, player: u64, record: u64) {
    game.actors.object_of(game, player, "the player's hit handler");
    if is_refused(game, player, record) {
        return;
    }
    game.call_from(functions::FROM_PLAYER_HIT, functions::APPLY_HIT, &[player, record]);
    if causes_reaction(game, record) {
        game.call(functions::PLAYER_REACT, &[class, player, record]);
    }
}

pub(crate) fn player_react(game: &Game, player: u64, record: u64) {
    game.actors.object_of(game, player, "player_react");
    if game.actors.is_dead(game, player) || motion::is_collapsed(game, player) || grabs::is_captured(game, player) {
        return;
    }
    let answers = game.address(scratch::KNOCKBACK);
    game.call(functions::HIT_KNOCKBACK, &[record]);
    game.call(functions::HIT_LAUNCH, &[record, answers, answers + 4]);
    game.actors.change_mind(game, player, |mind| mind.reeling = REELING_FRAMES);
    motion::act(game, player, motion::FLINCH);
}

pub(crate) fn is_reeling(game: &Game, actor: u64) -> bool {
    game.actors.mind(game, actor).reeling > 0.0
}

pub(crate) fn hit_launch(game: &Game, answers: [u64; 2]) {
    for answer in answers {
        game.set(answer, at(0), KNOCKBACK);
    }
}
