//! The co-op copies and backups in the data folder: the save guard makes them, and the launcher lists and restores them.
//!
//! ```text
//! saves/version                              of this layout
//! saves/copy-in-use                          empty: the last run in a party loaded from the copy or saved to it
//! saves/coop/coop-ACCOUNT-KHIIFM_WW.png      the co-op copy: the last whole save from a party
//! saves/drafts/                              what the game and autosave mods write to, until it has been checked
//! saves/playthroughs.json                    which playthrough each save is of
//! saves/backups/solo-ACCOUNT-CONTENTS.png    a solo save, before a party or before it was replaced
//! saves/backups/coop-ACCOUNT-CONTENTS.png    an earlier run's co-op copy
//! ```

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use coop_disk::{DiskError, write_whole};

/// Of the folder as a whole. The saves in it are the game's own files, and have no room for one.
const VERSION: u32 = 1;

/// Under Documents. It has a folder for each account.
pub const STEAM_SAVES: &str = "My Games/KINGDOM HEARTS HD 1.5+2.5 ReMIX/Steam";

/// The game's own names for its save file, on Steam and on Epic.
pub const SOLO_NAMES: [&str; 2] = ["KHIIFM_WW.png", "KHIIFM.png"];
const DRAFTS: &str = "drafts";

pub fn is_solo_name(path: &Path) -> bool {
    solo_name(path).is_some()
}

/// As the game spells it. Windows finds it in any case.
fn solo_name(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?;
    SOLO_NAMES.into_iter().find(|known| name.eq_ignore_ascii_case(known))
}

/// A hash that stands for an account id, which is kept out of our paths and logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account(u32);

