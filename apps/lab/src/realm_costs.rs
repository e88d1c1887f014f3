//! `kh2coop-lab realm-costs`: what a plaza's player, a fight, a login and a reward cost a real node, on each database.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_coop::ArenaRealm;
use coop_net::Clock;
use coop_realm::RealmGame;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use sysinfo::{Pid, ProcessesToUpdate, System};
use test_postgres::Postgres;

use crate::load;
use crate::pacer::{FRAME, Pacer};
use crate::realm_node::NodeProcess;
use crate::realm_soak::Bot;

/// Each is measured at this size, and at ten times that.
const WALKERS: u16 = 20;
/// The queue makes parties of four.
const FIGHTERS: u16 = 16;
const SETTING_OUT: Duration = Duration::from_secs(10);
const WINDOW: Duration = Duration::from_secs(20);

pub(crate) fn run(server: &Path, characters: u32) -> Result<()> {
    let root = tempfile::tempdir()?;
    let postgres = Postgres::start();
    for (database, options) in [("SQLite", &[][..]), ("PostgreSQL", &postgres.options())] {
        let folder = root.path().join(database);
        // The first start makes the tables.
        drop(NodeProcess::start(server, &folder, options)?);
        let filling = filling(characters)?;
        if options.is_empty() {
            fill_sqlite(&folder.join("server.sqlite"), filling)?;
        } else {
            postgres.sql(&filling);
            postgres.sql("CHECKPOINT");
        }
        for scale in [1, 10] {
            println!("{database}, with {characters} characters:");
            measure_plaza(&NodeProcess::start(server, &folder, options)?, WALKERS * scale)?;
            measure_fights(&NodeProcess::start(server, &folder, options)?, FIGHTERS * scale, scale * 1000)?;
        }
    }
    Ok(())
}

/// Each has an account, a key and a reward. Their keys are spread through the indexes, as real ones are.
fn filling(characters: u32) -> Result<String> {
    let profile = ArenaRealm.new_character(None)?;
    let numbers = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < {characters})"
    );
    let spread = "CAST(n * 2654435761 % 4294967291 AS TEXT)";
    let padding = "f".repeat(54);
    Ok(format!(
        "{numbers} INSERT INTO accounts (id, name, likeness_1, likeness_2, created, lease, slot_in_play, is_moderator, rewards)
             SELECT n, {spread}, {spread}, {spread}, 0, 1, 1, 0, 1 FROM numbers;
         {numbers} INSERT INTO account_keys SELECT {spread} || '{padding}', n, 1 FROM numbers;
         {numbers} INSERT INTO characters (account, slot, profile) SELECT n, 1, '{profile}' FROM numbers;
         {numbers} INSERT INTO rewards SELECT {spread} || '{padding:.22}', n, 1, '{padding}{padding}' FROM numbers;
         UPDATE realm SET last_account = {characters};
         ANALYZE"
    ))
}

fn fill_sqlite(file: &Path, filling: String) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut sqlite =
            SqliteConnection::connect_with(&sqlx::sqlite::SqliteConnectOptions::new().filename(file)).await?;
        sqlx::raw_sql(AssertSqlSafe(format!("PRAGMA cache_size = -500000; {filling}"))).execute(&mut sqlite).await?;
        Ok(sqlite.close().await?)
    })
}

fn measure_plaza(node: &NodeProcess, count: u16) -> Result<()> {
    let idle = Usage::of(node);
    let mut before = idle;
    let players = load::walk(&node.code, count, WINDOW, || before = Usage::of(node))?;
    let after = Usage::of(node);
    let metrics = Metrics::of(node)?.read()?;
    let [core, kilobytes] =
        [after.percent_since(before), after.kilobytes - idle.kilobytes].map(|all| all / f64::from(count));
    println!(
        "  {count} in a plaza: each {core:.3}% of a core and {kilobytes:.0} kB. A login: {:.2} ms",
        milliseconds_each(&metrics, "login")?
    );
    load::hang_up(players);
    Ok(())
}

/// The bots are numbered from `first`, as no name is given twice.
fn measure_fights(node: &NodeProcess, count: u16, first: u16) -> Result<()> {
    let idle = Usage::of(node);
    let metrics = Metrics::of(node)?;
    let clock = Clock::start();
    let mut bots = Vec::new();
    for number in first..first + count {
        bots.push(Bot::log_in(clock, &node.code, number)?);
        play(clock, &mut bots, FRAME)?;
    }
    play(clock, &mut bots, SETTING_OUT)?;
    let before = Usage::of(node);
    let rewards_before = value(&metrics.read()?, "rewards_total")?;
    let mut fights = 0.0;
    for _ in 0..WINDOW.as_secs() {
        play(clock, &mut bots, Duration::from_secs(1))?;
        fights += value(&metrics.read()?, "adventures")? / WINDOW.as_secs_f64();
    }
    let after = Usage::of(node);
    let metrics = metrics.read()?;
    let [core, kilobytes] = [after.percent_since(before), after.kilobytes - idle.kilobytes].map(|all| all / fights);
    let rewards = value(&metrics, "rewards_total")? - rewards_before;
    println!(
        "  {fights:.1} fights of four: each {core:.2}% of a core, {kilobytes:.0} kB and {:.1} rewards a second. A reward: {:.2} ms",
        rewards / (after.at - before.at).as_secs_f64() / fights,
        milliseconds_each(&metrics, "reward")?
    );
    load::hang_up(bots.into_iter().map(Bot::into_link));
    Ok(())
}

fn play(clock: Clock, bots: &mut [Bot], length: Duration) -> Result<()> {
    let end = clock.now() + length;
    let mut pacer = Pacer::new(clock);
    while clock.now() < end {
        pacer.wait();
        bots.iter_mut().try_for_each(|bot| bot.frame(clock.now(), false))?;
    }
    Ok(())
}

/// Of a node's process, so far.
#[derive(Clone, Copy)]
struct Usage {
    at: Instant,
    processor: Duration,
    kilobytes: f64,
}

impl Usage {
    fn of(node: &NodeProcess) -> Self {
        let id = Pid::from_u32(node.process.id());
        let mut system = System::new().expect("this system lists its processes");
        system.refresh_processes(ProcessesToUpdate::Some(&[id]), false);
        let process = system.process(id).expect("it is our child");
        let processor = Duration::from_millis(process.accumulated_cpu_time());
        Self { at: Instant::now(), processor, kilobytes: process.memory() as f64 / 1000.0 }
    }

    /// Of one core.
    fn percent_since(self, earlier: Self) -> f64 {
        100.0 * (self.processor - earlier.processor).div_duration_f64(self.at - earlier.at)
    }
}

/// Their address, with the token.
struct Metrics(String);

impl Metrics {
    fn of(node: &NodeProcess) -> Result<Self> {
        let page = node.order("page")?;
        Ok(Self(page["url"].as_str().context("A node gave no page.")?.replace("/?", "/metrics?")))
    }

    fn read(&self) -> Result<String> {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        Ok(agent.get(&self.0).call()?.body_mut().read_to_string()?)
    }
}

fn value(metrics: &str, name: &str) -> Result<f64> {
    let line = metrics.lines().find_map(|line| line.strip_prefix(&format!("kh2coop_{name} ")));
    Ok(line.with_context(|| format!("The metrics have no {name}."))?.parse()?)
}

fn milliseconds_each(metrics: &str, kind: &str) -> Result<f64> {
    Ok(1000.0 * value(metrics, &format!("{kind}_seconds_total"))? / value(metrics, &format!("{kind}s_total"))?)
}
