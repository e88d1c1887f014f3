//! Proposals that cross or lose their proposer, what a yes brings, and map pings.

use arena_game::{Boon, ItemKind, Rarity};
use coop_party::seam::Command;
use coop_party::{Event, Phase, Request};
use coop_sim::{Conditions, Setup};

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
    for id in [shopper, stayer] {
        party.set_agreeable(id, false);
    }
    party.propose_run(HOST, "rift", 1);
    party.wait("the popup", 200, |party| party.member(shopper).owes_answer());
    party.type_line(shopper, "/buy vigour jewel");
    party.run_for(ms(20)).unwrap();
    party.request(shopper, Request::Answer(true));
    let proposal = |party: &Party| party.member(stayer).record().unwrap().proposal.unwrap();
    let seat = party.member(shopper).me().unwrap().seat;
    party.wait("the answer", 300, |party| proposal(party).answer_of(seat) == Some(true));
    party.request(stayer, Request::Answer(false));

    party.wait("the rift", 3000, |party| party.zone(HOST) == "rift" && party.world(HOST).heroes.len() == 2);
    let puppet = &party.world(HOST).heroes[1];
    assert_eq!((puppet.gear.of(ItemKind::Jewel(Boon::Vigour)), puppet.max_hp), (Some(Rarity::Common), 138));
    assert_eq!([HOST, shopper, stayer].map(|id| party.profile(id).coins), [100, 60, 100]);
    assert_eq!(party.zone(stayer), "hideout");
    for id in party.players() {
        assert_eq!(party.member(id).scaling().to_string(), "life ×1.5, boss ×1.7, packs ×1.2, loot +15%, rarity +10%");
    }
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
    for step in 0..50 {
        party.request(a, Request::Command(Command::new("ping", &format!("120 {step}"))));
    }
    party.run_for(ms(1000)).unwrap();
    for id in party.players() {
        let events = party.events(id).iter().filter(|event| matches!(event, Event::Game(_)));
        let [ping] = &Vec::from_iter(events.map(|event| serde_json::json!(event)))[..] else { panic!("not one ping") };
        assert_eq!([&ping["event"], &ping["name"], &ping["zone"]], ["ping", "Birch", "hideout"]);
        assert_eq!(ping["position"], serde_json::json!([120.0, 0.0, 0.0]));
    }
    let shown = |party: &Party| party.game(b).arena.pings().here().count();
    assert_eq!(shown(&party), 1);
    party.wait("its end", 6000, |party| shown(party) == 0);
}
