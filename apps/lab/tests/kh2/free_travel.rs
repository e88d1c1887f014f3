//! Splitting up, and coming together again.

use coop_party::{Request, Travel};
use coop_sim::PlayerId;
use kh2_adapter::{Capability, Choices};
use kh2_standin::Command;
use kh2coop_lab::SimKh2;

use crate::stage::*;

fn free<const N: usize>(orders: u64) -> (Party, [PlayerId; N]) {
    let (mut party, guests) = Party::in_order(orders);
    party.travel_freely();
    (party, guests)
}

fn visit(party: &mut Party, id: PlayerId, friend: PlayerId) {
    party.request(id, Request::Visit(party.member(friend).me().unwrap().seat));
}

#[test]
fn three_fight_in_three_rooms_at_once_and_gather_in_one_by_different_doors() {
    for orders in ORDERS {
        let (mut party, [a, b]) = free(orders);
        let places = [(HOST, COURTYARD), (a, HALL), (b, GALLERY)];
        for (id, room) in places {
            party.order(id, door_to(room));
        }
        party.wait_at(&places);
        party.order_all(&Command::Truce(false));
        party.order_all(&Command::Fight);
        party.wait("three fights", 10_000, |party| party.everyone(|id| party.status(id).hits_landed > 0));
        party.fight(a, is_half_fought);
        party.order_all(&Command::Truce(true));
        let deaths = [HOST, b].map(|id| party.play(id, Command::Idle).deaths);

        for id in [HOST, b] {
            party.order(id, Command::Door(1));
        }
        party.wait_in(HALL);
        party.run_for(ms(1000)).unwrap();
        assert_eq!([HOST, a, b].map(|id| party.status(id).location[2]), [1, 0, 2]);
        assert!(party.everyone(|id| !health(&party, id).is_empty() && health(&party, id) == health(&party, a)));
        assert_eq!([HOST, b].map(|id| party.status(id).deaths), deaths);
        assert!(party.everyone(|id| !party.said(id, "Out of step")));
        party.settle().unwrap();
    }
}

#[test]
fn a_guest_is_held_at_a_door_to_a_scene_or_a_forced_fight_until_the_hosts_story_has_moved_on() {
    let (mut party, [guest]) = free(0);
    for room in [THRONE, DUNGEON, CHAPEL] {
        party.order(guest, door_to(room));
        party.wait("the door", 5000, |party| party.member(guest).is_at_trigger());
        assert_eq!(party.play(guest, Command::Idle).location[..2], START);
        party.play(guest, Command::WalkTo([0.0, 0.0]));
        assert!(!party.member(guest).is_at_trigger());
    }
    assert!(party.said(guest, "only the host can take it") && party.said(guest, "/call"));
    party.play(HOST, Command::Flag(THRONE_SEEN));
    party.order(guest, door_to(THRONE));
    party.wait_at(&[(HOST, START), (guest, THRONE)]);
    assert_eq!((party.status(guest).cutscenes.len(), party.status(guest).flags), (0, vec![THRONE_SEEN]));
}

#[test]
fn a_guest_without_the_hosts_story_takes_no_door_but_can_go_to_a_friend() {
    let guest = SimKh2::with(options(1, 0), Choices::default(), &[Capability::Story]);
    let (mut party, [guest]) = Party::of(varied(0, 0), [guest]);
    party.travel_freely();
    party.order_all(&door_to(HALL));
    party.run_for(ms(6000)).unwrap();
    assert_eq!([HOST, guest].map(|id| party.status(id).location[1]), [HALL[1], START[1]]);
    visit(&mut party, guest, HOST);
    party.wait_in(HALL);
}

#[test]
fn a_guest_who_waits_outside_a_fight_for_one_can_still_take_doors() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::of(with_a_lone_dungeon(0, orders), [with_a_lone_dungeon(1, orders)]);
        party.travel_freely();
        party.order(HOST, door_to(DUNGEON));
        party.wait_at(&[(HOST, DUNGEON)]);
        visit(&mut party, guest, HOST);
        party.wait("the notice", 2000, |party| party.said(guest, "The leader plays this part alone"));
        party.order(guest, door_to(HALL));
        party.wait_at(&[(HOST, DUNGEON), (guest, HALL)]);
        party.fight(guest, |it| !it.deaths.is_empty());
        assert!(coop_party::Game::inspect(party.game(guest)).runs_enemies);
    }
}

