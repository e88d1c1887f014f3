//! Seeds of every scenario, and proof that the checkers can fail.

use std::process::Command;

use coop_party::seam::Orders;
use coop_party::{Request, Ruling};
use coop_sim::{Chaos, Failure, FightReport, PlayerId, whole_fight};
use kh2coop_lab::{ARENA_CHAOS, ARENA_PARTY, SimArena};

use crate::stage::*;

fn fight_with(plant: impl FnMut(&mut Orders) + 'static) -> Result<FightReport, Failure> {
    whole_fight(3, "arena", SimArena::new, |party, guest| party.tamper(guest, plant))
}

fn assert_seeds_pass(count: u64, scenarios: &[&str]) {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_kh2coop-lab"));
    lab.args(["sim", "--seeds", &format!("0..{count}"), "--json"]);
    for scenario in scenarios {
        lab.args(["--only", scenario]);
    }
    let output = lab.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((result["seeds"].as_u64(), result["failures"].as_u64()), (Some(count), Some(0)));
}

/// One of the first seeds must fail with these words.
fn assert_chaos_finds(chaos: Chaos<SimArena>, words: &str) {
    let mut failures = (0..10).filter_map(|seed| chaos.play(seed).err());
    assert!(failures.any(|failure| failure.message.contains(words)));
}

fn act_as_usual(party: &mut Party, id: PlayerId, choice: u64) {
    (ARENA_CHAOS.act)(party, id, choice);
}

#[test]
fn two_hundred_seeds_of_fights_pass() {
    assert_seeds_pass(200, &["arena-fight", "kh2-fight", "arena-roam"]);
}

#[test]
fn sixty_seeds_of_each_chaos_pass() {
    assert_seeds_pass(60, &["arena-chaos", "arena-party", "server-chaos", "kh2-chaos", "kh2-bodies", "kh2-chapter"]);
}

#[test]
fn sixty_seeds_of_honest_bots_in_a_realm_pass() {
    assert_seeds_pass(60, &["realm-runs"]);
}

#[test]
fn a_chaos_seed_replays_exactly() {
    assert_eq!(ARENA_CHAOS.play(5), ARENA_CHAOS.play(5));
}

#[test]
fn the_account_finds_a_reward_that_never_reaches_a_game() {
    let act = |party: &mut Party, id, choice| {
        party.tamper(id, |orders| orders.rewards.clear());
        act_as_usual(party, id, choice);
    };
    assert_chaos_finds(Chaos { act, ..ARENA_CHAOS }, "has no reward for it");
}

#[test]
fn the_account_finds_a_shard_that_nothing_explains() {
    let new_game = |seed| SimArena::with(seed, |profile| profile.coins = 1_000_000);
    let act = |party: &mut Party, id, _| _ = party.game_mut(id).arena.command("/buy shard");
    assert_chaos_finds(Chaos { new_game, act, ..ARENA_CHAOS }, "has paid for -");
}

#[test]
fn a_call_at_the_door_finds_a_lock_that_nobody_was_seen_to_ask_for() {
    let act = |party: &mut Party, id, _| party.request(id, Request::Moderate(Ruling::Lock(true)));
    assert_chaos_finds(Chaos { act, ..ARENA_CHAOS }, "is locked and should not be");
}

#[test]
fn a_seed_replays_exactly() {
    let fight = |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {}).unwrap();
    assert_eq!(fight(5), fight(5));
    assert_ne!(fight(5), fight(6));
}

#[test]
fn a_planted_double_reward_fails() {
    let mut twin = None;
    let failure = fight_with(move |orders| {
        if let Some(&first) = orders.rewards.first().filter(|_| twin.is_none()) {
            let mut copy = first;
            copy.id = serde_json::from_value("00".repeat(16).into()).unwrap();
            orders.rewards.push(*twin.insert(copy));
        }
    });
    assert!(failure.unwrap_err().message.contains("kills and chests"));
}

#[test]
fn a_planted_skipped_death_fails_even_if_the_body_is_taken_away() {
    for hide_the_body in [false, true] {
        let mut victim = None;
        let failure = fight_with(move |orders| {
            for zone in &mut orders.zones {
                victim = victim.or(zone.deaths.last().map(|enemy| enemy.id));
                zone.deaths.retain(|enemy| Some(enemy.id) != victim);
                zone.removals.extend(victim.filter(|_| hide_the_body));
            }
        });
        assert!(failure.unwrap_err().message.contains("missed the death"), "{hide_the_body}");
    }
}

#[test]
fn a_planted_second_owner_fails() {
    let failure = fight_with(|orders| {
        for zone in orders.zones.iter_mut() {
            zone.role = coop_party::seam::Role::Owner { first_id: Default::default() };
        }
    });
    assert!(failure.unwrap_err().message.contains("both run one zone's enemies"));
}

#[test]
fn a_planted_wrong_hp_raises_desync_and_fails() {
    let (mut party, [wrong, right]) = Party::facing(1, rough(), &[arena_game::EnemyKind::Brute]);
    party.tamper(wrong, |orders| {
        for enemy in orders.zones.iter_mut().flat_map(|zone| &mut zone.enemies) {
            enemy.hp.now -= 7;
        }
    });
    party.wait("the alarm", 1200, |party| party.said(wrong, "has 193/200 HP in this game but 200/200 in the owner's"));
    assert!(party.settle().unwrap_err().message.contains("but the owner has"));
    assert_eq!(party.count(right, "desync"), 0);
}

#[test]
fn a_death_that_a_member_heard_of_late_pays_whoever_the_next_hub_shows_it_to() {
    for seed in [1518, 2320] {
        ARENA_CHAOS.play(seed).unwrap();
    }
}

#[test]
fn the_account_expects_no_reward_for_one_who_had_left_before_a_kill_that_is_shown_late() {
    ARENA_CHAOS.play(1519).unwrap();
}

#[test]
fn one_whose_goodbye_crosses_the_start_of_their_run_on_a_server_pays_nothing() {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_kh2coop-lab"));
    assert!(lab.args(["sim", "--seeds", "1912..=1912", "--only", "server-chaos"]).status().unwrap().success());
}

#[test]
fn nor_does_one_whose_friends_then_lose_that_run_to_a_merge() {
    ARENA_CHAOS.play(8044).unwrap();
}

#[test]
fn the_account_sees_a_run_that_starts_while_the_party_is_being_opened() {
    ARENA_CHAOS.play(3205).unwrap();
}

#[test]
fn no_enemy_stays_hidden_from_the_mirrors_after_a_split() {
    ARENA_CHAOS.play(7331).unwrap();
}

#[test]
fn a_game_that_has_opened_more_chests_than_a_hub_lists_floods_no_new_link() {
    ARENA_CHAOS.play(3892).unwrap();
}

#[test]
fn a_guest_hears_of_their_ban_from_a_side_that_holds_their_host_for_banned() {
    ARENA_PARTY.play(1056).unwrap();
}
