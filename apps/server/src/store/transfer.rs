//! Copies a realm's tables between SQLite and PostgreSQL, either way, as they stand at one moment.

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query, query_as, raw_sql};

use super::database::Database;
use super::error::StoreError;

/// Each comes after those that it refers to.
const TABLES: [&str; 16] = [
    "realm",
    "seed",
    "invitations",
    "nodes",
    "mail",
    "realm_parties",
    "accounts",
    "account_keys",
    "characters",
    "rewards",
    "fees",
    "ratings",
    "duels",
    "contacts",
    "rulings",
    "reports",
];
const ROWS_PER_INSERT: usize = 200;

struct Table {
    name: &'static str,
    /// Each with whether it is text. The others are numbers.
    columns: Vec<(String, bool)>,
}

/// What `to` had of a realm is replaced, whole or not at all. One of the two must be a file.
pub(crate) async fn copy_realm(from: &mut Database, to: &mut Database) -> Result<(), StoreError> {
    let is_from_postgres = from.postgres_url().is_some();
    let tables = if is_from_postgres { to.run(describe).await? } else { from.run(describe).await? };
    // Each side waits for the other, for longer than a node's transaction may.
    let patience = "SET LOCAL idle_in_transaction_session_timeout = 0";
    let (begin_reading, begin_writing) = match is_from_postgres {
        true => (format!("BEGIN ISOLATION LEVEL REPEATABLE READ; {patience}"), "BEGIN IMMEDIATE".into()),
        false => ("BEGIN".into(), format!("BEGIN; {patience}")),
    };
    from.run_patiently(async |source| {
        raw_sql(AssertSqlSafe(begin_reading)).execute(&mut *source).await?;
        let written = to.run_patiently(async |target| {
            raw_sql(AssertSqlSafe(begin_writing)).execute(&mut *target).await?;
            for table in tables.iter().rev() {
                query(AssertSqlSafe(format!("DELETE FROM {}", table.name))).execute(&mut *target).await?;
            }
            for table in &tables {
                table.copy(source, target).await?;
            }
            query("COMMIT").execute(target).await.map(drop)
        });
        let written = written.await;
        query("ROLLBACK").execute(source).await?;
        Ok(written)
    })
    .await?
}

async fn describe(sqlite: &mut AnyConnection) -> sqlx::Result<Vec<Table>> {
    let mut tables = Vec::new();
    for name in TABLES {
        let select = query_as::<_, (String, String)>("SELECT name, type FROM pragma_table_info($1)").bind(name);
        let columns = select.fetch_all(&mut *sqlite).await?;
        tables.push(Table { name, columns: columns.into_iter().map(|(name, kind)| (name, kind == "TEXT")).collect() });
    }
    Ok(tables)
}

impl Table {
    async fn copy(&self, source: &mut AnyConnection, target: &mut AnyConnection) -> sqlx::Result<()> {
        let select = format!("SELECT {} FROM {}", self.column_list(), self.name);
        let mut rows = query(AssertSqlSafe(select)).fetch(source);
        let mut batch = Vec::new();
        while let Some(row) = rows.try_next().await? {
            batch.push(row);
            if batch.len() == ROWS_PER_INSERT {
                self.insert(target, std::mem::take(&mut batch)).await?;
            }
        }
        if batch.is_empty() { Ok(()) } else { self.insert(target, batch).await }
    }

    async fn insert(&self, target: &mut AnyConnection, rows: Vec<AnyRow>) -> sqlx::Result<()> {
        let width = self.columns.len();
        let places =
            |row: usize| Vec::from_iter((1..=width).map(|column| format!("${}", row * width + column))).join(", ");
        let values = Vec::from_iter((0..rows.len()).map(places)).join("), (");
        let mut insert =
            query(AssertSqlSafe(format!("INSERT INTO {} ({}) VALUES ({values})", self.name, self.column_list())));
        for row in &rows {
            for (index, &(_, is_text)) in self.columns.iter().enumerate() {
                insert = match is_text {
                    true => insert.bind(row.try_get::<Option<String>, _>(index)?),
                    false => insert.bind(row.try_get::<Option<i64>, _>(index)?),
                };
            }
        }
        insert.execute(target).await.map(drop)
    }

    fn column_list(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|(name, _)| name.as_str())).join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_of_a_realm_is_copied() {
        let schema = include_str!("../../migrations/0001_tables.sql");
        let (_, of_a_realm) = schema.split_once("The rest are a realm's").unwrap();
        let mut tables =
            Vec::from_iter(of_a_realm.lines().filter_map(|it| it.strip_prefix("CREATE TABLE ")?.strip_suffix(" (")));
        tables.retain(|table| !TABLES.contains(table));
        assert_eq!(tables, ["shared_database"]);
    }
}
