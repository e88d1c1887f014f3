//! The sanctum: who is pulled in, its scene, and its pause.

use arena_game::{Button, Driver, SCENE_LENGTH};
use coop_party::Request;
use coop_sim::PlayerId;
use glam::Vec3;

use crate::outdoors::Outdoors;
use crate::stage::*;

fn watches(party: &Party, id: PlayerId) -> bool {
    party.world(id).scene.is_some()
}

/// The scene has just begun for a host and `N` guests.
fn watching<const N: usize>() -> (Party, [PlayerId; N]) {
    let (mut party, guests) = Party::gather(1, rough());
    party.light_beacon();
    party.go(HOST, "sanctum");
    party.wait("the scene", 5000, |party| party.everyone(|id| watches(party, id)));
    party.pass(100);
    (party, guests)
}

/// The scene has been skipped.
fn fighting<const N: usize>() -> (Party, [PlayerId; N]) {
    let (mut party, guests) = watching();
    for id in party.players() {
        party.request(id, Request::Skip);
    }
    party.wait("its end", 2000, |party| party.everyone(|id| party.count(id, "scene_ended") == 1));
    (party, guests)
}

fn positions(party: &Party) -> Vec<Vec3> {
    let boss = party.world(HOST).stage.enemies[0].position;
    party.players().into_iter().map(|id| party.world(id).heroes[0].position).chain([boss]).collect()
}

#[test]
fn the_scene_takes_everyones_camera_and_controls_and_gives_them_back() {
    let (mut party, _) = watching::<2>();
    let start = party.now();
    let before = positions(&party);
    for id in party.players() {
        party.game_mut(id).controls.walk = Vec3::X;
    }
    party.wait("its end", 10_000, |party| {
        assert!(!watches(party, HOST) || positions(party) == before);
        party.everyone(|id| !watches(party, id))
    });
    assert!((party.now() - start).as_secs_f32() > SCENE_LENGTH - 1.0);
    party.pass(500);
    assert!(positions(&party).iter().zip(before).all(|(now, then)| now.distance(then) > 50.0));
    assert!(party.everyone(|id| !party.said(id, "cannot watch") && party.count(id, "paused") == 0));
    party.settle().unwrap();
}

#[test]
fn it_takes_a_majority_to_skip_the_scene() {
    let (mut party, [a, b]) = watching();
    party.request(a, Request::Skip);
    party.request(a, Request::Skip);
    party.pass(2000);
    assert!(party.everyone(|id| watches(&party, id)));
    party.request(b, Request::Skip);
    party.wait("its end", 1500, |party| party.everyone(|id| !watches(party, id) && !party.world(id).frozen));
}

#[test]
fn a_lone_player_skips_the_scene_and_it_never_plays_again() {
    let (mut party, []) = fighting();
    party.visit(HOST, "summit");
    party.visit(HOST, "sanctum");
    party.pass(2000);
    assert!(party.count(HOST, "scene_started") == 1 && party.saved(HOST).warden_met);
}

#[test]
fn the_sanctum_pulls_in_those_who_are_out_and_one_in_the_hideout_is_held_and_then_brought_along() {
    let (mut party, [out, home]) = Party::gather(1, rough());
    party.set_free();
    party.visit(out, "meadow");
    party.light_beacon();
    party.go(HOST, "sanctum");
    party.wait("the scene", 5000, |party| watches(party, out) && party.said(home, "a scene that you cannot watch"));
    let before = party.hero(home).position;
    party.game_mut(home).controls.walk = Vec3::X;
    party.pass(3000);
    assert_eq!(
        (party.zone(home).as_str(), watches(&party, home), party.hero(home).position),
        ("hideout", false, before)
    );
    party.wait("being brought along", 8000, |party| party.zone(home) == "sanctum");
    party.settle().unwrap();
    assert!(party.everyone(|id| !watches(&party, id) && party.count(id, "scene_started") == 1));
}

#[test]
fn with_the_scene_behind_them_a_guest_takes_the_host_into_the_sanctum_and_the_hideout_stays_put() {
    let (mut party, [first, home]) = fighting();
    party.visit(HOST, "summit");
    party.wait_in("summit");
    party.set_free();
    party.go(home, "hideout");
    party.wait("going home", 3000, |party| party.zone(home) == "hideout");
    party.visit(first, "sanctum");
    party.pass(2000);
    assert_eq!([HOST, home].map(|id| party.zone(id)), ["sanctum", "hideout"]);
}

#[test]
fn guests_get_their_controls_back_when_the_host_is_lost_in_the_scene() {
    let (mut party, _) = watching::<2>();
    party.disconnect(HOST);
    party.wait("their controls", 3000, |party| party.everyone(|id| !watches(party, id) && !party.world(id).frozen));
}

#[test]
fn the_owners_menu_pauses_the_boss_for_everyone_by_name_with_no_burst_after_it() {
    let (mut party, [guest]) = fighting();
    party.wait("a wind-up", 8000, |party| party.world(guest).stage.enemies[0].threat().is_some());
    party.game_mut(HOST).arena.set_menu(true);
    party.wait("the pause", 1500, |party| party.count(guest, "paused") == 1);
    let member = party.member(guest);
    assert_eq!(member.paused_by().unwrap().name.as_str(), "Ash");

    let health =
        |party: &Party| [HOST, guest].map(|id| (party.world(id).heroes[0].hp, party.world(id).stage.enemies[0].hp));
    let before = (health(&party), positions(&party));
    party.game_mut(guest).controls.walk = Vec3::X;
    party.game_mut(guest).controls.held.add(Button::Thunder);
    party.pass(30_000);
    assert_eq!((health(&party), positions(&party)), before);
    party.game_mut(guest).controls = Default::default();
    party.game_mut(HOST).arena.set_menu(false);
    party.wait("the fight going on", 1500, |party| party.count(guest, "resumed") == 1);
    assert_eq!((health(&party), party.world(HOST).stage.driver), (before.0, Driver::Here));
    party.settle().unwrap();
}

#[test]
fn any_other_menu_stops_nothing() {
    let (mut party, [guest]) = fighting();
    for (id, zone) in [(guest, "sanctum"), (HOST, "summit")] {
        party.visit(HOST, zone);
        party.wait_in(zone);
        party.game_mut(id).arena.set_menu(true);
        party.pass(1000);
        let before = party.world(guest).stage.enemies[0].position;
        party.pass(700);
        assert!(party.world(guest).stage.enemies[0].position != before && party.count(guest, "paused") == 0, "{zone}");
    }
}

#[test]
fn the_wardens_death_clears_the_sanctum_once_and_the_party_stays() {
    let (mut party, [guest]) = fighting();
    party.game_mut(HOST).arena.world_mut().stage.enemies[0].id = enemy_id(0);
    party.wait("the boss", 1000, |party| party.hp(guest, 0).is_some());
    party.strike(guest, 0, 5000);
    party.pass(6000);
    assert!(party.everyone(|id| party.count(id, "encounter_cleared") == 1 && party.zone(id) == "sanctum"));
}
