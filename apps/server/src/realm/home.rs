//! Where a node's realm is kept: in its own folder's database, or in a PostgreSQL that it shares.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sqlx::{query, query_scalar};

use crate::cli::RealmArgs;
use crate::output::tell_message;
use crate::store::{self, Database, PostgresUrl};

pub(super) struct Home {
    /// It has the node's key and token in either case.
    pub(super) own: Database,
    pub(super) shared: Option<Database>,
}

impl Home {
    /// A folder remembers its PostgreSQL, so that a start without the option cannot serve another realm by mistake.
    pub(super) async fn open(mut own: Database, args: &RealmArgs) -> Result<Self> {
        let remembered = remembered_url(&mut own).await?;
        let Some(text) = args.database.as_deref().or(remembered.as_deref()) else {
            return Ok(Self { own, shared: None });
        };
        let url = PostgresUrl::new(text, args.password_file.as_deref())?;
        let mut shared = Database::open_postgres(url.clone()).await?;
        if remembered.is_none() {
            let secret = secret_if_played(&mut own).await?;
            ensure!(
                secret.is_none() || secret == secret_if_played(&mut shared).await?,
                "This folder has a realm of its own, which is not the one at {url}. Move it there with \
                 kh2coop-server realm move --database URL, or give this node another --data-dir."
            );
        }
        if remembered != Some(url.to_string()) {
            remember(&mut own, &url).await?;
        }
        Ok(Self { own, shared: Some(shared) })
    }

    /// For a command, whether or not the node is running.
    pub(super) async fn beside_the_server(folder: &Path, args: &RealmArgs) -> Result<Self> {
        Self::open(store::open_beside_the_server(folder).await?, args).await
    }

    pub(super) fn realm(&mut self) -> &mut Database {
        self.shared.as_mut().unwrap_or(&mut self.own)
    }

    pub(super) async fn close(self) {
        if let Some(shared) = self.shared {
            shared.close().await;
        }
        self.own.close().await;
    }
}

/// The folder keeps its copy, and no longer uses it.
pub(super) async fn move_to_postgres(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let text = args.database.as_deref().context("Say where to with --database postgres://USER@HOST/DATABASE.")?;
    let url = PostgresUrl::new(text, args.password_file.as_deref())?;
    let _lock = coop_disk::lock(folder)?;
    store::open_beside_the_server(folder).await?.close().await;
    let mut own = store::open(folder).await?;
    if let Some(before) = remembered_url(&mut own).await? {
        anyhow::bail!("This node's realm is at {before} already. To move it on, back it up and restore that first.");
    }
    let mut shared = Database::open_postgres(url.clone()).await?;
    let count = query_scalar::<_, i64>("SELECT (SELECT COUNT(*) FROM accounts) + (SELECT COUNT(*) FROM nodes)");
    let is_empty = shared.run(async |sql| count.fetch_one(sql).await).await? == 0;
    ensure!(is_empty, "There is a realm at {url} already, and it was left as it is. Give an empty database.");
    store::copy_realm(&mut own, &mut shared).await?;
    remember(&mut own, &url).await?;
    Home { own, shared: Some(shared) }.close().await;
    let message = format!("The realm is now at {url}. Start this node as before, and others with --database.");
    tell_message(json, message);
    Ok(())
}

async fn remembered_url(own: &mut Database) -> Result<Option<String>> {
    Ok(own.run(async |sql| query_scalar("SELECT url FROM shared_database").fetch_optional(sql).await).await?)
}

async fn remember(own: &mut Database, url: &PostgresUrl) -> Result<()> {
    let upsert =
        query("INSERT INTO shared_database (id, url) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET url = excluded.url");
    own.transaction(async |sql| upsert.bind(url.to_string()).execute(sql).await).await?;
    Ok(())
}

/// It tells two realms apart. `None` for one that has no account.
async fn secret_if_played(database: &mut Database) -> Result<Option<String>> {
    let select = query_scalar("SELECT secret FROM realm WHERE EXISTS (SELECT 1 FROM accounts)");
    Ok(database.run(async |sql| select.fetch_optional(sql).await).await?)
}
