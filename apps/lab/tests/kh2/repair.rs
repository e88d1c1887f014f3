//! Faults planted in a guest's game, which mend themselves.

use coop_party::{Event, Request};
use coop_sim::PlayerId;
use kh2_adapter::{Capability, Choices};
use kh2_standin::{Command, Fault, Options};
use kh2coop_lab::SimKh2;

use crate::stage::*;

const LIMIT: u64 = 3000;

/// Each kind of fight, once it has gone on for long enough to expect no stray enemy.
fn fights() -> impl Iterator<Item = (Party, [PlayerId; 2])> {
    let fights = ORDERS.into_iter().map(Party::in_the_hall).chain(ROSTERS.into_iter().map(Party::at_the_fight));
    fights.map(|(mut party, guests)| {
        party.run_for(ms(4000)).unwrap();
        (party, guests)
    })
}

fn agrees(party: &Party, id: PlayerId) -> bool {
    let status = party.status(id);
    let hosts = party.status(HOST);
    status.settled && status.location[..2] == hosts.location[..2] && health(party, id) == health(party, HOST)
}

fn alarms(party: &Party, id: PlayerId) -> usize {
    party.events(id).iter().filter(|event| matches!(event, Event::Desync { .. })).count()
}

/// The repair takes `loads` loads of the guest's, with the fault's own, and costs nobody anything else.
fn mends(party: &mut Party, guest: PlayerId, fault: Fault, loads: u32) {
    let account = |party: &Party, id| {
        let status = party.status(id);
        (status.loads, status.drops, status.deaths, health(party, id))
    };
    let mut expected = [guest, HOST].map(|id| account(party, id));
    expected[0].0 += loads;
    party.order(guest, Command::Plant(fault));
    party.wait("the fault", 200, |party| !agrees(party, guest));
    party.time(&format!("{fault:?}"), LIMIT + u64::from(loads) * LOAD, |party| agrees(party, guest));
    party.run_for(ms(5000)).unwrap();
    assert_eq!([guest, HOST].map(|id| account(party, id)), expected);
}

#[test]
fn a_wrong_hp_and_a_missing_enemy_are_put_right_before_any_alarm() {
    for (mut party, [guest, _]) in fights() {
        for it in [Fault::Hp(3), Fault::Hp(9999), Fault::Missing] {
            mends(&mut party, guest, it, 0);
        }
        assert_eq!(alarms(&party, guest), 0);
    }
}

#[test]
fn an_extra_enemy_is_held_still_and_removed_with_no_reward() {
    for (mut party, [guest, _]) in fights() {
        mends(&mut party, guest, Fault::Extra, 0);
        assert!(party.said(guest, "is alive in this game but not in the owner's"));
        assert_eq!((alarms(&party, guest), party.status(guest).brain_ticks), (1, 0));
    }
}

#[test]
fn an_enemy_that_lingers_after_its_fade_is_made_to_go() {
    let lingering = SimKh2::with(Options { fades_linger: true, ..Options::default() }, Choices::default(), &[]);
    let (mut party, [guest]) = Party::of(game(0, ROSTERS[0]), [lingering]);
    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    party.fight(HOST, is_half_fought);
    party.run_for(ms(4000)).unwrap();
    party.order(guest, Command::Plant(Fault::Extra));
    let extra = |party: &Party| party.status(guest).enemies.len() - party.status(HOST).enemies.len();
    party.run_for(ms(2000)).unwrap();
    assert_eq!(extra(&party), 1, "it has faded, and is still there");
    party.wait("its removal", 2000, |party| extra(party) == 0);
}

#[test]
fn an_enemy_that_cannot_be_made_again_needs_a_reload_and_its_report_has_the_capabilities() {
    for (mut party, [guest, other]) in fights() {
        mends(&mut party, guest, Fault::MissingForGood, 1);
        assert!(party.said(other, "Birch's game was out of step"));
        let [report] = party.reports(guest) else { panic!("{:?}", party.reports(guest)) };
        let listed: Vec<_> = report.players.iter().map(|it| it.capabilities.len()).collect();
        assert_eq!(listed, [Capability::ALL.len(); 3]);
    }
}

#[test]
fn a_game_in_the_wrong_room_or_with_the_wrong_programs_is_brought_back() {
    for (mut party, [guest, _]) in fights() {
        let [world, room, door, ..] = party.status(HOST).location;
        for wrong in [[COURTYARD[0], COURTYARD[1], 0, 1, 1, 0], [world, room, door, 0, 0, 0]] {
            mends(&mut party, guest, Fault::Room(wrong), 2);
        }
    }
}

#[test]
fn the_leaders_resync_reloads_every_mirror_and_the_fight_stays_as_it_was() {
    for (mut party, guests) in fights() {
        let before = health(&party, HOST);
        let loads = [HOST, guests[0], guests[1]].map(|id| party.status(id).loads);
        party.request(HOST, Request::Resync);
        party.run_for(ms(LIMIT + LOAD)).unwrap();
        assert!(party.everyone(|id| health(&party, id) == before && alarms(&party, id) == 0));
        assert_eq!(
            [HOST, guests[0], guests[1]].map(|id| party.status(id).loads),
            [loads[0], loads[1] + 1, loads[2] + 1]
        );
    }
}
