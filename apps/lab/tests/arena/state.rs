//! What `/state` answers between frames.

use coop_party::{
    BootId, Delivery, Game, Hub, HubConfig, HubOutput, LinkId, Member, MemberConfig, Name, PartySecret, PlayerKey,
    Route, StoredParty, Time,
};
use serde_json::json;

use crate::stage::idle;

#[test]
fn a_leader_is_named_only_while_the_party_is_open_even_before_the_next_frame() {
    let now = Time::default();
    let link = LinkId(0);
    let mut game = idle(1);
    let key = PlayerKey([1; 32]);
    let secret = PartySecret([1; 12]);
    let boot = BootId(1);
    let name = Name::new("Ash").unwrap();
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
        for packet in std::iter::from_fn(|| member.poll_transmit()) {
            hub.handle_packet(now, link, &packet);
        }
        while let Some(output) = hub.poll_output() {
            if let HubOutput::Send(_, packet) = output {
                member.handle_delivery(now, Delivery::Packet(Route(0), packet));
            }
        }
        let state = json!(coop_party::read_state(&member, &game, |_| None));
        assert_eq!((&state["members"][0]["name"], &state["leader"]), (&json!("Ash"), &leader), "open: {open}");
        member.frame(now, &mut game);
    }
}
