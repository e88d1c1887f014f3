//! The founder's story, its chests and its triggers.

use arena_game::{BORDER, Chest, EffectKind, Place, Story};
use coop_party::{Game, Request};
use coop_sim::{Conditions, PlayerId, Setup};
use glam::Vec3;
use kh2coop_lab::SimArena;

use crate::outdoors::Outdoors;
use crate::stage::*;

/// The same player, after the program has started again.
fn again(party: &Party, id: PlayerId) -> SimArena {
    let mut game = SimArena::on_disk(7, party.game(id).disk.clone());
    game.arena.set_bot(false);
    game
}

fn alone(game: SimArena) -> Party {
    let mut party = Party::new(5, game);
    party.wait_in("hideout");
    party
}

/// Opens the meadow's chest, lights the beacon, and walks into the Warden's scene.
fn play_through(party: &mut Party) {
    party.visit(HOST, "meadow");
    party.open(HOST, Chest::Meadow);
    party.light_beacon();
    party.visit(HOST, "summit");
    party.step_into_door(HOST, Place::Sanctum);
    party.wait("the scene", 3000, |party| party.world(HOST).scene.is_some() && party.saved(HOST).warden_met);
}

fn veteran() -> SimArena {
    let mut party = alone(idle(1));
    play_through(&mut party);
    again(&party, HOST)
}

#[test]
fn a_friend_who_walks_into_a_fight_sees_what_is_left_and_an_open_chest_with_nothing_replayed() {
    let (mut party, []) = Party::gather(1, rough());
    party.visit(HOST, "ruins");
    party.open(HOST, Chest::Ruins);
    for (index, enemy) in (0..).zip(&mut party.game_mut(HOST).arena.world_mut().stage.enemies) {
        enemy.id = enemy_id(index);
    }
    party.pass(100);
    for (index, damage) in [(0, 500), (1, 500), (2, 14)] {
        party.strike(HOST, index, damage);
    }
    party.pass(100);
    let friend = party.join(Setup::new(1, rough()), idle(1));
    party.wait("the friend's load", 3000, |party| party.world(friend).loading().is_some());
    party.strike(HOST, 3, 500);
    let end = party.now() + ms(3000);
    party.wait("three seconds", 4000, |party| {
        let replay = |kind| matches!(kind, EffectKind::Treasure | EffectKind::Death { .. });
        assert!(!party.world(friend).stage.effects.iter().any(|effect| replay(effect.kind)));
        party.now() >= end
    });
    let world = party.world(friend);
    assert_eq!(world.stage.enemies.iter().map(|it| (it.hp, it.max_hp)).collect::<Vec<_>>(), [(21, 42), (33, 33)]);
    assert!(world.story.opened.has(Chest::Ruins));
    // They were on their way for the last death, and for nothing before it.
    assert_eq!(
        [party.count(friend, "enemy_died"), party.count(friend, "reward"), party.count(HOST, "reward")],
        [0, 1, 4]
    );
}

#[test]
fn two_chests_opened_in_one_moment_both_stay_open_and_pay_everyone_once() {
    for seed in 0..10 {
        let (mut party, [a, b]) = Party::gather(seed, rough());
        party.set_free();
        party.visit(a, "meadow");
        party.visit(b, "summit");
        party.visit(HOST, "ruins");
        // The founder's story changes in the same moment, and lacks both.
        party.step_to_beacon(HOST);
        party.hero(a).position = Chest::Meadow.position();
        party.open(b, Chest::Summit);
        party.visit(a, "summit");
        party.hero(a).position = Chest::Summit.position();
        party.pass(2000);
        let story = party.saved(HOST);
        assert!(story.beacon_lit && story.opened.has(Chest::Meadow) && story.opened.has(Chest::Summit));
        for id in [HOST, a, b] {
            let profile = party.game(id).disk.kept().profile;
            assert_eq!((party.world(id).story.opened, profile.received, profile.xp), (story.opened, story.opened, 80));
        }
        assert_eq!([a, b].map(|id| party.saved(id)), [Story::default(); 2]);
    }
}

