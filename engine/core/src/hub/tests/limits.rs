//! The limits and the long waits that the manual states, for a hub and for a server's hall.

use super::*;

use crate::{Hall, HallConfig, HallOutput, Ruling};

const DAY: u64 = 24 * 60 * 60;
const PASS: PartySecret = PartySecret([2; 12]);

fn after(seconds: u64) -> Time {
    NOW + Duration::from_secs(seconds)
}

#[test]
fn the_ninth_spectator_is_refused() {
    let (mut hub, _) = party();
    for number in 2..11 {
        let hello = Hello { spectates: true, ..hello(hub.config.secret, &hub.config.game) };
        hub.connect(NOW, LinkId(number.into()), PlayerKey([number; 32]));
        hub.handle_packet(NOW, LinkId(number.into()), &Greeting::Hello(hello).encode());
        let is_refused = heard(&mut hub).iter().any(|(_, message)| matches!(message, ToMember::Goodbye(_)));
        assert_eq!(is_refused, number == 10);
    }
    assert_eq!(hub.record.spectators, 8);
}

#[test]
fn the_sixty_fifth_ban_is_turned_down() {
    let (mut hub, _) = party();
    let bans = (2..67).map(|number| {
        greet(&mut hub, LinkId(number.into()), number);
        hub.moderate(NOW, Seat::default(), Ruling::Ban(2.try_into().unwrap()))
    });
    let refusals = Vec::from_iter(bans.map(Result::err));
    assert!(refusals[..64].iter().all(Option::is_none) && refusals[64].as_ref().unwrap().contains("can ban 64"));
}

#[test]
fn a_scene_holds_the_party_for_twenty_minutes() {
    let (mut hub, instance) = party();
    let zones = vec![(instance, LoadId(1))];
    say(&mut hub, HOST, &ToHub::Presence(Presence { zones, scene: Some(Blob::default()), ..Presence::default() }));
    for (seconds, holds) in [(20 * 60 - 1, true), (20 * 60, false)] {
        hub.settle_scene(after(seconds));
        assert_eq!(hub.record.scene.is_some(), holds);
    }
}

fn hall(max_parties: usize) -> Hall {
    let config = HallConfig { key: PlayerKey([9; 32]), pass: PASS, seed: PASS, max_parties };
    Hall::new(NOW, config, Vec::new(), Default::default())
}

/// Founds a party and leaves it. The error is the refusal.
fn found(hall: &mut Hall, now: Time, link: u64, key: u8, game: &str) -> Result<(), String> {
    hall.connect(now, LinkId(link), PlayerKey([key; 32]));
    hall.handle_packet(now, LinkId(link), &Greeting::Hello(hello(PASS, &GameInfo::new(game, "1"))).encode());
    let answers = Vec::from_iter(std::iter::from_fn(|| hall.poll_output()).filter_map(|output| match output {
        HallOutput::Send(to, packet) if to.0 == link => wire::decode(packet.bytes()).ok(),
        _ => None,
    }));
    hall.handle_packet(now, LinkId(link), &wire::encode(&ToHub::Leave));
    hall.handle_timeout(now + Duration::from_secs(1));
    answers.into_iter().try_for_each(|answer| if let ToMember::Goodbye(why) = answer { Err(why) } else { Ok(()) })
}

#[test]
fn one_key_founds_four_parties() {
    let mut hall = hall(100);
    (0..4).for_each(|number| found(&mut hall, after(2 * number), number, 1, &format!("game {number}")).unwrap());
    assert!(found(&mut hall, after(10), 4, 1, "a fifth").unwrap_err().contains("as many parties"));
    assert_eq!(found(&mut hall, after(12), 5, 2, "a fifth"), Ok(()));
}

#[test]
fn a_party_makes_room_after_thirty_days_but_never_the_first() {
    let mut hall = hall(2);
    let first = hall.first_code(NOW);
    found(&mut hall, NOW, 0, 1, "game").unwrap();
    assert!(found(&mut hall, after(29 * DAY), 1, 2, "game").unwrap_err().contains("no room"));
    assert_eq!(found(&mut hall, after(31 * DAY), 2, 2, "game"), Ok(()));
    assert_eq!((hall.parties().len(), hall.first_code(after(31 * DAY))), (2, first));
}
