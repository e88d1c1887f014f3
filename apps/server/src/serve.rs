//! From the start of a server to its clean end.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use coop_core::{Hall, HallConfig, HallNote, PartySecret};
use coop_disk::random;
use coop_net::{Clock, Keeper, NetConfig, Server, public_key};
use serde_json::json;
use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::admin::{self, Desk, Metrics};
use crate::archive::{Archive, Contents};
use crate::cli::ServeArgs;
use crate::folder::{Bans, Folder, IDENTITY};
use crate::relay;

pub(crate) async fn run(path: &Path, args: ServeArgs, json: bool) -> Result<()> {
    start_logging();
    let (_lock, folder, stop) = (coop_disk::lock(path)?, Folder(path.into()), stop_signal()?);
    let mut identity = folder.identity()?;
    let listener = listen(args.admin, identity.admin.port()).await?;

    let clock = Clock::start();
    let (key, pass, seed) = (public_key(&identity.secret_key), identity.pass, PartySecret(random()));
    let config = HallConfig { key, pass, seed, max_parties: args.max_parties.into() };
    let mut hall = Hall::new(clock.now(), config, folder.parties()?, folder.bans()?.keys);
    let first = hall.first_code(clock.now());

    let (metrics, disk_fails) = (Metrics::new(), Arc::new(AtomicBool::new(false)));
    let keeper =
        Books { folder: folder.clone(), archive: Archive::start(disk_fails.clone())?, metrics: metrics.clone() };
    let port = args.port.unwrap_or(identity.port);
    let relay = relay::start(&args.relay, &folder, args.network).await?;
    let relay_url = relay.as_ref().map(|relay| relay.url.clone());
    let net = NetConfig { secret_key: identity.secret_key, network: args.network, relay: relay_url.clone(), port };
    let server = Server::start(net, clock, hall, keeper).await.map_err(anyhow::Error::msg)?;
    if args.port.is_some_and(|wanted| wanted != 0 && wanted != server.udp_port()) {
        bail!("UDP port {port} is in use. Stop what uses it, or choose another with --port.");
    }
    if ![0, server.udp_port()].contains(&port) {
        tracing::warn!(
            was = port,
            now = server.udp_port(),
            "the last port is in use, so earlier codes may not find this server"
        );
    }
    (identity.port, identity.admin) = (server.udp_port(), listener.local_addr()?);
    IDENTITY.save(&folder.identity_path(), &identity)?;

    let (code, own) = (server.invite(first).await, server.invite(pass).await);
    let tell = |event: serde_json::Value, text: String| {
        writeln!(std::io::stdout(), "{}", if json { event.to_string() } else { text }).ok()
    };
    if let Some(url) = relay_url {
        tell(json!({ "event": "relay", "url": url.to_string() }), format!("The relay, for --relay: {url}"));
    }
    tell(json!({ "event": "invite", "code": code.to_string() }), format!("The code of the first party: {code}"));
    tell(
        json!({ "event": "server", "code": own.to_string() }),
        format!("The code that opens a party of one's own: {own}"),
    );
    let url = format!("http://{}/", identity.admin);
    tell(
        json!({ "event": "admin", "url": url }),
        format!("The status page is at {url} and needs a token: run kh2coop-server page"),
    );
    tracing::info!(version = env!("CARGO_PKG_VERSION"), port = identity.port, admin = %identity.admin, "serving");

    let desk = Arc::new(Desk { server, token: identity.token, metrics, disk_fails });
    let outcome = tokio::select! {
        () = stop => Ok(()),
        () = desk.server.stopped() => Err(anyhow!("The network thread met a fault. Start the server again; its parties go on.")),
        failed = admin::serve(listener, Arc::downgrade(&desk)) => Err(anyhow!("The status page stopped ({failed:?}). Start the server again.")),
    };
    // A request that is being answered holds the desk for a moment longer.
    while Arc::strong_count(&desk) > 1 {
        tokio::task::yield_now().await;
    }
    drop(desk);
    tracing::info!("stopped");
    outcome
}

async fn listen(wanted: Option<SocketAddr>, last_port: u16) -> Result<TcpListener> {
    let listener = match (wanted, TcpListener::bind(wanted.unwrap_or((Ipv4Addr::LOCALHOST, last_port).into())).await) {
        (None, Err(_)) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await,
        (_, listener) => listener,
    };
    listener.map_err(|error| {
        anyhow!("Could not listen for the status page ({error}). Choose another address with --admin.")
    })
}

/// One JSON object a line, on stderr. Libraries warn of much that is routine.
fn start_logging() {
    let ours = Targets::new().with_target("kh2coop_server", Level::INFO).with_target("coop", Level::INFO);
    // It logs an error for each failed handshake, with which any stranger could fill the log.
    let ours = ours.with_target("iroh_relay::server::http_server", tracing::level_filters::LevelFilter::OFF);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(ours.with_default(Level::ERROR)).init();
}

/// It listens from this call on.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut first, mut second) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut first, mut second) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    })
}

struct Books {
    folder: Folder,
    archive: Archive,
    metrics: Metrics,
}

impl Keeper for Books {
    fn note(&mut self, note: HallNote) {
        match note {
            HallNote::Store(id, _, Some(room)) => self.archive.put(self.folder.party_path(id), Contents::Party(room)),
            HallNote::Store(party, _, None) => {
                tracing::info!(%party, "party closed");
                self.archive.put(self.folder.party_path(party), Contents::Deleted);
            }
            HallNote::Bans(keys) => self.archive.put(self.folder.bans_path(), Contents::Bans(Bans { keys })),
            HallNote::Opened(party) => tracing::info!(%party, "party opened"),
            HallNote::Player { party, name, key, present: true } => {
                tracing::info!(%party, player = name, %key, "player joined")
            }
            HallNote::Player { party, name, key, present: false } => {
                tracing::info!(%party, player = name, %key, "player left")
            }
        }
    }

    fn worked(&mut self, time: Duration) {
        self.metrics.note_work(time);
    }
}
