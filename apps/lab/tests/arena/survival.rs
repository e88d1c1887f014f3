//! Crashes and partitions in the middle of a fight.

use arena_game::EnemyKind::{Brute, Imp, Warden};
use coop_party::{Game, Status};
use coop_sim::{Conditions, PlayerId, Setup, SimGame};
use kh2coop_lab::SimArena;

use crate::outdoors::*;
use crate::stage::*;

/// The brute is wounded, and the second imp dead.
fn fight<const N: usize>(seed: u64) -> (Party, [PlayerId; N]) {
    let (mut party, guests) = Party::facing(seed, Conditions::new(100, 2), &[Brute, Imp, Imp]);
    for id in party.players() {
        party.hero(id).invulnerable = 1000.0;
    }
    let max = party.hp(HOST, 0).unwrap();
    party.strike(HOST, 0, max / 2);
    party.strike(HOST, 2, 999);
    party.pass(1000);
    (party, guests)
}

fn restart(party: &mut Party, last: PlayerId) -> PlayerId {
    let mut game = SimArena::on_disk(9, party.game(last).disk.clone());
    game.arena.set_bot(false);
    party.restart(last, game)
}

/// Whether they are in one party, see each other and the fight as it was, and one of their games runs it.
fn fighting_together(party: &Party, players: &[PlayerId]) -> bool {
    let is_in = |&id: &PlayerId| {
        let brute = party.world(id).stage.enemy(enemy_id(0)).map(|it| it.hp as f32 / it.max_hp as f32);
        !party.member(id).is_adrift()
            && party.member(id).record().map(|it| it.host) == party.member(players[0]).record().map(|it| it.host)
            && party.world(id).heroes.len() == players.len()
            && brute.is_some_and(|share| (0.49..0.51).contains(&share))
            && party.hp(id, 2).is_none()
    };
    players.iter().all(is_in) && players.iter().filter(|&&id| party.game(id).inspect().runs_enemies).count() == 1
}

/// Ends the fight, and checks that everyone has one reward for each of its three enemies.
fn finish(party: &mut Party, by: PlayerId) {
    for index in 0..2 {
        if party.hp(by, index).is_some() {
            party.strike(by, index, 9999);
        }
    }
    party.wait("the clearing", 3000, |party| party.everyone(|id| party.count(id, "encounter_cleared") == 1));
    party.settle().unwrap();
    assert!(party.everyone(|id| party.game(id).rewards_stored() == 3 && party.count(id, "desync") == 0));
}

#[test]
fn a_killed_guest_is_back_in_their_seat_within_three_seconds_with_what_they_were_owed() {
    for (seed, away) in (0..12).zip([0, 3000, 20_000].into_iter().cycle()) {
        let (mut party, [other, crashed]) = fight(seed);
        let seat = party.member(crashed).me().unwrap().seat;
        party.kill(crashed);
        party.strike(HOST, 1, 999);
        party.pass(away);
        let back = restart(&mut party, crashed);
        party.wait("the return", 3000, |party| fighting_together(party, &[HOST, other, back]));
        assert_eq!(party.member(back).me().unwrap().seat, seat);
        finish(&mut party, back);
    }
}

#[test]
fn with_the_host_killed_the_guests_fight_on_within_eight_seconds_and_the_host_rejoins() {
    for (seed, away) in (0..20).zip([500, 2900, 4000, 9000, 90_000].into_iter().cycle()) {
        let (mut party, guests) = fight::<2>(seed);
        let killed = party.now();
        let mut back = None;
        party.kill(HOST);
        if away < 8000 {
            party.pass(away);
            back = Some(restart(&mut party, HOST));
        }
        let left = 8000 - (party.now() - killed).as_millis() as u64;
        party.wait("the succession", left, |party| {
            fighting_together(party, &guests)
                || back.is_some_and(|back| fighting_together(party, &[guests[0], guests[1], back]))
        });
        assert!(guests.iter().all(|&id| party.said(id, "hosts the party now") && party.count(id, "zone_entered") == 2));
        party.pass(away.saturating_sub(8000));
        let back = back.unwrap_or_else(|| restart(&mut party, HOST));
        party.wait("the host's return", 4000, |party| fighting_together(party, &[guests[0], guests[1], back]));
        assert_eq!(party.member(guests[0]).record().unwrap().leader().unwrap().name.as_str(), "Ash");
        finish(&mut party, guests[1]);
    }
}

#[test]
fn a_lone_guest_goes_on_and_a_returning_host_does_not_drop_their_fight() {
    let (mut party, [guest]) = fight(1);
    party.kill(HOST);
    party.wait("the succession", 8000, |party| party.member(guest).hosts() && fighting_together(party, &[guest]));
    let back = restart(&mut party, HOST);
    party.wait("the host's return", 3000, |party| fighting_together(party, &[guest, back]));
    finish(&mut party, back);
}

