//! A backup is the database, whole, in one file.

use std::fs;
use std::path::{Path, PathBuf};

use coop_disk::{DiskError, rename_durably, write_private};
use sqlx::query;

use super::database::{Database, name_for_sqlite};
use super::error::StoreError;
use super::folder::{
    database_path, open_beside_the_server, read_if_there, remove_journals, replace_database, with_suffix,
};
use super::transfer::copy_realm;

/// It is of one moment, even while the server writes. With a `shared` database, it is as if that realm were in the folder.
pub(crate) async fn back_up(folder: &Path, shared: Option<&mut Database>, file: &Path) -> Result<(), StoreError> {
    if fs::symlink_metadata(file).is_ok() {
        return Err(StoreError::BackupExists(file.into()));
    }
    let mut database = open_beside_the_server(folder).await?;
    let draft = file.with_added_extension("unfinished");
    // SQLite takes an empty file, and leaves its permissions.
    write_private(&draft, &[])?;
    let copied =
        database.run(async |sql| query("VACUUM INTO $1").bind(name_for_sqlite(&draft)).execute(sql).await).await;
    database.close().await;
    let copied = match (copied, shared) {
        (Ok(_), Some(shared)) => take_in_realm(&draft, shared).await,
        (copied, _) => copied.map(drop),
    };
    let finished = copied.and_then(|()| {
        let synced = fs::File::options().write(true).open(&draft).and_then(|draft| draft.sync_all());
        Ok(synced.and_then(|()| rename_durably(&draft, file)).map_err(DiskError::io("write", file))?)
    });
    if finished.is_err() {
        fs::remove_file(&draft).ok();
    }
    finished
}

async fn take_in_realm(draft: &Path, shared: &mut Database) -> Result<(), StoreError> {
    let mut copy = Database::open_to_read(draft).await?;
    let outcome = async {
        copy_realm(shared, &mut copy).await?;
        copy.transaction(async |sql| query("DELETE FROM shared_database").execute(sql).await.map(drop)).await
    };
    let outcome = outcome.await;
    copy.close().await;
    outcome
}

/// Returns where the database that was there is kept. The caller must hold the folder's lock.
pub(crate) async fn restore(folder: &Path, file: &Path) -> Result<Option<PathBuf>, StoreError> {
    let copy = database_path(folder)?.with_added_extension("restoring");
    remove_journals(&copy)?;
    write_private(&copy, &fs::read(file).map_err(DiskError::io("read", file))?)?;
    // A database that was set aside after a crash has its last changes in its log.
    if let Some(log) = read_if_there(&with_suffix(file, "-wal"))? {
        write_private(&with_suffix(&copy, "-wal"), &log)?;
    }
    match check(&copy).await {
        Ok(()) => replace_database(folder, &copy),
        Err(error) => {
            fs::remove_file(&copy).ok();
            remove_journals(&copy).ok();
            Err(match error {
                StoreError::Damaged { cause, .. } => StoreError::NoBackup { path: file.into(), cause },
                StoreError::Disk(DiskError::Newer(_)) => DiskError::Newer(file.into()).into(),
                other => other,
            })
        }
    }
}

/// As a start would.
async fn check(path: &Path) -> Result<(), StoreError> {
    let mut database = Database::open(path).await?;
    let loaded = database.load().await;
    database.close().await;
    loaded.map(drop)
}
