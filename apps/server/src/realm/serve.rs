//! From the start of a realm to its clean end.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use arena_coop::ArenaRealm;
use coop_disk::random;
use coop_net::{Clock, Keeper, NetConfig, Server, ServerHandle, public_key};
use coop_party::{BootId, PartySecret};
use coop_realm::{NodeConfig, NodeNote, Query, QueryId, RealmGame, RealmNode};
use data_encoding::HEXLOWER;
use serde_json::json;
use sqlx::{query, query_scalar};
use tokio::sync::{Notify, mpsc};

use super::clerk;
use crate::cli::RealmArgs;
use crate::relay;
use crate::serve::{announce_relay, begin, check_port, tell};
use crate::store::{self, Database};

const NETWORK_FAULT: &str = "The network thread met a fault. Start the realm again; nothing is lost.";
const SUMMARY_PAUSE: Duration = Duration::from_mins(1);

pub(super) async fn run(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let stop = begin()?;
    let _lock = coop_disk::lock(folder)?;
    let mut database = store::open(folder).await?;
    let outcome = serve(&mut database, args, json, &stop).await;
    database.close().await;
    outcome?;
    tracing::info!("stopped");
    Ok(())
}

pub(super) fn announce_code(json: bool, code: &str) {
    tell(json, json!({ "event": "realm", "code": code }), format!("The realm's code: {code}"));
}

async fn serve(database: &mut Database, args: &RealmArgs, json: bool, stop: &Notify) -> Result<()> {
    let stored = database.load().await?;
    let mut identity = stored.identity;
    let secret = load_secret(database).await?;
    let relay = relay::start(&args.net.relay, stored.relay, args.net.network).await?;
    let relay_url = relay.as_ref().map(|relay| relay.url.clone());

    let clock = Clock::start();
    let game: Arc<dyn RealmGame> = Arc::new(ArenaRealm);
    let config = NodeConfig {
        key: public_key(&identity.secret_key),
        boot: BootId(u32::from_le_bytes(random())),
        secret,
        max_players: args.max_players.into(),
    };
    // The node limits how many of its queries may be unanswered.
    let (queries, asked) = mpsc::unbounded_channel();
    let port = args.net.port.unwrap_or(identity.port);
    let net = NetConfig { secret_key: identity.secret_key, network: args.net.network, relay: relay_url.clone(), port };
    let node = RealmNode::new(clock.now(), config, game.clone());
    let server = Server::start(net, clock, node, Notes::new(queries)).await.map_err(anyhow::Error::msg)?;
    let handle = server.handle();

    check_port(args.net.port, identity.port, handle.udp_port())?;
    identity.port = handle.udp_port();
    database.store_identities(&identity, relay.as_ref().map(|relay| &relay.identity)).await?;
    let code = handle.invite(secret).await.to_string();
    store_code(database, secret, &code).await?;
    announce_relay(json, relay_url);
    announce_code(json, &code);
    tracing::info!(version = env!("CARGO_PKG_VERSION"), port = identity.port, "serving a realm");

    let serving = async {
        let outcome = tokio::select! {
            () = stop.notified() => Ok(()),
            () = handle.stopped() => Err(anyhow!(NETWORK_FAULT)),
        };
        // That takes a moment, in which the relay must go on carrying the goodbyes.
        tokio::task::spawn_blocking(move || drop(server)).await.ok();
        outcome
    };
    tokio::join!(serving, answer_until_stopped(database, &*game, asked, &handle)).0
}

async fn answer_until_stopped(
    database: &mut Database,
    game: &dyn RealmGame,
    mut asked: mpsc::UnboundedReceiver<(QueryId, Query)>,
    node: &ServerHandle<RealmNode>,
) {
    while let Some((id, query)) = asked.recv().await {
        let answer = clerk::answer(database, game, query).await;
        if node.with(move |node, now| node.handle_answer(now, id, answer)).await.is_none() {
            return;
        }
    }
}

/// A new one at the first start.
async fn load_secret(database: &mut Database) -> Result<PartySecret> {
    let stored: Option<String> =
        database.transaction(async |sql| query_scalar("SELECT secret FROM realm").fetch_optional(sql).await).await?;
    let Some(hex) = stored else {
        return Ok(PartySecret(random()));
    };
    let bytes = HEXLOWER.decode(hex.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.map(PartySecret).context("The realm's secret is damaged. Put the database back from a backup.")
}

async fn store_code(database: &mut Database, secret: PartySecret, code: &str) -> Result<()> {
    let upsert = query(
        "INSERT INTO realm (id, secret, code, last_account, last_report) VALUES (1, $1, $2, 0, 0)
         ON CONFLICT (id) DO UPDATE SET code = excluded.code",
    );
    database.transaction(async |sql| upsert.bind(HEXLOWER.encode(&secret.0)).bind(code).execute(sql).await).await?;
    Ok(())
}

/// Passes the node's notes on to the database and the log, neither of which makes it wait.
struct Notes {
    queries: mpsc::UnboundedSender<(QueryId, Query)>,
    players: usize,
    /// Since the last summary in the log.
    since: Instant,
    longest_step: Duration,
}

impl Notes {
    fn new(queries: mpsc::UnboundedSender<(QueryId, Query)>) -> Self {
        Self { queries, players: 0, since: Instant::now(), longest_step: Duration::ZERO }
    }
}

impl Keeper<NodeNote> for Notes {
    fn note(&mut self, note: NodeNote) {
        match note {
            NodeNote::Ask(id, query) => drop(self.queries.send((id, query))),
            NodeNote::Player { name, key, present: true } => {
                self.players += 1;
                tracing::info!(player = name, %key, "player logged in");
            }
            NodeNote::Player { name, key, present: false } => {
                self.players -= 1;
                tracing::info!(player = name, %key, "player left");
            }
        }
    }

    fn worked(&mut self, time: Duration) {
        self.longest_step = self.longest_step.max(time);
        if self.since.elapsed() >= SUMMARY_PAUSE {
            if self.players > 0 {
                tracing::info!(
                    players = self.players,
                    longest_step_us = self.longest_step.as_micros() as u64,
                    "the last minute"
                );
            }
            self.since = Instant::now();
            self.longest_step = Duration::ZERO;
        }
    }
}
