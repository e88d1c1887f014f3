//! The peer's writes: one at a time, and tried again until they succeed.

use coop_party::{Parties, Revision, Shelf, WriteError};

pub(crate) struct Storage {
    shelf: Box<dyn Shelf<Parties>>,
    /// The newest that is not known to be on disk.
    unstored: Option<(Revision, Parties)>,
    writing: Option<Revision>,
}

impl Storage {
    pub(crate) fn new(shelf: impl Shelf<Parties> + 'static) -> Self {
        Self { shelf: Box::new(shelf), unstored: None, writing: None }
    }

    pub(crate) fn put(&mut self, revision: Revision, parties: Parties) {
        self.unstored = Some((revision, parties));
        self.start_write();
    }

    /// How a write has ended, if one just has.
    pub(crate) fn poll(&mut self) -> Option<(Revision, Result<(), WriteError>)> {
        let written = self.writing?;
        let result = self.shelf.poll()?;
        self.writing = None;
        self.unstored.take_if(|(newest, _)| *newest == written && result.is_ok());
        self.start_write();
        Some((written, result))
    }

    fn start_write(&mut self) {
        if let (None, Some((revision, parties))) = (self.writing, &self.unstored) {
            self.writing = Some(*revision);
            self.shelf.put(parties.clone());
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some((_, parties)) = self.unstored.take() {
            self.shelf.put_last(parties);
        }
    }
}
