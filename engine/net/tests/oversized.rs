//! The transport's own guard, on loopback.

use std::time::{Duration, Instant};

use coop_net::{Clock, Link, NetConfig, Network, Node, public_key};
use coop_party::seam::GameInfo;
use coop_party::*;

const SECRET: PartySecret = PartySecret([1; 12]);

fn game() -> GameInfo {
    GameInfo::new("test", "1")
}

fn node(key: u8) -> Node {
    let secret_key = [key; 32];
    let clock = Clock::start();
    let hub = HubConfig {
        game: game(),
        rules: Rules::default(),
        key: public_key(&secret_key),
        secret: PartySecret([key; 12]),
        boot: BootId(0),
        seed: PartySecret([0; 12]),
    };
    let config = NetConfig { secret_key, network: Network::Local, relay: None, port: 0 };
    Node::start(config, clock, Peer::new(clock.now(), hub, Parties::default()), coop_party::Discard::default()).unwrap()
}

fn exchange_until(member: &mut Member, link: &Link, done: impl Fn(&Member) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !done(member) {
        assert!(Instant::now() < deadline, "still {:?}", member.status());
        link.exchange(member);
        std::thread::yield_now();
    }
}

#[test]
fn an_oversized_message_ends_its_connection_and_the_hub_goes_on() {
    let host = node(1);
    let guest = node(2);
    host.host();
    let invite = host.invite(SECRET).recv().unwrap().unwrap();
    let key = public_key(&[2; 32]);
    let name = Name::new("Birch").unwrap();
    let config = MemberConfig {
        game: game(),
        key,
        name,
        secret: SECRET,
        boot: BootId(0),
        loadout: Blob::default(),
        rules: Rules::default(),
        spectates: false,
    };
    let mut member = Member::new(Time::default(), config);
    let link = guest.join(SECRET, Some(invite.contact()));
    exchange_until(&mut member, &link, |member| *member.status() == Status::Seated);
    link.send(member.route(), Packet::Message(vec![0; MAX_MESSAGE_BYTES + 1]));
    exchange_until(&mut member, &link, |member| member.route() == Route(1) && !member.is_adrift());
    assert!(!member.hosts());
}
