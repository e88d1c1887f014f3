//! The handshake, and seats.

use coop_party::{Game, MAX_MESSAGE_BYTES, Mod, Packet, PartySecret, Status};
use coop_sim::{Conditions, PlayerId, Setup};

use crate::stage::*;

fn reason(party: &mut Party, id: PlayerId) -> String {
    party.wait("the goodbye", 3000, |party| matches!(party.member(id).status(), Status::Ended(_)));
    let Status::Ended(message) = party.member(id).status().clone() else { unreachable!() };
    party.kill(id);
    message.to_string()
}

fn refusal(party: &mut Party, setup: Setup) -> String {
    let id = party.join(setup, idle(9));
    reason(party, id)
}

#[test]
fn both_sides_are_told_what_differs_and_who_should_change_it() {
    let (mut party, []) = Party::gather(1, rough());
    let ours = party.game(HOST).info();
    let mut game = ours.clone();
    let mut build = ours.clone();
    let mut mods = ours;
    game.name = "chess".into();
    build.build = "0.9".into();
    mods.mods.push(Mod::new("Hard mode", 1));
    for (info, expected) in [
        (game, "The guest should join from the arena"),
        (build, "has build 0.9. The guest should switch to 2"),
        (mods, "The guest should remove Hard mode"),
    ] {
        let message = refusal(&mut party, Setup { info: Some(info), ..Setup::new(1, rough()) });
        assert!(message.contains(expected), "{message}");
        assert!(party.said(HOST, &format!("Birch could not join. {message}")));
    }
}

#[test]
fn a_wrong_secret_is_refused_and_does_not_bother_the_host() {
    let (mut party, []) = Party::gather(1, rough());
    assert!(
        refusal(&mut party, Setup { secret: Some(PartySecret([2; 12])), ..Setup::new(1, rough()) }).contains("secret")
    );
    assert_eq!(party.count(HOST, "notice"), 0);
}

#[test]
fn a_seat_belongs_to_a_key_and_not_to_a_name() {
    let (mut party, [_, crashed, _]) = Party::gather(1, rough());
    let seat = party.member(crashed).me().unwrap().seat;
    party.kill(crashed);
    assert!(refusal(&mut party, Setup { name: "Cedar", ..Setup::new(4, rough()) }).contains("The party is full"));
    let back = party.join(Setup::new(2, rough()), idle(2));
    party.wait_in("hideout");
    assert_eq!(party.member(back).me().unwrap().seat, seat);
}

#[test]
fn a_lost_players_seat_is_held_for_a_minute_and_a_leavers_not_at_all() {
    let (mut party, [lost, leaver, _]) = Party::gather(1, Conditions::default());
    let seats = |party: &Party| party.member(HOST).record().unwrap().members.len();
    party.disconnect(lost);
    party.leave(leaver, false);
    party.run_for(ms(59_000)).unwrap();
    assert_eq!((seats(&party), party.count(HOST, "member_left")), (3, 2));
    party.wait("the seat's release", 1500, |party| seats(party) == 2);
}

#[test]
fn a_bad_packet_drops_its_sender_and_nobody_else() {
    for (packet, expected) in [
        (Packet::Message(vec![0xFF; 9]), "could not be decoded"),
        (Packet::Message(vec![0; MAX_MESSAGE_BYTES + 1]), "larger than the protocol allows"),
        (Packet::Datagram(vec![1, 2, 3]), "could not be decoded"),
        (Packet::Datagram(vec![0; 1400]), "larger than the protocol allows"),
    ] {
        let (mut party, [vandal, _]) = Party::gather(1, Conditions::new(50, 0));
        party.inject(vandal, packet);
        assert!(reason(&mut party, vandal).contains(expected));
        party.go(HOST, "meadow");
        party.wait_in("meadow");
    }
}
