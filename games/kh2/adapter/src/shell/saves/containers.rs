//! The game's own save file: its draft, and the way from there to the co-op copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use kh2_files::{Account, Kind, SaveError, SaveFile, SaveStore, blocks_mut};

use super::RestoreStory;
use super::error::ContainerError;
use super::watch::Watch;

/// What has come of a write.
#[derive(Debug)]
pub enum Collected {
    /// The co-op copy is now this whole file.
    Stored(Vec<u8>),
    /// It would have displaced the co-op copy unasked, and became the co-op backup with this id.
    SetAside(String),
    /// It was made for the test of co-op, and this whole file has become a co-op backup.
    Tested(Vec<u8>),
    /// The co-op copy is as it was, for this reason.
    Failed(String),
    /// Another mod's file could not be stored with the player's own story, for this reason.
    AutosaveFailed(String),
}

/// What the player wants of an earlier run's co-op copy.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Intent {
    #[default]
    Undecided,
    /// They are undecided, and are saving only because the test of co-op has asked them to.
    Testing,
    GoOn,
    StartOver,
}

#[derive(Default)]
pub(super) struct Containers {
    pub(super) intent: Intent,
    /// By their paths.
    drafts: BTreeMap<PathBuf, Draft>,
}

#[derive(Default)]
struct Draft {
    solo: PathBuf,
    seeded: bool,
    /// This run has written the co-op copy.
    owns_copy: bool,
    /// The draft as it was last seeded or stored.
    known: Vec<u8>,
    watch: Watch,
}

impl Containers {
    pub(super) fn going_on() -> Self {
        Self { intent: Intent::GoOn, ..Self::default() }
    }

    /// For when something else has been put in the drafts.
    pub(super) fn with_stale_drafts(mut self) -> Self {
        for draft in self.drafts.values_mut() {
            draft.seeded = false;
        }
        self
    }

    pub(super) fn is_undecided(&self) -> bool {
        self.intent == Intent::Undecided && !self.drafts.values().any(|draft| draft.owns_copy)
    }

    /// Backs `solo` up, and makes its draft.
    pub(super) fn prepare(&mut self, store: &SaveStore, solo: &Path) -> io::Result<()> {
        let draft = self.drafts.entry(store.draft_of(solo)).or_default();
        draft.seed(store, solo, self.intent)
    }

    pub(super) fn note_opened(&mut self, store: &SaveStore, solo: &Path) {
        let draft = self.drafts.entry(store.draft_of(solo)).or_default();
        draft.watch.note_opened();
        if !draft.seeded
            && let Err(error) = draft.seed(store, solo, self.intent)
        {
            tracing::error!("the co-op save could not be prepared ({error}); the solo save is still not written");
        }
    }

    pub(super) fn collect(&mut self, store: &SaveStore, restore: RestoreStory) -> Vec<Collected> {
        let mut collected = Vec::new();
        for (path, draft) in &mut self.drafts {
            if draft.seeded && draft.watch.is_due(path) {
                collected.extend(draft.collect(store, self.intent, restore));
            }
        }
        collected
    }
}

impl Draft {
    /// The game edits the file in place, so the draft starts as the file that the game has read.
    fn seed(&mut self, store: &SaveStore, solo: &Path, intent: Intent) -> io::Result<()> {
        // Even if this fails: another try would write over what the game has saved since.
        self.seeded = true;
        self.solo = solo.into();
        let path = store.draft_of(&self.solo);
        let copy = store.copy_of(&self.solo);
        let goes_on = (intent == Intent::GoOn || self.owns_copy) && copy.exists();
        let source = if goes_on { &copy } else { &self.solo };
        // An earlier run's draft may have a host's story.
        fs::remove_file(&path).ok();
        if source.exists() {
            self.known = fs::read(source)?;
            fs::write(path, &self.known)?;
        }
        if self.solo.exists() {
            store.back_up(&self.solo, Kind::SoloBackup, Account::of(&self.solo))?;
        }
        Ok(())
    }

    fn collect(&mut self, store: &SaveStore, intent: Intent, restore: RestoreStory) -> Option<Collected> {
        let written = match self.read_news(&store.draft_of(&self.solo)) {
            Ok(written) => written,
            Err(why) => return self.watch.gives_up().then_some(Collected::Failed(why.to_string())),
        };
        self.watch.note_whole();
        let written = written?;
        let mut own = written.clone();
        for block in blocks_mut(&mut own) {
            restore(block);
        }
        match self.store(store, intent, own) {
            Ok(collected) => {
                self.known = written;
                Some(collected)
            }
            Err(error) => {
                Some(Collected::Failed(format!("it could not be stored ({error}). Check that the disk has room")))
            }
        }
    }

    /// `None` if nothing has been written.
    fn read_news(&self, path: &Path) -> Result<Option<Vec<u8>>, ContainerError> {
        if !path.exists() || fs::read(path).is_ok_and(|bytes| bytes == self.known) {
            return Ok(None);
        }
        let (bytes, file) = read_whole(path)?;
        if file.damaged.is_empty() {
            return Ok(Some(bytes));
        }
        // A slot that was damaged all along must not keep the player from saving.
        let before = SaveFile::parse(&self.known).unwrap_or_default();
        match file.damaged.iter().find(|damage| !before.damaged.contains(damage)) {
            Some(&(slot, _)) => Err(ContainerError::DamagedSlot(slot)),
            None => Ok(Some(bytes)),
        }
    }

    fn store(&mut self, store: &SaveStore, intent: Intent, bytes: Vec<u8>) -> io::Result<Collected> {
        let account = Account::of(&self.solo);
        if !self.owns_copy && intent == Intent::Testing {
            store.keep(&bytes, Kind::CoopBackup, account)?;
            return Ok(Collected::Tested(bytes));
        }
        if !self.owns_copy && store.copy_has_progress(&self.solo) {
            if intent == Intent::Undecided {
                return Ok(Collected::SetAside(store.keep(&bytes, Kind::CoopBackup, account)?.id()));
            }
            store.back_up(&store.copy_of(&self.solo), Kind::CoopBackup, account)?;
        }
        store.replace_copy(&self.solo, &bytes)?;
        self.owns_copy = true;
        tracing::info!("the save is in the co-op copy");
        // Without it the player only has to choose the copy themselves.
        fs::write(store.mark(), "").ok();
        Ok(Collected::Stored(bytes))
    }
}

/// A container that has all its bytes, or what is wrong with the file.
pub(super) fn read_whole(path: &Path) -> Result<(Vec<u8>, SaveFile), ContainerError> {
    let bytes = kh2_files::read(path).map_err(ContainerError::Unreadable)?;
    match SaveFile::parse(&bytes) {
        Ok(file) if file.saves.iter().all(|save| save.slot.is_some()) => Ok((bytes, file)),
        Err(SaveError::CutOff { found, expected }) => Err(ContainerError::CutOff { found, expected }),
        _ => Err(ContainerError::Foreign),
    }
}
