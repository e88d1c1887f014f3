//! Writes one file on a thread of its own, so that no frame waits for the disk.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use coop_core::Shelf;
use serde::Serialize;

use crate::{DiskError, Format};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

struct Desk<T> {
    /// Only the newest value matters.
    next: Option<T>,
    result: Option<Result<(), String>>,
    closing: bool,
}

struct Shared<T> {
    desk: Mutex<Desk<T>>,
    bell: Condvar,
}

impl<T> Shared<T> {
    fn desk(&self) -> MutexGuard<'_, Desk<T>> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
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
            desk: Mutex::new(Desk { next: None, result: None, closing: false }),
            bell: Condvar::new(),
        });
        let ours = shared.clone();
        let work = move || {
            let mut failing = false;
            loop {
                let waited = ours.bell.wait_while(ours.desk(), |desk| desk.next.is_none() && !desk.closing);
                let Some(value) = waited.unwrap_or_else(PoisonError::into_inner).next.take() else {
                    return;
                };
                let last_try = ours.desk().closing;
                let result = write(&value).map_err(|error| error.to_string());
                if let Err(message) = &result {
                    if !failing {
                        tracing::error!("{message}");
                    }
                    drop(ours.bell.wait_timeout_while(ours.desk(), RETRY_PAUSE, |desk| !desk.closing));
                }
                let is_news = !failing || result.is_ok();
                failing = result.is_err();
                let mut desk = ours.desk();
                if failing && insist && !last_try {
                    desk.next.get_or_insert(value);
                }
                if is_news || !insist {
                    desk.result = Some(result);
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
        self.shared.desk().next = Some(value);
        self.shared.bell.notify_one();
    }

    fn put_last(&mut self, value: T) {
        self.put(value);
    }

    fn poll(&mut self) -> Option<Result<(), String>> {
        self.shared.desk().result.take()
    }
}

impl<T> Drop for Writer<T> {
    fn drop(&mut self) {
        self.shared.desk().closing = true;
        self.shared.bell.notify_one();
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
