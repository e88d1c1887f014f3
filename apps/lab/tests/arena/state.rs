//! What `/state` answers between frames.

use coop_core::{
    BootId, Delivery, Game, Hub, HubConfig, HubOutput, LinkId, Member, MemberConfig, Name, PartySecret, PlayerKey,
    Route, StoredParty, Time,
};
use serde_json::json;

use crate::stage::idle;

#[test]
fn a_leader_is_named_only_while_the_party_is_open_even_before_the_next_frame() {
    let (now, link, mut game) = (Time::default(), LinkId(0), idle(1));
    let (key, secret, boot, name) = (PlayerKey([1; 32]), PartySecret([1; 12]), BootId(1), Name::new("Ash").unwrap());
    let (rules, loadout) = Default::default();
    let mut hub =
        Hub::new(now, HubConfig { game: game.info(), rules, key, secret, boot, seed: secret }, StoredParty::default());
    let config = MemberConfig { game: game.info(), key, name, secret, boot, loadout, rules, spectates: false };
    let mut member = Member::new(now, config);
    hub.connect(now, link, key);

    for (open, leader) in [(false, json!(null)), (true, json!("Ash"))] {
        if open {
            hub.admit_guests(now);
        }
        std::iter::from_fn(|| member.poll_transmit()).for_each(|packet| hub.handle_packet(now, link, &packet));
        while let Some(output) = hub.poll_output() {
            if let HubOutput::Send(_, packet) = output {
                member.handle_delivery(now, Delivery::Packet(Route(0), packet));
            }
        }
        let state = json!(member.state(&game, |_| None));
        assert_eq!((&state["members"][0]["name"], &state["leader"]), (&json!("Ash"), &leader), "open: {open}");
        member.frame(now, &mut game);
    }
}
