//! What has been earned while the database is away is kept in the node's own folder, in case the node dies meanwhile.
//!
//! Each entry counts only once, so a file that is out of date does no harm.

use std::path::Path;

use coop_disk::{DiskError, Format, Writer, remove_stored};
use coop_party::Shelf;
use coop_realm::Entry;
use serde::{Deserialize, Serialize};

const FILE: &str = "backlog.json";
const FORMAT: Format<Stored> = Format::new(1);

#[derive(Serialize, Deserialize)]
struct Stored {
    entries: Vec<Entry>,
}

pub(super) struct Backlog(Writer<Stored>);

impl Backlog {
    /// With what an earlier start has left.
    pub(super) fn open(folder: &Path) -> Result<(Self, Vec<Entry>), DiskError> {
        let path = folder.join(FILE);
        FORMAT.restore(&path)?;
        let left = FORMAT.load(&path)?.map(|stored| stored.entries).unwrap_or_default();
        let writer = Writer::with(path.clone(), true, move |stored: &Stored| {
            if stored.entries.is_empty() { remove_stored(&path) } else { FORMAT.save(&path, stored) }
        });
        Ok((Self(writer?), left))
    }

    /// For when the node has stopped and all is stored.
    pub(super) fn remove(folder: &Path) -> Result<(), DiskError> {
        remove_stored(&folder.join(FILE))
    }

    pub(super) fn replace(&mut self, entries: Vec<Entry>) {
        self.0.put(Stored { entries });
    }
}

#[cfg(test)]
mod tests {
    use coop_realm::{AccountId, DuelId, Slot};

    use super::*;

    #[test]
    fn the_sample_opens() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE), include_bytes!("../../../../fixtures/2/server/backlog.json")).unwrap();
        let (_, left) = Backlog::open(folder.path()).unwrap();
        assert!(matches!(left[0], Entry::Reward(AccountId(1), Slot(1), _)));
        let duel = Entry::Duel { id: DuelId(7), duelists: [AccountId(1), AccountId(2)], winner: Some(AccountId(2)) };
        assert_eq!(left.last(), Some(&duel));
    }
}
