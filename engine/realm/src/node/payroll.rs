//! What the node has decided and the database does not have yet. It is asked for again until it has.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::Time;

use super::links::{Asker, Links, NodeNote};
use crate::query::{AccountId, Entry, Query};

/// A transaction takes no more steps once it has this many entries. On a distant database it must still be over well
/// within a lease.
const BATCH: usize = 16;
/// No run goes on beyond this.
const MAX_WAITING: usize = 100_000;
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// The backlog is passed on this often, for as long as the database is so slow.
const BACKLOG_PAUSE: Duration = Duration::from_millis(500);

/// What is decided in one step is stored together or not at all. So no run is charged for without its rewards.
#[derive(Default)]
pub(super) struct Payroll {
    waiting: VecDeque<Entry>,
    /// How many of `waiting` each finished step has, the oldest first.
    steps: VecDeque<usize>,
    /// How many of the last are in no step yet.
    fresh: usize,
    /// How many of the first are with the database, or have failed there.
    batch: usize,
    is_asked: bool,
    next_try: Time,
    /// When nothing last waited, or the backlog was last passed on.
    last_safe: Time,
    /// The last that was passed on had something in it.
    has_kept_backlog: bool,
}

impl Payroll {
    pub(super) fn push(&mut self, entry: Entry) {
        self.waiting.push_back(entry);
        self.fresh += 1;
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    /// If so, what the database says of their party is out of date.
    pub(super) fn has_them_leaving_a_party(&self, account: AccountId) -> bool {
        self.waiting.iter().any(|entry| matches!(*entry, Entry::LeftParty(leaver, _) if leaver == account))
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING
    }

    /// Call it after each step: a packet, an answer or a tick.
    pub(super) fn ask_if_due(&mut self, now: Time, links: &mut Links) {
        if let Some(entries) = self.next_batch(now) {
            links.ask(Asker::Payroll, Query::Record(entries));
        }
    }

    /// Call it at each tick.
    pub(super) fn note_backlog_if_due(&mut self, now: Time, links: &mut Links) {
        if self.waiting.is_empty() && !self.has_kept_backlog {
            self.last_safe = now;
        } else if now - self.last_safe >= BACKLOG_PAUSE {
            self.last_safe = now;
            self.note_backlog(links);
        }
    }

    pub(super) fn note_backlog(&mut self, links: &mut Links) {
        let earned = Vec::from_iter(self.waiting.iter().copied().filter(Entry::outlives_its_node));
        if std::mem::replace(&mut self.has_kept_backlog, !earned.is_empty()) || !earned.is_empty() {
            links.note(NodeNote::Backlog(earned));
        }
    }

    pub(super) fn note_backlog_is_kept(&mut self) {
        self.has_kept_backlog = true;
    }

    /// For a node that stops, and will hear no answer.
    pub(super) fn into_batches(mut self) -> Vec<Vec<Entry>> {
        self.is_asked = false;
        let now = self.next_try;
        let next = || self.next_batch(now).inspect(|_| self.note_answer(now, true));
        std::iter::from_fn(next).collect()
    }

    pub(super) fn note_answer(&mut self, now: Time, is_stored: bool) {
        self.is_asked = false;
        if is_stored {
            self.waiting.drain(..std::mem::take(&mut self.batch));
        } else {
            self.next_try = now + RETRY_PAUSE;
        }
    }

    fn next_batch(&mut self, now: Time) -> Option<Vec<Entry>> {
        if self.fresh > 0 {
            self.steps.push_back(std::mem::take(&mut self.fresh));
        }
        if self.is_asked || self.waiting.is_empty() || now < self.next_try {
            return None;
        }
        while self.batch < BATCH
            && let Some(count) = self.steps.pop_front()
        {
            self.batch += count;
        }
        self.is_asked = true;
        Some(self.waiting.range(..self.batch).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::RunId;

    #[test]
    fn no_transaction_ends_in_the_middle_of_a_step() {
        let mut payroll = Payroll::default();
        let now = Time::default();
        let mut batches = Vec::new();
        for step in 0..6 {
            for _ in 0..6 {
                payroll.push(Entry::FeeSpent(RunId(step)));
            }
            batches.extend(payroll.next_batch(now));
        }
        payroll.note_answer(now, false);
        while let Some(batch) = payroll.next_batch(now + RETRY_PAUSE) {
            batches.push(batch);
            payroll.note_answer(now, true);
        }
        // The first fails, and is asked for again with two more steps.
        assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [6, 18, 18]);
        assert_eq!(batches[2][0], Entry::FeeSpent(RunId(3)));
    }

    #[test]
    fn a_stop_gives_up_a_backlog_whole_and_in_small_batches() {
        let mut payroll = Payroll::default();
        let entries = Vec::from_iter((0..40).map(|run| Entry::FeeSpent(RunId(run))));
        for &entry in &entries {
            payroll.push(entry);
            payroll.next_batch(Time::default());
        }
        let batches = payroll.into_batches();
        assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [16, 16, 8]);
        assert_eq!(batches.concat(), entries);
    }
}
