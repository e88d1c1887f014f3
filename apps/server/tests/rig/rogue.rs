//! Peers that no honest game is: one that floods, and one that never reads.

use std::time::Duration;

use coop_net::Invite;
use coop_party::{ChatLine, Member, Request};
use iroh::dns::DnsResolver;
use iroh::endpoint::{QuicTransportConfig, presets};
use iroh::{Endpoint, EndpointAddr, EndpointId, RelayMode, SecretKey};
use tokio::time::timeout;

use super::{Herd, member, secret_key};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vice {
    Floods,
    NeverReads,
}

fn framed(member: &mut Member) -> Vec<u8> {
    let packet = member.poll_transmit().unwrap();
    [&(packet.bytes().len() as u32).to_le_bytes(), packet.bytes()].concat()
}

/// Joins a party on a loopback server, and comes back whenever it is dropped, for `span` or `rounds` times. Returns how
/// often it was dropped.
pub(crate) fn misbehave(vice: Vice, number: u32, invite: &Invite, span: Duration, rounds: u32) -> u32 {
    assert!(invite.addresses.iter().all(|address| address.ip().is_loopback()));
    let address = invite
        .addresses
        .iter()
        .fold(EndpointAddr::new(EndpointId::from_bytes(&invite.key.0).unwrap()), |all, &it| all.with_ip_addr(it));
    let mut drops = 0;
    let play = async {
        let builder = Endpoint::builder(presets::Minimal).relay_mode(RelayMode::Disabled).clear_ip_transports();
        let builder = builder.dns_resolver(DnsResolver::builder().disable_fallback().build());
        // A small window makes the server hold what is not read, and not this end.
        let transport = QuicTransportConfig::builder()
            .stream_receive_window(4096_u32.into())
            .keep_alive_interval(Duration::from_secs(1));
        let builder =
            builder.secret_key(SecretKey::from_bytes(&secret_key(number))).transport_config(transport.build());
        let endpoint = builder.bind_addr("127.0.0.1:0").unwrap().bind().await.unwrap();
        while drops < rounds {
            let connection = endpoint.connect(address.clone(), b"kh2coop").await.unwrap();
            let (mut send, _unread) = connection.open_bi().await.unwrap();
            let mut member = member(number, "Rogue", &Herd::new("a herd"), invite.secret);
            send.write_all(&framed(&mut member)).await.unwrap();
            member.request(Request::Say(ChatLine::new(&"spam ".repeat(50)).unwrap()));
            let spam = framed(&mut member);
            while vice == Vice::Floods && send.write_all(&spam).await.is_ok() {}
            connection.closed().await;
            drops += 1;
        }
    };
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(async { timeout(span, play).await.ok() });
    drops
}
