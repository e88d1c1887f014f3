//! The save guard: from the first party until the game exits, the solo save is never written.
//!
//! The game keeps all its slots in memory and writes them whole, so one save to the solo file, even
//! after the party is over, would carry the co-op saves with it. So a save takes three steps:
//!
//! 1. [`SaveGuard::redirect`] gives the game a draft in place of the solo file.
//! 2. At the next frame [`SaveGuard::collect`] checks that the draft is whole, and takes any host's story out of it.
//! 3. It then replaces the co-op copy, whole or not at all.

mod containers;
mod error;
mod other_files;
mod watch;

use std::cell::Cell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use kh2_files::{SOLO_NAMES, STEAM_SAVES, SaveFile, SaveStore, is_solo_name};

pub use self::containers::Collected;
use self::containers::{Containers, Intent};
pub use self::error::ArmError;
use self::error::{AddError, ContainerError};
use self::other_files::OtherFiles;

thread_local! {
    /// The guard itself is using files. It calls nothing of the game's, so no fiber can switch meanwhile.
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Puts the player's own story into a save block that has a host's. False if it had none.
type RestoreStory<'a> = &'a dyn Fn(&mut [u8]) -> bool;

pub struct SaveGuard {
    store: SaveStore,
    documents: Option<PathBuf>,
    armed: AtomicBool,
    containers: Mutex<Containers>,
    other_files: OtherFiles,
    /// The store's mark was there when this run began.
    was_marked: bool,
}

impl SaveGuard {
    pub fn new(data: &Path, documents: Option<PathBuf>) -> Self {
        let store = SaveStore::new(data);
        Self {
            was_marked: store.mark().exists(),
            store,
            documents,
            armed: AtomicBool::new(false),
            containers: Mutex::default(),
            other_files: OtherFiles::outside(data),
        }
    }

    pub fn is_armed(&self) -> bool {
        self.armed.load(Ordering::Acquire)
    }

    /// Backs up every account's save, and then guards for good. It waits for the disk.
    pub fn arm(&self) -> Result<(), ArmError> {
        if self.is_armed() {
            return Ok(());
        }
        self.store.prepare().map_err(ArmError::Store)?;
        // The game does not notice a file that it cannot open, so each draft is in place before any party.
        for solo in self.solo_saves() {
            lock(&self.containers).prepare(&self.store, &solo).map_err(ArmError::Backup)?;
        }
        fs::remove_file(self.store.mark()).ok();
        self.armed.store(true, Ordering::Release);
        tracing::info!("the save guard is on");
        Ok(())
    }

    /// The file to use in place of `path`. The game is never refused one, as it would not notice.
    ///
    /// It never unwinds. Where a file goes depends on its name alone, so no failure can lead back to the solo save.
    pub fn redirect(&self, path: &Path) -> Option<PathBuf> {
        if !self.is_armed() || INSIDE.get() {
            return None;
        }
        let draft = (is_solo_name(path) || other_files::is_autosave(path)).then(|| self.store.draft_of(path));
        let prepare = || match &draft {
            Some(_) if is_solo_name(path) => lock(&self.containers).note_opened(&self.store, path),
            Some(draft) => self.other_files.note_autosave(path, draft),
            None => self.other_files.note_opened(path),
        };
        // The panic hook has logged the cause.
        catch_unwind(AssertUnwindSafe(|| unguarded(prepare))).ok();
        draft
    }

    /// Stores what has been written since. Call it before each of the game's frames.
    pub fn collect(&self, restore: RestoreStory) -> Vec<Collected> {
        unguarded(|| {
            let mut collected = lock(&self.containers).collect(&self.store, restore);
            collected.extend(self.other_files.collect(restore).into_iter().map(Collected::AutosaveFailed));
            collected
        })
    }

    /// The player has chosen that their next save replaces the co-op copy.
    pub fn start_over(&self) {
        lock(&self.containers).intent = Intent::StartOver;
    }

    /// A save that is made for the test neither becomes the co-op copy nor displaces it, unless the player plays that copy.
    pub(super) fn set_testing(&self, is_testing: bool) {
        let intent = &mut lock(&self.containers).intent;
        if matches!(intent, Intent::Undecided | Intent::Testing) {
            *intent = if is_testing { Intent::Testing } else { Intent::Undecided };
        }
    }

    /// While `swap` runs the game reads the co-op copy. If it succeeds, saves go on from that.
    pub(super) fn go_on<E>(&self, swap: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let before = std::mem::replace(&mut *lock(&self.containers), Containers::going_on());
        let swapped = swap();
        if swapped.is_ok() {
            // Without it the player only has to choose the copy themselves.
            fs::write(self.store.mark(), "").ok();
        } else {
            *lock(&self.containers) = before.with_stale_drafts();
        }
        swapped
    }

    /// Puts an autosave or a realm's save beside the others in the co-op copy of `solo`, and returns its slot.
    pub(super) fn add_to_copy(&self, solo: &Path, block: &[u8]) -> Result<u8, AddError> {
        unguarded(|| {
            let copy = self.store.copy_of(solo);
            let (mut container, _) =
                containers::read_whole(if self.store.copy_has_progress(solo) { &copy } else { solo })?;
            let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64);
            let slot = kh2_files::add_block(&mut container, block, now).ok_or(AddError::Full)?;
            self.store.replace_copy(solo, &container)?;
            Ok(slot)
        })
    }

    /// Whether the last run in a party used the co-op copy, and this run has yet to choose.
    pub(super) fn left_off_in_the_copy(&self) -> bool {
        self.was_marked && lock(&self.containers).is_undecided()
    }

    /// The solo saves that are in Steam's folder.
    pub(super) fn solo_saves(&self) -> Vec<PathBuf> {
        let Some(Ok(accounts)) = self.documents.as_ref().map(|it| fs::read_dir(it.join(STEAM_SAVES))) else {
            return Vec::new();
        };
        let paths = accounts.flatten().flat_map(|account| SOLO_NAMES.map(|name| account.path().join(name)));
        paths.filter(|path| path.is_file()).collect()
    }

    /// Whether `solo` has a co-op copy that a save would displace, and the player has yet to choose between them.
    pub(super) fn needs_choice(&self, solo: &Path) -> bool {
        lock(&self.containers).is_undecided() && unguarded(|| self.store.copy_has_progress(solo))
    }

    /// The co-op copy of `solo`, or what is wrong with it. `None` if there is none.
    pub(super) fn read_copy(&self, solo: &Path) -> Option<Result<(Vec<u8>, SaveFile), ContainerError>> {
        let copy = self.store.copy_of(solo);
        copy.exists().then(|| containers::read_whole(&copy))
    }
}