#[test]
fn a_kill_in_the_hosts_last_moment_pays_everyone_once() {
    for moment in (0..200).step_by(10) {
        let (mut party, guests) = fight::<2>(moment);
        party.strike(guests[0], 1, 999);
        party.pass(moment);
        party.kill(HOST);
        party.wait("the death", 8000, |party| {
            guests.iter().all(|&id| party.hp(id, 1).is_none()) && fighting_together(party, &guests)
        });
        let back = restart(&mut party, HOST);
        party.wait("the host's return", 3000, |party| fighting_together(party, &[guests[0], guests[1], back]));
        finish(&mut party, back);
    }
}

#[test]
fn a_debt_outlives_a_host_who_never_comes_back() {
    let (mut party, [stayer, away]) = fight(1);
    party.kill(away);
    party.strike(HOST, 1, 999);
    party.pass(30_000);
    party.kill(HOST);
    party.wait("the succession", 8000, |party| party.member(stayer).hosts());
    let back = restart(&mut party, away);
    party.wait("the reward", 3000, |party| party.game(back).rewards_stored() == 2);
}

#[test]
fn a_lost_link_comes_back_by_itself() {
    let faults: [fn(&mut Party, PlayerId); 5] = [
        |party, id| party.cut(id, ms(3500)),
        |party, id| party.cut(id, ms(10_000)),
        |party, id| party.cut_one_way(id, true, ms(10_000)),
        |party, id| party.cut_one_way(id, false, ms(10_000)),
        |party, id| party.hold(id, ms(10_000)),
    ];
    for (seed, fault) in (0..20).zip(faults.into_iter().cycle()) {
        let (mut party, [flaky, other]) = fight(seed);
        fault(&mut party, flaky);
        party.strike(other, 1, 999);
        let before = party.hero(flaky).position;
        party.game_mut(flaky).controls.walk = glam::Vec3::X * 0.2;
        party.pass(10_000);
        party.game_mut(flaky).controls.walk = glam::Vec3::ZERO;
        assert!(party.hero(flaky).position.distance(before) > 300.0, "the player could not play on");
        party.wait("the reunion", 5000, |party| fighting_together(party, &[HOST, flaky, other]));
        assert!(
            party.member(HOST).hosts() && party.count(flaky, "zone_entered") == 2 && party.count(flaky, "joined") > 0
        );
        finish(&mut party, flaky);
    }
}

#[test]
fn after_a_partition_there_is_one_party_and_what_died_on_either_side_pays_once() {
    for seed in 0..10 {
        let (mut party, guests) = fight::<3>(seed);
        let side = &guests[..2 + seed as usize % 2];
        party.partition(side, ms(20_000));
        party.pass(9000);
        assert!(fighting_together(&party, side) && party.member(HOST).hosts());
        party.strike(HOST, 1, 999);
        if seed % 3 == 0 {
            party.strike(side[0], 1, 999);
        }
        party.pass(11_000);
        party.wait("the merge", 8000, |party| {
            fighting_together(party, &party.players()) && party.everyone(|id| party.hp(id, 1).is_none())
        });
        assert_eq!(party.member(HOST).hosts(), side.len() == 2, "the larger side wins, and then the founder's");
        assert!(party.everyone(|id| party.count(id, "enemy_died") <= 2));
        finish(&mut party, HOST);
    }
}

#[test]
fn a_host_who_leaves_on_purpose_hands_over_or_ends_the_party() {
    let (mut party, guests) = fight::<2>(1);
    party.leave(HOST, false);
    party.wait("the hand-over", 2000, |party| {
        guests.iter().any(|&id| party.member(id).hosts()) && fighting_together(party, &guests)
    });
    let newcomer = party.join(Setup::new(3, rough()), idle(3));
    party.wait(
        "the founder's old code",
        3000,
        |party| matches!(party.member(newcomer).status(), Status::Ended(it) if it.to_string().contains("not hosting")),
    );

    let (mut party, guests) = fight::<2>(1);
    party.leave(HOST, true);
    party.pass(1000);
    assert!(
        guests.iter().all(|&id| *party.member(id).status()
            == Status::Ended(coop_party::Ending::Goodbye(coop_party::Goodbye::PartyEnded)))
    );
}

#[test]
fn the_story_stays_the_founders_and_their_code_still_works_under_another_host() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.light_beacon();
    party.wait_in("ruins");
    party.kill(HOST);
    party.wait("the succession", 8000, |party| party.member(guest).hosts());
    party.visit(guest, "summit");
    assert!(party.world(guest).story.beacon_lit && !party.saved(guest).beacon_lit);

    let back = restart(&mut party, HOST);
    party.wait_in("summit");
    let newcomer = party.join(Setup::new(2, rough()), idle(2));
    party.wait_in("summit");
    assert!(party.member(guest).hosts() && party.world(newcomer).story.beacon_lit && party.saved(back).beacon_lit);
}

