//! Forced fights: one mission for all, and one choice after it has failed.

use coop_sim::Setup;
use kh2_adapter::{Choices, Content, FightRow, Function, Growth};
use kh2_standin::Command;
use kh2_standin::chapter::*;
use kh2coop_lab::SimKh2;
use kh2coop_lab::kh2_chapter::{GAME_OVER_MENU, is_in};

use crate::chapter::*;
use crate::stage::*;

fn in_the_trial(orders: u64) -> (Party, [coop_sim::PlayerId; 2]) {
    let (mut party, guests) = Party::in_order(orders);
    party.enter(TRIAL);
    (party, guests)
}

fn fail(party: &mut Party) {
    party.order(HOST, Command::TimerLeft(10));
    party.wait("Game Over", 8000, |party| party.everyone(|id| party.status(id).menu == GAME_OVER_MENU));
}

fn frames_left(party: &Party, id: coop_sim::PlayerId) -> u32 {
    party.mission(id).timer_left.expect("the timer runs")
}

#[test]
fn a_latecomer_gets_the_hosts_counter_gauge_timer_and_wave() {
    for orders in ORDERS {
        let (mut party, [birch]) = Party::in_order(orders);
        party.enter(TRIAL);
        party.fight(birch, |game| game.deaths.len() == 4);
        let cedar = party.join(Setup::new(2, link()), varied(2, orders));
        party.order(cedar, Command::Truce(true));
        party.wait_in(room(TRIAL));
        party.run_for(ms(2000)).unwrap();
        let hosts = party.mission(HOST);
        assert!(hosts.counters[0] >= 4 && hosts.gauges[0] > 40.0, "{hosts:?}");
        for guest in [birch, cedar] {
            let own = party.mission(guest);
            assert_eq!((own.counters, own.gauges), (hosts.counters, hosts.gauges));
            assert!(frames_left(&party, guest).abs_diff(frames_left(&party, HOST)) < 30);
            assert_eq!(health(&party, guest), health(&party, HOST));
        }
        party.fight_on_to(LAIR);
        assert!(party.everyone(|id| party.status(id).bonuses == [TRIAL_BONUS]));
    }
}

#[test]
fn a_count_down_takes_longer_by_the_hosts_setting_for_each_friend() {
    for (timers, frames_in_ten_seconds) in [(0, 600), (10, 500), (50, 300)] {
        let choices = Choices { growth: Growth { timers, ..Growth::default() }, ..Choices::default() };
        let (mut party, [guest, _]) =
            Party::of(SimKh2::with(options(0, 0), choices, &[]), [varied(1, 0), varied(2, 0)]);
        party.enter(TRIAL);
        let before = [HOST, guest].map(|id| frames_left(&party, id));
        party.run_for(ms(10_000)).unwrap();
        for (id, before) in [HOST, guest].into_iter().zip(before) {
            let passed = before - frames_left(&party, id);
            assert!(passed.abs_diff(frames_in_ten_seconds) < 20, "{timers}%: {passed}");
        }
    }
}

#[test]
fn a_guests_own_failure_neither_ends_its_mission_nor_freezes_it() {
    let (mut party, [guest, _]) = in_the_trial(0);
    party.order(guest, Command::TimerLeft(0));
    party.run_for(ms(12_000)).unwrap();
    let mission = party.mission(guest);
    assert!(!mission.failed && !mission.locked && !party.status(guest).game_over, "{mission:?}");
    party.fight_on_to(LAIR);
    assert_eq!(party.status(guest).bonuses, [TRIAL_BONUS]);
}

#[test]
fn only_the_host_chooses_after_a_failure_and_all_follow() {
    for (choice, next) in [(Command::Retry, TRIAL), (Command::QuitMission, GATE), (Command::Continue, TRIAL)] {
        let (mut party, [guest, _]) = in_the_trial(0xFF);
        fail(&mut party);
        assert!(party.play(guest, choice.clone()).game_over && party.said(guest, "The host chooses for everyone"));
        party.order(HOST, choice);
        party.wait("play", 15_000, |party| party.everyone(|id| !party.status(id).game_over));
        party.wait_in(room(next));
        assert!(party.everyone(|id| party.status(id).game_overs == 1));
    }
}

