//! How large a snapshot may be. A link that cannot keep up queues, and so its round trips grow. Loss alone is no sign.

use std::time::Duration;

use crate::Time;

/// Only the quickest round trip in this long counts, which leaves out jitter.
const WINDOW: Duration = Duration::from_millis(400);
/// The quickest in this long, or twice it, is taken for the link's own.
const MEMORY: Duration = Duration::from_secs(10);
/// A longer wait in queues is congestion.
const QUEUE: Duration = Duration::from_millis(60);
/// There is little to gain below this, as a packet costs 63 bytes anyway.
const LEAST_BUDGET: usize = 100;

#[derive(Default)]
pub(super) struct Congestion {
    /// `None` while the link carries all that is sent.
    budget: Option<usize>,
    /// When the window began, and its quickest round trip.
    window: Option<(Time, Duration)>,
    /// The same for the memory, with the quickest of the one before.
    memory: Option<(Time, [Duration; 2])>,
    last_queue: Duration,
    /// Bytes and snapshots sent in the window.
    sent: (usize, usize),
}

impl Congestion {
    pub(super) fn budget(&self) -> Option<usize> {
        self.budget
    }

    pub(super) fn note_sent(&mut self, bytes: usize) {
        self.sent = (self.sent.0 + bytes, self.sent.1 + 1);
    }

    pub(super) fn note_round_trip(&mut self, now: Time, sample: Duration) {
        let (since, floors) = self.memory.get_or_insert((now, [sample; 2]));
        if now - *since >= MEMORY {
            (*since, *floors) = (now, [sample, floors[0]]);
        }
        floors[0] = floors[0].min(sample);
        let (began, quickest) = self.window.get_or_insert((now, sample));
        *quickest = sample.min(*quickest);
        if now - *began < WINDOW {
            return;
        }
        let (queue, (bytes, snapshots)) = (quickest.saturating_sub(floors[0].min(floors[1])), self.sent);
        let usual = bytes / snapshots.max(1);
        self.budget = match self.budget {
            // The last cut is still emptying the queue.
            budget if queue > QUEUE && queue + QUEUE / 2 < self.last_queue => budget,
            budget if queue > QUEUE => Some((usual.min(budget.unwrap_or(usize::MAX)) * 2 / 3).max(LEAST_BUDGET)),
            budget => budget.map(|budget| budget + budget / 12).filter(|&budget| budget < 2 * usual.max(LEAST_BUDGET)),
        };
        (self.window, self.sent, self.last_queue) = (None, (0, 0), queue);
    }
}
