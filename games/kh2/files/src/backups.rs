//! The co-op copies and backups in the data folder: the save guard makes them, and the launcher lists and restores them.
//!
//! ```text
//! saves/version                              of this layout
//! saves/copy-in-use                          empty: the last run in a party loaded from the copy or saved to it
//! saves/coop/coop-ACCOUNT-KHIIFM_WW.png      what the game saves to in a party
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
        let (copies, version) = (self.0.join(Kind::CoopCopy.folder_and_prefix().0), self.0.join("version"));
        fs::create_dir_all(&copies).map_err(DiskError::io("make the folder", &copies))?;
        match version.exists() {
            true => Ok(()),
            false => write_whole(&version, format!("{VERSION}\n").as_bytes()).map_err(DiskError::io("write", &version)),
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

    pub fn copy_of(&self, solo: &Path) -> PathBuf {
        self.path(Kind::CoopCopy, Account::of(solo), &solo.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Makes the co-op copy the same as the solo save.
    pub fn start_copy(&self, solo: &Path) -> io::Result<()> {
        write_whole(&self.copy_of(solo), &fs::read(solo)?)
    }

    /// Named by its contents, so that an unchanged save is kept once and no backup replaces another.
    pub fn back_up(&self, file: &Path, kind: Kind, account: Account) -> io::Result<Kept> {
        let bytes = fs::read(file)?;
        let path = self.path(kind, account, &named_by(&bytes));
        if !fs::read(&path).is_ok_and(|kept| kept == bytes) {
            fs::create_dir_all(path.with_file_name(""))?;
            write_whole(&path, &bytes)?;
            // A player knows a save by when they made it. Without that date it is as good a backup.
            let date = |saved| File::options().write(true).open(&path)?.set_modified(saved);
            fs::metadata(file).and_then(|it| it.modified()).and_then(date).ok();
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
                let (account, _) = name.strip_prefix(prefix)?.strip_suffix(".png")?.split_once('-')?;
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
        let (store, file) = (SaveStore::new(root.path()), root.path().join("save"));
        fs::write(&file, "same").unwrap();
        let back_up = |solo| store.back_up(&file, Kind::SoloBackup, Account::of(Path::new(solo))).unwrap();
        let (one, other) = (back_up("1/KHIIFM_WW.png"), back_up("2/KHIIFM_WW.png"));
        assert!(one.id() != other.id() && [&one, &other].iter().all(|it| store.list().unwrap().contains(it)));
        fs::write(&one.path, "sane").unwrap();
        assert!(!one.is_intact(b"sane"));
        assert_eq!(fs::read(back_up("1/KHIIFM_WW.png").path).unwrap(), b"same");
    }
}
