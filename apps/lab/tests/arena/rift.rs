//! The Survival Rift with friends and alone, and the introduction.

use arena_game::{Button, Buttons, Controls, Lesson, Place, ROUNDS, WELCOME_COINS};
use coop_party::Phase;
use glam::Vec3;

use crate::stage::*;

fn let_bots_play(party: &mut Party) {
    for id in party.players() {
        party.game_mut(id).arena.set_bot(true);
    }
}

#[test]
fn a_party_and_a_lone_player_both_clear_it_and_come_home_with_a_shard() {
    for mut party in [Party::gather::<3>(1, distant()).0, Party::gather::<0>(1, distant()).0] {
        let_bots_play(&mut party);
        party.propose_run(HOST, "rift", 1);
        party.wait("the clearing", 180_000, |party| party.everyone(|id| party.count(id, "encounter_cleared") == 1));
        assert_eq!(party.world(HOST).stage.progress.wave, ROUNDS);
        println!("{} players: {:?}", party.players().len(), party.game(HOST).arena.takings());
        party.wait_in("hideout");
        party.settle().unwrap();
        for id in party.players() {
            let haul = &party.game(id).arena.takings().haul;
            let profile = party.profile(id);
            assert!(
                profile.shards > 0 && (haul.xp, haul.coins, haul.shards) == (profile.xp, profile.coins, profile.shards)
            );
            assert_eq!(party.count(id, "member_left") + party.count(id, "desync"), 0);
        }
    }
}

#[test]
fn a_friends_skills_are_seen_to_cast_themselves() {
    let (mut party, [guest]) = Party::gather(1, distant());
    party.propose_run(HOST, "rift", 1);
    party.wait_in("rift");
    party.tamper(HOST, |orders| orders.get_up = false);
    party.hero(HOST).hurt(1000);
    party.wait("the guest's bolt", 8000, |party| !party.world(HOST).stage.bolts.is_empty());
    assert!(party.world(guest).heroes[0].volley.count > 0 && party.world(HOST).heroes[0].volley.count == 0);
}

#[test]
fn the_fallen_get_up_between_rounds_and_a_wipe_ends_it() {
    let (mut party, [guest]) = Party::gather(1, distant());
    party.propose_run(HOST, "rift", 1);
    party.wait("the first round", 6000, |party| !party.world(guest).stage.enemies.is_empty());
    party.hero(guest).hurt(1000);
    party.hear(HOST, "Birch is down");
    party.game_mut(HOST).arena.world_mut().stage.enemies.clear();
    party.wait("the second", 4000, |party| party.world(guest).stage.progress.wave == 2);
    assert!(!party.hero(guest).is_down());

    for id in [HOST, guest] {
        party.hero(id).hurt(1000);
    }
    party.wait_in("hideout");
    party.wait("the hideout phase", 1000, |party| party.member(guest).record().unwrap().phase == Phase::Hideout);
    assert!(party.everyone(|id| party.count(id, "wiped") == 1 && party.count(id, "zone_entered") == 3));
    assert_eq!(party.member(guest).shares().len(), 2);
}

#[test]
fn the_introduction_takes_each_lesson_in_turn_and_pays_once() {
    let (mut party, []) = Party::gather(1, distant());
    for _ in 0..2 {
        party.type_line(HOST, "/intro");
        party.hero(HOST).position = Vec3::new(0.0, 0.0, -700.0);
        let presses = [Button::LockOn, Button::Jump, Button::Attack, Button::Dodge, Button::Frost, Button::LockOn];
        for (lesson, button) in Lesson::ALL.into_iter().zip(presses) {
            assert_eq!(party.game(HOST).arena.lesson(), Some(lesson));
            for tap in 0..80 {
                let walk = (Vec3::X * 450.0 - party.hero(HOST).position) * f32::from(button == Button::LockOn);
                let walk = if lesson == Lesson::Run { Vec3::X } else { walk };
                party.game_mut(HOST).controls =
                    Controls { walk, held: Buttons((tap % 2) << button as u16), ..Controls::default() };
                party.run_for(ms(60)).unwrap();
                if party.game(HOST).arena.lesson() != Some(lesson) {
                    break;
                }
            }
        }
        party.run_for(ms(500)).unwrap();
        assert_eq!(
            (party.game(HOST).arena.lesson(), party.profile(HOST).coins, party.profile(HOST).is_new()),
            (None, WELCOME_COINS, false)
        );
    }
}

#[test]
fn the_arenas_gate_waits_for_the_end_of_the_introduction() {
    let (mut party, []) = Party::gather(1, distant());
    let gate = Place::Hideout.doors().find(|door| door.to == Place::Arena).unwrap().position;
    for (line, zone) in [("/intro", "hideout"), ("/intro skip", "arena")] {
        party.type_line(HOST, line);
        for position in [Vec3::ZERO, gate] {
            party.hero(HOST).position = position;
            party.run_for(ms(2000)).unwrap();
        }
        assert_eq!(party.zone(HOST), zone);
    }
    assert!(party.said(HOST, "The arena opens once the introduction is over."));
}
