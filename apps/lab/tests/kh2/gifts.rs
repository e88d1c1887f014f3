//! The story's rewards: from each player's own game, made up for those who were away, and never twice.

use coop_sim::Setup;
use kh2_standin::Command;
use kh2_standin::chapter::*;
use kh2coop_lab::kh2_chapter::{GAME_OVER_MENU, is_in, rewards};

use crate::chapter::*;
use crate::stage::*;

fn walk_into_the_scene(party: &mut Party, host: coop_sim::PlayerId) {
    party.order(host, Command::Warp([GATE[0], GATE[1], 0, 0xFFFF, 0xFFFF, 0xFFFF]));
    party.wait("the gate", 15_000, |party| party.everyone(|id| is_in(&party.status(id), GATE)));
    party.run_for(ms(1000)).unwrap();
    party.order(host, Command::WalkTo(GATE_SCENE));
    party.wait("the trial", 20_000, |party| party.everyone(|id| is_in(&party.status(id), TRIAL)));
}

#[test]
fn a_guest_who_was_away_is_given_the_scenes_items_and_told_of_the_bonuses() {
    for orders in ORDERS {
        let (mut party, []) = Party::in_order(orders);
        walk_into_the_scene(&mut party, HOST);
        party.fight_on_to(AFTERMATH);
        party.run_for(ms(10_000)).unwrap();
        let guest = party.join(Setup::new(1, link()), varied(1, orders));
        party.wait("the news", 15_000, |party| party.said(guest, "their Get Bonus cannot be made up: 2"));
        party.run_for(ms(6000)).unwrap();
        assert_eq!(rewards(&party.status(guest)), [1, 1, 1, 0, 0]);
        assert!(party.said(guest, "scenes that you missed: 1"));
        assert!(party.said(guest, "that you lacked: 2") && party.status(guest).cutscenes.is_empty());
    }
}

#[test]
fn a_guest_who_was_away_is_told_of_an_ability_that_cannot_be_made_up() {
    let teaching = |index| {
        let options = kh2_standin::Options { gate_teaches: true, ..options(index, 0) };
        kh2coop_lab::SimKh2::with(options, Default::default(), &[])
    };
    let (mut party, []) = Party::of(teaching(0), []);
    walk_into_the_scene(&mut party, HOST);
    party.fight_on_to(AFTERMATH);
    let guest = party.join(Setup::new(1, link()), teaching(1));
    party.wait("the news", 25_000, |party| party.said(guest, "abilities cannot be made up: 1"));
    assert_eq!(rewards(&party.status(guest))[..3], [1, 1, 1]);
}

#[test]
fn a_host_whose_save_is_from_before_the_scene_plays_it_again_and_the_guests_get_nothing_twice() {
    for orders in ORDERS {
        let (mut party, guests) = Party::in_order::<2>(orders);
        party.play(HOST, Command::Save);
        walk_into_the_scene(&mut party, HOST);
        party.fight_on_to(LAIR);
        party.kill(HOST);
        party.run_for(ms(8000)).unwrap();
        let host = party.restart(HOST, party.game(HOST).restarted());
        party.order(host, Command::Load);
        party.wait("the way back", 30_000, |party| party.everyone(|id| party.status(id).location[..2] == START));
        assert!(party.said(host, "the party comes back to you"));
        party.run_for(ms(2000)).unwrap();
        walk_into_the_scene(&mut party, host);
        party.fight_on_to(AFTERMATH);
        party.run_for(ms(12_000)).unwrap();
        for id in guests.into_iter().chain([host]) {
            assert_eq!(rewards(&party.status(id)), [1; 5]);
        }
    }
}

#[test]
fn a_guest_who_is_in_a_menu_as_the_scene_starts_is_brought_along_and_gets_its_items() {
    let (mut party, [guest]) = Party::in_order(0);
    party.order(HOST, Command::Warp(GATE));
    party.wait_in(room(GATE));
    party.play(guest, PAUSE);
    party.order(HOST, Command::WalkTo(GATE_SCENE));
    party.wait("the trial", 20_000, |party| is_in(&party.status(HOST), TRIAL));
    party.order(guest, PAUSE);
    party.fight_on_to(AFTERMATH);
    party.run_for(ms(12_000)).unwrap();
    assert_eq!(rewards(&party.status(guest)), [1; 5]);
}

/// The stand-in has no dialogue, so the game is made to raise the gate's signal as one would.
fn start_the_scene_by_talking(party: &mut Party, id: coop_sim::PlayerId) {
    const WALKED_IN: u64 = 0x65;
    const STORY_GROUP: u64 = 4;
    const FROM_A_DIALOGUE: u64 = 0x3B_CFBB;
    party.order(HOST, Command::Warp(GATE));
    party.wait_in(room(GATE));
    let game = party.game(id);
    let machine = game.stand_in.machine();
    let return_address = kh2_adapter::Machine::base(&machine) + FROM_A_DIALOGUE;
    let call =
        kh2_adapter::Call { int: [WALKED_IN, STORY_GROUP, 0, 0, 0, 0, 0, 0], return_address, ..Default::default() };
    game.kh2.on_hook(&machine, kh2_adapter::Function::RoomSignal, call);
}

#[test]
fn a_scene_that_the_host_starts_by_talking_plays_for_the_guests() {
    let (mut party, [guest]) = Party::in_order(0);
    start_the_scene_by_talking(&mut party, HOST);
    party.wait_in(room(TRIAL));
    assert_eq!(party.status(guest).cutscenes, ["gate"]);
}

