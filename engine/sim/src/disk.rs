//! The file of a peer's parties, or a server's database.

use std::time::Duration;

use coop_party::{Revision, Time, WriteError};

const WRITE: Duration = Duration::from_millis(40);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// It makes one write at a time. One that a kill or a full disk cuts short leaves the last whole contents.
#[derive(Clone, Default)]
pub(crate) struct Disk<T> {
    kept: T,
    writing: Option<Write<T>>,
    /// The newest that came while a write was under way.
    waiting: Option<(Revision, T)>,
    pub(crate) failing_until: Time,
}

#[derive(Clone)]
struct Write<T> {
    revision: Revision,
    contents: T,
    ends: Time,
}

impl<T: Clone> Disk<T> {
    pub(crate) fn holding(kept: T) -> Self {
        Self { kept, writing: None, waiting: None, failing_until: Time::default() }
    }

    pub(crate) fn put(&mut self, now: Time, revision: Revision, contents: T) {
        if self.writing.is_some() {
            self.waiting = Some((revision, contents));
        } else {
            self.writing = Some(Write { revision, contents, ends: now + WRITE });
        }
    }

    /// When [`Self::poll`] next has an answer.
    pub(crate) fn due(&self) -> Option<Time> {
        self.writing.as_ref().map(|write| write.ends)
    }

    /// How a write has ended, if one has. One that failed is tried again.
    pub(crate) fn poll(&mut self, now: Time) -> Option<(Revision, Result<(), WriteError>)> {
        let Write { revision: written, contents, .. } = self.writing.take_if(|write| now >= write.ends)?;
        if now < self.failing_until {
            let (revision, contents) = self.waiting.take().unwrap_or((written, contents));
            self.put(now + RETRY_PAUSE, revision, contents);
            return Some((written, Err(coop_party::WriteError::new("The disk is full."))));
        }
        self.kept = contents;
        if let Some((revision, contents)) = self.waiting.take() {
            self.put(now, revision, contents);
        }
        Some((written, Ok(())))
    }

    pub(crate) fn kept(&self) -> &T {
        &self.kept
    }

    /// The last that it was given, whether or not that is written.
    pub(crate) fn latest(&self) -> &T {
        match (&self.waiting, &self.writing) {
            (Some((_, contents)), _) | (None, Some(Write { contents, .. })) => contents,
            (None, None) => &self.kept,
        }
    }

    /// It has all that it was given.
    pub(crate) fn is_up_to_date(&self) -> bool {
        self.writing.is_none()
    }

    /// The last try of a process that stops cleanly.
    pub(crate) fn flush(&mut self, now: Time) {
        if now >= self.failing_until {
            *self = Self::holding(self.latest().clone());
        }
    }
}
