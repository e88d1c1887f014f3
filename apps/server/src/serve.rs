//! From the start of a server to its clean end.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use coop_disk::random;
use coop_net::{Clock, Keeper, NetConfig, Relay, Server, ServerHandle, Service, public_key};
use coop_party::{PartySecret, PartyServer, PartyServerConfig, ServerNote};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::admin::{self, Desk, Metrics, Served};
use crate::cli::ServeArgs;
use crate::identity::Identity;
use crate::relay;
use crate::settings::Settings;
use crate::store::{self, Database, WriteQueue};

const NETWORK_FAULT: &str = "The network thread met a fault. Start the server again, and play goes on.";

pub(crate) async fn run(folder: &Path, args: ServeArgs, json: bool) -> Result<()> {
    let stop = begin()?;
    let _lock = coop_disk::lock(folder)?;
    let mut database = store::open(folder).await?;
    let outcome = serve(folder, &mut database, args, json, stop).await;
    database.close().await;
    outcome?;
    tracing::info!("stopped");
    Ok(())
}

/// Starts the log. What it returns is notified at a stop signal.
pub(crate) fn begin() -> Result<Arc<Notify>> {
    start_logging();
    let stop = Arc::new(Notify::new());
    let stopper = stop.clone();
    coop_process::on_stop_signal(move || stopper.notify_one())?;
    Ok(stop)
}

async fn serve(folder: &Path, database: &mut Database, args: ServeArgs, json: bool, stop: Arc<Notify>) -> Result<()> {
    let stored = database.load().await?;
    let settings = Settings::load(folder, &args.net)?;
    let mut identity = stored.identity;
    let listener = listen(settings.admin, identity.admin.port()).await?;
    let relay = relay::start(&args.net.relay, stored.relay, settings.network).await?;
    let relay_url = relay.as_ref().map(|relay| relay.url.clone());

    let clock = Clock::start();
    let config = PartyServerConfig {
        key: public_key(&identity.secret_key),
        pass: identity.pass,
        seed: PartySecret(random()),
        max_parties: args.max_parties.unwrap_or(settings.max_parties).get().into(),
        welcome: settings.welcome,
    };
    let party_server = PartyServer::new(clock.now(), config, stored.parties, stored.bans);
    let writes = WriteQueue::default();
    let metrics = Metrics::new();
    let keeper = Notes { writes: writes.clone(), metrics: metrics.clone() };
    let port = settings.port.unwrap_or(identity.port);
    let net = NetConfig { secret_key: identity.secret_key, network: settings.network, relay: relay_url.clone(), port };
    let server = Server::start(net, clock, party_server, keeper).await.map_err(anyhow::Error::msg)?;
    let handle = server.handle();

    check_port(settings.port, identity.port, handle.udp_port())?;
    identity.port = handle.udp_port();
    identity.admin = listener.local_addr()?;
    database.store_identities(&identity, relay.as_ref().map(|relay| &relay.identity)).await?;

    let served = Served::Parties(server.handle(), writes.clone());
    let desk = Desk { served, token: identity.token.clone(), metrics, stop };
    let serving = async {
        let outcome = operate(server, listener, desk, announce(&handle, &writes, &identity, relay_url, json)).await;
        writes.close();
        outcome
    };
    let (outcome, last_commit) = tokio::join!(serving, writes.write_until_closed(database, &handle));
    outcome?;
    last_commit.map_err(|error| anyhow!("The server has stopped, and its last changes were not stored. {error}"))
}

/// Runs `opening`, and then takes the operator's orders until a stop or a fault. It ends every link.
pub(crate) async fn operate<S: Service>(
    server: Server<S>,
    listener: TcpListener,
    desk: Desk,
    opening: impl Future<Output = Result<()>>,
) -> Result<()> {
    let desk = Arc::new(desk);
    let handle = server.handle();
    let take_orders = async {
        opening.await?;
        let failure = admin::serve(listener, desk.clone()).await;
        bail!("The status page stopped ({failure:?}). Start the server again.")
    };
    let outcome = tokio::select! {
        () = desk.stop.notified() => Ok(()),
        () = handle.stopped() => Err(anyhow!(NETWORK_FAULT)),
        failure = take_orders => failure,
    };
    // That takes a moment, in which the relay must go on carrying the goodbyes.
    tokio::task::spawn_blocking(move || drop(server)).await.ok();
    outcome
}

