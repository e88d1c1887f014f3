//! The save guard: from the first party until the game exits, every save goes to a co-op copy.
//!
//! The game keeps all its slots in memory and writes them whole, so one save to the solo file, even
//! after the party is over, would carry the co-op saves with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use kh2_files::{Account, Kind, STEAM_SAVES, SaveStore};

/// The container, and any temporary file that is named after it. No file of ours starts like this.
const SAVE_PREFIX: &str = "khiifm";

pub struct SaveGuard {
    store: SaveStore,
    documents: Option<PathBuf>,
    armed: AtomicBool,
    /// The player goes on from the co-op copy, so it does not start again as the solo file.
    resumed: AtomicBool,
    /// The co-op copies that this run has prepared.
    seeded: Mutex<BTreeSet<PathBuf>>,
    /// The store's mark was there when this run began.
    was_marked: bool,
}

impl SaveGuard {
    pub fn new(data: &Path, documents: Option<PathBuf>) -> Self {
        let (armed, resumed, seeded) = Default::default();
        let store = SaveStore::new(data);
        Self { was_marked: store.mark().exists(), store, documents, armed, resumed, seeded }
    }

    pub fn is_armed(&self) -> bool {
        self.armed.load(Ordering::Acquire)
    }

    /// Backs up every account's save, and then guards for good. It waits for the disk.
    pub fn arm(&self) -> Result<(), String> {
        if self.is_armed() {
            return Ok(());
        }
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let saves = self.documents.iter().flat_map(|documents| entries(documents.join(STEAM_SAVES))).flat_map(entries);
        // The game does not notice a file that it cannot open, so a copy is in place before any party.
        let prepare = |solo: PathBuf| {
            self.store.back_up(&solo, Kind::SoloBackup, Account::of(&solo))?;
            self.copy_of(&solo).filter(|copy| !copy.exists()).map_or(Ok(()), |copy| self.seed(&solo, &copy))
        };
        self.store
            .prepare()
            .map_err(|error| format!("Your save could not be backed up, so no party was started. {error}"))?;
        saves.filter(|path| is_save(path)).try_for_each(prepare).map_err(|error| {
            format!(
                "Your save could not be backed up ({error}), so no party was started. Check that the disk has room."
            )
        })?;
        fs::remove_file(self.store.mark()).ok();
        self.armed.store(true, Ordering::Release);
        tracing::info!("the save guard is on");
        Ok(())
    }

    /// Whether the player's last save is in the co-op copy, and this run has not turned to it.
    pub(super) fn left_off_in_the_copy(&self) -> bool {
        self.was_marked && !self.resumed.load(Ordering::Acquire)
    }

    /// Call it before the game opens the co-op copy to load from it.
    pub(super) fn resume(&self) {
        self.resumed.store(true, Ordering::Release);
    }

    /// The file that the game is to use in place of `path`. It is never refused one, as it would not notice.
    pub fn redirect(&self, path: &Path) -> Option<PathBuf> {
        let copy = self.copy_of(path).filter(|_| self.is_armed())?;
        let mut seeded = self.seeded.lock().unwrap_or_else(PoisonError::into_inner);
        if !seeded.contains(&copy) {
            // Without it the player only has to choose the copy themselves.
            fs::write(self.store.mark(), "").ok();
            match self.seed(path, &copy) {
                Ok(()) => seeded.extend([copy.clone()]),
                Err(error) => tracing::error!(
                    "the co-op save could not be prepared ({error}); the solo save is still not written"
                ),
            }
        }
        Some(copy)
    }

    fn copy_of(&self, path: &Path) -> Option<PathBuf> {
        is_save(path).then(|| self.store.copy_of(path))
    }

    /// The game edits the file in place, so the copy starts as the solo file. An earlier day's copy is kept first.
    fn seed(&self, solo: &Path, copy: &Path) -> io::Result<()> {
        let account = Account::of(solo);
        // One that was never saved to is only the solo file again.
        if copy.exists() && fs::read(solo).ok() != Some(fs::read(copy)?) {
            self.store.back_up(copy, Kind::CoopBackup, account)?;
        }
        if solo.exists() {
            self.store.back_up(solo, Kind::SoloBackup, account)?;
            if !(copy.exists() && self.resumed.load(Ordering::Acquire)) {
                self.store.start_copy(solo)?;
            }
        }
        Ok(())
    }
}

fn is_save(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with(SAVE_PREFIX))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solo_save(root: &Path) -> PathBuf {
        let folder = root.join("Мои документы").join(STEAM_SAVES).join("76561190000000000");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("KHIIFM_WW.png"), "solo").unwrap();
        folder.join("KHIIFM_WW.png")
    }

    fn guard(root: &Path) -> SaveGuard {
        SaveGuard::new(&root.join("data"), Some(root.join("Мои документы")))
    }

    fn backups(root: &Path) -> BTreeSet<String> {
        fs::read_dir(root.join("data/saves/backups"))
            .unwrap()
            .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
            .collect()
    }

    #[test]
    fn only_the_save_is_redirected_and_only_after_its_backup() {
        let root = tempfile::tempdir().unwrap();
        let (solo, guard) = (solo_save(root.path()), guard(root.path()));
        assert_eq!(guard.redirect(&solo), None);
        guard.arm().unwrap();
        assert_eq!(backups(root.path()), ["solo".into()].into());
        let copy = guard.redirect(&solo).unwrap();
        assert_eq!(fs::read_to_string(&copy).unwrap(), "solo");
        assert!(!copy.to_string_lossy().contains("7656119"));
        assert_eq!((guard.redirect(&copy), guard.redirect(&solo.with_file_name("config1525.dat"))), (None, None));
    }

    #[test]
    fn the_copy_is_seeded_once_a_run_and_an_earlier_one_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        for day in ["monday", "tuesday"] {
            let guard = guard(root.path());
            guard.arm().unwrap();
            fs::write(guard.redirect(&solo).unwrap(), day).unwrap();
            assert_eq!(fs::read_to_string(guard.redirect(&solo).unwrap()).unwrap(), day);
        }
        assert_eq!(backups(root.path()), ["solo".into(), "monday".into()].into());
    }

    #[test]
    fn the_next_run_knows_whether_the_last_party_used_the_copy() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        for saves in [false, true, false] {
            let run = guard(root.path());
            run.arm().unwrap();
            saves.then(|| run.redirect(&solo));
            assert_eq!(guard(root.path()).left_off_in_the_copy(), saves);
        }
    }

    #[test]
    fn a_backup_that_fails_leaves_the_guard_off_and_says_so() {
        let root = tempfile::tempdir().unwrap();
        let (_, guard) = (solo_save(root.path()), guard(root.path()));
        fs::create_dir_all(root.path().join("data/saves")).unwrap();
        fs::write(root.path().join("data/saves/backups"), "in the way").unwrap();
        assert!(guard.arm().unwrap_err().contains("no party was started") && !guard.is_armed());
    }
}
