//! Whole fights, and proof that the checkers can fail.

use std::process::Command;

use coop_core::seam::Orders;
use coop_sim::{Failure, FightReport, whole_fight};
use kh2coop_lab::SimArena;

use crate::stage::*;

fn fight_with(plant: impl FnMut(&mut Orders) + 'static) -> Result<FightReport, Failure> {
    whole_fight(3, "arena", SimArena::new, |party, guest| party.tamper(guest, plant))
}

#[test]
fn two_hundred_seeds_pass() {
    let output =
        Command::new(env!("CARGO_BIN_EXE_kh2coop-lab")).args(["sim", "--seeds", "0..200", "--json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((result["seeds"].as_u64(), result["failures"].as_u64()), (Some(200), Some(0)));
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
        orders
            .zones
            .iter_mut()
            .for_each(|zone| zone.role = coop_core::seam::Role::Owner { first_id: Default::default() })
    });
    assert!(failure.unwrap_err().message.contains("both run one zone's enemies"));
}

#[test]
fn a_planted_wrong_hp_raises_desync_and_fails() {
    let (mut party, [wrong, right]) = Party::facing(1, rough(), &[arena_game::EnemyKind::Brute]);
    party.tamper(wrong, |orders| {
        orders.zones.iter_mut().flat_map(|zone| &mut zone.enemies).for_each(|enemy| enemy.hp.now -= 7)
    });
    party.wait("the alarm", 1200, |party| party.said(wrong, "has 193/200 HP in this game but 200/200 in the owner's"));
    assert!(party.settle().unwrap_err().message.contains("but the owner has"));
    assert_eq!(party.count(right, "desync"), 0);
}