pub(crate) fn check_port(asked_for: Option<u16>, last: u16, bound: u16) -> Result<()> {
    let wanted = asked_for.unwrap_or(last);
    if wanted == 0 || wanted == bound {
        return Ok(());
    }
    if asked_for.is_some() {
        bail!("UDP port {wanted} is in use. Stop what uses it, or choose another with --port.");
    }
    tracing::warn!(was = last, now = bound, "the last port is in use, so earlier codes may not find this server");
    Ok(())
}

/// Prints the codes, once what they lead to is stored.
async fn announce(
    server: &ServerHandle,
    writes: &WriteQueue,
    identity: &Identity,
    relay: Option<Relay>,
    json: bool,
) -> Result<()> {
    let first_party = server.with(PartyServer::first_code).await.context(NETWORK_FAULT)?;
    if let Some(Err(error)) = writes.committed().await {
        bail!("The first party was not stored. {error}");
    }
    let code = server.invite(first_party).await.to_string();
    let own = server.invite(identity.pass).await.to_string();

    announce_relay(json, relay);
    tell(json, json!({ "event": "invite", "code": code }), format!("The code of the first party: {code}"));
    tell(json, json!({ "event": "server", "code": own }), format!("The code that opens a party of one's own: {own}"));
    announce_page(json, identity.admin, "kh2coop-server page");
    tracing::info!(version = env!("CARGO_PKG_VERSION"), port = identity.port, admin = %identity.admin, "serving");
    Ok(())
}

pub(crate) fn announce_page(json: bool, address: SocketAddr, command: &str) {
    let page = format!("http://{address}/");
    let text = format!("The status page is at {page} and needs a token: run {command}");
    tell(json, json!({ "event": "admin", "url": page }), text);
}

pub(crate) fn announce_relay(json: bool, relay: Option<Relay>) {
    if let Some(url) = relay {
        tell(json, json!({ "event": "relay", "url": url.to_string() }), format!("The relay, for --relay: {url}"));
    }
}

/// Prints `event` for scripts, or `text` for people.
pub(crate) fn tell(json: bool, event: serde_json::Value, text: String) {
    coop_process::stdout().line(if json { event.to_string() } else { text });
}

pub(crate) async fn listen(wanted: Option<SocketAddr>, last_port: u16) -> Result<TcpListener> {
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
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_writer(coop_process::stderr);
    tracing_subscriber::registry().with(lines).with(ours.with_default(Level::ERROR)).init();
}

/// Passes the party server's notes on to the database and the log, neither of which makes it wait.
struct Notes {
    writes: WriteQueue,
    metrics: Metrics,
}

impl Keeper<ServerNote> for Notes {
    fn note(&mut self, note: ServerNote) {
        match note {
            ServerNote::Store(party, revision, state) => {
                if state.is_none() {
                    tracing::info!(%party, "party closed");
                }
                self.writes.put_party(party, revision, state);
            }
            ServerNote::Bans(keys) => self.writes.put_bans(keys),
            ServerNote::Opened(party) => tracing::info!(%party, "party opened"),
            ServerNote::Player { party, name, key, present: true } => {
                tracing::info!(%party, player = name, %key, "player joined")
            }
            ServerNote::Player { party, name, key, present: false } => {
                tracing::info!(%party, player = name, %key, "player left")
            }
        }
    }

    fn worked(&mut self, time: Duration) {
        self.metrics.note_work(time);
    }

    fn ticked(&mut self, time: Duration) {
        self.metrics.note_tick(time);
    }
}