#[test]
fn a_guest_who_starts_a_scene_by_talking_gets_its_items_once() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::in_order(orders);
        start_the_scene_by_talking(&mut party, guest);
        party.run_for(ms(20_000)).unwrap();
        assert_eq!(party.status(guest).cutscenes, ["gate"]);
        walk_into_the_scene(&mut party, HOST);
        party.run_for(ms(6000)).unwrap();
        assert!(party.everyone(|id| rewards(&party.status(id)) == [1, 1, 0, 0, 0]));
    }
}

#[test]
fn a_guest_whose_own_story_has_had_a_scene_is_not_given_its_items_for_having_missed_the_hosts() {
    let (mut party, []) = Party::in_order(0);
    walk_into_the_scene(&mut party, HOST);
    let mut game = varied(1, 0);
    let idle = || Command::Idle;
    play_alone(&mut game, &[Command::Truce(true), Command::Warp(GATE), Command::WalkTo(GATE_SCENE), idle(), idle()]);
    // As if it had been played without the mod.
    game.kh2.set_scene_gifts(&[]);
    assert_eq!(rewards(&game.status()), [1, 1, 0, 0, 0]);
    let guest = party.join(Setup::new(1, link()), game);
    party.order(HOST, Command::QuitMission);
    party.run_for(ms(15_000)).unwrap();
    assert!(party.everyone(|id| is_in(&party.status(id), GATE)));
    assert_eq!(rewards(&party.status(guest)), [1, 1, 0, 0, 0]);
}

#[test]
fn after_a_split_the_party_comes_to_the_hosts_story_whichever_side_has_won_a_fight() {
    for host_wins in [true, false] {
        let (mut party, guests) = Party::in_order::<2>(0);
        walk_into_the_scene(&mut party, HOST);
        party.run_for(ms(2000)).unwrap();
        party.cut(HOST, ms(25_000));
        let winners = if host_wins { &[HOST][..] } else { &guests };
        for &id in winners {
            party.order(id, Command::Truce(false));
            party.order(id, Command::Fight);
        }
        party.wait("the win", 24_000, |party| winners.iter().all(|&id| is_in(&party.status(id), LAIR)));
        party.order_all(&Command::Idle);
        party.order_all(&Command::Truce(true));
        party.wait("the reunion", 40_000, |party| party.said(HOST, "the party comes back to you"));
        party.wait_in(room(if host_wins { LAIR } else { TRIAL }));
        party.fight_on_to(AFTERMATH);
        assert_eq!(party.status(HOST).bonuses, [TRIAL_BONUS, LAIR_BONUS]);
        assert!(guests.iter().all(|&id| party.status(id).bonuses.len() == if host_wins { 1 } else { 2 }));
    }
}

#[test]
fn a_game_that_only_says_that_it_has_given_magic_is_not_asked_again() {
    let (mut party, []) = Party::in_order(0);
    walk_into_the_scene(&mut party, HOST);
    let options = kh2_standin::Options { flaw: Some(kh2_standin::Flaw::MagicIsNotAdded), ..options(1, 0) };
    let guest = party.join(Setup::new(1, link()), kh2coop_lab::SimKh2::with(options, Default::default(), &[]));
    party.wait("the news", 15_000, |party| party.said(guest, "is now off: the story's rewards"));
    assert!(!party.said(guest, "You are given"));
}

#[test]
fn an_item_that_was_made_up_in_a_fight_is_there_once_after_each_retry() {
    for orders in ORDERS {
        let (mut party, []) = Party::in_order(orders);
        walk_into_the_scene(&mut party, HOST);
        let guest = party.join(Setup::new(1, link()), varied(1, orders));
        party.order(guest, Command::Truce(true));
        for tries in 1..=2 {
            party.run_for(ms(12_000)).unwrap();
            assert_eq!(rewards(&party.status(guest)), [1, 1, 0, 0, 0]);
            party.order(HOST, Command::TimerLeft(10));
            party.run_for(ms(4000)).unwrap();
            party.order(HOST, Command::Retry);
            party.wait("the retry", 8000, |party| party.status(guest).retries == tries);
        }
    }
}

#[test]
fn what_the_hosts_continue_takes_back_is_not_made_up_to_a_guest_who_goes_first() {
    let going_back = |index| {
        let options = kh2_standin::Options { continue_goes_back: true, ..options(index, 0) };
        kh2coop_lab::SimKh2::with(options, Default::default(), &[])
    };
    for lead in [0, 400, 6000] {
        let (mut party, [birch, cedar]) = Party::of(going_back(0), [going_back(1), going_back(2)]);
        walk_into_the_scene(&mut party, HOST);
        party.fight_on_to(LAIR);
        // Their friends' bodies are not there yet, so each falls alone, and chooses alone.
        party.order_all(&Command::Hurt(1000));
        party.wait("Game Over", 8000, |party| party.everyone(|id| party.status(id).menu == GAME_OVER_MENU));
        party.order(cedar, Command::Continue);
        party.run_for(ms(lead)).unwrap();
        // The host's load waits for a friend whose game has died.
        party.kill(birch);
        party.order(HOST, Command::Continue);
        party.run_for(ms(15_000)).unwrap();
        for id in [HOST, cedar] {
            assert!(is_in(&party.status(id), GATE));
            assert_eq!(rewards(&party.status(id)), [0; 5], "{lead} ms");
        }
        assert!(!party.said(cedar, "cannot be made up"), "{lead} ms");
    }
}
