//! What players are told of each other when links and hosts come and go.

use coop_party::{ChatLine, Event, Name, Request};
use coop_sim::PlayerId;

use crate::stage::*;

fn say(party: &mut Party, id: PlayerId, text: &str) {
    party.request(id, Request::Say(ChatLine::new(text).unwrap()));
}

fn chat(party: &Party, id: PlayerId) -> Vec<String> {
    let lines = party.events(id).iter().filter(|event| matches!(event, Event::Chat { .. }));
    let mut lines = Vec::from_iter(lines.map(Event::to_string));
    lines.sort();
    lines
}

#[test]
fn chat_that_is_sent_into_a_dead_link_arrives_once_when_it_is_back() {
    for seed in 0..4 {
        let (mut party, [birch, cedar]) = Party::gather(seed, rough());
        party.cut([birch, HOST][seed as usize % 2], ms(10_000));
        for (id, text) in [(HOST, "one"), (birch, "two"), (cedar, "three")] {
            say(&mut party, id, text);
        }
        party.run_for(ms(20_000)).unwrap();
        for id in party.players() {
            assert_eq!(chat(&party, id), ["Ash: one", "Birch: two", "Cedar: three"], "seed {seed}");
        }
    }
}

#[test]
fn its_sender_is_told_if_it_never_does() {
    let (mut party, [birch]) = Party::gather(1, rough());
    party.kill(birch);
    say(&mut party, HOST, "are you there");
    party.wait("the news", 70_000, |party| party.said(HOST, "Birch may not have got your message"));
}

#[test]
fn its_sender_is_told_too_who_leaves_before_the_link_is_known_to_be_dead() {
    let (mut party, [birch]) = Party::gather(1, rough());
    say(&mut party, birch, "hello");
    party.run_for(ms(1500)).unwrap();
    party.cut(birch, ms(10_000));
    say(&mut party, birch, "goodbye");
    party.run_for(ms(100)).unwrap();
    party.leave(birch, false);
    assert!(party.said(birch, "You left before Ash had confirmed your message: goodbye"));
    assert!(!party.said(birch, "message: hello"));
}

#[test]
fn a_hand_over_tells_only_of_the_host_who_left_and_keeps_the_present_names() {
    for seed in 0..6 {
        let (mut party, [birch, cedar]) = Party::gather(seed, rough());
        party.request(birch, Request::Rename(Name::new("Axel").unwrap()));
        party.request(cedar, Request::Rename(Name::new("Demyx").unwrap()));
        party.run_for(ms(1500)).unwrap();
        let before = [birch, cedar].map(|id| party.events(id).len());

        let seat = |id| party.member(id).me().unwrap().seat;
        let heir = if seat(birch) < seat(cedar) { "Axel" } else { "Demyx" };

        party.leave(HOST, false);
        party.run_for(ms(8000)).unwrap();

        for (id, before) in [birch, cedar].into_iter().zip(before) {
            let news = Vec::from_iter(party.events(id)[before..].iter().map(Event::to_string));
            let expected = ["Ash left the party.", "You are in the party.", &format!("{heir} hosts the party now.")];
            assert_eq!(news, expected, "seed {seed}");
        }
    }
}
