//! What the node has decided and the database does not have yet. It is asked for again until it has.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::Time;

use super::links::{Asker, Links};
use crate::query::{Entry, Query};

/// In one transaction. So many rewards fit one message too.
const BATCH: usize = 256;
/// No run goes on beyond this.
const MAX_WAITING: usize = 100_000;
const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Payroll {
    waiting: VecDeque<Entry>,
    /// How many of the first are with the database.
    asked: usize,
    next_try: Time,
}

impl Payroll {
    pub(super) fn push(&mut self, entry: Entry) {
        self.waiting.push_back(entry);
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING
    }

    pub(super) fn ask_if_due(&mut self, now: Time, links: &mut Links) {
        if self.asked == 0 && !self.waiting.is_empty() && now >= self.next_try {
            self.asked = self.waiting.len().min(BATCH);
            links.ask(Asker::Payroll, Query::Record(self.waiting.range(..self.asked).copied().collect()));
        }
    }

    /// The node stops, and will hear no answer.
    pub(super) fn ask_for_all(&mut self, links: &mut Links) {
        self.asked = 0;
        if !self.waiting.is_empty() {
            links.ask(Asker::Payroll, Query::Record(self.waiting.drain(..).collect()));
        }
    }

    pub(super) fn note_answer(&mut self, now: Time, is_stored: bool) {
        let asked = std::mem::take(&mut self.asked);
        if is_stored {
            self.waiting.drain(..asked);
        } else {
            self.next_try = now + RETRY_PAUSE;
        }
    }
}
