//! Why the server's state could not be read or stored. Each message names the cause and the remedy.

use std::path::{Path, PathBuf};

use coop_disk::DiskError;

/// SQLite's primary result codes, which are the low byte of the extended ones.
const SQLITE_BUSY: i32 = 5;
const SQLITE_CORRUPT: i32 = 11;
const SQLITE_NOTADB: i32 = 26;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("No server has run in {0}. Give its folder with --data-dir.")]
    NeverRan(PathBuf),
    #[error(
        "{0} is missing, though a server has kept its state there. Put it back from a backup. To start afresh, with new codes, use an empty folder."
    )]
    Missing(PathBuf),
    #[error(
        "{folder} has both a database and a server.json of kh2coop-server 0.1, so either may be out of date. To go on from the database, move server.json out of the folder. To go on from the files of 0.1, move {database} out."
    )]
    TwoStates { folder: PathBuf, database: &'static str },
    #[error("{path} is damaged ({cause}), and was left as it is. Put it back from a backup.")]
    Damaged { path: PathBuf, cause: String },
    #[error("{0} is there already, and was left as it is. Give the backup a new name.")]
    BackupExists(PathBuf),
    #[error("{path} is no whole backup of a server ({cause}). Nothing was changed.")]
    NoBackup { path: PathBuf, cause: String },
    #[error("Another program has locked {0}. Close that program.")]
    Locked(PathBuf),
    #[error("{0} was moved or deleted while the server was using it. Put it back.")]
    Removed(PathBuf),
    #[error("Could not use {path}: {cause}. Check that the disk has room and that you may write there.")]
    Io { path: PathBuf, cause: String },
    #[error("That is no PostgreSQL URL. One looks like postgres://USER@HOST/DATABASE.")]
    NoPostgresUrl,
    #[error("That PostgreSQL URL has a stray # or @. Give the password with --password-file or PGPASSWORD.")]
    UnescapedPostgresUrl,
    #[error(
        "Could not use the database at {url}: {cause}. Check that it runs, its password (--password-file, or PGPASSWORD) and its certificate (sslrootcert=FILE in the URL)."
    )]
    Postgres { url: String, cause: String },
    #[error("The database at {0} is of a newer kh2coop-server, and was left as it is. Update this one.")]
    NewerPostgres(String),
}

impl StoreError {
    pub(super) fn from_sql(path: &Path, error: sqlx::Error) -> Self {
        let path = path.to_owned();
        match error {
            sqlx::Error::Database(error) => {
                let code = error.code().and_then(|code| code.parse::<i32>().ok());
                let cause = error.message().to_owned();
                match code.map(|code| code & 0xFF) {
                    Some(SQLITE_BUSY) => Self::Locked(path),
                    Some(SQLITE_CORRUPT | SQLITE_NOTADB) => Self::Damaged { path, cause },
                    _ => Self::Io { path, cause },
                }
            }
            sqlx::Error::RowNotFound | sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. } => {
                Self::Damaged { path, cause: error.to_string() }
            }
            _ => Self::Io { path, cause: error.to_string() },
        }
    }
}