#[test]
fn a_guest_who_meets_a_boss_behind_a_door_that_looked_ordinary_steps_back() {
    for orders in ORDERS {
        let (mut party, [guest]) = free(orders);
        party.order(guest, Command::Warp([4, 33, 0, 0, 0, 0]));
        party.wait("the notice", 5000, |party| party.said(guest, "so you step back"));
        party.wait_in(START);
    }
}

#[test]
fn a_wipe_without_the_leader_is_the_owners_game_over_and_continue_retries_for_all() {
    for orders in ORDERS {
        let (mut party, [owner, other]) = free(orders);
        for id in [owner, other] {
            party.order(id, door_to(HALL));
            party.wait_at(&[(id, HALL)]);
        }
        party.fight(owner, |it| !it.deaths.is_empty());
        let loads = party.status(other).loads;
        for id in [owner, other] {
            party.order(id, Command::Hurt(999));
        }
        party.wait("Game Over", 4000, |party| party.status(owner).menu != 0xFF);
        party.order(owner, Command::Press(CROSS));
        party.wait("the retry", 8000, |party| {
            assert!(!party.status(other).game_over && !party.status(HOST).game_over);
            party.status(other).loads > loads && [owner, other].iter().all(|&id| party.me(id).hp == 60)
        });
        assert_eq!((party.status(HOST).loads, party.member(owner).instance()), (1, party.member(other).instance()));
    }
}

#[test]
fn a_player_who_falls_alone_continues_and_can_go_back_to_a_friend() {
    for orders in ORDERS {
        let (mut party, [guest]) = free(orders);
        party.order(guest, door_to(GALLERY));
        party.wait_at(&[(guest, GALLERY)]);
        party.fight(guest, |it| !it.deaths.is_empty());
        assert!(party.play(guest, Command::Hurt(999)).game_over);
        party.play(guest, Command::Press(CROSS));
        party.fight(guest, |it| it.enemies.len() == 3);

        party.play(HOST, Command::WalkTo([700.0, 500.0]));
        visit(&mut party, guest, HOST);
        party.wait_in(START);
        party.wait("the friend's side", 2000, |party| gap(&party.me(guest), &party.me(HOST)) < 300.0);
    }
}

#[test]
fn a_guest_who_strays_is_brought_back_only_while_the_party_travels_together() {
    let (mut party, [guest]) = free(0xFF);
    party.order(guest, Command::WalkTo([0.0, 5000.0]));
    party.wait("the walk", 15_000, |party| party.me(guest).position[2] > 4990.0);
    party.play(guest, Command::Idle);
    party.request(HOST, Request::SetTravel(Travel::Together));
    party.wait("the leash", 1000, |party| gap(&party.me(guest), &party.me(HOST)) < 300.0);
}

#[test]
fn a_load_of_forty_five_seconds_holds_nobody_up_and_ends_in_the_fight_as_it_stands() {
    let (mut party, [slow]) = free(0xFF);
    party.order(slow, door_to(HALL));
    party.wait("the load", 8000, |party| party.status(slow).location[..2] == HALL);
    party.stall(slow, ms(45_000));
    let changes = party.game(slow).stand_in.changes.get();
    party.order(HOST, door_to(HALL));
    party.wait_at(&[(HOST, HALL)]);
    party.fight(HOST, is_half_fought);
    assert_eq!(party.whereabouts(HOST, "Birch").unwrap(), "loading");
    party.wait("the load's end", 50_000, |party| {
        let settled = party.status(slow).settled;
        assert!(settled || party.game(slow).stand_in.changes.get() == changes, "it was written to during its load");
        settled
    });
    party.wait("the fight", 2000, |party| health(party, slow) == health(party, HOST));
    assert!(party.status(slow).deaths.is_empty() && !health(&party, slow).is_empty());
}
