//! Shared enemies, hits, knock-outs and Game Over.

use coop_party::{Event, Game, Request};
use coop_sim::Setup;
use kh2_adapter::Roster;
use kh2_standin::Command;

use crate::stage::*;

#[test]
fn guests_alone_can_clear_the_pack_and_each_pc_rolls_its_own_drops_once() {
    for roster in ROSTERS {
        let (mut party, guests) = Party::at_the_fight::<2>(roster);
        assert_eq!(health(&party, guests[0]).iter().map(|it| it.2).collect::<Vec<_>>(), [100, 100, 100, 100, 200, 200]);
        party.order_all(&Command::Truce(false));
        for &id in guests.iter() {
            party.order(id, Command::Fight);
        }
        party.wait("the clearing", 60_000, |party| party.everyone(|id| party.said(id, "Encounter cleared")));
        party.wait_in(START);
        let ours = party.status(HOST);
        assert_eq!((ours.deaths.len(), ours.drops as usize, ours.hits_landed), (PACK, PACK, 0));
        for theirs in guests.map(|id| party.status(id)) {
            assert_eq!(
                (theirs.deaths.len(), theirs.drops, theirs.experience, theirs.brain_ticks),
                (PACK, ours.drops, ours.experience, 0)
            );
        }
        let damage = party
            .events(HOST)
            .iter()
            .find_map(|event| if let Event::EncounterCleared { damage, .. } = event { Some(damage) } else { None });
        assert_eq!(
            damage.unwrap().iter().map(|share| share.damage).sum::<u64>(),
            800,
            "a puppet's swings must add nothing"
        );
    }
}

#[test]
fn the_courtyards_five_shadows_are_shared_too() {
    let (mut party, [guest]) = Party::gather(Roster::Party);
    party.order(HOST, Command::Door(0));
    party.wait_in(COURTYARD);
    party.order_all(&Command::Fight);
    party.wait("five deaths", 40_000, |party| party.everyone(|id| party.status(id).deaths.len() == 5));
    let mut deaths = party.status(guest).deaths;
    deaths.sort_unstable();
    assert_eq!((deaths, party.status(guest).brain_ticks), (vec![11, 12, 13, 14, 18], 0));
}

#[test]
fn a_late_joiner_gets_the_living_as_they_are_and_no_death() {
    let (mut party, []) = Party::at_the_fight(Roster::Party);
    party.order(HOST, Command::Truce(false));
    party.order(HOST, Command::Fight);
    party.wait("two kills and a wound", 30_000, |party| {
        party.status(HOST).deaths.len() >= 2 && health(party, HOST).iter().any(|it| it.1 < it.2)
    });
    party.order(HOST, Command::Truce(true));
    let friend = party.join(Setup::new(1, link()), game(1, Roster::Party));
    party.wait_in(GARDEN);
    party.settle().unwrap();
    assert_eq!(health(&party, friend), health(&party, HOST));
    assert!(
        !health(&party, friend).is_empty() && party.status(friend).deaths.is_empty() && party.status(friend).drops == 0
    );
}

#[test]
fn both_kinds_of_attack_hurt_a_guest_whom_the_enemies_pick() {
    for roster in ROSTERS {
        for (object, forwarded) in [(302, false), (301, true)] {
            let (mut party, [guest, fallen]) = Party::at_the_fight(roster);
            // Only one kind can hurt: the other's hits are taken out of the guest's orders.
            party.tamper(guest, move |orders| {
                for zone in &mut orders.zones {
                    zone.wounds.retain(|_| forwarded);
                    for it in zone.enemies.iter_mut().filter(|it| it.kind != object) {
                        it.pose.motion = 0;
                    }
                }
            });
            for id in [HOST, fallen] {
                party.order(id, Command::Hurt(999));
            }
            party.order_all(&Command::Truce(false));
            party.wait("a wound", 15_000, |party| party.me(guest).hp < 60);
            assert_eq!((party.me(HOST).hp, party.me(fallen).hp), (1, 1));
        }
    }
}

#[test]
fn enemies_turn_from_a_player_who_falls_or_drops_within_a_second() {
    for roster in ROSTERS {
        let (mut party, [a, b]) = Party::at_the_fight(roster);
        spread_out(&mut party);
        party.order_all(&Command::Truce(false));
        party.run_for(ms(500)).unwrap();
        let all_after =
            |party: &Party, bodies: &[u64]| party.status(HOST).enemies.iter().all(|it| bodies.contains(&it.target));
        let bodies = [a, b].map(|id| party.shows(HOST, id).unwrap().address);
        party.order(HOST, Command::Hurt(999));
        party.wait("them to leave the host", 1000, |party| all_after(party, &bodies));
        party.disconnect(a);
        party.wait("them to leave the guest", 1000, |party| all_after(party, &bodies[1..]));
    }
}

