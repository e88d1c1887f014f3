//! A tier asks for a level. `kh2coop-lab tiers` measures more of them.

use arena_game::tier::{level_to_bring, tier_for};
use kh2coop_lab::Trial;

fn wins_of_three(trial: Trial) -> usize {
    (0..3).filter(|&seed| trial.is_won(seed).unwrap()).count()
}

#[test]
fn three_players_of_level_one_with_two_idle_lose_the_rift_at_tier_four() {
    assert_eq!(wins_of_three(Trial { mode: "rift", tier: 4, level: 1, idle: 2 }), 0);
}

#[test]
fn a_party_of_the_level_to_bring_wins_it() {
    assert!(wins_of_three(Trial { mode: "rift", tier: 4, level: level_to_bring(4), idle: 0 }) >= 2);
}

#[test]
fn the_highest_level_is_enough_for_the_highest_tier() {
    assert_eq!([1, 2, 3, 8, 50].map(tier_for), [1, 1, 2, 4, 20]);
}
