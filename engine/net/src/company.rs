//! Tells the game's thread when the player's company has changed, so that it need not keep asking.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use coop_party::{Company, Peer, Time};

const LOOK_PAUSE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct CompanyWatch {
    last: Company,
    next_look: Time,
    pub(crate) changes: Arc<AtomicU64>,
}

impl CompanyWatch {
    pub(crate) fn look_if_due(&mut self, now: Time, peer: &Peer) {
        if now < self.next_look {
            return;
        }
        self.next_look = now + LOOK_PAUSE;
        let company = peer.company();
        if company != self.last {
            self.last = company;
            self.changes.fetch_add(1, Ordering::Relaxed);
        }
    }
}