#[test]
fn a_downed_player_lies_at_one_hp_until_an_ally_holds_the_button() {
    for roster in ROSTERS {
        let (mut party, [helper, fallen]) = Party::at_the_fight(roster);
        spread_out(&mut party);
        let before = party.me(fallen);
        party.order(fallen, Command::Hurt(999));
        party.run_for(ms(200)).unwrap();
        party.order(fallen, Command::Fight);
        party.order(helper, Command::Hold(TRIANGLE));
        party.run_for(ms(2500)).unwrap();
        assert_eq!((party.me(fallen).hp, party.me(fallen).motion, party.status(fallen).game_over), (1, 54, false));
        assert_eq!((gap(&party.me(fallen), &before) < 1.0, party.shows(HOST, fallen).unwrap().motion), (true, 54));
        party.order(helper, Command::WalkTo([before.position[0] - 120.0, before.position[2]]));
        party.wait("the revive", 4000, |party| party.me(fallen).hp == 30 && party.me(fallen).motion != 54);
    }
}

#[test]
fn the_fallen_get_up_when_the_fight_ends() {
    let (mut party, [fallen, _]) = Party::at_the_fight(Roster::Party);
    party.order(fallen, Command::Hurt(999));
    party.order_all(&Command::Truce(false));
    party.order_all(&Command::Fight);
    party.wait("the clearing", 60_000, |party| party.said(fallen, "Encounter cleared"));
    party.wait("getting up", 1000, |party| party.me(fallen).hp == 30);
    assert_eq!(party.status(fallen).deaths.len(), PACK);
}

#[test]
fn game_over_comes_only_when_all_are_down_and_all_follow_the_leaders_continue() {
    for roster in ROSTERS {
        let (mut party, [a, b]) = Party::at_the_fight(roster);
        for id in [HOST, a] {
            party.order(id, Command::Hurt(999));
        }
        party.run_for(ms(3000)).unwrap();
        assert!(party.everyone(|id| !party.status(id).game_over));
        party.order(b, Command::Hurt(999));
        party.wait("Game Over", 3000, |party| party.status(HOST).game_over);
        let loads = party.status(a).loads;
        party.run_for(ms(8000)).unwrap();
        assert_eq!((party.status(a).game_over, party.status(a).loads), (false, loads));
        party.order(HOST, Command::Press(CROSS));
        party.wait("the retry", 15_000, |party| {
            party.everyone(|id| party.status(id).loads == loads + 1 && party.status(id).enemies.len() == PACK)
        });
        assert!(party.everyone(|id| party.me(id).hp == 60));
        party.settle().unwrap();
    }
}

#[test]
fn deaths_wait_for_a_guests_menu_to_close() {
    let (mut party, [paused]) = Party::at_the_fight(Roster::Party);
    party.order(paused, Command::Press(0x8));
    party.wait("the pause", 1000, |party| party.status(paused).menu != 0xFF);
    party.order(HOST, Command::Truce(false));
    party.order(HOST, Command::Fight);
    party.wait("two kills", 30_000, |party| party.status(HOST).deaths.len() >= 2);
    party.order(HOST, Command::Truce(true));
    party.run_for(ms(3000)).unwrap();
    assert!(party.status(paused).deaths.is_empty());
    party.order(paused, Command::Press(0x8));
    party.settle().unwrap();
    assert_eq!(
        (party.status(paused).deaths.len(), party.said(paused, "Out of step")),
        (party.status(HOST).deaths.len(), false)
    );
}

#[test]
fn every_packaged_encounter_is_cleared_and_each_is_harder_than_the_last() {
    let (mut party, [guest]) = Party::gather(ROSTERS[0]);
    let mut last = 0;
    for (encounter, size) in kh2_files::ENCOUNTERS.into_iter().zip([6, 7, 8, 8]) {
        let deaths = party.status(guest).deaths.len();
        party.order_all(&Command::Truce(true));
        party.request(HOST, Request::Propose(party.game(HOST).run("arena", encounter.tier).unwrap()));
        party.wait_in([encounter.world.into(), encounter.room.into()]);
        party.wait("the pack", 8000, |party| party.everyone(|id| party.status(id).enemies.len() == size));
        let life = party.status(guest).enemies.iter().map(|it| it.max_hp).sum();
        assert!(std::mem::replace(&mut last, life) < life);
        party.order_all(&Command::Truce(false));
        party.order_all(&Command::Fight);
        party.wait("the clearing", 240_000, |party| party.status(guest).deaths.len() == deaths + size);
        party.order_all(&Command::Idle);
        party.wait_in(START);
    }
}
