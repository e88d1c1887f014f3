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
/// For this many windows after a queue the budget grows slowly, as the link's limit is near and it would overshoot.
const CAREFUL_WINDOWS: u32 = 30;

/// The quickest round trip since some moment.
#[derive(Clone, Copy)]
struct Quickest {
    since: Time,
    round_trip: Duration,
}

#[derive(Default)]
pub(super) struct Congestion {
    /// `None` while the link carries all that is sent.
    budget: Option<usize>,
    window: Option<Quickest>,
    memory: Option<Quickest>,
    /// The quickest of the memory before this one.
    remembered: Option<Duration>,
    last_queue: Duration,
    /// Since the last that had a queue.
    calm_windows: u32,
    bytes_in_window: usize,
    snapshots_in_window: usize,
}

impl Congestion {
    pub(super) fn budget(&self) -> Option<usize> {
        self.budget
    }

    pub(super) fn note_sent(&mut self, bytes: usize) {
        self.bytes_in_window += bytes;
        self.snapshots_in_window += 1;
    }

    pub(super) fn note_round_trip(&mut self, now: Time, sample: Duration) {
        if let Some(old) = self.memory.take_if(|memory| now - memory.since >= MEMORY) {
            self.remembered = Some(old.round_trip);
        }
        let memory = note_sample(&mut self.memory, now, sample);
        let window = note_sample(&mut self.window, now, sample);
        if now - window.since >= WINDOW {
            let without_queue = memory.round_trip.min(self.remembered.unwrap_or(Duration::MAX));
            self.end_window(window.round_trip.saturating_sub(without_queue));
        }
    }

    /// Packets have waited in queues for at least `queue` throughout the window.
    fn end_window(&mut self, queue: Duration) {
        let usual_size = self.bytes_in_window / self.snapshots_in_window.max(1);
        let is_emptying = queue + QUEUE / 2 < self.last_queue;
        if queue <= QUEUE {
            let parts = if self.calm_windows < CAREFUL_WINDOWS { 32 } else { 6 };
            let grown = self.budget.map(|budget| budget + budget / parts);
            self.budget = grown.filter(|&budget| budget < 2 * usual_size.max(LEAST_BUDGET));
        } else if !is_emptying {
            let too_much = usual_size.min(self.budget.unwrap_or(usize::MAX));
            self.budget = Some((too_much * 2 / 3).max(LEAST_BUDGET));
        }
        self.calm_windows = if queue <= QUEUE { self.calm_windows.saturating_add(1) } else { 0 };
        self.window = None;
        self.bytes_in_window = 0;
        self.snapshots_in_window = 0;
        self.last_queue = queue;
    }
}

fn note_sample(quickest: &mut Option<Quickest>, now: Time, sample: Duration) -> Quickest {
    let quickest = quickest.get_or_insert(Quickest { since: now, round_trip: sample });
    quickest.round_trip = quickest.round_trip.min(sample);
    *quickest
}
