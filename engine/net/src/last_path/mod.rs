//! Closes a connection whose peer has abandoned its last path, and whose next path does not come.
//!
//! noq 1.6 waits some seconds for that path, but forgets the old one after three probe timeouts. A connection that has
//! no path at all and an acknowledgement delay to ask for, as ours have, then panics.

use std::time::Duration;

use futures_util::StreamExt;
use iroh::endpoint::{
    AfterHandshakeOutcome, Connection, EndpointHooks, PathEvent, PathEventStream, WeakConnectionHandle,
};

/// A new path takes one round trip. It is given two and this, which is less than three probe timeouts.
const NEW_PATH_LEEWAY: Duration = Duration::from_millis(30);

#[derive(Debug)]
pub(crate) struct LastPathGuard;

impl EndpointHooks for LastPathGuard {
    async fn after_handshake(&self, connection: &Connection) -> AfterHandshakeOutcome {
        tokio::spawn(watch(connection.weak_handle(), connection.path_events()));
        AfterHandshakeOutcome::accept()
    }
}

async fn watch(connection: WeakConnectionHandle, mut changes: PathEventStream) {
    let stranded_connection = || connection.upgrade().filter(|connection| connection.paths().is_empty());
    while let Some(change) = changes.next().await {
        if stranded_connection().is_none() {
            continue;
        }
        let round_trip = match change {
            PathEvent::Closed { last_stats, .. } => last_stats.rtt,
            _ => Duration::ZERO,
        };
        tokio::time::sleep(2 * round_trip + NEW_PATH_LEEWAY).await;
        if let Some(connection) = stranded_connection() {
            connection.close(0_u8.into(), b"");
        }
    }
}

#[cfg(test)]
mod tests;
