//! Writes the parties on a thread of its own, so that no packet waits for the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use coop_core::StoredRoom;
use coop_disk::{DiskError, remove_stored};

use crate::folder::{BANS, Bans, PARTY};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) enum Contents {
    Party(Box<StoredRoom>),
    Bans(Bans),
    Deleted,
}

/// Only the newest contents of each file matter, so the queue is never longer than there are files.
type Queue = Arc<Mutex<BTreeMap<PathBuf, Contents>>>;

/// Dropping it waits for all that it has been given to be written.
pub(crate) struct Archive {
    queue: Queue,
    bell: Option<SyncSender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Archive {
    /// `failing` is kept true while writes fail.
    pub(crate) fn start(failing: Arc<AtomicBool>) -> std::io::Result<Self> {
        let (queue, (bell, rings)) = (Queue::default(), sync_channel(1));
        let theirs = queue.clone();
        let thread = std::thread::Builder::new().name("disk".into()).spawn(move || work(&theirs, &rings, &failing))?;
        Ok(Self { queue, bell: Some(bell), thread: Some(thread) })
    }

    pub(crate) fn put(&self, path: PathBuf, contents: Contents) {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).insert(path, contents);
        if let Some(Err(TrySendError::Disconnected(()))) = self.bell.as_ref().map(|bell| bell.try_send(())) {
            tracing::error!("the disk thread has stopped");
        }
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.bell = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn work(queue: &Queue, rings: &Receiver<()>, failing: &AtomicBool) {
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let is_last = rings.recv_timeout(RETRY_PAUSE) == Err(RecvTimeoutError::Disconnected);
        let (batch, mut failure) = (std::mem::take(&mut *lock()), None);
        for (path, contents) in batch {
            let written: Result<(), DiskError> = match &contents {
                Contents::Party(room) => PARTY.save(&path, room),
                Contents::Bans(bans) => BANS.save(&path, bans),
                Contents::Deleted => remove_stored(&path),
            };
            if let Err(error) = written {
                lock().entry(path).or_insert(contents);
                failure = Some(error);
            }
        }
        if let (false, Some(error)) = (failing.swap(failure.is_some(), Ordering::Relaxed), &failure) {
            tracing::error!(%error, "a write failed, and will be tried again");
        }
        if is_last {
            return;
        }
    }
}
