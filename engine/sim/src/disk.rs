//! The file of a station's parties, or a server's database.

use std::time::Duration;

use coop_core::Time;

const WRITE: Duration = Duration::from_millis(40);

/// A write that a kill or a full disk cuts short leaves the last whole contents.
#[derive(Clone, Default)]
pub(crate) struct Disk<T> {
    kept: T,
    /// What is being written, and when that ends.
    writing: Option<(T, Time)>,
    pub(crate) failing_until: Time,
}

impl<T: Clone> Disk<T> {
    pub(crate) fn holding(kept: T) -> Self {
        Self { kept, writing: None, failing_until: Time::default() }
    }

    pub(crate) fn put(&mut self, now: Time, contents: T) {
        if let Some((written, _)) = self.writing.take_if(|(_, done)| now >= *done) {
            self.kept = written;
        }
        self.writing = Some((contents, now.max(self.failing_until) + WRITE));
    }

    pub(crate) fn kept(&self, now: Time) -> &T {
        self.writing.as_ref().filter(|(_, done)| now >= *done).map_or(&self.kept, |(contents, _)| contents)
    }

    /// It has all that it was given.
    pub(crate) fn is_up_to_date(&self, now: Time) -> bool {
        self.writing.as_ref().is_none_or(|(_, done)| now >= *done)
    }

    /// The last try of a process that stops cleanly.
    pub(crate) fn flush(&mut self, now: Time) {
        if let Some((written, _)) = self.writing.take_if(|_| now >= self.failing_until) {
            self.kept = written;
        }
    }
}