/// Runs `work` with this thread's files left where they are.
fn unguarded<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            INSIDE.set(self.0);
        }
    }
    let _restore = Restore(INSIDE.replace(true));
    work()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// An empty container, which `day` tells from others.
    fn container(day: u8) -> Vec<u8> {
        let mut bytes = vec![0; 7_073_032];
        bytes[..8].copy_from_slice(b"\x89PNG\r\n\x1a\n");
        bytes[0x5C..0x60].copy_from_slice(b"sqEX");
        bytes[8] = day;
        bytes
    }

    fn day_of(path: &Path) -> u8 {
        fs::read(path).unwrap()[8]
    }

    fn solo_save(root: &Path) -> PathBuf {
        let folder = root.join("Мои документы").join(STEAM_SAVES).join("76561190000000000");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("KHIIFM_WW.png"), container(0)).unwrap();
        folder.join("KHIIFM_WW.png")
    }

    fn guard(root: &Path) -> SaveGuard {
        SaveGuard::new(&root.join("data"), Some(root.join("Мои документы")))
    }

    fn save(guard: &SaveGuard, solo: &Path, day: u8) {
        guard.arm().unwrap();
        fs::write(guard.redirect(solo).unwrap(), container(day)).unwrap();
        guard.collect(&|_| false);
    }

    fn backups(root: &Path) -> BTreeSet<u8> {
        fs::read_dir(root.join("data/saves/backups")).unwrap().map(|entry| day_of(&entry.unwrap().path())).collect()
    }

    #[test]
    fn only_the_save_is_redirected_and_only_after_its_backup() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        let guard = guard(root.path());
        assert_eq!(guard.redirect(&solo), None);
        guard.arm().unwrap();
        assert_eq!(backups(root.path()), [0].into());
        let draft = guard.redirect(&solo).unwrap();
        assert!(fs::read(&draft).unwrap() == container(0));
        assert!(!draft.to_string_lossy().contains("7656119"));
        assert_eq!(guard.redirect(&solo.with_file_name("khiifm_ww.PNG")), Some(draft.clone()));
        for other in [draft, solo.with_file_name("config1525.dat"), solo.with_file_name("KHIIFM_WW - Copy.png")] {
            assert_eq!(guard.redirect(&other), None);
        }
    }

    #[test]
    fn an_earlier_runs_copy_is_replaced_only_by_choice_and_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        let copy = guard(root.path()).store.copy_of(&solo);
        let first = guard(root.path());
        save(&first, &solo, 1);
        save(&first, &solo, 2);
        save(&guard(root.path()), &solo, 3);
        assert_eq!((day_of(&copy), backups(root.path())), (2, [0, 3].into()));

        let last = guard(root.path());
        last.start_over();
        save(&last, &solo, 4);
        assert_eq!((day_of(&copy), backups(root.path())), (4, [0, 2, 3].into()));
    }

    #[test]
    fn a_swap_that_fails_leaves_the_copy_out_of_reach() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        save(&guard(root.path()), &solo, 1);
        let next = guard(root.path());
        next.arm().unwrap();
        assert_eq!(next.go_on(|| Err(day_of(&next.redirect(&solo).unwrap()))), Err(1));
        assert_eq!(day_of(&next.redirect(&solo).unwrap()), 0);
        save(&next, &solo, 2);
        assert_eq!(day_of(&next.store.copy_of(&solo)), 1);
    }

    #[test]
    fn the_next_run_knows_whether_the_last_party_used_the_copy() {
        let root = tempfile::tempdir().unwrap();
        let solo = solo_save(root.path());
        for saves in [false, true, false] {
            let run = guard(root.path());
            run.arm().unwrap();
            if saves {
                save(&run, &solo, 1);
            }
            assert_eq!(guard(root.path()).left_off_in_the_copy(), saves);
        }
    }

    #[test]
    fn a_backup_that_fails_leaves_the_guard_off_and_says_so() {
        let root = tempfile::tempdir().unwrap();
        let _ = solo_save(root.path());
        let guard = guard(root.path());
        fs::create_dir_all(root.path().join("data/saves")).unwrap();
        fs::write(root.path().join("data/saves/backups"), "in the way").unwrap();
        assert!(guard.arm().unwrap_err().to_string().contains("no party was started") && !guard.is_armed());
    }
}
