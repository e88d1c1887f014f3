//! The connection to a database, SQLite or PostgreSQL: checking it, migrating it, and its transactions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coop_disk::{DiskError, write_private};
use coop_party::{PlayerKey, StoredServerParty};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::AnyConnectOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AssertSqlSafe, ConnectOptions, Connection, SqlSafeStr, query, query_scalar, raw_sql};

use super::error::StoreError;
use super::postgres::PostgresUrl;
use super::tables;
use crate::identity::{Identity, RelayIdentity};

/// In order. The database's version is the number of those that it has had.
const MIGRATIONS: [(&str, &str); 1] = [("tables", include_str!("../../migrations/0001_tables.sql"))];
/// A write waits a second for another program's lock before it fails.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 1000; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON";
/// For PostgreSQL to do one transaction.
const ANSWER_WAIT: Duration = Duration::from_secs(10);

/// What a server starts from.
pub(crate) struct Stored {
    pub(crate) identity: Identity,
    pub(crate) relay: Option<RelayIdentity>,
    pub(crate) bans: BTreeSet<PlayerKey>,
    pub(crate) parties: Vec<StoredServerParty>,
}

enum Place {
    File(PathBuf),
    Postgres(PostgresUrl),
}

pub(crate) struct Database {
    /// `None` after PostgreSQL has failed. The next query connects again.
    connection: Option<AnyConnection>,
    place: Place,
}

/// Opening one.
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
        match database.version().await? {
            0 => Err(database.damaged("it has none of a server's tables")),
            version if version > MIGRATIONS.len() as i64 => Err(DiskError::Newer(path.into()).into()),
            _ => Ok(database),
        }
    }

    /// Makes its tables, or brings them up to date. Nothing is written to one that is newer.
    pub(crate) async fn open_postgres(url: PostgresUrl) -> Result<Self, StoreError> {
        sqlx::any::install_default_drivers();
        let mut database = Self { connection: None, place: Place::Postgres(url.clone()) };
        if database.version().await? > MIGRATIONS.len() as i64 {
            return Err(StoreError::NewerPostgres(url.to_string()));
        }
        database.migrate().await?;
        Ok(database)
    }

    /// With it, the operator's commands and backups can read while the server writes. The file remembers this.
    pub(super) async fn use_write_ahead_log(&mut self) -> Result<(), StoreError> {
        self.run(async |sql| query("PRAGMA journal_mode = WAL").execute(sql).await).await?;
        Ok(())
    }
}

/// Using one.
impl Database {
    /// `None` if it is a file, which only one node can use.
    pub(crate) fn postgres_url(&self) -> Option<&PostgresUrl> {
        if let Place::Postgres(url) = &self.place { Some(url) } else { None }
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
        if let Some(connection) = self.connection {
            tokio::time::timeout(ANSWER_WAIT, connection.close()).await.ok();
        }
    }

    /// When this returns `Ok`, all that `work` wrote is on the disk. Otherwise either none of it counts or, if the link
    /// to PostgreSQL broke during the commit, all of it may.
    pub(crate) async fn transaction<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        // Plain statements, because SQLite ends a transaction by itself when the disk is full. The library's own
        // transactions do not notice that, and would take every later one for a nested one.
        let begin = if self.postgres_url().is_some() { "BEGIN" } else { "BEGIN IMMEDIATE" };
        let result = self
            .run(async |sql| {
                let outcome = async {
                    query(begin).execute(&mut *sql).await?;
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
        match &self.place {
            Place::File(path) if !path.exists() => Err(StoreError::Removed(path.clone())),
            _ => Ok(result),
        }
    }

    /// With no transaction, and so with no wait for another's.
    pub(crate) async fn run<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        let Place::Postgres(url) = &self.place else {
            return self.run_patiently(work).await;
        };
        let silence = StoreError::Postgres { url: url.to_string(), cause: "it did not answer in time".into() };
        tokio::time::timeout(ANSWER_WAIT, self.run_patiently(work)).await.unwrap_or(Err(silence))
    }

    /// The same, for however long it takes.
    pub(crate) async fn run_patiently<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
    ) -> Result<T, StoreError> {
        match &self.place {
            Place::File(path) => {
                let connection = self.connection.as_mut().expect("a file's is never dropped");
                work(connection).await.map_err(|error| StoreError::from_sql(path, error))
            }
            // It is kept only if all goes well. Closing it ends whatever was left half done.
            Place::Postgres(url) => {
                let failure =
                    |error: sqlx::Error| StoreError::Postgres { url: url.to_string(), cause: error.to_string() };
                let mut connection = match self.connection.take() {
                    Some(connection) => connection,
                    None => url.connect().await.map_err(failure)?,
                };
                let result = work(&mut connection).await.map_err(failure)?;
                self.connection = Some(connection);
                Ok(result)
            }
        }
    }

    async fn connect(path: &Path) -> Result<Self, StoreError> {
        sqlx::any::install_default_drivers();
        let url = format!("sqlite:{}", utf8_percent_encode(&name_for_sqlite(path), NON_ALPHANUMERIC));
        let connecting = async {
            let mut connection = url.parse::<AnyConnectOptions>()?.disable_statement_logging().connect().await?;
            raw_sql(SQLITE_SETTINGS).execute(&mut connection).await?;
            Ok(connection)
        };
        let connection = connecting.await.map_err(|error| StoreError::from_sql(path, error))?;
        Ok(Self { connection: Some(connection), place: Place::File(path.into()) })
    }

    async fn migrate(&mut self) -> Result<(), StoreError> {
        let migrations = (1..).zip(MIGRATIONS).map(|(version, (description, sql))| {
            // A migration's checksum must not depend on the line ends of the checkout that was built.
            let sql = AssertSqlSafe(sql.replace("\r\n", "\n")).into_sql_str();
            Migration::new(version, description.into(), MigrationType::Simple, sql, false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        let outcome = self.run_patiently(async |sql| match migrator.run(sql).await {
            Err(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => Err(error),
            outcome => Ok(outcome),
        });
        outcome.await?.map_err(|error| self.damaged(&error.to_string()))
    }

    /// The number of the last migration that it has had, or 0.
    async fn version(&mut self) -> Result<i64, StoreError> {
        let find_table = match self.place {
            Place::File(_) => "SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'",
            Place::Postgres(_) => "SELECT 1 WHERE to_regclass('_sqlx_migrations') IS NOT NULL",
        };
        self.run(async |sql| {
            if query(find_table).fetch_optional(&mut *sql).await?.is_none() {
                return Ok(0);
            }
            query_scalar("SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations").fetch_one(sql).await
        })
        .await
    }

    fn damaged(&self, cause: &str) -> StoreError {
        match &self.place {
            Place::File(path) => StoreError::Damaged { path: path.clone(), cause: cause.into() },
            Place::Postgres(url) => StoreError::Postgres { url: url.to_string(), cause: cause.into() },
        }
    }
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
