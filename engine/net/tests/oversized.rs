//! The transport's own guard, on loopback.

use std::time::{Duration, Instant};

use coop_core::seam::GameInfo;
use coop_core::*;
use coop_net::{Arrival, Clock, Link, NetConfig, Network, Node, public_key};

const SECRET: PartySecret = PartySecret([1; 12]);

fn game() -> GameInfo {
    let identity = GameIdentity { game: Text::new("test").unwrap(), build: Text::new("1").unwrap(), mods: Vec::new() };
    GameInfo {
        identity,
        seats: 4,
        home: None,
        retry_after: Duration::ZERO,
        revive_range: 1.0,
        leash: 1.0,
        top_speed: 1.0,
    }
}

fn node(key: u8) -> Node {
    let (secret_key, clock) = ([key; 32], Clock::start());
    let hub = HubConfig {
        game: game(),
        rules: Rules::default(),
        founder: public_key(&secret_key),
        secret: SECRET,
        boot: BootId(0),
        date: UnixTime(0),
    };
    let config = NetConfig { secret_key, network: Network::Local, relay: None, port: 0 };
    Node::start(config, clock, Hub::new(clock.now(), hub, StoredParty::default()), drop).unwrap()
}

fn exchange_until(member: &mut Member, link: &Link, done: impl Fn(&Status) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !done(member.status()) {
        assert!(Instant::now() < deadline, "still {:?}", member.status());
        std::iter::from_fn(|| member.poll_transmit()).for_each(|packet| link.send(packet));
        match link.receive() {
            Some(Arrival::Packet(at, packet)) => member.handle_packet(at, &packet),
            Some(Arrival::Closed(reason)) => member.handle_closed(&reason),
            None => std::thread::yield_now(),
        }
    }
}

#[test]
fn an_oversized_message_ends_its_connection_and_the_hub_goes_on() {
    let (host, guest) = (node(1), node(2));
    let invite = host.host(SECRET).recv().unwrap().unwrap().invite;
    for boot in 0..2 {
        let (key, name) = (public_key(&[2; 32]), Name::new("Birch").unwrap());
        let config =
            MemberConfig { game: game(), key, name, secret: SECRET, boot: BootId(boot), loadout: Blob::default() };
        let (mut member, link) = (Member::new(Time::default(), config), guest.join(invite.clone()));
        exchange_until(&mut member, &link, |status| *status == Status::Seated);
        link.send(Packet::Message(vec![0; MAX_MESSAGE_BYTES + 1]));
        exchange_until(&mut member, &link, |status| matches!(status, Status::Ended(_)));
    }
}
