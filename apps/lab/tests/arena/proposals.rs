//! Proposals that cross or lose their proposer, what a yes brings, and map pings.

use arena_game::{Boon, ItemKind, Rarity};
use coop_core::{Event, Phase, Request, Scaling};
use coop_sim::{Conditions, Setup};
use glam::Vec3;

use crate::stage::*;

#[test]
fn of_two_at_once_the_first_to_arrive_stands_and_the_other_is_told() {
    let (mut party, [a, b]) = well_off(1, Conditions::new(200, 0));
    party.propose_run(a, "rift", 1);
    party.propose_run(b, "reality", 1);
    party.wait("one of them", 3000, |party| party.everyone(|id| ["rift", "reality"].contains(&&*party.zone(id))));
    let loser = if party.zone(HOST) == "rift" { b } else { a };
    assert!(party.said(loser, "A proposal is open already") && party.everyone(|id| party.count(id, "proposal") == 1));
    assert_eq!(party.profile(loser).shards, 2);
}

#[test]
fn a_proposer_who_leaves_drops_or_takes_it_back_cancels_it_and_pays_nothing() {
    for why in ["left", "is gone", "took it back"] {
        let (mut party, [proposer, other]) = well_off(1, distant());
        party.set_agreeable(other, false);
        party.propose_run(proposer, "reality", 1);
        party.wait("the popup", 1000, |party| party.everyone(|id| party.count(id, "proposal") == 1));
        match why {
            "left" => party.leave(proposer, false),
            "is gone" => party.kill(proposer),
            _ => party.request(proposer, Request::Answer(false)),
        }
        party.hear(other, &format!("The proposal is cancelled: Birch {why}."));
        assert_eq!((party.member(HOST).record().unwrap().phase, party.profile(proposer).shards), (Phase::Hideout, 2));
    }
}

#[test]
fn at_200_ms_the_popup_shows_each_answer_and_what_was_just_bought_counts() {
    let (mut party, [shopper, stayer]) = well_off(1, Conditions::new(200, 0));
    [shopper, stayer].into_iter().for_each(|id| party.set_agreeable(id, false));
    party.propose_run(HOST, "rift", 1);
    party.wait("the popup", 200, |party| party.member(shopper).owes_answer());
    party.type_line(shopper, "/buy vigour jewel");
    party.run_for(ms(20)).unwrap();
    party.request(shopper, Request::Answer(true));
    let answers = |party: &Party| party.member(stayer).record().unwrap().proposal.unwrap().answers;
    let seat = party.member(shopper).me().unwrap().seat;
    party.wait("the answer", 300, |party| answers(party)[seat.index()] == Some(true));
    party.request(stayer, Request::Answer(false));

    party.wait("the rift", 3000, |party| party.zone(HOST) == "rift" && party.world(HOST).heroes.len() == 2);
    let puppet = &party.world(HOST).heroes[1];
    assert_eq!((puppet.gear.of(ItemKind::Jewel(Boon::Vigour)), puppet.max_hp), (Some(Rarity::Common), 138));
    assert_eq!([HOST, shopper, stayer].map(|id| party.profile(id).coins), [100, 60, 100]);
    let of_two = Scaling::new(2, Default::default());
    assert!(party.zone(stayer) == "hideout" && party.everyone(|id| party.member(id).scaling() == of_two));
}

#[test]
fn a_leader_who_leaves_a_run_leaves_neither_the_party_nor_ends_the_run() {
    let (mut party, [guest]) = well_off(1, distant());
    party.propose_run(HOST, "rift", 1);
    party.wait_in("rift");
    party.go(HOST, "hideout");
    party.wait("home", 4000, |party| {
        party.zone(HOST) == "hideout" && party.game(guest).arena.world().stage.progress.wave == 1
    });
    let newcomer = party.join(Setup::new(2, distant()), idle(2));
    party.wait("the newcomer", 3000, |party| party.world(HOST).heroes.len() == 2);
    assert_eq!(
        (party.zone(guest), party.zone(newcomer), party.count(guest, "member_left")),
        ("rift".into(), "hideout".into(), 0)
    );
}

#[test]
fn a_ping_shows_for_a_while_to_those_in_its_zone_and_a_flood_of_them_is_cut() {
    let (mut party, [a, b]) = well_off(1, distant());
    (0..50).for_each(|step| party.request(a, Request::Ping(Some(Vec3::new(120.0, 0.0, step as f32)))));
    party.run_for(ms(1000)).unwrap();
    let is_it = |event: &Event| matches!(event, Event::Ping { name, zone, position: [120.0, 0.0, 0.0], .. } if name == "Birch" && zone == "hideout");
    assert!(party.everyone(|id| party.count(id, "ping") == 1 && party.events(id).iter().any(is_it)));
    assert_eq!(party.member(b).map_pings().count(), 1);
    party.wait("its end", 6000, |party| party.member(b).map_pings().count() == 0);
}
