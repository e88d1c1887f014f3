//! The rules inside `apply_hit` by which a victim outlives a lethal hit.

use crate::layout::{actor, hit, status};
use crate::{Game, grabs, hits, stats};

// In an actor's states.
const NEVER_DIES: u32 = 1 << 9;
pub(crate) const NEEDS_FINISHER_BIT: i32 = 10;
const NEEDS_FINISHER_OR_PLAYER: u32 = 1 << 11;
const TAKES_ONE: u32 = 1 << 15;

pub(crate) fn states(game: &Game, actor: u64) -> u32 {
    (game.get(actor, actor::STATES) | game.get(actor, actor::MOTION_STATES)) & !game.get(actor, actor::BARRED_STATES)
}

/// What is left of the record's damage under the rules.
pub(crate) fn allowed_damage(game: &Game, victim: u64, record: u64) -> i32 {
    let mut damage = game.get(record, hit::DAMAGE);
    if states(game, victim) & TAKES_ONE != 0 {
        damage = damage.min(1);
    }
    let stats = game.get(victim, actor::STATUS);
    if stats == 0 {
        return damage;
    }
    let channel = stats::channel(game, stats, game.get(record, hit::STAT).into());
    let above_floor = game.get(channel, status::VALUE).saturating_sub(game.get(channel, status::FLOOR));
    if damage < above_floor {
        return damage;
    }
    let by_ability = ability_saves(game, victim, channel);
    if by_ability && victim == game.players.local() {
        game.tally.count(|tally| tally.second_chances += 1);
    }
    if by_ability || state_saves(game, victim, record) { (above_floor - 1).max(0) } else { damage }
}

fn ability_saves(game: &Game, victim: u64, channel: u64) -> bool {
    let stats = game.get(victim, actor::STATUS);
    let second_chance = game.has(stats, status::SECOND_CHANCE_WORD, status::SECOND_CHANCE)
        && game.get(channel, status::FLOOR) == 0
        && game.get(channel, status::VALUE) > 1;
    let once_more = game.has(stats, status::ONCE_MORE_WORD, status::ONCE_MORE) && hits::is_reeling(game, victim);
    second_chance || once_more
}

fn state_saves(game: &Game, victim: u64, record: u64) -> bool {
    let states = states(game, victim);
    let finisher = hits::is_finisher(game, record);
    let attacker = game.follow(record, hit::ATTACKER);
    let by_player = attacker != 0 && game.has(attacker, actor::KIND_FLAGS, actor::PLAYER_CLASS);
    let resists_others = game.get(record, hit::STAT) != 0 || states & NEEDS_FINISHER_OR_PLAYER != 0;
    states & NEVER_DIES != 0
        || (states & 1 << NEEDS_FINISHER_BIT != 0 && !finisher && game.get(record, hit::STAT) == 0)
        || (resists_others && !finisher && !by_player)
        || (grabs::is_captured(game, victim) && game.get(record, hit::REACTION) == 0)
}
