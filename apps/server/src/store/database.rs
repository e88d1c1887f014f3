//! The connection to the database: checking it, migrating it, and its transactions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coop_disk::{DiskError, write_private};
use coop_party::{PlayerKey, StoredServerParty};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqlSafeStr, SqliteConnection, query, query_scalar};

use super::error::StoreError;
use super::tables;
use crate::identity::{Identity, RelayIdentity};

/// In order. The database's version is the number of those that it has had.
const MIGRATIONS: [(&str, &str); 1] = [("tables", include_str!("../../migrations/0001_tables.sql"))];
/// How long a write waits for another program's lock before it fails.
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// What a server starts from.
pub(crate) struct Stored {
    pub(crate) identity: Identity,
    pub(crate) relay: Option<RelayIdentity>,
    pub(crate) bans: BTreeSet<PlayerKey>,
    pub(crate) parties: Vec<StoredServerParty>,
}

pub(crate) struct Database {
    connection: SqliteConnection,
    path: PathBuf,
}

impl Database {
    /// Makes one with empty tables, in place of any file at `path`.
    pub(super) async fn create(path: &Path) -> Result<Self, StoreError> {
        // SQLite gives its other files the permissions of this one.
        write_private(path, &[])?;
        let mut database = Self::connect(path).await?;
        database.migrate().await?;
        Ok(database)
    }

    /// Opens one to serve from. Nothing is written to one that is newer or damaged.
    pub(super) async fn open(path: &Path) -> Result<Self, StoreError> {
        make_private(path)?;
        let mut database = Self::open_to_read(path).await?;
        let verdict: String =
            database.run(async |sql| query_scalar("PRAGMA integrity_check(1)").fetch_one(sql).await).await?;
        if verdict != "ok" {
            return Err(database.damaged(&verdict.replace('\n', " ")));
        }
        database.use_write_ahead_log().await?;
        database.migrate().await?;
        Ok(database)
    }

    /// Opens one that a running server may be using.
    pub(super) async fn open_to_read(path: &Path) -> Result<Self, StoreError> {
        let mut database = Self::connect(path).await?;
        match database.run(version).await? {
            0 => Err(database.damaged("it has none of a server's tables")),
            version if version > MIGRATIONS.len() as i64 => Err(DiskError::Newer(path.into()).into()),
            _ => Ok(database),
        }
    }

    /// With it, the operator's commands and backups can read while the server writes. The file remembers this.
    pub(super) async fn use_write_ahead_log(&mut self) -> Result<(), StoreError> {
        self.run(async |sql| query("PRAGMA journal_mode = WAL").execute(sql).await).await?;
        Ok(())
    }

    pub(crate) async fn load(&mut self) -> Result<Stored, StoreError> {
        self.run(async |sql| {
            Ok(Stored {
                identity: tables::identity(sql).await?,
                relay: tables::relay(sql).await?,
                bans: tables::bans(sql).await?,
                parties: tables::parties(sql).await?,
            })
        })
        .await
    }

    pub(crate) async fn store_identities(
        &mut self,
        server: &Identity,
        relay: Option<&RelayIdentity>,
    ) -> Result<(), StoreError> {
        self.transaction(async |sql| {
            tables::put_identity(sql, server).await?;
            match relay {
                Some(relay) => tables::put_relay(sql, relay).await,
                None => Ok(()),
            }
        })
        .await
    }

    /// Folds the write-ahead log into the database, so that a stopped server's state is one file. If that fails, the log
    /// stays and nothing is lost.
    pub(crate) async fn close(self) {
        self.connection.close().await.ok();
    }

    /// When this returns `Ok`, all that `work` wrote is on the disk. Otherwise none of it counts.
    pub(crate) async fn transaction<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut SqliteConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        // Plain statements, because SQLite ends a transaction by itself when the disk is full. The library's own
        // transactions do not notice that, and would take every later one for a nested one.
        let result = self
            .run(async |sql| {
                let outcome = async {
                    query("BEGIN IMMEDIATE").execute(&mut *sql).await?;
                    let result = work(sql).await?;
                    query("COMMIT").execute(&mut *sql).await?;
                    Ok(result)
                };
                let outcome = outcome.await;
                if outcome.is_err() {
                    query("ROLLBACK").execute(sql).await.ok();
                }
                outcome
            })
            .await?;
        // SQLite goes on writing to a file that has been deleted.
        if !self.path.exists() {
            return Err(StoreError::Removed(self.path.clone()));
        }
        Ok(result)
    }

    /// With no transaction, and so with no wait for another's.
    pub(crate) async fn run<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut SqliteConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        work(&mut self.connection).await.map_err(|error| StoreError::from_sql(&self.path, error))
    }

    async fn connect(path: &Path) -> Result<Self, StoreError> {
        let options = SqliteConnectOptions::new()
            .filename(name_for_sqlite(path))
            .synchronous(SqliteSynchronous::Full)
            .pragma("fullfsync", "ON")
            .busy_timeout(LOCK_WAIT)
            .disable_statement_logging();
        let connection = options.connect().await.map_err(|error| StoreError::from_sql(path, error))?;
        Ok(Self { connection, path: path.into() })
    }

    async fn migrate(&mut self) -> Result<(), StoreError> {
        let migrations = (1..).zip(MIGRATIONS).map(|(version, (description, sql))| {
            // A migration's checksum must not depend on the line ends of the checkout that was built.
            let sql = AssertSqlSafe(sql.replace("\r\n", "\n")).into_sql_str();
            Migration::new(version, description.into(), MigrationType::Simple, sql, false)
        });
        match Migrator::with_migrations(migrations.collect()).run(&mut self.connection).await {
            Ok(()) => Ok(()),
            Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => {
                Err(StoreError::from_sql(&self.path, error))
            }
            Err(error) => Err(self.damaged(&error.to_string())),
        }
    }

    fn damaged(&self, cause: &str) -> StoreError {
        StoreError::Damaged { path: self.path.clone(), cause: cause.into() }
    }
}

/// The number of the last migration that it has had, or 0.
async fn version(sql: &mut SqliteConnection) -> sqlx::Result<i64> {
    let table = query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'").fetch_optional(&mut *sql).await?;
    if table.is_none() {
        return Ok(0);
    }
    query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations").fetch_one(sql).await
}

/// The library takes only UTF-8, and SQLite reads a name that starts with `file:` as a URI. A URI can spell any path.
pub(super) fn name_for_sqlite(path: &Path) -> String {
    match path.to_str() {
        Some(name) if !name.starts_with("file:") => name.to_owned(),
        _ => {
            let escaped: String =
                path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
            format!("file:{escaped}")
        }
    }
}

/// A database that was put back from a backup has whatever permissions the copy gave it.
fn make_private(path: &Path) -> Result<(), DiskError> {
    // SQLite would open a file that it may not write, and fail only at the first change.
    let file = std::fs::File::options().write(true).open(path).map_err(DiskError::io("write", path))?;
    #[cfg(unix)]
    if let Err(error) = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600)) {
        tracing::warn!(%error, path = %path.display(), "the database holds secrets, and could not be made private");
    }
    drop(file);
    Ok(())
}
