//! Between the meadow and the ruins, where both are loaded.

use arena_game::{BORDER, Button, Enemy, EnemyKind, Mark, Place, ThingId};
use coop_sim::PlayerId;
use glam::Vec3;

use crate::outdoors::Outdoors;
use crate::stage::*;

/// On the passage's middle line, this far towards the ruins.
fn past_border(distance: f32) -> Vec3 {
    BORDER + Vec3::Z * distance
}

fn loaded(party: &Party, id: PlayerId) -> Vec<(Place, u32)> {
    party.world(id).stages().map(|stage| (stage.destination.place, stage.load)).collect()
}

/// The host in the ruins, and a guest on the meadow's side of the border who sees the host's enemies.
fn either_side() -> (Party, PlayerId) {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.set_free();
    party.visit(HOST, "ruins");
    party.visit(guest, "meadow");
    party.hero(HOST).invulnerable = 1000.0;
    party.hero(guest).position = past_border(-600.0);
    party.hero(guest).invulnerable = 1000.0;
    party.wait("the ruins", 3000, |party| party.world(guest).beside.as_ref().is_some_and(|it| it.enemies.len() == 5));
    (party, guest)
}

#[test]
fn walking_through_loads_both_zones_with_no_load_screen_and_keeps_health_and_lock_on() {
    let (mut party, []) = Party::gather(1, rough());
    party.visit(HOST, "meadow");
    let arrivals = party.world(HOST).arrivals();
    party.hero(HOST).hp = 61;
    party.walk_to(HOST, past_border(-1200.0));
    assert_eq!(loaded(&party, HOST).len(), 1);
    party.walk_to(HOST, past_border(-1000.0));
    let both = loaded(&party, HOST);
    assert_eq!((both[0].0, both[1].0), (Place::Meadow, Place::Ruins));
    party.walk_to(HOST, past_border(-1300.0));
    party.walk_to(HOST, past_border(30.0));
    assert_eq!(loaded(&party, HOST), both, "neither a step back nor a step over the line changes anything");

    party.game_mut(HOST).controls.held.add(Button::LockOn);
    party.pass(50);
    let target = party.hero(HOST).target.unwrap();
    party.walk_to(HOST, past_border(200.0));
    party.walk_to(HOST, past_border(-30.0));
    assert_eq!((loaded(&party, HOST), party.hero(HOST).target), (vec![both[1], both[0]], Some(target)));
    party.walk_to(HOST, past_border(1600.0));
    assert_eq!(loaded(&party, HOST), [both[1]]);
    assert_eq!((party.world(HOST).arrivals(), party.hero(HOST).hp), (arrivals, 61));
    assert_eq!((party.zone(HOST).as_str(), party.world(HOST).stage.enemies.len()), ("ruins", 5));
    party.settle().unwrap();
}

#[test]
fn a_spell_across_the_border_lands_in_a_zone_that_someone_else_owns() {
    let (mut party, guest) = either_side();
    // The meadow has an enemy of the same id, which must not be taken for it.
    let id = ThingId(1000);
    let brute = |position| Enemy::new(id, EnemyKind::Brute, position, 100);
    party.game_mut(HOST).arena.world_mut().stage.enemies.push(brute(past_border(300.0)));
    party.game_mut(guest).arena.world_mut().stage.enemies = vec![brute(Vec3::Z * -1200.0)];
    let [there, here] = [Place::Ruins, Place::Meadow].map(|place| Mark { place, id });
    party.wait("the brute", 1000, |party| party.world(guest).enemy(there).is_some());
    party.game_mut(guest).controls.held.add(Button::LockOn);
    party.game_mut(guest).controls.held.add(Button::Fire);
    party.wait("the hit", 2500, |party| party.hp(HOST, 0) == Some(83));
    assert_eq!((party.zone(guest).as_str(), party.hero(guest).target), ("meadow", Some(there)));
    assert_eq!([there, here].map(|mark| party.world(guest).enemy(mark).unwrap().hp), [83, 100]);
    let seat = party.member(guest).me().unwrap().seat;
    assert_eq!(party.member(guest).avatar(seat).unwrap().target, None);

    party.strike(HOST, 0, 83);
    party.wait("its death", 2000, |party| party.everyone(|id| party.count(id, "reward") == 1));
    assert!(party.world(guest).enemy(there).is_none() && party.count(guest, "desync") == 0);
}

#[test]
fn travelling_freely_one_player_crosses_and_the_other_stays() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.visit(HOST, "meadow");
    party.wait_in("meadow");
    party.set_free();
    let arrivals = party.world(guest).arrivals();
    party.walk_to(guest, past_border(1600.0));
    party.settle().unwrap();
    assert_eq!([HOST, guest].map(|id| party.zone(id)), ["meadow", "ruins"]);
    assert_eq!((party.world(guest).arrivals(), party.world(HOST).heroes.len()), (arrivals, 1));
}

#[test]
fn travelling_together_the_party_crosses_one_by_one_with_no_load_and_no_recall() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.visit(HOST, "meadow");
    party.wait_in("meadow");
    let arrivals = [HOST, guest].map(|id| party.world(id).arrivals());
    for distance in [-1800.0, -700.0, 500.0, 1600.0] {
        party.walk_to(HOST, past_border(distance));
        party.walk_to(guest, past_border(distance - 100.0));
    }
    party.wait_in("ruins");
    party.settle().unwrap();
    assert_eq!([HOST, guest].map(|id| party.world(id).arrivals()), arrivals);
    assert!(!party.said(guest, "back with the leader") && party.count(guest, "desync") == 0);
}

#[test]
fn a_guest_who_lags_far_behind_the_leader_arrives_at_the_mouth_of_the_passage() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.visit(HOST, "meadow");
    party.wait_in("meadow");
    party.walk_to(HOST, past_border(-1800.0));
    party.walk_to(guest, past_border(-1700.0));
    party.walk_to(HOST, past_border(200.0));
    party.wait_in("ruins");
    assert!(party.hero(guest).position.distance(BORDER) < 1100.0);
}

#[test]
fn the_second_zone_loads_again_when_its_instance_ends() {
    let (mut party, guest) = either_side();
    let before = loaded(&party, guest);
    party.game_mut(HOST).arena.world_mut().stage.enemies.truncate(1);
    party.hero(HOST).hurt(1000);
    party.wait("the wipe", 8000, |party| party.zone(HOST) == "hideout");
    party.wait("a new pack", 3000, |party| party.world(guest).beside.as_ref().is_some_and(|it| it.enemies.len() == 5));
    let after = loaded(&party, guest);
    assert!(after[0] == before[0] && after[1].1 > before[1].1);
}

#[test]
fn a_player_arrives_by_their_own_door_and_not_by_that_of_whoever_came_first() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.set_free();
    party.visit(HOST, "ruins");
    party.visit(guest, "summit");
    party.step_into_door(guest, Place::Ruins);
    party.wait_in("ruins");
    assert!(party.hero(guest).position.distance(Place::Ruins.doors().next().unwrap().position) < 600.0);
}

#[test]
fn a_bot_finds_a_fight_in_each_zone_by_itself() {
    for zone in ["meadow", "ruins", "summit"] {
        let mut party = Party::new(1, kh2coop_lab::SimArena::new(1));
        party.wait_in("hideout");
        party.visit(HOST, zone);
        party.wait("a kill", 10_000, |party| party.count(HOST, "enemy_died") > 0);
    }
}
