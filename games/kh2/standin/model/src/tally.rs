//! Counts of events, which the game itself does not keep.

use std::cell::RefCell;

use crate::Status;

/// The fields of [`Status`] that count or list events. The rest stay at their defaults.
#[derive(Default)]
pub(crate) struct Tally {
    counts: RefCell<Status>,
}

impl Tally {
    pub(crate) fn count(&self, event: impl FnOnce(&mut Status)) {
        event(&mut self.counts.borrow_mut());
    }

    pub(crate) fn frames(&self) -> u64 {
        self.counts.borrow().frames
    }

    pub(crate) fn loads(&self) -> u32 {
        self.counts.borrow().loads
    }

    pub(crate) fn counts(&self) -> Status {
        self.counts.borrow().clone()
    }
}
