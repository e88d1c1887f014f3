//! Writes one file on a thread of its own, so that no frame waits for the disk.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use coop_party::{Shelf, WriteError};
use serde::Serialize;

use crate::{DiskError, Format};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

struct Slot<T> {
    /// Only the newest value matters.
    next: Option<T>,
    result: Option<Result<(), WriteError>>,
    closing: bool,
}

struct Shared<T> {
    slot: Mutex<Slot<T>>,
    changed: Condvar,
}

impl<T> Shared<T> {
    fn slot(&self) -> MutexGuard<'_, Slot<T>> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping it waits for the last value to be written.
pub struct Writer<T> {
    shared: Arc<Shared<T>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Serialize + Send + 'static> Writer<T> {
    /// For an owner who will not put a value again: one that fails is retried until it is written or replaced.
    /// Of failures in a row, only the first is reported.
    pub fn insisting(format: Format<T>, path: PathBuf) -> Result<Self, DiskError> {
        Self::with(path.clone(), true, move |value| format.save(&path, value))
    }
}

impl<T: Send + 'static> Writer<T> {
    /// Stores each value with `write`.
    pub fn with(
        path: PathBuf,
        insist: bool,
        mut write: impl FnMut(&T) -> Result<(), DiskError> + Send + 'static,
    ) -> Result<Self, DiskError> {
        let shared = Arc::new(Shared {
            slot: Mutex::new(Slot { next: None, result: None, closing: false }),
            changed: Condvar::new(),
        });
        let ours = shared.clone();
        let work = move || {
            let mut failing = false;
            loop {
                let waited = ours.changed.wait_while(ours.slot(), |slot| slot.next.is_none() && !slot.closing);
                let Some(value) = waited.unwrap_or_else(PoisonError::into_inner).next.take() else {
                    return;
                };
                let last_try = ours.slot().closing;
                let result = write(&value).map_err(WriteError::new);
                if let Err(error) = &result {
                    if !failing {
                        tracing::error!("{error}");
                    }
                    drop(ours.changed.wait_timeout_while(ours.slot(), RETRY_PAUSE, |slot| !slot.closing));
                }
                let is_news = !failing || result.is_ok();
                failing = result.is_err();
                let mut slot = ours.slot();
                if failing && insist && !last_try {
                    slot.next.get_or_insert(value);
                }
                if is_news || !insist {
                    slot.result = Some(result);
                }
            }
        };
        let thread = std::thread::Builder::new()
            .name("disk".into())
            .spawn(work)
            .map_err(DiskError::io("start writing", &path))?;
        Ok(Self { shared, thread: Some(thread) })
    }
}

impl<T: Send> Shelf<T> for Writer<T> {
    /// It may be called again at once: a value that has not been started on is replaced.
    fn put(&mut self, value: T) {
        self.shared.slot().next = Some(value);
        self.shared.changed.notify_one();
    }

    fn put_last(&mut self, value: T) {
        self.put(value);
    }

    fn poll(&mut self) -> Option<Result<(), WriteError>> {
        self.shared.slot().result.take()
    }
}

impl<T> Drop for Writer<T> {
    fn drop(&mut self) {
        self.shared.slot().closing = true;
        self.shared.changed.notify_one();
        self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insisting_writer_tries_a_failed_value_again_before_it_ends() {
        let (tries, tried) = std::sync::mpsc::channel();
        let fail = move |value: &u8| {
            tries.send(*value).unwrap();
            Err(DiskError::NoHome)
        };
        let mut writer = Writer::with(PathBuf::new(), true, fail).unwrap();
        writer.put(7);
        assert_eq!(tried.recv(), Ok(7));
        drop(writer);
        assert_eq!(tried.recv(), Ok(7));
    }
}