impl Account {
    /// The folder of one of the game's own saves is named by the id.
    pub fn of(solo: &Path) -> Self {
        let id = solo.parent().and_then(Path::file_name).unwrap_or_default().to_ascii_lowercase();
        let [a, b, c, d, ..] = *blake3::hash(id.as_encoded_bytes()).as_bytes();
        Self(u32::from_be_bytes([a, b, c, d]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    CoopCopy,
    CoopBackup,
    SoloBackup,
}

impl Kind {
    fn folder_and_prefix(self) -> (&'static str, &'static str) {
        match self {
            Self::CoopCopy => ("coop", "coop-"),
            Self::CoopBackup => ("backups", "coop-"),
            Self::SoloBackup => ("backups", "solo-"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    pub path: PathBuf,
    pub kind: Kind,
    pub account: Account,
}

impl Kept {
    /// Short enough to type, and the same for as long as the file is there.
    pub fn id(&self) -> String {
        blake3::hash(self.path.file_name().unwrap_or_default().as_encoded_bytes()).to_hex()[..8].into()
    }

    /// Whether a backup still has the contents that it is named for. A co-op copy is meant to change.
    pub fn is_intact(&self, bytes: &[u8]) -> bool {
        self.kind == Kind::CoopCopy || self.path.to_string_lossy().ends_with(&named_by(bytes))
    }
}

pub struct SaveStore(PathBuf);

impl SaveStore {
    pub fn new(data: &Path) -> Self {
        Self(data.join("saves"))
    }

    /// Makes the folders. Nothing may be written to them if this fails.
    pub fn prepare(&self) -> Result<(), DiskError> {
        self.check_version()?;
        for folder in [Kind::CoopCopy.folder_and_prefix().0, DRAFTS].map(|name| self.0.join(name)) {
            fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
        }
        let version = self.0.join("version");
        if version.exists() {
            Ok(())
        } else {
            write_whole(&version, format!("{VERSION}\n").as_bytes()).map_err(DiskError::io("write", &version))
        }
    }

    /// A damaged version file must not come between a player and their backups.
    fn check_version(&self) -> Result<(), DiskError> {
        match fs::read_to_string(self.0.join("version")).ok().and_then(|text| text.trim().parse::<u32>().ok()) {
            Some(version) if version > VERSION => Err(DiskError::Newer(self.0.clone())),
            _ => Ok(()),
        }
    }

    pub fn mark(&self) -> PathBuf {
        self.0.join("copy-in-use")
    }

    pub(crate) fn playthroughs(&self) -> PathBuf {
        self.0.join("playthroughs.json")
    }

    pub(crate) fn autosave_of(&self, solo: &Path) -> PathBuf {
        let Account(folder) = Account::of(solo);
        self.0.join(format!("autosave-{folder:08x}.json"))
    }

    pub fn copy_of(&self, solo: &Path) -> PathBuf {
        let found = solo.file_name().unwrap_or_default().to_string_lossy();
        self.path(Kind::CoopCopy, Account::of(solo), solo_name(solo).unwrap_or(&found))
    }

    /// What is written in place of `file` while the save guard is on.
    pub fn draft_of(&self, file: &Path) -> PathBuf {
        let Account(folder) = Account::of(file);
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        self.0.join(DRAFTS).join(format!("{folder:08x}-{name}"))
    }

    pub fn replace_copy(&self, solo: &Path, bytes: &[u8]) -> io::Result<()> {
        write_whole(&self.copy_of(solo), bytes)
    }

    /// Whether there is a co-op copy that is not just the solo save, as it is now or once was.
    pub fn copy_has_progress(&self, solo: &Path) -> bool {
        let copy = match fs::read(self.copy_of(solo)) {
            Ok(copy) => copy,
            Err(error) => return error.kind() != io::ErrorKind::NotFound,
        };
        let solo_backup = self.path(Kind::SoloBackup, Account::of(solo), &named_by(&copy));
        ![solo, &solo_backup].into_iter().any(|path| fs::read(path).is_ok_and(|bytes| bytes == copy))
    }

    pub fn back_up(&self, file: &Path, kind: Kind, account: Account) -> io::Result<Kept> {
        let kept = self.keep(&fs::read(file)?, kind, account)?;
        // A player knows a save by when they made it. Without that date it is as good a backup.
        let date = |saved| File::options().write(true).open(&kept.path)?.set_modified(saved);
        fs::metadata(file).and_then(|it| it.modified()).and_then(date).ok();
        Ok(kept)
    }

    /// A backup is named by its contents, so that an unchanged save is kept once and no backup replaces another.
    pub fn keep(&self, bytes: &[u8], kind: Kind, account: Account) -> io::Result<Kept> {
        let path = self.path(kind, account, &named_by(bytes));
        if !fs::read(&path).is_ok_and(|kept| kept == bytes) {
            fs::create_dir_all(path.with_file_name(""))?;
            write_whole(&path, bytes)?;
        }
        Ok(Kept { path, kind, account })
    }

    /// In no order.
    pub fn list(&self) -> Result<Vec<Kept>, DiskError> {
        self.check_version()?;
        let of_kind = |kind: Kind| {
            let (folder, prefix) = kind.folder_and_prefix();
            fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten().filter_map(move |entry| {
                let name = entry.file_name().to_str()?.to_lowercase();
                let (account, rest) = name.strip_prefix(prefix)?.split_once('-')?;
                let is_ours = match kind {
                    Kind::CoopCopy => is_solo_name(Path::new(rest)),
                    Kind::CoopBackup | Kind::SoloBackup => rest.strip_suffix(".png").is_some(),
                };
                if !is_ours || !entry.path().is_file() {
                    return None;
                }
                Some(Kept { path: entry.path(), kind, account: Account(u32::from_str_radix(account, 16).ok()?) })
            })
        };
        Ok([Kind::CoopCopy, Kind::CoopBackup, Kind::SoloBackup].into_iter().flat_map(of_kind).collect())
    }

    fn path(&self, kind: Kind, Account(account): Account, rest: &str) -> PathBuf {
        let (folder, prefix) = kind.folder_and_prefix();
        self.0.join(folder).join(format!("{prefix}{account:08x}-{rest}"))
    }
}

fn named_by(contents: &[u8]) -> String {
    format!("{}.png", &blake3::hash(contents).to_hex()[..16])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_accounts_with_one_save_get_a_backup_each_and_a_damaged_one_is_made_again() {
        let root = tempfile::tempdir().unwrap();
        let store = SaveStore::new(root.path());
        let file = root.path().join("save");
        fs::write(&file, "same").unwrap();
        let back_up = |solo| store.back_up(&file, Kind::SoloBackup, Account::of(Path::new(solo))).unwrap();
        let one = back_up("1/KHIIFM_WW.png");
        let other = back_up("2/KHIIFM_WW.png");
        assert!(one.id() != other.id() && [&one, &other].iter().all(|it| store.list().unwrap().contains(it)));
        fs::write(&one.path, "sane").unwrap();
        assert!(!one.is_intact(b"sane"));
        assert_eq!(fs::read(back_up("1/KHIIFM_WW.png").path).unwrap(), b"same");
    }
}
