//! When the game is autosaved, and when that is no longer needed.

use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Writer, remove_stored};
use coop_ledger::Shelf;

use crate::save::earnings;
use crate::{Autosave, SaveStore};

const FRAMES_BETWEEN: u32 = 180;

/// A file, and what it should hold.
type Order = (PathBuf, Option<Autosave>);

pub struct Autosaver {
    store: SaveStore,
    writer: Option<Writer<Order>>,
    /// Those of the game that was last loaded, saved or autosaved.
    kept_earnings: Vec<u8>,
    frames: u32,
}

impl Autosaver {
    pub fn new(data: &Path) -> Self {
        Self { store: SaveStore::new(data), writer: None, kept_earnings: Vec::new(), frames: 0 }
    }

    /// Call it in each frame that could be autosaved.
    pub fn take_turn(&mut self) -> bool {
        self.frames = (self.frames + 1) % FRAMES_BETWEEN;
        self.frames == 0
    }

    /// Unless nothing has been earned.
    pub fn keep(&mut self, solo: &Path, autosave: Autosave) -> Result<(), DiskError> {
        if earnings(&autosave.block) == self.kept_earnings {
            return Ok(());
        }
        self.note_kept(&autosave.block);
        self.order(solo, Some(autosave))
    }

    /// `block` is in a save file.
    pub fn note_kept(&mut self, block: &[u8]) {
        self.kept_earnings = earnings(block);
    }

    pub fn read(&self, solo: &Path) -> Result<Option<Autosave>, DiskError> {
        Autosave::read(&self.store.autosave_of(solo))
    }

    pub fn remove(&mut self, solo: &Path) -> Result<(), DiskError> {
        self.order(solo, None)
    }

    /// The first of failures in a row.
    pub fn take_failure(&mut self) -> Option<String> {
        Some(self.writer.as_mut()?.poll()?.err()?.to_string())
    }

    fn order(&mut self, solo: &Path, autosave: Option<Autosave>) -> Result<(), DiskError> {
        let path = self.store.autosave_of(solo);
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(Writer::with(path.clone(), true, carry_out)?),
        };
        writer.put((path, autosave));
        Ok(())
    }
}

fn carry_out((path, autosave): &Order) -> Result<(), DiskError> {
    match autosave {
        Some(autosave) => autosave.write(path),
        None => remove_stored(path),
    }
}
