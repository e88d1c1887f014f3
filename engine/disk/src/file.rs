//! Stored files: versioned JSON, replaced whole or not at all, each with a backup.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{DataError, decode_text};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

/// `None` only if there has never been such a file. A damaged one is an error, so that nothing starts afresh over it.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, DataError> {
    let has_backup = || matches!(read::<T>(&backup_of(path)), Ok(Some(_)));
    match read(path) {
        Err(DataError::Damaged { path, cause, .. }) => {
            Err(DataError::Damaged { path, cause, has_backup: has_backup() })
        }
        Ok(None) if has_backup() => {
            Err(DataError::Damaged { path: path.into(), cause: "it is missing".into(), has_backup: true })
        }
        other => other,
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, DataError> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(DataError::io("read", path))?,
    };
    let damaged = |cause: String| DataError::Damaged { path: path.into(), cause, has_backup: false };
    let unreadable =
        |error: serde_json::Error| damaged(if error.is_eof() { "it is cut off".into() } else { error.to_string() });
    let text = decode_text(&bytes).map_err(|line| damaged(format!("line {line} is not text")))?;
    if serde_json::from_str::<Header>(&text).map_err(unreadable)?.version > VERSION {
        return Err(DataError::Newer(path.into()));
    }
    Ok(Some(serde_json::from_str::<Versioned<T>>(&text).map_err(unreadable)?.contents))
}

/// The backup is a second copy of the same version, so going back to it loses nothing.
pub fn save<T: Serialize>(path: &Path, contents: &T) -> Result<(), DataError> {
    let bytes = serde_json::to_vec_pretty(&Versioned { version: VERSION, contents }).map_err(io::Error::from);
    let bytes = bytes.map_err(DataError::io("write", path))?;
    replace(path, &bytes)?;
    replace(&backup_of(path), &bytes)
}

/// With its backup, which goes first so that nothing is left to restore.
pub fn remove(path: &Path) -> Result<(), DataError> {
    [&backup_of(path), path].into_iter().try_for_each(|path| match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(DataError::io("remove", path)(error)),
        _ => Ok(()),
    })
}

/// Whenever the process dies, `path` holds all of the old bytes or all of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), DataError> {
    // One name, rather than a random one, so that crashes leave no litter. The folder's lock makes that safe.
    let temporary = path.with_added_extension("new");
    let write = || {
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).truncate(true).write(true).open(&temporary)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&temporary, path)?;
        match path.parent() {
            Some(folder) if cfg!(unix) => fs::File::open(folder)?.sync_all(),
            _ => Ok(()),
        }
    };
    write().map_err(DataError::io("write", path))
}

/// Returns `path` if it needed its backup.
pub fn restore<T: DeserializeOwned>(path: PathBuf) -> Result<Option<PathBuf>, DataError> {
    match load::<T>(&path) {
        Err(error) if error.has_backup() => {}
        other => return other.map(|_| None),
    }
    let unused = (1..).map(|count| path.with_added_extension(format!("damaged{count}"))).find(|kept| !kept.exists());
    if let Some(kept) = unused.filter(|_| path.exists()) {
        fs::copy(&path, &kept).map_err(DataError::io("write", &kept))?;
    }
    let backup = backup_of(&path);
    replace(&path, &fs::read(&backup).map_err(DataError::io("read", &backup))?)?;
    Ok(Some(path))
}

fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("backup")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    type Contents = BTreeMap<String, u64>;

    fn saved(xp: u64) -> (tempfile::TempDir, PathBuf, Contents) {
        let folder = tempfile::tempdir().unwrap();
        let (path, contents) = (folder.path().join("file.json"), Contents::from([("xp".into(), xp)]));
        save(&path, &contents).unwrap();
        (folder, path, contents)
    }

    #[test]
    fn a_file_cut_at_any_length_or_missing_offers_its_backup() {
        let (_folder, path, contents) = saved(120);
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            assert!(load::<Contents>(&path).unwrap_err().has_backup(), "cut at {length}");
        }
        fs::remove_file(&path).unwrap();
        assert!(load::<Contents>(&path).unwrap_err().has_backup());
        assert_eq!(restore::<Contents>(path.clone()).unwrap().as_ref(), Some(&path));
        assert_eq!(load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_write_that_died_halfway_leaves_the_old_version() {
        let (_folder, path, contents) = saved(120);
        fs::write(path.with_added_extension("new"), "{\"version\": 1, \"x").unwrap();
        assert_eq!(load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_write_that_fails_says_so_and_leaves_the_old_version() {
        let (_folder, path, contents) = saved(120);
        fs::create_dir(path.with_added_extension("new")).unwrap();
        assert!(save(&path, &Contents::new()).unwrap_err().to_string().starts_with("Could not write"));
        assert_eq!(load(&path).unwrap(), Some(contents));
    }

    #[test]
    fn a_newer_version_is_neither_read_nor_restored_over() {
        let (_folder, path, _) = saved(120);
        fs::write(&path, "{\"version\": 2, \"xp\": [1]}").unwrap();
        assert!(matches!(restore::<Contents>(path.clone()), Err(DataError::Newer(_))));
        assert_eq!(fs::read_to_string(&path).unwrap(), "{\"version\": 2, \"xp\": [1]}");
    }
}
