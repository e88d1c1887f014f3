//! Announcements that wait until their change is on disk.

use coop_ledger::Revision;
use coop_wire::PlayerKey;

use crate::reasons::RulingMade;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Confirmation {
    /// The leader's ruling is in force, and everyone is to hear of it.
    Ruling { leader: PlayerKey, ruling: RulingMade },
    /// A server's run with a price has started.
    Run,
}

struct Waiting {
    confirmation: Confirmation,
    /// The first write that includes it, once that has begun.
    revision: Option<Revision>,
    /// A write with it has failed. It waits for one that does not.
    failed: bool,
}

#[derive(Default)]
pub(super) struct Writes {
    /// There is a change that is in no write yet.
    changed: bool,
    waiting: Vec<Waiting>,
}

impl Writes {
    pub(super) fn note_change(&mut self) {
        self.changed = true;
    }

    /// Holds `confirmation` back until all that has changed so far is stored.
    pub(super) fn confirm_later(&mut self, confirmation: Confirmation) {
        self.changed = true;
        self.waiting.push(Waiting { confirmation, revision: None, failed: false });
    }

    /// Whether something waits for a write that has not begun.
    pub(super) fn is_urgent(&self) -> bool {
        self.waiting.iter().any(|waiting| waiting.revision.is_none())
    }

    /// False if there is nothing new to write.
    pub(super) fn begin(&mut self, revision: Revision) -> bool {
        for waiting in &mut self.waiting {
            waiting.revision.get_or_insert(revision);
        }
        std::mem::take(&mut self.changed)
    }

    /// Returns what may now be told.
    pub(super) fn succeed(&mut self, revision: Revision) -> Vec<Confirmation> {
        let stored = self.waiting.extract_if(.., |waiting| waiting.is_in(revision));
        stored.map(|waiting| waiting.confirmation).collect()
    }

    /// Returns what has failed for the first time.
    pub(super) fn fail(&mut self, revision: Revision) -> Vec<Confirmation> {
        let mut failed = Vec::new();
        for waiting in self.waiting.iter_mut().filter(|waiting| waiting.is_in(revision) && !waiting.failed) {
            waiting.failed = true;
            failed.push(waiting.confirmation.clone());
        }
        failed
    }

    /// Whether the disk has yet to answer for a ruling, one way or the other.
    pub(super) fn awaits_ruling(&self) -> bool {
        self.waiting.iter().any(|waiting| !waiting.failed && waiting.confirmation != Confirmation::Run)
    }

    pub(super) fn awaits_run(&self) -> bool {
        self.waiting.iter().any(|waiting| waiting.confirmation == Confirmation::Run)
    }

    pub(super) fn give_up_run(&mut self) {
        self.waiting.retain(|waiting| waiting.confirmation != Confirmation::Run);
    }
}

impl Waiting {
    fn is_in(&self, revision: Revision) -> bool {
        self.revision.is_some_and(|first| first <= revision)
    }
}
