//! Prometheus metrics.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use coop_party::PartyStatus;
use coop_realm::Answer;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::status::{RealmStatus, Status, TickTimes};

const WORK_SECONDS: [f64; 10] = [0.00002, 0.00005, 0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.02, 0.1];

const TICK_SECONDS: [f64; 9] = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05];
const KEPT_TICKS: usize = 18_000;

/// Of one kind of a realm's work in its database.
#[derive(Clone, Default)]
struct Cost {
    count: Counter,
    seconds: Counter<f64, AtomicU64>,
}

impl Cost {
    fn add(&self, count: usize, time: Duration) {
        self.count.inc_by(count as u64);
        self.seconds.inc_by(time.as_secs_f64());
    }

    fn register(&self, registry: &mut Registry, kind: &str) {
        registry.register(format!("{kind}s"), "How many the database has stored", self.count.clone());
        registry.register(format!("{kind}_seconds"), "The time that their transactions took", self.seconds.clone());
    }
}

#[derive(Clone)]
pub(crate) struct Metrics {
    logins: Cost,
    rewards: Cost,
    work: Histogram,
    ticks: Histogram,
    last_ticks: Arc<Mutex<VecDeque<Duration>>>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            logins: Cost::default(),
            rewards: Cost::default(),
            work: Histogram::new(WORK_SECONDS),
            ticks: Histogram::new(TICK_SECONDS),
            last_ticks: Arc::default(),
        }
    }

    pub(crate) fn note_answer(&self, answer: &Answer, time: Duration) {
        match answer {
            Answer::LoggedIn(_) => self.logins.add(1, time),
            Answer::Recorded(paid) if !paid.is_empty() => {
                self.rewards.add(paid.iter().map(|it| it.rewards.len()).sum(), time)
            }
            _ => {}
        }
    }

    pub(crate) fn note_work(&self, time: Duration) {
        self.work.observe(time.as_secs_f64());
    }

    pub(crate) fn note_tick(&self, time: Duration) {
        self.ticks.observe(time.as_secs_f64());
        let mut last = self.last_ticks();
        if last.len() == KEPT_TICKS {
            last.pop_front();
        }
        last.push_back(time);
    }

    pub(super) fn tick_times(&self) -> TickTimes {
        let mut times = Vec::from(self.last_ticks().clone());
        times.sort_unstable();
        let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
        let [median, p99, longest] = [50, 99, 100].map(|percent| at(percent).as_micros() as f64 / 1000.0);
        TickTimes { median, p99, longest }
    }

    /// No label holds a player's words.
    pub(super) fn encode(&self, status: &Status) -> String {
        let mut registry = Registry::with_prefix("kh2coop");
        match status {
            Status::Parties(status) => register_parties(&mut registry, &status.parties),
            Status::Realm(status) => {
                register_realm(&mut registry, status);
                self.logins.register(&mut registry, "login");
                self.rewards.register(&mut registry, "reward");
            }
        }
        registry.register("tick_seconds", "Time for the ticks that were due together", self.ticks.clone());
        registry.register(
            "hub_seconds",
            "Time in the hubs for one packet and the ticks due with it",
            self.work.clone(),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }

    fn last_ticks(&self) -> MutexGuard<'_, VecDeque<Duration>> {
        self.last_ticks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn register_parties(registry: &mut Registry, parties: &[PartyStatus]) {
    let players = || parties.iter().flat_map(|party| &party.players).filter(|player| player.connected);
    let gauges = [
        ("parties", "Parties that are stored", parties.len()),
        ("parties_playing", "Parties with a seat taken", parties.iter().filter(|it| !it.players.is_empty()).count()),
        ("players", "Players who are connected", players().count()),
        ("spectators", "Spectators", parties.iter().map(|it| it.spectators.len()).sum()),
        ("rewards_owed", "Rewards that no player has stored yet", parties.iter().map(|it| it.rewards_owed).sum()),
    ];
    register_gauges(registry, gauges);
    let worst_ping = f64::from(players().map(|it| it.ping_ms).max().unwrap_or(0)) / 1000.0;
    registry.register("worst_ping_seconds", "The longest round trip", ConstGauge::new(worst_ping));
    let traffic = Family::<[(&str, String); 2], Counter>::default();
    for party in parties.iter().filter(|party| party.bytes_in > 0) {
        for (direction, bytes) in [("in", party.bytes_in), ("out", party.bytes_out)] {
            traffic.get_or_create(&[("party", party.id.clone()), ("direction", direction.into())]).inc_by(bytes);
        }
    }
    registry.register("traffic_bytes", "Messages and state, without the transport's own bytes", traffic);
}

fn register_realm(registry: &mut Registry, status: &RealmStatus) {
    let gauges = [
        ("players", "Players who are logged in", status.players()),
        ("plazas", "Copies of the plaza", status.node.plazas.len()),
        ("adventures", "Runs and worlds that are being played", status.node.adventures.len()),
        ("duels", "Duels that are on", status.node.duels.len()),
        ("open_reports", "Reports that no moderator has closed", status.open_reports as usize),
        ("unstored", "Rewards and the like that wait for the database", status.node.unstored),
    ];
    register_gauges(registry, gauges);
}

fn register_gauges<const N: usize>(registry: &mut Registry, gauges: [(&str, &str, usize); N]) {
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
}