#[test]
fn from_the_pause_a_guest_cannot_quit_and_the_host_takes_everyone_along() {
    let (mut party, [guest, _]) = in_the_trial(0);
    party.play(guest, Command::QuitMission);
    party.run_for(ms(3000)).unwrap();
    assert!(party.everyone(|id| is_in(&party.status(id), TRIAL)));
    party.order(HOST, Command::QuitMission);
    party.wait_in(room(GATE));
}

#[test]
fn a_guest_may_choose_when_the_host_has_gone_or_has_not_chosen_for_a_minute() {
    for host_goes in [true, false] {
        let (mut party, [guest, _]) = in_the_trial(0);
        fail(&mut party);
        if host_goes {
            party.kill(HOST);
        }
        party.wait("the wait's end", if host_goes { 10_000 } else { 61_000 }, |party| party.said(guest, "so you may"));
        party.order(guest, Command::Retry);
        party.wait("the retry", 3000, |party| party.status(guest).retries == 1);
    }
}

#[test]
fn when_all_are_down_mickey_stays_away_and_the_hosts_continue_starts_the_boss_again() {
    let (mut party, _) = Party::in_the_lair(0);
    party.order_all(&Command::Hurt(1000));
    party.wait("Game Over", 8000, |party| party.status(HOST).menu == GAME_OVER_MENU);
    party.order(HOST, Command::Continue);
    party.wait("the next try", 15_000, |party| {
        party.everyone(|id| party.me(id).hp == party.me(id).max_hp && party.status(id).boss.is_some())
    });
    assert!(party.everyone(|id| party.status(id).mickeys == 0));
}

#[test]
fn a_guest_whose_link_is_down_at_the_ending_still_plays_it() {
    let (mut party, [birch, _]) = in_the_trial(0);
    party.fight(HOST, |game| game.deaths.len() == 5);
    party.order(HOST, Command::Truce(false));
    party.order(HOST, Command::Fight);
    party.wait("the last enemy's wound", 20_000, |party| party.status(HOST).enemies.iter().all(|it| it.hp <= 20));
    party.cut(birch, ms(2500));
    party.wait_in(room(LAIR));
    assert_eq!(party.status(birch).bonuses, [TRIAL_BONUS]);
}

/// The stand-in has no pickups, so a guest's gauge is raised by the game's own setter, as one would.
#[test]
fn with_its_rule_what_a_guest_picks_up_fills_the_gauge() {
    for (guests_fill_gauges, level) in [(false, 40.0), (true, 55.0)] {
        let row = FightRow { room: [6, 4], programs: vec![TRIAL[4]], guests_fill_gauges, ..FightRow::default() };
        let content = Content { fights: vec![row], ..Content::default() };
        let game = |index| SimKh2::with_content(options(index, 0), Choices::default(), &[], content.clone());
        let (mut party, [guest]) = Party::of(game(0), [game(1)]);
        party.enter(TRIAL);
        let pickup = kh2_standin::Call { float: [55.0, 0.0, 0.0, 0.0], ..Default::default() };
        party.game(guest).stand_in.game.body(Function::SetMissionGauge.rva(), pickup);
        party.run_for(ms(1000)).unwrap();
        assert!(party.everyone(|id| party.mission(id).gauges[0] == level));
    }
}

#[test]
fn a_host_who_is_down_when_the_time_runs_out_can_choose_retry() {
    let (mut party, _) = in_the_trial(0);
    party.play(HOST, Command::Hurt(1000));
    assert!(party.said(HOST, "is down"));
    fail(&mut party);
    party.order(HOST, Command::Retry);
    party.wait("play", 15_000, |party| party.everyone(|id| !party.status(id).game_over));
}

#[test]
fn a_guest_who_loads_the_second_try_before_the_host_neither_fails_nor_retries_again() {
    for has_failed in [true, false] {
        let (mut party, guests) = in_the_trial(0);
        if has_failed {
            fail(&mut party);
        } else {
            party.play(guests[0], PAUSE);
        }
        party.order(HOST, Command::Retry);
        party.wait("the host's choice", 3000, |party| party.status(HOST).retries == 1);
        party.run_for(ms(100)).unwrap();
        party.stall(HOST, ms(1500));
        party.run_for(ms(8000)).unwrap();
        party.play(guests[0], PAUSE);
        let game = party.status(guests[0]);
        assert_eq!((game.retries, game.game_overs), (1, has_failed.into()));
    }
}
