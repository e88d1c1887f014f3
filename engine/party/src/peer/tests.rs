//! The waits that are too long for a scenario.

use std::time::Duration;

use super::*;
use crate::HubOutput;
use crate::message::ToHub;
use crate::message::{Greeting, Hello};
use crate::seam::GameInfo;
use crate::{Blob, BootId, Name, Rules, StoredParty};

const START: Time = Time(Duration::ZERO);
const SECRET: PartySecret = PartySecret([1; 12]);
const PORT: PortId = PortId(0);
const HOST: PlayerKey = PlayerKey([0; 32]);
const GUEST: PlayerKey = PlayerKey([1; 32]);

fn config(key: PlayerKey, secret: PartySecret) -> HubConfig {
    let game = GameInfo::new("test", "1");
    HubConfig { game, rules: Rules::default(), key, secret, boot: BootId(0), seed: PartySecret([0; 12]) }
}

fn greeting() -> Packet {
    let hello = Hello {
        secret: SECRET,
        identity: GameInfo::new("test", "1").identity(),
        name: Name::new("Ash").unwrap(),
        boot: BootId(0),
        loadout: Blob::default(),
        settings: Default::default(),
        spectates: false,
        resumes: false,
    };
    Greeting::Hello(hello).encode()
}

fn outputs(peer: &mut Peer) -> Vec<PeerOutput> {
    std::iter::from_fn(|| peer.poll_output()).collect()
}

/// The seconds of an hour in which `peer` called `sought`, and in which it closed its member, with the reason.
/// Nobody answers it.
fn an_hour_alone(peer: &mut Peer, sought: PlayerKey) -> (Vec<u64>, Vec<(u64, Ending)>) {
    let mut calls = Vec::new();
    let mut closings = Vec::new();
    for second in 1..=3600 {
        let now = START + Duration::from_secs(second);
        // A hub lets go of its own member too, if that is silent.
        peer.set_addresses(now, Addresses::default());
        peer.handle_timeout(now);
        for output in outputs(peer) {
            match output {
                PeerOutput::Dial(_, contact) if contact.key == sought => calls.push(second),
                PeerOutput::Deliver(_, Delivery::Closed(reason)) => closings.push((second, reason)),
                _ => {}
            }
        }
    }
    (calls, closings)
}

#[test]
fn a_hub_looks_for_an_absent_member_for_half_an_hour_and_after_that_still_takes_their_call() {
    let mut host = Peer::new(START, config(HOST, SECRET), Parties::default());
    host.set_addresses(START, Addresses::default());
    host.attach(START, PORT);
    host.handle_member(START, PORT, Route::default(), greeting());
    host.host(START);
    let call = |host: &mut Peer, now, link| {
        host.handle_caller(now, link, GUEST);
        host.handle_packet(now, link, greeting());
        host.handle_packet(now, link, coop_wire::encode(&ToHub::Reachable(Addresses::default())));
        assert!(host.hub().unwrap().record().connected().any(|member| member.key == GUEST));
    };
    call(&mut host, START, LinkId(1));
    host.handle_closed(START, LinkId(1), Ending::Unreachable("It was lost.".into()));

    let (calls, closings) = an_hour_alone(&mut host, GUEST);
    assert!(calls.windows(2).all(|pair| pair[1] - pair[0] <= 5));
    assert!((1795..=1800).contains(calls.last().unwrap()), "{:?}", calls.last());
    assert_eq!(closings, []);
    call(&mut host, START + Duration::from_secs(3600), LinkId(2));
}

#[test]
fn a_server_is_waited_for_ten_minutes_and_then_its_member_is_told_and_plays_solo() {
    let mut server = Hub::dedicated(START, config(HOST, SECRET), StoredParty::default(), GUEST, None);
    let mut guest = Peer::new(START, config(GUEST, PartySecret([2; 12])), Parties::default());
    guest.join(START, PORT, SECRET, Some(Contact { key: HOST, addresses: Addresses::default() }));
    guest.handle_member(START, PORT, Route::default(), greeting());
    let dialled = |output| if let PeerOutput::Dial(link, _) = output { Some(link) } else { None };
    let link = outputs(&mut guest).into_iter().find_map(dialled).unwrap();
    server.connect(START, LinkId(0), GUEST);
    server.handle_packet(START, LinkId(0), &greeting());
    while let Some(output) = server.poll_output() {
        if let HubOutput::Send(_, packet) = output {
            guest.handle_packet(START, link, packet);
        }
    }
    assert_eq!(guest.server().map(|server| server.key), Some(HOST));
    guest.handle_closed(START, link, Ending::Unreachable("It was lost.".into()));

    let (calls, closings) = an_hour_alone(&mut guest, HOST);
    assert!(calls.windows(2).all(|pair| pair[1] - pair[0] <= 5));
    assert!((595..=600).contains(calls.last().unwrap()), "{:?}", calls.last());
    assert_eq!(closings, [(600, Ending::ServerGone)]);
    assert!(guest.server().is_none() && !guest.hub().unwrap().record().open);
}
