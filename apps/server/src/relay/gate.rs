//! The relay's front door. It limits how many connections there are, which the relay's library does not.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

/// After a failure to accept, such as for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const WARNING_PAUSE: Duration = Duration::from_mins(1);

#[derive(Clone)]
pub(super) struct Limits {
    pub(super) in_all: usize,
    pub(super) from_one_address: usize,
    /// A client that sends nothing for this long loses its place.
    pub(super) silence: Duration,
    /// Those of the relay's URL. The server is a client of its own relay, and a crowd must not lock it out.
    pub(super) exempt: Vec<IpAddr>,
}

struct Places {
    limits: Limits,
    all: Arc<Semaphore>,
    by_address: BTreeMap<IpAddr, Arc<Semaphore>>,
}

impl Places {
    /// Dropping the place frees it.
    fn take(&mut self, address: IpAddr) -> Option<[OwnedSemaphorePermit; 2]> {
        let each = self.limits.from_one_address;
        self.by_address.retain(|_, places| places.available_permits() < each);
        let theirs = self.by_address.entry(address).or_insert_with(|| Semaphore::new(each).into());
        Some([theirs.clone().try_acquire_owned().ok()?, self.all.clone().try_acquire_owned().ok()?])
    }
}

/// Passes each connection on to `relay`, and closes at once those for which there is no place.
pub(super) async fn run(listener: TcpListener, relay: SocketAddr, limits: Limits) {
    let silence = limits.silence;
    let mut places = Places { all: Semaphore::new(limits.in_all).into(), limits, by_address: BTreeMap::new() };
    let mut last_warning = None::<Instant>;
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        let is_exempt =
            places.limits.exempt.contains(&from.ip()) || stream.local_addr().is_ok_and(|own| own.ip() == from.ip());
        let place = if is_exempt { None } else { places.take(from.ip()) };
        if is_exempt || place.is_some() {
            connections.spawn(async move {
                pass_on(stream, relay, silence).await.ok();
                drop(place);
            });
        } else if last_warning.is_none_or(|at| at.elapsed() >= WARNING_PAUSE) {
            last_warning = Some(Instant::now());
            tracing::warn!("the relay is refusing connections; see --relay-connections and --relay-connections-each");
        }
    }
}

/// It ends with either side.
async fn pass_on(mut outside: TcpStream, relay: SocketAddr, silence: Duration) -> io::Result<()> {
    let mut inside = TcpStream::connect(relay).await?;
    outside.set_nodelay(true)?;
    inside.set_nodelay(true)?;
    let (mut from_client, mut to_client) = outside.split();
    let (mut from_relay, mut to_relay) = inside.split();
    let inwards = async {
        let mut buffer = [0; 4096];
        while let count @ 1.. = timeout(silence, from_client.read(&mut buffer)).await?? {
            timeout(silence, to_relay.write_all(&buffer[..count])).await??;
        }
        Ok(())
    };
    tokio::select! {
        end = inwards => end,
        end = io::copy(&mut from_relay, &mut to_client) => end.map(drop),
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use tokio::net::TcpSocket;

    use super::*;

    /// From 127.0.0.`number`. `None` if it is closed before the relay has greeted it.
    async fn connect(gate: SocketAddr, number: u8) -> Option<TcpStream> {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((Ipv4Addr::new(127, 0, 0, number), 0).into()).unwrap();
        let mut stream = socket.connect(gate).await.unwrap();
        stream.read_u8().await.ok().map(|_| stream)
    }

    const PATIENCE: Duration = Duration::from_mins(5);

    /// In front of a relay that greets each client, and never hangs up.
    async fn start_gate(silence: Duration) -> SocketAddr {
        let relay = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let gate = listener.local_addr().unwrap();
        let limits = Limits { in_all: 3, from_one_address: 2, silence, exempt: vec![[127, 0, 0, 9].into()] };
        tokio::spawn(run(listener, relay.local_addr().unwrap(), limits));
        tokio::spawn(async move {
            let mut clients = Vec::new();
            while let Ok((mut client, _)) = relay.accept().await {
                client.write_u8(1).await.unwrap();
                clients.push(client);
            }
        });
        gate
    }

    #[tokio::test]
    async fn a_silent_client_is_cut_off() {
        let gate = start_gate(Duration::from_millis(50)).await;
        let mut client = TcpStream::connect(gate).await.unwrap();
        timeout(PATIENCE, client.read_to_end(&mut Vec::new())).await.expect("the gate hangs up").unwrap();
    }

    #[tokio::test]
    #[cfg_attr(target_os = "macos", ignore = "needs more loopback addresses than one")]
    async fn connections_are_limited_in_all_and_by_address_and_one_that_ends_frees_its_place() {
        let gate = start_gate(PATIENCE).await;
        let first = connect(gate, 2).await.unwrap();
        let _second = connect(gate, 2).await.unwrap();
        assert!(connect(gate, 2).await.is_none(), "that address has had its share");
        let _third = connect(gate, 3).await.unwrap();
        assert!(connect(gate, 4).await.is_none(), "the relay is full");
        assert!(connect(gate, 1).await.is_some(), "the server itself always gets in");
        assert!(connect(gate, 9).await.is_some(), "and so it does from behind NAT");

        drop(first);
        let freed = async { while connect(gate, 2).await.is_none() {} };
        timeout(PATIENCE, freed).await.unwrap();
    }
}
