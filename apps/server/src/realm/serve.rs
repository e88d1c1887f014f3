//! From the start of a realm to its clean end.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use coop_disk::random;
use coop_net::{Clock, Keeper, NetConfig, Server, public_key};
use coop_party::{BootId, PartySecret};
use coop_realm::{NodeConfig, NodeNote, RealmNode};
use data_encoding::HEXLOWER;
use serde_json::json;
use sqlx::{query, query_scalar};
use tokio::sync::Notify;

use super::{Chores, game, ledger};
use crate::admin::{Desk, Metrics, Served};
use crate::cli::{GameName, RealmArgs};
use crate::relay;
use crate::serve::{announce_page, announce_relay, begin, check_port, listen, operate, tell};
use crate::settings::Settings;
use crate::store::{self, Database};

pub(super) async fn run(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let stop = begin()?;
    let _lock = coop_disk::lock(folder)?;
    let mut database = store::open(folder).await?;
    let outcome = serve(folder, &mut database, args, json, stop).await;
    database.close().await;
    outcome?;
    tracing::info!("stopped");
    Ok(())
}

pub(super) fn announce_code(json: bool, code: &str) {
    tell(json, json!({ "event": "realm", "code": code }), format!("The realm's code: {code}"));
}

async fn serve(folder: &Path, database: &mut Database, args: &RealmArgs, json: bool, stop: Arc<Notify>) -> Result<()> {
    let stored = database.load().await?;
    let settings = Settings::load(folder, &args.net)?;
    let mut identity = stored.identity;
    let (game_name, game) = game::load(database, args.game).await?;
    let secret = load_secret(database).await?;
    database.transaction(async |sql| ledger::return_all_fees(sql, &*game).await).await?;
    let listener = listen(settings.admin, identity.admin.port()).await?;
    let relay = relay::start(&args.net.relay, stored.relay, settings.network).await?;
    let relay_url = relay.as_ref().map(|relay| relay.url.clone());

    let clock = Clock::start();
    let config = NodeConfig {
        key: public_key(&identity.secret_key),
        boot: BootId(u32::from_le_bytes(random())),
        secret,
        seed: u64::from_le_bytes(random()),
        max_players: args.max_players.unwrap_or(settings.max_players).get().into(),
        invite_only: settings.invite_only,
        welcome: settings.welcome,
    };
    let (chores, worker) = Chores::new();
    let metrics = Metrics::new();
    let notes = Notes { chores: chores.clone(), metrics: metrics.clone() };
    let port = settings.port.unwrap_or(identity.port);
    let net = NetConfig { secret_key: identity.secret_key, network: settings.network, relay: relay_url.clone(), port };
    let node = RealmNode::new(clock.now(), config, game.clone());
    let server = Server::start(net, clock, node, notes).await.map_err(anyhow::Error::msg)?;
    let handle = server.handle();

    check_port(settings.port, identity.port, handle.udp_port())?;
    identity.port = handle.udp_port();
    identity.admin = listener.local_addr()?;
    database.store_identities(&identity, relay.as_ref().map(|relay| &relay.identity)).await?;
    let code = handle.invite(secret).await.to_string();
    store_realm(database, game_name, secret, &code).await?;
    announce_relay(json, relay_url);
    announce_code(json, &code);
    announce_page(json, identity.admin, "kh2coop-server realm page");
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        game = game_name.word(),
        port = identity.port,
        "serving a realm"
    );

    let desk = Desk { served: Served::Realm(server.handle(), chores.clone()), token: identity.token, metrics, stop };
    let serving = async {
        let outcome = operate(server, listener, desk, async { Ok(()) }).await;
        chores.end();
        outcome
    };
    let (outcome, is_all_stored) = tokio::join!(serving, worker.work(database, &*game, &handle));
    ensure!(is_all_stored, "The realm has stopped, and its last rewards could not be stored. See its log.");
    outcome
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

async fn store_realm(database: &mut Database, game: GameName, secret: PartySecret, code: &str) -> Result<()> {
    let upsert = query(
        "INSERT INTO realm (id, game, secret, code, last_account, last_report, runs) VALUES (1, $1, $2, $3, 0, 0, 0)
         ON CONFLICT (id) DO UPDATE SET game = excluded.game, code = excluded.code",
    );
    let upsert = upsert.bind(game.word()).bind(HEXLOWER.encode(&secret.0)).bind(code);
    database.transaction(async |sql| upsert.execute(sql).await).await?;
    Ok(())
}

/// Passes the node's notes on to the database and the log, neither of which makes it wait.
struct Notes {
    chores: Chores,
    metrics: Metrics,
}

impl Keeper<NodeNote> for Notes {
    fn note(&mut self, note: NodeNote) {
        match note {
            NodeNote::Ask(id, query) => self.chores.ask(id, query),
            NodeNote::Player { name, key, present: true } => tracing::info!(player = name, %key, "player logged in"),
            NodeNote::Player { name, key, present: false } => tracing::info!(player = name, %key, "player left"),
        }
    }

    fn worked(&mut self, time: Duration) {
        self.metrics.note_work(time);
    }

    fn ticked(&mut self, time: Duration) {
        self.metrics.note_tick(time);
    }
}
