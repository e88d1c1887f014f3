//! The limits and the long waits that the manual states, for a hub and for a server.

use super::*;

use crate::{PartyServer, PartyServerConfig, Ruling, ServerOutput};

const DAY: u64 = 24 * 60 * 60;
const PASS: PartySecret = PartySecret([2; 12]);

fn after(seconds: u64) -> Time {
    NOW + Duration::from_secs(seconds)
}

#[test]
fn the_ninth_spectator_is_refused() {
    let (mut hub, _) = party();
    for number in 2..11 {
        let hello = Hello { spectates: true, ..hello(hub.cx.config.secret, &hub.cx.config.game) };
        hub.connect(NOW, LinkId(number.into()), PlayerKey([number; 32]));
        hub.handle_packet(NOW, LinkId(number.into()), &Greeting::Hello(hello).encode());
        let is_refused = heard(&mut hub).iter().any(|(_, message)| matches!(message, ToMember::Goodbye(_)));
        assert_eq!(is_refused, number == 10);
    }
    assert_eq!(hub.cx.record.spectators, 8);
}

#[test]
fn the_sixty_fifth_ban_is_turned_down() {
    let (mut hub, _) = party();
    for number in 2..67 {
        // A leader may make only so many rulings at once.
        let now = after(number.into());
        hub.connect(now, LinkId(number.into()), PlayerKey([number; 32]));
        hub.handle_packet(now, LinkId(number.into()), &greeting(&hub));
        hub.handle_packet(now, HOST, &coop_wire::encode(&ToHub::Moderate(Ruling::Ban(2.into()))));
        let is_refused = heard(&mut hub).contains(&(HOST, ToMember::Rejected(Rejection::TooManyBans { most: 64 })));
        assert_eq!(is_refused, number == 66);
    }
    assert_eq!(hub.stored().bans().len(), 64);
}

#[test]
fn a_scene_holds_the_party_for_twenty_minutes() {
    let (mut hub, instance) = party();
    say(&mut hub, HOST, &ToHub::Presence(Presence { scene: Some(Blob::default()), ..loaded(instance) }));
    for (seconds, holds) in [(20 * 60 - 1, true), (20 * 60, false)] {
        hub.act(after(seconds), |_| {});
        assert_eq!(hub.cx.record.scene.is_some(), holds);
    }
}

fn server(max_parties: usize) -> PartyServer {
    let config = PartyServerConfig { key: PlayerKey([9; 32]), pass: PASS, seed: PASS, max_parties, welcome: None };
    PartyServer::new(NOW, config, Vec::new(), Default::default())
}

/// Founds a party and leaves it. The error is the refusal.
fn found(server: &mut PartyServer, now: Time, link: u64, key: u8, game: &str) -> Result<(), Goodbye> {
    server.connect(now, LinkId(link), PlayerKey([key; 32]));
    server.handle_packet(now, LinkId(link), &Greeting::Hello(hello(PASS, &GameInfo::new(game, "1"))).encode());
    let answers = Vec::from_iter(std::iter::from_fn(|| server.poll_output()).filter_map(|output| match output {
        ServerOutput::Send(to, packet) if to.0 == link => coop_wire::decode(packet.bytes()).ok(),
        _ => None,
    }));
    server.handle_packet(now, LinkId(link), &coop_wire::encode(&ToHub::Leave));
    server.handle_timeout(now + Duration::from_secs(1));
    answers.into_iter().try_for_each(|answer| if let ToMember::Goodbye(why) = answer { Err(why) } else { Ok(()) })
}

#[test]
fn one_key_founds_four_parties() {
    let mut server = server(100);
    for number in 0..4 {
        found(&mut server, after(2 * number), number, 1, &format!("game {number}")).unwrap();
    }
    assert_eq!(found(&mut server, after(10), 4, 1, "a fifth"), Err(Goodbye::FoundedTooMany));
    assert_eq!(found(&mut server, after(12), 5, 2, "a fifth"), Ok(()));
}

#[test]
fn a_party_makes_room_after_thirty_days_but_never_the_first() {
    let mut server = server(2);
    let first = server.first_code(NOW);
    found(&mut server, NOW, 0, 1, "game").unwrap();
    assert_eq!(found(&mut server, after(29 * DAY), 1, 2, "game"), Err(Goodbye::ServerFull));
    assert_eq!(found(&mut server, after(31 * DAY), 2, 2, "game"), Ok(()));
    assert_eq!((server.parties().len(), server.first_code(after(31 * DAY))), (2, first));
}
