//! Free travel, and the leash on travelling together.

use coop_party::{Game, Request, Scaling, Travel};
use coop_sim::{Conditions, PlayerId, roam};
use glam::Vec3;
use kh2coop_lab::{SimArena, wander_in_the_arena};

use crate::stage::*;

/// Each player in the zone of that name, with its enemies in sight.
fn spread<const N: usize>(zones: [&str; N]) -> (Party, Vec<PlayerId>) {
    let (mut party, _) = Party::gather::<2>(1, rough());
    party.request(HOST, Request::SetTravel(Travel::Free));
    party.wait("the switch", 2000, |party| party.everyone(|id| party.said(id, "Travel is free")));
    let players = party.players();
    for (&id, zone) in players.iter().zip(zones) {
        party.go(id, zone);
    }
    party.wait("the zones", 3000, |party| {
        players.iter().zip(zones).all(|(&id, zone)| party.zone(id) == zone && !party.world(id).stage.enemies.is_empty())
    });
    (party, players)
}

fn gap(party: &Party, a: PlayerId, b: PlayerId) -> f32 {
    party.world(a).heroes[0].position.distance(party.world(b).heroes[0].position)
}

fn visit(party: &mut Party, id: PlayerId, friend: PlayerId) {
    party.request(id, Request::Visit(party.member(friend).me().unwrap().seat));
    party.wait("the visit", 3000, |party| party.zone(id) == party.zone(friend) && gap(party, id, friend) < 400.0);
}

#[test]
fn each_hears_only_of_their_own_zone_and_sees_where_the_others_are() {
    let (mut party, players) = spread(["meadow", "ruins", "summit"]);
    party.settle().unwrap();
    assert!(party.everyone(|id| party.game(id).inspect().runs_enemies && party.world(id).heroes.len() == 1));
    party.wait("the whereabouts", 2000, |party| {
        let is_in = |(name, zone)| party.whereabouts(players[2], name).is_some_and(|it| it == zone);
        [("Ash", "meadow"), ("Birch", "ruins"), ("Cedar", "summit")].into_iter().all(is_in)
    });

    let before = party.bytes_received(players[1]);
    let crowd =
        (0..300).map(|index| arena_game::Enemy::new(enemy_id(index), arena_game::EnemyKind::Imp, Vec3::Z * 900.0, 9));
    party.game_mut(HOST).arena.world_mut().stage.enemies.extend(crowd);
    party.run_for(ms(500)).unwrap();
    assert!(party.bytes_received(players[1]) - before < 1500, "one tick of that crowd is several times this");
}

#[test]
fn whoever_walks_into_a_fight_sees_it_as_it_stands() {
    let (mut party, players) = spread(["meadow", "ruins", "summit"]);
    let fighter = players[1];
    let newcomer = players[2];
    party.fix_scaling(Scaling::default());
    let ids: Vec<_> = party.world(fighter).stage.enemies.iter().map(|enemy| enemy.id).collect();
    let hero = party.hero(fighter).id;
    for (&id, damage) in ids.iter().zip([999, 999, 11]) {
        party.game_mut(fighter).arena.world_mut().strike(
            hero,
            id,
            arena_game::Blow { damage, direction: 0.0, heavy: false },
        );
    }
    party.wait("the rewards", 2000, |party| party.count(fighter, "reward") == 2);
    party.settle().unwrap();
    visit(&mut party, newcomer, fighter);
    party.settle().unwrap();
    let wounded = party.world(newcomer).stage.enemy(ids[2]).unwrap();
    assert_eq!((party.world(newcomer).stage.enemies.len(), wounded.max_hp - wounded.hp), (ids.len() - 2, 11));
    assert_eq!((party.count(newcomer, "enemy_died"), party.count(newcomer, "reward")), (0, 0));
}

#[test]
fn a_player_who_falls_alone_gets_up_in_the_hideout_and_can_go_back_to_a_friend() {
    let (mut party, players) = spread(["meadow", "ruins", "summit"]);
    let fallen = players[1];
    party.hero(fallen).hurt(9999);
    party.wait("the way home", 7000, |party| {
        party.zone(fallen) == "hideout" && !party.world(fallen).heroes[0].is_down()
    });
    assert_eq!((party.zone(HOST).as_str(), party.count(HOST, "wiped"), party.count(fallen, "wiped")), ("meadow", 0, 1));
    visit(&mut party, fallen, HOST);
    party.settle().unwrap();
}

#[test]
fn only_the_leader_switches_and_together_gathers_everyone() {
    let (mut party, players) = spread(["meadow", "ruins", "summit"]);
    party.request(players[1], Request::SetTravel(Travel::Together));
    party.wait("the refusal", 2000, |party| party.said(players[1], "Only the leader, Ash, chooses"));
    party.request(HOST, Request::SetTravel(Travel::Together));
    party.wait_in("meadow");
    party.settle().unwrap();
}

#[test]
fn a_player_too_far_from_the_leader_is_brought_back_unless_travel_is_free() {
    for travel in [Travel::Together, Travel::Free] {
        let (mut party, [guest]) = Party::gather(1, rough());
        party.go(HOST, "meadow");
        party.wait_in("meadow");
        party.request(HOST, Request::SetTravel(travel));
        let leash = party.game(guest).info().leash;
        let mut furthest = 0.0_f32;
        for _ in 0..250 {
            party.game_mut(HOST).arena.world_mut().stage.enemies.clear();
            party.hero(HOST).position.x += 10.0;
            party.hero(guest).position.x -= 10.0;
            party.run_for(ms(20)).unwrap();
            furthest = furthest.max(gap(&party, guest, HOST));
        }
        assert_eq!(party.said(guest, "You were too far away"), travel == Travel::Together);
        assert_eq!(furthest < leash + 300.0, travel == Travel::Together, "{furthest}");
    }
}

#[test]
fn a_player_who_moves_impossibly_is_brought_back() {
    let (mut party, [guest]) = Party::gather(1, Conditions::new(50, 0));
    party.run_for(ms(500)).unwrap();
    party.hero(guest).position.z += 1200.0;
    party.run_for(ms(200)).unwrap();
    assert!(party.said(guest, "You moved in a way that cannot be") && gap(&party, guest, HOST) < 300.0);
}

#[test]
fn a_planted_lost_or_doubled_claim_fails() {
    for copies in [0, 2] {
        let failures = (0..4).filter_map(|seed| {
            let meddle = |party: &mut Party, guest| {
                party.tamper(guest, move |orders| {
                    for claim in orders.zones.iter_mut().flat_map(|zone| &mut zone.claims) {
                        claim.hit.damage *= copies;
                    }
                });
            };
            roam(seed, SimArena::new, wander_in_the_arena, meddle).err()
        });
        assert!(failures.into_iter().any(|failure| failure.message.contains("after hits of")));
    }
}
