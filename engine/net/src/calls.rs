//! The task of each connection, made or taken.

use std::cell::{Cell, RefCell};
use std::net::IpAddr;
use std::rc::Rc;
use std::time::Duration;

use coop_party::{Addresses, Contact, LinkId, Packet, PlayerKey};
use iroh::Endpoint;
use iroh::endpoint::{Connection, Incoming, IncomingAddr, RecvStream, SendStream};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::NetConfig;
use crate::error::CallError;
use crate::pump::{End, Outbox, Outgoing, outbox, pump};

pub(crate) const INPUT_QUEUE: usize = 256;
/// A connection that has not opened its stream by now is dropped.
const STREAM_WAIT: Duration = Duration::from_secs(5);
/// Callers who have not greeted yet: in all, and from one address or through relays.
const MAX_PENDING: usize = 256;
const MAX_PENDING_EACH: usize = 64;

/// From the other tasks of the network thread.
pub(crate) enum Input {
    Incoming(Box<Incoming>, Ticket),
    /// One who comes through a relay has no address.
    Caller(LinkId, PlayerKey, Option<IpAddr>, Outbox),
    Packet(LinkId, Packet),
    Closed(LinkId, CallError),
    Oversized(LinkId),
    Addresses(Addresses),
}

/// A caller's place until they have greeted. Dropping it frees that.
pub(crate) struct Ticket(Rc<RefCell<Vec<Option<IpAddr>>>>, Option<IpAddr>);

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut pending = self.0.borrow_mut();
        pending.iter().position(|&from| from == self.1).map(|index| pending.swap_remove(index));
    }
}

/// Takes calls until the endpoint closes, and refuses at once those for which there is no place.
pub(crate) async fn listen(endpoint: Endpoint, inputs: mpsc::Sender<Input>) {
    let pending = Rc::new(RefCell::new(Vec::new()));
    while let Some(incoming) = endpoint.accept().await {
        let from = if let IncomingAddr::Ip(address) = incoming.remote_addr() { Some(address.ip()) } else { None };
        let all = pending.borrow().len();
        let theirs = pending.borrow().iter().filter(|&&other| other == from).count();
        if all >= MAX_PENDING || theirs >= MAX_PENDING_EACH {
            incoming.refuse();
        } else if all >= MAX_PENDING / 2 && from.is_some() && !incoming.remote_addr_validated() {
            // Forged addresses cannot answer this, and so cannot take the other half.
            incoming.retry().ok();
        } else {
            pending.borrow_mut().push(from);
            inputs.send(Input::Incoming(incoming.into(), Ticket(pending.clone(), from))).await.ok();
        }
    }
}

/// Strangers are not logged, so that they cannot fill the log.
pub(crate) async fn answer(incoming: Incoming, ticket: Ticket, link: LinkId, inputs: mpsc::Sender<Input>) {
    let opened = timeout(STREAM_WAIT, async {
        let connection = incoming.await.ok()?;
        let stream = connection.accept_bi().await.ok()?;
        Some((connection, stream))
    });
    if let Ok(Some((connection, stream))) = opened.await {
        let (outbox, outgoing) = outbox();
        let key = PlayerKey(*connection.remote_id().as_bytes());
        inputs.send(Input::Caller(link, key, ticket.1, outbox)).await.ok();
        serve(&connection, stream, link, outgoing, inputs, Some(ticket)).await;
    }
}

pub(crate) async fn call(
    config: Rc<NetConfig>,
    endpoint: Option<Endpoint>,
    contact: Contact,
    link: LinkId,
    mut outgoing: Outgoing,
    inputs: mpsc::Sender<Input>,
) {
    let open = async {
        let connection = config.dial(&endpoint.ok_or(CallError::Lost)?, &contact).await?;
        let stream = connection.open_bi().await.map_err(|_| CallError::Lost)?;
        Ok((connection, stream))
    };
    // A call that was given up meanwhile must not greet, or it would take the seat of the next.
    tokio::select! {
        biased;
        _ = &mut outgoing.dropped => {}
        opened = open => match opened {
            Ok((connection, stream)) => serve(&connection, stream, link, outgoing, inputs, None).await,
            Err(reason) => drop(inputs.send(Input::Closed(link, reason)).await),
        },
    }
}

/// Sending to `inputs` fails only at exit, when nobody needs telling.
async fn serve(
    connection: &Connection,
    stream: (SendStream, RecvStream),
    link: LinkId,
    outgoing: Outgoing,
    inputs: mpsc::Sender<Input>,
    ticket: Option<Ticket>,
) {
    let ticket = Cell::new(ticket);
    let deliver = async |packet| {
        if matches!(packet, Packet::Message(_)) {
            ticket.take();
        }
        inputs.send(Input::Packet(link, packet)).await.ok();
    };
    let input = match pump(connection, stream, outgoing, deliver).await {
        End::Closed => Input::Closed(link, CallError::Lost),
        End::Oversized => Input::Oversized(link),
    };
    inputs.send(input).await.ok();
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use iroh::dns::DnsResolver;
    use iroh::endpoint::presets;
    use iroh::{EndpointAddr, RelayMode};

    use super::*;

    const ALPN: &[u8] = b"test";

    /// At 127.0.0.`number`.
    async fn endpoint(number: u8) -> Endpoint {
        let builder = Endpoint::builder(presets::Minimal).relay_mode(RelayMode::Disabled).clear_ip_transports();
        let builder = builder.dns_resolver(DnsResolver::builder().disable_fallback().build()).alpns(vec![ALPN.into()]);
        builder.bind_addr((Ipv4Addr::new(127, 0, 0, number), 0)).unwrap().bind().await.unwrap()
    }

    #[tokio::test]
    #[cfg_attr(target_os = "macos", ignore = "needs more loopback addresses than one")]
    async fn silent_callers_get_64_places_an_address_and_256_in_all() {
        let hub = endpoint(1).await;
        let (inputs, mut taken) = mpsc::channel(INPUT_QUEUE);
        let address = EndpointAddr::new(hub.id()).with_ip_addr(hub.bound_sockets()[0]);
        // The call's place, which nobody answers, or nothing if it is refused.
        let mut call = async |from: &Endpoint| {
            let from = from.clone();
            let address = address.clone();
            let calling = tokio::spawn(async move { from.connect(address, ALPN).await });
            tokio::select! {
                place = taken.recv() => place,
                ended = calling => {
                    let fault = format!("{:#}", ended.unwrap().unwrap_err());
                    assert!(fault.contains("refused"), "{fault}");
                    None
                }
            }
        };
        let callers = async {
            let mut places = Vec::new();
            for number in 2..6 {
                let caller = endpoint(number).await;
                for _ in 0..64 {
                    places.push(call(&caller).await.unwrap());
                }
                assert!(call(&caller).await.is_none());
            }
            let latecomer = endpoint(6).await;
            assert!(call(&latecomer).await.is_none());
            places.pop();
            assert!(call(&latecomer).await.is_some());
        };
        tokio::select! {
            () = listen(hub.clone(), inputs) => panic!("the endpoint closed"),
            () = callers => {}
        }
    }
}
