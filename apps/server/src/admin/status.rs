//! How a server stands, for its page, its metrics and `list`.

use coop_party::{PartyStatus, PlayerKey};
use coop_realm::{NodeStatus, ZoneSummary};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Status {
    Parties(PartiesStatus),
    Realm(RealmStatus),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartiesStatus {
    pub(super) parties: Vec<PartyStatus>,
    pub(super) banned: Vec<PlayerKey>,
    #[serde(default)]
    pub(super) tick_ms: TickTimes,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RealmStatus {
    #[serde(flatten)]
    pub(super) node: NodeStatus,
    pub(super) open_reports: u64,
    pub(super) tick_ms: TickTimes,
}

/// Of the last 18,000, which is ten minutes of a realm's.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct TickTimes {
    pub(super) median: f64,
    pub(super) p99: f64,
    pub(super) longest: f64,
}

impl RealmStatus {
    pub(super) fn zones(&self) -> impl Iterator<Item = &ZoneSummary> {
        self.node.plazas.iter().chain(&self.node.adventures).chain(&self.node.duels)
    }

    pub(super) fn players(&self) -> usize {
        self.zones().map(|zone| zone.players.len()).sum()
    }
}
