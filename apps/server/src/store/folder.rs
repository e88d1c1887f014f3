//! Finds the database in a data folder, or makes it at the first start.
//!
//! Beside the database, `server.json` is only a marker with the version 2. Release 0.1 takes it for a newer file and
//! refuses to start from its own, which are out of date. And a marker with no database shows that the database is lost.
//!
//! The first start can be cut short at any point:
//!
//! 1. Whatever release 0.1 has left is copied into a draft of the database, in one transaction.
//! 2. Its `server.json` is kept under another name, and replaced by the marker. Until then the old files count, and the
//!    next start makes a new draft. From then on the draft counts.
//! 3. The draft gets the database's name.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Format, decode_text, follow_links, rename_durably, write_private};
use serde::{Deserialize, Serialize};

use super::database::Database;
use super::error::StoreError;
use super::tables;
use super::version1::{self, IDENTITY_FILE};
use crate::identity::Identity;

const DATABASE_FILE: &str = "server.sqlite";
const MARKER_VERSION: u32 = 2;
/// Added to the names of the two files that the marker and its backup replace.
const KEPT_EXTENSION: &str = "version1";

#[derive(Serialize)]
struct Marker {
    state_is_in: &'static str,
}

/// The caller must hold the folder's lock.
pub(crate) async fn open(folder: &Path) -> Result<Database, StoreError> {
    let path = database_path(folder)?;
    let version = folder_version(folder)?;
    if !exists(&path)? {
        let draft = path.with_added_extension("draft");
        if !has_had_a_database(folder, version) {
            write_draft(folder, &draft).await?;
            keep_old_identity(folder)?;
        } else if !exists(&draft)? {
            return Err(StoreError::Missing(path));
        }
        write_marker(folder)?;
        remove_journals(&path)?;
        rename_durably(&draft, &path).map_err(DiskError::io("write", &path))?;
    } else if version == Some(1) {
        return Err(StoreError::TwoStates { folder: folder.into(), database: DATABASE_FILE });
    } else if version.is_none() {
        write_marker(folder)?;
    }
    let mut database = Database::open(&path).await?;
    database.transaction(async |sql| version1::retry_unread_parties(sql, folder).await).await?;
    Ok(database)
}

/// For the operator's commands. It changes nothing.
pub(crate) async fn read_identity(folder: &Path) -> Result<Identity, StoreError> {
    let path = database_path(folder)?;
    if exists(&path)? {
        let mut database = Database::open_to_read(&path).await?;
        let identity = database.run(tables::identity).await;
        database.close().await;
        identity
    } else if has_had_a_database(folder, folder_version(folder)?) {
        Err(StoreError::Missing(path))
    } else {
        // The program may have been updated while its last release goes on serving.
        version1::identity(folder)?.ok_or_else(|| StoreError::NeverRan(folder.into()))
    }
}

/// A second connection, for a command. It makes and migrates nothing.
pub(crate) async fn open_beside_the_server(folder: &Path) -> Result<Database, StoreError> {
    let path = database_path(folder)?;
    if exists(&path)? {
        Database::open_to_read(&path).await
    } else if has_had_a_database(folder, folder_version(folder)?) {
        Err(StoreError::Missing(path))
    } else {
        Err(StoreError::NeverRan(folder.into()))
    }
}

/// Makes the closed database at `new` the folder's, and returns where the last one is kept. If it is cut short, either
/// the last one still counts, or the next start finishes the job. The caller must hold the folder's lock.
pub(super) fn replace_database(folder: &Path, new: &Path) -> Result<Option<PathBuf>, StoreError> {
    let path = database_path(folder)?;
    let draft = path.with_added_extension("draft");
    rename_durably(new, &draft).map_err(DiskError::io("write", &draft))?;
    if folder_version(folder)? == Some(1) {
        keep_old_identity(folder)?;
    }
    write_marker(folder)?;
    let mut kept = None;
    if exists(&path)? {
        let mut names = (1..).map(|number| path.with_added_extension(format!("replaced{number}")));
        let aside = kept.insert(names.find(|name| !name.exists()).expect("the numbers go on"));
        // After a crash, the last changes are only in the log.
        if let Some(log) = read_if_there(&with_suffix(&path, "-wal"))? {
            write_private(&with_suffix(aside, "-wal"), &log)?;
        }
        rename_durably(&path, aside).map_err(DiskError::io("write", aside))?;
    }
    remove_journals(&path)?;
    rename_durably(&draft, &path).map_err(DiskError::io("write", &path))?;
    Ok(kept)
}

pub(super) fn database_path(folder: &Path) -> Result<PathBuf, DiskError> {
    let path = folder.join(DATABASE_FILE);
    follow_links(&path).map_err(DiskError::io("open", &path))
}

/// The version in `server.json`, unless that is missing or damaged.
fn folder_version(folder: &Path) -> Result<Option<u32>, DiskError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let path = folder.join(IDENTITY_FILE);
    let text = read_if_there(&path)?.and_then(|bytes| decode_text(&bytes).ok());
    match text.and_then(|text| serde_json::from_str(&text).ok()) {
        Some(Versioned { version }) if version > MARKER_VERSION => Err(DiskError::Newer(path)),
        Some(Versioned { version }) => Ok(Some(version)),
        None => Ok(None),
    }
}

fn has_had_a_database(folder: &Path, version: Option<u32>) -> bool {
    match version {
        Some(version) => version == MARKER_VERSION,
        // The marker may be lost too. Then its backup tells, or else the file that it replaced.
        None => match version1::identity(folder) {
            Err(DiskError::Newer(_)) => true,
            Ok(None) => folder.join(IDENTITY_FILE).with_added_extension(KEPT_EXTENSION).exists(),
            _ => false,
        },
    }
}

async fn write_draft(folder: &Path, draft: &Path) -> Result<(), StoreError> {
    let files = version1::Files::read(folder)?;
    remove_journals(draft)?;
    let mut database = Database::create(draft).await?;
    database.transaction(async |sql| files.insert(sql).await).await?;
    // Not before, so that everything is in the one file. Not later, when a command that reads it would be in the way.
    database.use_write_ahead_log().await?;
    database.close().await;
    Ok(())
}

fn keep_old_identity(folder: &Path) -> Result<(), DiskError> {
    let identity = folder.join(IDENTITY_FILE);
    for path in [identity.with_added_extension("backup"), identity] {
        if let Some(bytes) = read_if_there(&path)? {
            write_private(&path.with_added_extension(KEPT_EXTENSION), &bytes)?;
        }
    }
    Ok(())
}

fn write_marker(folder: &Path) -> Result<(), DiskError> {
    Format::new(MARKER_VERSION).save(&folder.join(IDENTITY_FILE), &Marker { state_is_in: DATABASE_FILE })
}

/// SQLite would apply what an earlier database has left at this name to the new one.
pub(super) fn remove_journals(database: &Path) -> Result<(), DiskError> {
    for suffix in ["-journal", "-wal", "-shm"] {
        let name = with_suffix(database, suffix);
        match fs::remove_file(&name) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            other => other.map_err(DiskError::io("remove", &name))?,
        }
    }
    Ok(())
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn exists(path: &Path) -> Result<bool, DiskError> {
    path.try_exists().map_err(DiskError::io("read", path))
}

pub(super) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, DiskError> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(DiskError::io("read", path)),
    }
}
