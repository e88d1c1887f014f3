//! From the start of a realm to its clean end.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use coop_disk::random;
use coop_net::{Clock, Invite, Keeper, NetConfig, Server, ServerHandle, public_key};
use coop_party::{BootId, PartySecret};
use coop_realm::{NodeConfig, NodeId, NodeNote, RealmNode};
use data_encoding::HEXLOWER;
use serde_json::json;
use sqlx::query;
use tokio::sync::Notify;

use super::backlog::Backlog;
use super::clerk::Clerk;
use super::home::Home;
use super::{Chores, game, mail, nodes};
use crate::admin::{Desk, Metrics, Served};
use crate::cli::{GameName, RealmArgs};
use crate::lifecycle::{begin, check_port, listen, operate};
use crate::output::{announce_page, announce_relay, tell};
use crate::relay;
use crate::settings::Settings;
use crate::store::{self, Database, PostgresUrl};

pub(super) async fn run(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let stop = begin()?;
    let _lock = coop_disk::lock(folder)?;
    let mut home = Home::open(store::open(folder).await?, args).await?;
    let outcome = serve(folder, &mut home, args, json, stop).await;
    home.close().await;
    outcome?;
    tracing::info!("stopped");
    Ok(())
}

pub(super) fn announce_code(json: bool, code: &str) {
    tell(json, json!({ "event": "realm", "code": code }), format!("The realm's code: {code}"));
}

async fn serve(folder: &Path, home: &mut Home, args: &RealmArgs, json: bool, stop: Arc<Notify>) -> Result<()> {
    let stored = home.own.load().await?;
    let settings = Settings::load(folder, &args.net)?;
    let mut identity = stored.identity;
    let (game_name, game) = game::load(home.realm(), args.game).await?;
    let secret = found_realm(home.realm(), game_name).await?;
    let listener = listen(settings.admin, identity.admin.port()).await?;
    let relay = relay::start(&args.net.relay, stored.relay, settings.network).await?;
    let relay_url = relay.as_ref().map(|relay| relay.url.clone());

    let clock = Clock::start();
    let postgres = home.realm().postgres_url().cloned();
    let key = public_key(&identity.secret_key);
    let new_node = || {
        let config = NodeConfig {
            key,
            boot: BootId(u32::from_le_bytes(random())),
            secret,
            seed: u64::from_le_bytes(random()),
            max_players: args.max_players.unwrap_or(settings.max_players).get().into(),
            invite_only: settings.invite_only,
            welcome: settings.welcome.clone(),
            is_shared: postgres.is_some(),
        };
        (config.id(), RealmNode::new(clock.now(), config, game.clone()))
    };
    let metrics = Metrics::new();
    let (chores, worker) = Chores::new(metrics.clone());
    let (backlog, left) = Backlog::open(folder)?;
    let notes = Notes { backlog, chores: chores.clone(), metrics: metrics.clone(), stop: stop.clone() };
    let port = settings.port.unwrap_or(identity.port);
    let net = NetConfig { secret_key: identity.secret_key, network: settings.network, relay: relay_url.clone(), port };
    let (id, node) = new_node();
    let server = Server::start(net, clock, node, notes).await.map_err(anyhow::Error::msg)?;
    let handle = server.handle();

    check_port(settings.port, identity.port, handle.udp_port())?;
    identity.port = handle.udp_port();
    identity.admin = listener.local_addr()?;
    home.own.store_identities(&identity, relay.as_ref().map(|relay| &relay.identity)).await?;
    let own = handle.invite(secret).await;
    let mut clerk = Clerk { database: home.realm(), game: &*game, node: id };
    let code = take_lease(&mut clerk, &own).await?;
    if !left.is_empty() {
        tracing::info!(entries = left.len(), "storing what an earlier start had earned");
        handle.with(move |node, _| node.take_over(left.into_iter().map(|entry| vec![entry]).collect())).await;
    }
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
        let outcome = tokio::select! {
            outcome = operate(server, listener, desk, async { Ok(()) }) => outcome,
            never = pass_on_notices(postgres.as_ref(), &handle) => never,
        };
        chores.end();
        outcome
    };
    let (outcome, is_all_stored) = tokio::join!(serving, worker.work(clerk, &handle, &own, new_node));
    ensure!(
        is_all_stored,
        "The realm has stopped, and its last rewards could not be stored. Start it again to pay them."
    );
    Backlog::remove(folder)?;
    outcome
}

/// Returns its secret, which is new at the first start of its first node.
async fn found_realm(database: &mut Database, game: GameName) -> Result<PartySecret> {
    let upsert = query(
        "INSERT INTO realm (id, game, secret, code, last_account, last_report) VALUES (1, $1, $2, '', 0, 0)
         ON CONFLICT (id) DO UPDATE SET game = excluded.game",
    );
    let secret = database.transaction(async |sql| {
        upsert.bind(game.word()).bind(HEXLOWER.encode(&random::<12>())).execute(&mut *sql).await?;
        nodes::secret(sql).await
    });
    Ok(secret.await?)
}

/// Returns the realm's code, with this node first in it.
async fn take_lease(clerk: &mut Clerk<'_>, own: &Invite) -> Result<String> {
    let id = clerk.node;
    clerk.database.transaction(async |sql| nodes::register(sql, id, own).await).await?;
    let has_tidied = clerk.chore(async |desk| nodes::end_earlier_leases(desk, own).await).await;
    ensure!(has_tidied, "The database did not take this node's first write. See its log.");
    let code = clerk.database.transaction(async |sql| nodes::renew_code(sql, Some(id)).await).await?;
    code.context("The realm has gone from its database.")
}

async fn pass_on_notices<T>(postgres: Option<&PostgresUrl>, node: &ServerHandle<RealmNode>) -> T {
    let Some(postgres) = postgres else {
        return std::future::pending().await;
    };
    postgres
        .listen(mail::CHANNEL, async |text| {
            if let Ok(id) = text.parse() {
                node.with(move |node, _| node.handle_notice(NodeId(id))).await;
            }
        })
        .await
}

/// Passes the node's notes on to the database and the log, neither of which makes it wait.
struct Notes {
    backlog: Backlog,
    chores: Chores,
    metrics: Metrics,
    stop: Arc<Notify>,
}

impl Keeper<NodeNote> for Notes {
    fn note(&mut self, note: NodeNote) {
        match note {
            NodeNote::Ask(id, query) => self.chores.ask(id, query),
            NodeNote::Unstored(node, batches) => self.chores.store_leftovers(node, batches),
            NodeNote::Backlog(entries) => self.backlog.replace(entries),
            NodeNote::Drained => self.stop.notify_one(),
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
