//! Doors, warps and the barrier.

use coop_party::Status as Link;
use kh2_adapter::Roster;
use kh2_standin::Command;

use crate::stage::*;

#[test]
fn twenty_doors_in_a_row_each_behind_the_barrier() {
    for roster in ROSTERS {
        let (mut party, _) = Party::gather::<2>(roster);
        let first = party.status(HOST).loads;
        for (count, room) in (1..=20).zip([COURTYARD, GARDEN, START].into_iter().cycle()) {
            let held = party.status(HOST).frames_held;
            party.order(HOST, Command::Door(0));
            party.wait_in(room);
            assert!(
                party.everyone(|id| party.status(id).loads == first + count)
                    && party.status(HOST).frames_held > held + 30
            );
        }
        assert!(party.everyone(|id| !party.said(id, "Out of step")));
    }
}

#[test]
fn a_guests_door_is_held_until_the_leader_takes_it_or_they_leave() {
    let (mut party, [follower, leaver]) = Party::gather(Roster::Party);
    for id in [follower, leaver] {
        party.order(id, Command::Door(0));
    }
    party.run_for(ms(5000)).unwrap();
    assert!(
        party.everyone(|id| party.status(id).location[..2] == START)
            && party.said(follower, "opens when the leader takes it")
    );

    party.order(leaver, Command::WalkTo([0.0, 0.0]));
    party.run_for(ms(1000)).unwrap();
    party.game(leaver).kh2.halt();
    party.wait("the replay", 3000, |party| party.status(leaver).location[..2] == COURTYARD);
    party.disconnect(leaver);
    party.order(HOST, Command::Door(0));
    party.wait_in(COURTYARD);
}

#[test]
fn a_long_load_keeps_its_seat_and_is_not_written_to_while_the_others_go_on() {
    let (mut party, [quick, slow]) = Party::gather(Roster::Party);
    party.order(HOST, Command::Door(0));
    party.wait("the slow guest's load", 8000, |party| party.status(slow).location[..2] == COURTYARD);
    party.stall(slow, ms(45_000));
    let changes = party.game(slow).stand_in.changes.get();
    party.wait("the others going on", 7000, |party| {
        [HOST, quick].iter().all(|&id| party.status(id).settled && party.status(id).location[..2] == COURTYARD)
    });
    assert_eq!(party.whereabouts(quick, "Cedar").unwrap(), "loading");
    party.order(HOST, Command::Door(0));

    party.wait("the load's end", 50_000, |party| {
        let status = party.status(slow);
        assert!(
            status.settled || party.game(slow).stand_in.changes.get() == changes,
            "it was written to during its load"
        );
        status.settled
    });
    party.wait_in(GARDEN);
    assert_eq!(*party.member(slow).status(), Link::Seated);
}

#[test]
fn the_leader_plays_vehicles_alone_and_the_others_are_told() {
    for spawns_late in [false, true] {
        let place = [7, 0x0E, 0, 0, 0, 0];
        let options = |seed| kh2_standin::Options { seed, spawns_late, ..Default::default() };
        let mut party = Party::new(1, kh2coop_lab::SimKh2::with(options(0), Default::default(), &[]));
        let guest =
            party.join(coop_sim::Setup::new(1, link()), kh2coop_lab::SimKh2::with(options(1), Default::default(), &[]));
        party.wait_in(START);
        party.order_all(&Command::Truce(true));
        party.order(HOST, Command::Warp(place));
        party.run_for(ms(8000)).unwrap();
        assert_eq!((party.status(HOST).location, &party.status(guest).location[..2]), (place, &START[..]));
        assert!(party.said(guest, "The leader plays this part alone") && party.status(guest).settled);
        party.order(HOST, Command::Warp([5, 6, 0, 1, 1, 0]));
        party.wait_in(COURTYARD);
    }
}

#[test]
fn a_boss_or_a_forced_fight_with_no_mission_is_shared_too() {
    for (way, room) in [(Command::Warp([4, 33, 0, 0, 0, 0]), [4, 33]), (door_to(DUNGEON), DUNGEON)] {
        for orders in ORDERS {
            let (mut party, [guest]) = Party::in_order(orders);
            party.order(HOST, way.clone());
            party.wait_in(room);
            let whole = health(&party, HOST);
            party.fight(guest, |game| game.hits_landed == 2);
            assert!(health(&party, HOST) != whole && health(&party, guest) == health(&party, HOST));
            assert!(party.said(guest, "not in our table"));
        }
    }
}

#[test]
fn guests_get_the_leaders_programs_and_not_their_own_saves() {
    let (mut party, _) = Party::gather::<1>(Roster::Party);
    party.order(HOST, Command::Warp([4, 0x1A, 1, 0, 41, 0]));
    party.wait_in(GARDEN);
    assert!(party.everyone(|id| party.status(id).location[4] == 41));
}

#[test]
fn a_game_without_our_battle_program_is_never_asked_for_it() {
    let (mut party, []) = Party::at_the_fight(Roster::Party);
    let guest = party.join(
        coop_sim::Setup::new(1, link()),
        kh2coop_lab::SimKh2::with_content(Default::default(), Default::default(), &[], Default::default()),
    );
    party.wait("the notice", 5000, |party| party.said(guest, "lacks its battle program"));
    assert!(
        party.status(guest).location[..2] == START && coop_party::Game::run(party.game(guest), "arena", 1).is_err()
    );
}

#[test]
fn with_forms_off_one_from_before_the_party_ends_before_any_warp() {
    use kh2_standin::Machine;
    let guest = kh2coop_lab::SimKh2::with(options(1, 0), Default::default(), &[kh2_adapter::Capability::Forms]);
    let (mut party, [guest]) = Party::of(varied(0, 0), [guest]);
    let native = party.game(guest).stand_in.native.clone();
    let set_form = |form| assert!(native.write(native.base() + 0x9A_CDD4, &[form]));
    set_form(1);
    party.order(HOST, Command::Door(0));
    party.run_for(ms(10_000)).unwrap();
    assert_eq!(party.status(guest).location[..2], START);
    set_form(0);
    party.wait_in(COURTYARD);
}