#[test]
fn a_boss_keeps_its_share_and_its_phase_when_its_owner_crashes() {
    let (mut party, guests) = Party::facing::<2>(1, Conditions::new(100, 2), &[Warden]);
    for id in party.players() {
        party.hero(id).invulnerable = 1000.0;
    }
    party.strike(HOST, 0, party.hp(HOST, 0).unwrap() * 6 / 10);
    party.pass(6000);
    party.kill(HOST);
    let end = party.now() + ms(10_000);
    party.wait("the rest of the scene", 11_000, |party| {
        for boss in guests.map(|id| &party.world(id).stage.enemies[0]) {
            assert!(
                boss.enraged
                    && boss.motion != arena_game::EnemyMotion::Roar
                    && (boss.hp * 100 + boss.max_hp / 2) / boss.max_hp == 40
            );
        }
        party.now() > end
    });
    assert_eq!(party.world(guests[0]).stage.enemies[0].max_hp, Warden.life(1) * 17 / 10);
}

#[test]
fn a_party_elects_while_its_heir_is_in_a_long_load() {
    let (mut party, guests) = fight::<2>(1);
    let [heir, other] =
        if party.member(guests[0]).me().unwrap().seat.index() == 1 { guests } else { [guests[1], guests[0]] };
    party.stall(heir, ms(45_000));
    party.kill(HOST);
    party.wait("the other's fight", 8000, |party| party.game(other).inspect().runs_enemies);
    party.wait("the heir", 45_000, |party| fighting_together(party, &guests));
    assert!(party.member(heir).hosts());
}

#[test]
fn a_greeting_from_before_a_crash_does_not_cost_the_seat_but_a_second_game_does() {
    let (mut party, [guest]) = Party::gather(1, Conditions::new(100, 0));
    let stale = party.join(Setup::new(1, Conditions::new(100, 0)), idle(1));
    party.wait("the displacement", 2000, |party| party.member(guest).is_adrift());
    party.kill(stale);
    party.wait_in("hideout");

    party.pass(6000);
    let rival = party.join(Setup::new(1, Conditions::new(100, 0)), idle(1));
    party.pass(6000);
    let has_ended =
        |id| matches!(party.member(id).status(), Status::Ended(why) if why.to_string().contains("another game"));
    assert!(has_ended(guest) && !has_ended(rival));
}

#[test]
fn a_new_host_who_crashes_just_as_a_guest_calls_does_not_turn_that_guest_out() {
    for moment in (0..1200).step_by(60) {
        let (mut party, [heir]) = Party::gather(1, Conditions::default());
        let far = party.join(Setup::new(2, Conditions::new(400, 0)), idle(2));
        party.wait_in("hideout");
        party.kill(HOST);
        party.wait("the heir's hub", 8000, |party| party.member(heir).hosts());
        party.run_for(ms(moment)).unwrap();
        party.kill(heir);
        party.start_again(heir);
        party.run_for(ms(15_000)).unwrap();
        assert_eq!(*party.member(far).status(), Status::Seated, "killed after {moment} ms");
        assert!(!party.member(far).is_adrift(), "killed after {moment} ms");
    }
}

#[test]
fn the_count_of_who_dealt_what_goes_on_under_a_new_host() {
    for crashes in [false, true] {
        let (mut party, guests @ [heir, other]) = fight(1);
        party.strike(other, 1, 5);
        party.pass(1000);
        if crashes {
            party.kill(HOST);
        } else {
            party.leave(HOST, false);
        }
        // This one is on its way when the hub goes.
        party.strike(other, 1, 3);
        party.wait("the succession", 8000, |party| {
            guests.iter().any(|&id| party.member(id).hosts()) && fighting_together(party, &guests)
        });
        party.pass(3000);
        let left = party.hp(heir, 0).unwrap() + party.hp(heir, 1).unwrap();
        finish(&mut party, heir);

        let dealt = |name| party.member(heir).shares().iter().find(|it| it.name == name).map(|it| it.damage);
        let name_of = |id| party.member(id).me().unwrap().name.as_str();
        assert_eq!((dealt(name_of(heir)), dealt(name_of(other))), (Some(left.into()), Some(8)));
    }
}

#[test]
fn what_an_owner_deals_while_cut_off_is_counted() {
    let (mut party, [owner, other]) = fight(1);
    // The host's game stalls, so that a guest comes to run the enemies.
    party.stall(HOST, ms(1000));
    party.wait("the hand-over", 3000, |party| party.game(owner).inspect().runs_enemies);
    party.pass(2000);
    let imp = party.hp(owner, 1).unwrap();
    party.cut(owner, ms(7000));
    party.pass(100);
    party.strike(owner, 1, 9999);
    party.pass(7000);
    party.wait("the return", 8000, |party| fighting_together(party, &[HOST, owner, other]));
    party.wait("the imp's death", 3000, |party| party.hp(other, 1).is_none());
    finish(&mut party, other);

    let name = party.member(owner).me().unwrap().name.as_str();
    let share = party.member(other).shares().iter().find(|it| it.name == name).unwrap();
    assert_eq!(share.damage, u64::from(imp));
}
