//! The party server, from its start to its clean end.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use coop_disk::random;
use coop_net::{Clock, Keeper, NetConfig, Relay, Server, ServerHandle, public_key};
use coop_party::{PartySecret, PartyServer, PartyServerConfig, ServerNote};
use serde_json::json;
use tokio::sync::Notify;

use crate::admin::{Desk, Metrics, Served};
use crate::cli::ServeArgs;
use crate::identity::Identity;
use crate::lifecycle::{NETWORK_FAULT, begin, check_port, listen, operate};
use crate::output::{announce_page, announce_relay, tell};
use crate::relay;
use crate::settings::Settings;
use crate::store::{self, Database, WriteQueue};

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
