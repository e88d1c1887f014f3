//! A disk that takes a few frames over a write, and can be full.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use coop_party::{AccountUpdate, Shelf, StoredAccount, WriteError};

const FRAMES_PER_WRITE: u32 = 3;

#[derive(Default)]
struct Disk<T> {
    kept: StoredAccount<T>,
    full: bool,
    /// Its process is quitting, and so waits for a last write.
    closing: bool,
}

/// Its clones share what is kept, but not a write under way: that dies with its process.
#[derive(Default)]
pub struct SimShelf<T> {
    disk: Arc<Mutex<Disk<T>>>,
    writing: Option<(AccountUpdate<T>, u32)>,
}

impl<T> Clone for SimShelf<T> {
    fn clone(&self) -> Self {
        Self { disk: self.disk.clone(), writing: None }
    }
}

impl<T: Clone> SimShelf<T> {
    pub fn holding(kept: StoredAccount<T>) -> Self {
        Self { disk: Arc::new(Mutex::new(Disk { kept, full: false, closing: false })), writing: None }
    }

    pub fn kept(&self) -> StoredAccount<T> {
        self.disk().kept.clone()
    }

    /// Reads what is kept, without a copy.
    pub fn read<R>(&self, read: impl FnOnce(&StoredAccount<T>) -> R) -> R {
        read(&self.disk().kept)
    }

    /// From now on a last write counts. Until then, to drop a game is to kill it.
    pub fn begin_closing(&self) {
        self.disk().closing = true;
    }

    /// While it is full, writes fail.
    pub fn set_full(&self, full: bool) {
        self.disk().full = full;
    }

    fn disk(&self) -> MutexGuard<'_, Disk<T>> {
        self.disk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Clone + Send> Shelf<AccountUpdate<T>> for SimShelf<T> {
    fn put(&mut self, value: AccountUpdate<T>) {
        self.writing = Some((value, FRAMES_PER_WRITE));
    }

    fn put_last(&mut self, value: AccountUpdate<T>) {
        let mut disk = self.disk();
        if std::mem::take(&mut disk.closing) && !disk.full {
            disk.kept.apply(value);
        }
    }

    fn poll(&mut self) -> Option<Result<(), WriteError>> {
        let (value, _) = self.writing.take_if(|(_, left)| {
            *left -= 1;
            *left == 0
        })?;
        let mut disk = self.disk();
        if disk.full {
            return Some(Err(coop_party::WriteError::new("The disk is full.")));
        }
        disk.kept.apply(value);
        Some(Ok(()))
    }
}
