//! A boss and one guest: grabs and reaction commands, and their limits.

use coop_party::Event;
use coop_sim::PlayerId;
use kh2_adapter::FightRow;
use kh2_standin::chapter::*;
use kh2_standin::{BossMove, Command};

use crate::chapter::*;
use crate::stage::*;

fn with_a_guest_held(orders: u64) -> (Party, [PlayerId; 2]) {
    let (mut party, [held, other]) = Party::in_the_lair(orders);
    party.draw_the_boss(held);
    party.order(HOST, Command::Boss(BossMove::Grab));
    party.wait("the grab", 8000, |party| party.status(held).captured);
    (party, [held, other])
}

fn assert_walks(party: &mut Party, id: PlayerId) {
    party.order(id, Command::WalkTo([-200.0, 0.0]));
    party.wait("a walk", 6000, |party| party.me(id).position[0] < -170.0);
}

#[test]
fn a_grab_hurts_its_guest_and_lets_go() {
    for orders in ORDERS {
        let (mut party, [held, _]) = with_a_guest_held(orders);
        let pauses = |party: &Party| party.events(held).iter().filter(|it| matches!(it, Event::Paused { .. })).count();
        let before = pauses(&party);
        party.wait("its end", 4000, |party| !party.status(held).captured);
        assert_eq!(party.me(held).max_hp - party.me(held).hp, 2);
        assert_walks(&mut party, held);
        assert_eq!(pauses(&party), before);
    }
}

#[test]
fn the_others_see_a_grabs_motion_on_a_guest_or_the_host_and_see_it_end() {
    for (orders, grabs_the_host) in ORDERS.into_iter().flat_map(|orders| [(orders, false), (orders, true)]) {
        let (mut party, [guest, onlooker]) = Party::in_the_lair(orders);
        let victim = if grabs_the_host { HOST } else { guest };
        party.order(victim, Command::Truce(false));
        if !grabs_the_host {
            party.draw_the_boss(guest);
        }
        party.order(HOST, Command::Boss(BossMove::Grab));
        party.wait("the grab", 8000, |party| party.status(victim).captured);
        party.run_for(ms(1000)).unwrap();
        assert_eq!(party.shows(onlooker, victim).unwrap().motion, party.me(victim).motion);
        party.wait("its end", 4000, |party| !party.status(victim).captured);
        assert_walks(&mut party, victim);
        party.run_for(ms(1000)).unwrap();
        let shown = party.shows(onlooker, victim).unwrap();
        assert_eq!((shown.motion, shown.held), (0, false));
    }
}

#[test]
fn a_grab_reads_the_held_guests_stick_and_buttons_and_not_the_hosts() {
    for presser_is_held in [true, false] {
        let (mut party, [held, _]) = with_a_guest_held(0);
        let presser = if presser_is_held { held } else { HOST };
        party.order(presser, Command::WalkTo([-9000.0, 0.0]));
        for _ in 0..3 {
            party.order(presser, Command::Press(kh2_standin::CIRCLE));
        }
        party.run_for(ms(1300)).unwrap();
        assert_eq!(party.status(held).captured, !presser_is_held);
        assert_eq!(party.boss(HOST).struggle[0] < -0.9, presser_is_held);
    }
}

#[test]
fn a_vacuum_pulls_everyone_and_its_push_is_for_the_one_whom_the_boss_is_after() {
    for orders in ORDERS {
        let (mut party, [hero, other]) = Party::in_the_lair(orders);
        party.draw_the_boss(hero);
        party.order(hero, Command::Idle);
        let gap =
            |party: &Party, id| glam::Vec3::from(party.me(id).position).distance(party.boss(HOST).body.position.into());
        let before = gap(&party, other);
        party.order(HOST, Command::Boss(BossMove::Whirl));
        party.wait("the vacuums", 2000, |party| party.everyone(|id| party.status(id).vacuums == 1));
        party.wait("their end", 5000, |party| party.everyone(|id| party.status(id).vacuums == 0));
        party.run_for(ms(500)).unwrap();
        assert!(gap(&party, other) < before - 300.0);
        let calls = |name| [hero, other].map(|id| party.status(id).script_calls.get(name).copied());
        assert_eq!([calls("6/1"), calls("1/146")], [[Some(1), Some(1)], [Some(1), None]]);
    }
}

#[test]
fn a_guests_vacuum_ends_when_the_game_that_made_it_goes() {
    let (mut party, [guest, _]) = Party::in_the_lair(0);
    party.order(HOST, Command::Boss(BossMove::Whirl));
    party.wait("the vacuum", 2000, |party| party.status(guest).vacuums == 1);
    party.kill(HOST);
    party.wait("its end", 12_000, |party| party.status(guest).vacuums == 0);
}