#[test]
fn a_guest_who_has_finished_the_story_changes_nothing_for_the_host_and_loses_nothing() {
    let (mut party, []) = Party::gather(1, rough());
    let guest = party.join(Setup::new(1, rough()), veteran());
    let own = party.saved(guest);
    party.wait_in("hideout");
    party.set_free();
    party.visit(guest, "summit");
    party.step_into_door(guest, Place::Sanctum);
    party.pass(1500);
    assert_eq!(party.zone(guest), "summit");
    assert!(party.game(guest).place("sanctum").unwrap_err().contains("sealed"));
    assert!(party.everyone(|id| party.world(id).story == Story::default()) && party.saved(HOST) == Story::default());

    party.visit(guest, "meadow");
    party.open(guest, Chest::Meadow);
    party.pass(1000);
    assert_eq!([HOST, guest].map(|id| party.game(id).disk.kept().profile.xp), [40; 2], "it has paid the guest before");
    assert_eq!((party.saved(guest), alone(again(&party, guest)).world(HOST).story), (own, own));
}

#[test]
fn a_new_player_who_visits_a_finished_story_can_still_play_all_of_their_own() {
    let mut party = alone(veteran());
    let guest = party.join(Setup::new(1, rough()), idle(2));
    party.wait_in("hideout");
    party.visit(HOST, "ruins");
    party.open(HOST, Chest::Ruins);
    party.visit(HOST, "sanctum");
    party.wait_in("sanctum");
    party.pass(1000);
    assert_eq!(party.world(guest).story, party.saved(HOST));
    assert_eq!((party.saved(guest), party.game(guest).disk.kept().profile.xp), (Story::default(), 40));

    // The same game goes back to a party of its own, as after /leave.
    party.disconnect(guest);
    let mut own = alone(std::mem::replace(party.game_mut(guest), idle(0)));
    assert_eq!(own.world(HOST).story, Story::default());
    own.visit(HOST, "ruins");
    own.open(HOST, Chest::Ruins);
    play_through(&mut own);
    assert_eq!((own.saved(HOST), own.game(HOST).disk.kept().profile.xp), (party.saved(HOST), 80));
}

#[test]
fn a_guest_takes_on_a_flag_only_at_a_boundary_and_the_passage_is_one() {
    let (mut party, [guest]) = Party::gather(1, Conditions::new(100, 0));
    party.set_free();
    party.visit(guest, "meadow");
    party.light_beacon();
    party.hero(guest).position = BORDER - Vec3::Z * 200.0;
    party.hero(guest).invulnerable = 1000.0;
    party.pass(1000);
    assert!(!party.world(guest).story.beacon_lit);
    party.walk_to(guest, BORDER + Vec3::Z * 200.0);
    assert!(party.world(guest).story.beacon_lit);
}

#[test]
fn a_guest_at_a_trigger_sets_nothing_off_and_calls_the_host() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.set_free();
    party.visit(guest, "ruins");
    party.step_to_beacon(guest);
    party.wait("the notice", 500, |party| party.said(guest, "Only Ash can move the story on"));
    party.request(guest, Request::Call);
    party.wait("the call", 2000, |party| party.said(HOST, "Birch calls you"));
    assert!(party.everyone(|id| !party.world(id).story.beacon_lit && !party.saved(id).beacon_lit));

    party.light_beacon();
    party.wait("the wait's end", 2000, |party| !party.member(guest).is_at_trigger());
    party.visit(guest, "summit");
    party.step_into_door(guest, Place::Sanctum);
    party.pass(1500);
    assert!(party.member(guest).is_at_trigger() && party.zone(guest) == "summit");
    assert!(party.game(guest).place("sanctum").unwrap_err().contains("/call"));
}
