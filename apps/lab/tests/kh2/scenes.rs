//! The host's cutscenes: watched on each PC, waited for, and skipped.

use coop_party::Request;
use coop_sim::Setup;
use kh2_standin::Command;

use crate::stage::*;

fn seen(party: &Party) -> Vec<usize> {
    party.players().into_iter().map(|id| party.status(id).cutscenes.len()).collect()
}

fn is_over(party: &Party, flag: u16) -> bool {
    party.everyone(|id| party.status(id).flags == [flag] && party.status(id).settled && !party.status(id).in_cutscene)
}

#[test]
fn a_scene_that_begins_with_a_load_plays_once_on_each_pc_and_never_for_a_late_joiner() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::in_order(orders);
        party.order(HOST, door_to(THRONE));
        party.wait("the host's scene", 10_000, |party| party.status(HOST).in_cutscene);
        party.wait("the guest's", 200, |party| party.status(guest).in_cutscene);
        party.wait("its end", 10_000, |party| is_over(party, THRONE_SEEN));
        party.run_for(ms(2000)).unwrap();
        assert!(party.status(guest).loads == party.status(HOST).loads && !party.said(guest, "cannot watch"));

        party.join(Setup::new(2, link()), varied(2, orders));
        party.wait("the late joiner", 10_000, |party| is_over(party, THRONE_SEEN));
        party.run_for(ms(2000)).unwrap();
        spread_out(&mut party);
        assert_eq!(seen(&party), [1, 1, 0]);
        assert!(party.everyone(|id| (party.status(id).steam_writes > 0) == (id == HOST)));
    }
}

#[test]
fn a_guest_whose_scene_ends_before_the_hosts_story_has_arrived_does_not_see_it_again() {
    for orders in ORDERS {
        let (mut party, [guest]) = Party::in_order(orders);
        party.order(HOST, door_to(THRONE));
        party.wait("the scene", 10_000, |party| party.status(guest).in_cutscene);
        party.stall(HOST, ms(3000));
        party.wait("its end", 15_000, |party| is_over(party, THRONE_SEEN));
        party.run_for(ms(3000)).unwrap();
        spread_out(&mut party);
        assert_eq!(seen(&party), [1, 1]);
    }
}

#[test]
fn the_majority_skips_it_on_every_pc_however_soon_they_ask() {
    for orders in ORDERS {
        let (mut party, [a, b]) = Party::in_order(orders);
        party.order(HOST, door_to(THRONE));
        party.wait("the scene", 10_000, |party| party.everyone(|id| party.member(id).watches_scene().is_some()));
        party.request(a, Request::Skip);
        party.run_for(ms(1000)).unwrap();
        assert!(party.everyone(|id| party.status(id).in_cutscene));
        party.request(b, Request::Skip);
        party.wait("the skip", 1000, |party| party.everyone(|id| party.status(id).cutscenes_skipped == 1));
        party.wait("its end", 3000, |party| is_over(party, THRONE_SEEN));

        // The game's clock still has the last scene's time when the next begins.
        party.order(HOST, Command::Warp([5, 5, 0, 0, 0, 1]));
        party.wait_in(CHAPEL);
        party.tamper(HOST, |orders| orders.scene.iter_mut().for_each(|scene| scene.skip = true));
        party.order(HOST, STORY_AREA);
        party.wait("the next skip", 3000, |party| party.status(HOST).cutscenes_skipped == 2);
    }
}

#[test]
fn a_story_area_waits_for_the_host_and_then_plays_for_those_who_are_there_while_the_others_wait() {
    for (orders, free) in [(0, false), (0xFF, true)] {
        let (mut party, [near, other]) = Party::in_order(orders);
        party.order(HOST, door_to(CHAPEL));
        party.wait_in(CHAPEL);
        if free {
            party.travel_freely();
            party.order(other, Command::Door(0));
            party.wait_at(&[(other, START)]);
        }
        party.play(near, STORY_AREA);
        assert!(party.member(near).is_at_trigger() && party.said(near, "Only Ash can move the story on"));

        party.order(HOST, STORY_AREA);
        party.wait("the scene", 3000, |party| party.member(other).watches_scene().is_some());
        party.order(other, Command::WalkTo([900.0, 0.0]));
        let waiting = party.play(other, Command::Hurt(9)).player.unwrap();
        assert!(waiting.hp == 60 && waiting.position[0] < 20.0);
        assert_eq!(party.said(other, "cannot watch"), free);

        party.wait("its end", 10_000, |party| is_over(party, CHAPEL_SEEN));
        party.run_for(ms(1000)).unwrap();
        spread_out(&mut party);
        assert_eq!(seen(&party), [1, 1, usize::from(!free)]);
        let before = party.me(other).hp;
        assert_eq!(party.play(other, Command::Hurt(9)).player.unwrap().hp, before - 9);
    }
}