#[test]
fn a_held_guest_is_let_go_when_the_link_drops_or_the_host_dies() {
    for host_dies in [false, true] {
        let (mut party, [held, _]) = with_a_guest_held(0xFF);
        if host_dies {
            party.kill(HOST);
        } else {
            party.cut(held, ms(6000));
        }
        party.wait("its end", 12_000, |party| !party.status(held).captured);
        party.run_for(ms(8000)).unwrap();
        assert_walks(&mut party, held);
    }
}

#[test]
fn the_others_finishers_do_not_break_a_hold_or_kill_in_it() {
    for orders in ORDERS {
        let frail = |index| {
            let options = kh2_standin::Options { toughness: -90, ..options(index, orders) };
            kh2coop_lab::SimKh2::with(options, Default::default(), &[])
        };
        let (mut party, guests) = Party::of(frail(0), [frail(1), frail(2)]);
        party.enter_the_lair();
        let [held, other] = guests;
        party.order(held, Command::Finishers(false));
        party.order(held, Command::Fight);
        party.wait("its last HP", 60_000, |party| party.boss(HOST).body.hp == 1);
        party.order(held, Command::Idle);
        party.order(other, Command::WalkTo([0.0, 950.0]));
        party.run_for(ms(6000)).unwrap();
        party.order(HOST, Command::Boss(BossMove::Grab));
        party.wait("the grab", 8000, |party| party.status(held).captured);
        party.order(other, Command::Fight);
        party.wait("a finisher", 3000, |party| party.status(other).hits_landed == 3);
        assert!(party.status(held).captured && party.boss(HOST).body.hp == 1);
        party.fight_on_to(AFTERMATH);
    }
}

#[test]
fn each_kind_of_offer_goes_to_the_guest_whom_the_boss_is_after_and_one_press_counts() {
    for orders in ORDERS {
        let (mut party, [hero, other]) = Party::in_the_lair(orders);
        party.draw_the_boss(hero);
        for presses in 1..=2 {
            party.order(hero, Command::Idle);
            party.order(HOST, Command::Boss(BossMove::Daze));
            party.wait("the offer", 3000, |party| party.status(hero).offer == Some(DAZE_REACTION));
            assert_eq!([HOST, other].map(|id| party.status(id).offer), [None; 2]);
            party.order_all(&Command::React);
            party.run_for(ms(4000)).unwrap();
            assert_eq!([HOST, hero].map(|id| party.status(id).reactions.len()), [presses, 0]);
            assert_eq!(party.status(hero).offer, None);
        }
    }
}

#[test]
fn an_offer_that_is_not_taken_goes_away() {
    let (mut party, [hero, _]) = Party::in_the_lair(0);
    party.draw_the_boss(hero);
    for _ in 0..2 {
        party.order(HOST, Command::Boss(BossMove::Daze));
        party.wait("the offer", 3000, |party| party.status(hero).offer.is_some());
        party.wait("its end", 4000, |party| party.status(hero).offer.is_none());
    }
}

#[test]
fn a_guest_can_use_the_reaction_command_on_a_projectile() {
    let (mut party, [hero, _]) = Party::in_the_lair(0);
    party.order(hero, Command::Finishers(false));
    party.order(hero, Command::Fight);
    party.wait("the second phase", 120_000, |party| party.status(hero).lights == 1);
    party.draw_the_boss(hero);
    party.order(hero, Command::React);
    party.play(HOST, Command::Boss(BossMove::Projectile));
    assert_eq!(Vec::from_iter(party.status(HOST).reactions.iter().map(|it| it.command)), [BOLT_REACTION]);
}

#[test]
fn a_script_that_moves_the_player_moves_everyone_only_by_its_fights_rule() {
    for (moves_everyone, expected) in [(false, [false, true, false]), (true, [true; 3])] {
        let change = if moves_everyone { |row| Some(FightRow { moves_everyone: true, ..row }) } else { Some };
        let (mut party, [hero, other]) = Party::of(with_table(0, change), [1, 2].map(|it| with_table(it, change)));
        party.enter_the_lair();
        party.draw_the_boss(hero);
        party.order(hero, Command::Idle);
        party.play(HOST, Command::Boss(BossMove::Banish));
        let is_there = |id| glam::Vec3::from(party.me(id).position).distance(SECOND_ARENA.into()) < 100.0;
        assert_eq!([HOST, hero, other].map(is_there), expected, "{:?}", party.me(hero));
    }
}
