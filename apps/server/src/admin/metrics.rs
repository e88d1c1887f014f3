//! Prometheus metrics.

use std::time::Duration;

use coop_party::PartyStatus;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

const WORK_SECONDS: [f64; 10] = [0.00002, 0.00005, 0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.02, 0.1];

#[derive(Clone)]
pub(crate) struct Metrics {
    work: Histogram,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self { work: Histogram::new(WORK_SECONDS) }
    }

    pub(crate) fn note_work(&self, time: Duration) {
        self.work.observe(time.as_secs_f64());
    }

    /// No label holds a player's words.
    pub(super) fn encode(&self, parties: &[PartyStatus]) -> String {
        let mut registry = Registry::with_prefix("kh2coop");
        let players = || parties.iter().flat_map(|party| &party.players).filter(|player| player.connected);
        let gauges = [
            ("parties", "Parties that are stored", parties.len()),
            (
                "parties_playing",
                "Parties with a seat taken",
                parties.iter().filter(|it| !it.players.is_empty()).count(),
            ),
            ("players", "Players who are connected", players().count()),
            ("spectators", "Spectators", parties.iter().map(|it| it.spectators.len()).sum()),
            ("rewards_owed", "Rewards that no player has stored yet", parties.iter().map(|it| it.rewards_owed).sum()),
        ];
        for (name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let worst_ping = f64::from(players().map(|it| it.ping_ms).max().unwrap_or(0)) / 1000.0;
        registry.register("worst_ping_seconds", "The longest round trip", ConstGauge::new(worst_ping));
        let traffic = Family::<[(&str, String); 2], Counter>::default();
        for party in parties.iter().filter(|party| party.bytes_in > 0) {
            for (direction, bytes) in [("in", party.bytes_in), ("out", party.bytes_out)] {
                traffic.get_or_create(&[("party", party.id.clone()), ("direction", direction.into())]).inc_by(bytes);
            }
        }
        registry.register("traffic_bytes", "Messages and state, without the transport's own bytes", traffic);
        registry.register(
            "hub_seconds",
            "Time in the hubs for one packet and the ticks due with it",
            self.work.clone(),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
        text
    }
}
