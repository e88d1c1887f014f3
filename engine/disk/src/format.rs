//! Stored files: versioned JSON, replaced whole or not at all, each with a backup.

use std::fs;
use std::io::{self, ErrorKind};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{DiskError, decode_text, write_private};

/// One kind of stored file. Any change to what `T` writes needs a higher version, a new sample in `fixtures`, and a
/// `T` that still reads the old samples.
pub struct Format<T> {
    versions: Versions,
    contents: PhantomData<fn() -> T>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Versions {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_version: Option<u32>,
}

/// Only for writing: a flattened field cannot read a map whose keys are numbers.
#[derive(Serialize)]
struct Versioned<T> {
    #[serde(flatten)]
    versions: Versions,
    #[serde(flatten)]
    contents: T,
}

impl<T> Format<T> {
    pub const fn new(version: u32) -> Self {
        Self { versions: Versions { version, game_version: None }, contents: PhantomData }
    }

    /// For a file of which a game defines a part, and numbers that part's changes itself.
    pub const fn of_game(mut self, game_version: u32) -> Self {
        self.versions.game_version = Some(game_version);
        self
    }
}

impl<T: Serialize> Format<T> {
    /// The backup is a second copy of the same contents, so going back to it loses nothing.
    pub fn save(&self, path: &Path, contents: &T) -> Result<(), DiskError> {
        let bytes = serde_json::to_vec_pretty(&Versioned { versions: self.versions, contents });
        let bytes = bytes.map_err(io::Error::from).map_err(DiskError::io("write", path))?;
        write_private(path, &bytes)?;
        write_private(&backup_of(path), &bytes)
    }
}

impl<T: DeserializeOwned> Format<T> {
    /// `None` only if there has never been such a file. A damaged one is an error, so that nothing starts afresh over it.
    pub fn load(&self, path: &Path) -> Result<Option<T>, DiskError> {
        let cause = match self.read(path) {
            Err(DiskError::Damaged { cause, .. }) => Some(cause),
            Ok(None) => None,
            other => return other,
        };
        let has_backup = match self.read(&backup_of(path)) {
            Err(newer @ DiskError::Newer(_)) => return Err(newer),
            backup => matches!(backup, Ok(Some(_))),
        };
        match cause.or(has_backup.then(|| "it is missing".into())) {
            Some(cause) => Err(DiskError::Damaged { path: path.into(), cause, has_backup }),
            None => Ok(None),
        }
    }

    /// Puts the backup in place of a damaged file, which is kept beside it. False if there was no need.
    pub fn restore(&self, path: &Path) -> Result<bool, DiskError> {
        match self.load(path) {
            Err(error) if error.has_backup() => {}
            other => return other.map(|_| false),
        }
        keep_damaged(path)?;
        let backup = backup_of(path);
        write_private(path, &fs::read(&backup).map_err(DiskError::io("read", &backup))?).map(|()| true)
    }

    fn read(&self, path: &Path) -> Result<Option<T>, DiskError> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.map_err(DiskError::io("read", path))?,
        };
        let damaged = |cause: String| DiskError::Damaged { path: path.into(), cause, has_backup: false };
        let unreadable =
            |error: serde_json::Error| damaged(if error.is_eof() { "it is cut off".into() } else { error.to_string() });
        let text = decode_text(&bytes).map_err(|line| damaged(format!("line {line} is not text")))?;
        let found = serde_json::from_str::<Versions>(&text).map_err(unreadable)?;
        let ours = self.versions;
        if found.version > ours.version || found.game_version > ours.game_version {
            return Err(DiskError::Newer(path.into()));
        }
        serde_json::from_str(&text).map(Some).map_err(unreadable)
    }
}

/// With its backup, which goes first so that nothing is left to restore.
pub fn remove_stored(path: &Path) -> Result<(), DiskError> {
    [&backup_of(path), path].into_iter().try_for_each(|path| match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(DiskError::io("remove", path)(error)),
        _ => Ok(()),
    })
}

/// Copies a file that is about to be mended to a name of its own beside it.
pub(crate) fn keep_damaged(path: &Path) -> Result<(), DiskError> {
    let unused = (1..).map(|count| path.with_added_extension(format!("damaged{count}"))).find(|it| !it.exists());
    if let Some(kept) = unused.filter(|_| path.exists()) {
        fs::copy(path, &kept).map_err(DiskError::io("write", &kept))?;
    }
    Ok(())
}

pub(crate) fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("backup")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::temporary_of;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Contents {
        xp: BTreeMap<u32, u128>,
    }

    const FORMAT: Format<Contents> = Format::new(1).of_game(4);

    fn saved(xp: u64) -> (tempfile::TempDir, PathBuf, Contents) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file.json");
        let contents = Contents { xp: [(7, xp.into())].into() };
        FORMAT.save(&path, &contents).unwrap();
        (folder, path, contents)
    }

    #[test]
    fn a_file_cut_at_any_length_or_missing_offers_its_backup() {
        let (_folder, path, contents) = saved(120);
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert!(FORMAT.load(&path).unwrap_err().has_backup(), "cut at {length}");
        }
        fs::remove_file(&path).unwrap();
        assert!(FORMAT.load(&path).unwrap_err().has_backup());
        assert!(FORMAT.restore(&path).unwrap());
        assert_eq!(FORMAT.load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_write_that_died_halfway_leaves_the_old_contents() {
        let (_folder, path, contents) = saved(120);
        fs::write(temporary_of(&path), "{\"version\": 1, \"x").unwrap();
        assert_eq!(FORMAT.load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_write_that_fails_says_so_and_leaves_the_old_contents() {
        let (_folder, path, contents) = saved(120);
        fs::create_dir(temporary_of(&path)).unwrap();
        assert!(FORMAT.save(&path, &Contents::default()).unwrap_err().to_string().starts_with("Could not write"));
        assert_eq!(FORMAT.load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_newer_version_of_either_kind_is_neither_read_nor_restored_over() {
        for newer in [r#"{"version": 2, "xp": [1]}"#, r#"{"version": 1, "game_version": 5, "xp": 1}"#] {
            let (_folder, path, _) = saved(120);
            fs::write(&path, newer).unwrap();
            assert!(matches!(FORMAT.restore(&path), Err(DiskError::Newer(_))));
            assert_eq!(fs::read_to_string(&path).unwrap(), newer);
        }
    }

    #[test]
    fn nothing_starts_afresh_over_a_newer_backup() {
        let (_folder, path, _) = saved(120);
        fs::write(backup_of(&path), r#"{"version": 2}"#).unwrap();
        fs::remove_file(&path).unwrap();
        assert!(matches!(FORMAT.load(&path), Err(DiskError::Newer(_))));
    }
}
