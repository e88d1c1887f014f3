//! The files of Kingdom Hearts II and OpenKH, read from their published formats. Only our own copies of saves,
//! and problem reports, are written here.

#![forbid(unsafe_code)]

mod autosave;
mod autosaver;
mod backups;
mod encounter;
mod mods;
mod playthroughs;
mod report;
mod room;
mod save;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use autosave::{Autosave, is_one_save};
pub use autosaver::{Autosaver, Spot};
pub use backups::{Account, Kept, Kind, SOLO_NAMES, STEAM_SAVES, SaveStore, is_solo_name};
pub use coop_disk::{DiskError, write_whole};
pub use encounter::{DLL_ASSET, ENCOUNTERS, Encounter, GARDEN_DOOR, MOD_TITLE, installed_tiers};
pub use mods::{Clash, ENABLED_LIST, InstalledMod, Layout, LayoutError, ManagerKind, ModError, ModYml, Mods};
pub use playthroughs::{EarlierGame, Playthroughs, SceneGift, WorldTimes};
pub use report::{LAST_CRASH_LOG, SELF_TEST_LOG, write_problem_report};
pub use room::{Entry, entries, programs};
pub use save::{
    PickError, Save, SaveError, SaveFile, add_block, best_save, block_in, blocks_mut, empty_slots, has_block,
    is_cut_off_block, is_save_length, seal, story_hash,
};

/// Over twice a save container, and 80 times the largest known `mod.yml`.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a file of either kind, and refuses one that is too large to be either without reading it all.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 {
        ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(io::Error::other("it is larger than 16 MiB")),
    }
}

/// The file or folder at `relative` under `folder`, found as Windows finds it: in any case, and with either slash.
/// A path that would lead out of `folder` finds nothing.
pub fn find_file(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut parts = relative.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    parts.try_fold(folder.to_owned(), |folder, part| {
        if part == ".." || part.contains(':') {
            return None;
        }
        let exact = folder.join(part);
        let lowered = part.to_lowercase();
        if exact.exists() {
            return Some(exact);
        }
        let mut entries = std::fs::read_dir(folder).ok()?.flatten();
        entries.find(|entry| entry.file_name().to_string_lossy().to_lowercase() == lowered).map(|entry| entry.path())
    })
}

/// As [`find_file`], but what is not there yet keeps its spelling.
pub fn under(folder: &Path, relative: &str) -> PathBuf {
    let parts = relative.split(['/', '\\']).filter(|part| !part.is_empty());
    parts.fold(folder.into(), |folder, part| find_file(&folder, part).unwrap_or_else(|| folder.join(part)))
}

/// Either may not have been made yet.
pub fn same_folder(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| {
        path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
    };
    one == other || real(one).is_some_and(|one| Some(one) == real(other))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_is_found_in_any_case_but_never_outside_its_folder() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("Мод/ARD")).unwrap();
        assert!(super::find_file(root.path(), ".\\мод\\ard").unwrap().is_dir());
        assert_eq!(super::find_file(&root.path().join("Мод"), "../Мод"), None);
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(super::MAX_FILE_BYTES + 1).unwrap();
        assert!(super::read(file.path()).unwrap_err().to_string().contains("16 MiB"));
    }
}
