//! Which way each connection goes, and how much of what is sent on it is lost.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use coop_party::PlayerKey;
use iroh::endpoint::{AfterHandshakeOutcome, Connection, EndpointHooks, PathId, WeakConnectionHandle};

const SAMPLE_PAUSE: Duration = Duration::from_millis(500);
/// Loss is that of the last ten seconds.
const SAMPLES: usize = 20;
const HEADER_BYTES: u64 = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub relayed: bool,
    /// Of the packets that this process sent.
    pub loss_percent: u8,
    /// All that has arrived on the connection, with the headers of UDP and IPv4.
    pub bytes_received: u64,
}

/// As an endpoint's hook it hears of each connection. Each lock is held only for a moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gauge {
    opened: Arc<Mutex<Vec<WeakConnectionHandle>>>,
    readings: Arc<Mutex<BTreeMap<PlayerKey, Reading>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl EndpointHooks for Gauge {
    async fn after_handshake(&self, connection: &Connection) -> AfterHandshakeOutcome {
        lock(&self.opened).push(connection.weak_handle());
        AfterHandshakeOutcome::accept()
    }
}

impl Gauge {
    pub(crate) fn reading(&self, peer: PlayerKey) -> Option<Reading> {
        lock(&self.readings).get(&peer).copied()
    }

    pub(crate) async fn run(self) {
        let mut meters = Vec::new();
        loop {
            tokio::time::sleep(SAMPLE_PAUSE).await;
            meters.extend(lock(&self.opened).drain(..).map(|connection| Meter { connection, history: <_>::default() }));
            let mut samples = Vec::new();
            meters.retain_mut(|meter| {
                let connection = meter.connection.upgrade().filter(|it| it.close_reason().is_none());
                samples.extend(connection.as_ref().and_then(|connection| meter.sample(connection)));
                connection.is_some()
            });
            // Beside a player's link there may be a probe, or a link that has died. The last for each key is kept.
            samples.sort_by_key(|&(heard, ..)| heard);
            *lock(&self.readings) = samples.into_iter().map(|(_, peer, reading)| (peer, reading)).collect();
        }
    }
}

#[derive(Clone, Copy)]
struct Counts {
    path: PathId,
    sent: u64,
    lost: u64,
    heard: u64,
}

struct Meter {
    connection: WeakConnectionHandle,
    history: VecDeque<Counts>,
}

impl Meter {
    /// With the number of datagrams heard since the last. Only the path in use counts: tries at others are mostly lost.
    fn sample(&mut self, connection: &Connection) -> Option<(u64, PlayerKey, Reading)> {
        let paths = connection.paths();
        let path = paths.iter().find(|path| path.is_selected())?;
        let stats = path.stats();
        let received = connection.stats().udp_rx;
        let heard = received.datagrams;
        let bytes_received = received.bytes + HEADER_BYTES * received.datagrams;
        let now = Counts { path: path.id(), sent: stats.sent_packets, lost: stats.lost_packets, heard };
        let heard = heard.saturating_sub(self.history.back().map_or(0, |last| last.heard));
        self.history.retain(|counts| counts.path == now.path);
        let then = if self.history.len() == SAMPLES { self.history.pop_front() } else { self.history.front().copied() };
        self.history.push_back(now);
        let then = then.unwrap_or(now);
        let sent = now.sent.saturating_sub(then.sent);
        let lost = now.lost.saturating_sub(then.lost);
        let loss_percent = ((100 * lost + sent / 2) / sent.max(1)).min(100) as u8;
        Some((
            heard,
            PlayerKey(*connection.remote_id().as_bytes()),
            Reading { relayed: path.is_relay(), loss_percent, bytes_received },
        ))
    }
}
