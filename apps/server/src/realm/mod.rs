//! `kh2coop-server realm`: the node on its thread, and the database that answers it.
//!
//! | File | Job |
//! |---|---|
//! | `serve` | From the start to a clean end |
//! | `clerk` | Answers each query of the node in one transaction |
//! | `accounts`, `characters`, `contacts`, `moderation`, `export` | What those do, in SQL that PostgreSQL accepts too |

mod accounts;
mod characters;
mod clerk;
mod contacts;
mod export;
mod moderation;
mod serve;

use std::path::Path;

use anyhow::{Context, Result, bail};
use coop_party::{Name, plain};
use serde_json::json;
use sqlx::query_scalar;

use crate::cli::{RealmArgs, RealmCommand};
use crate::serve::tell;
use crate::{copies, store};

pub(crate) async fn run(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    match &args.command {
        None => serve::run(folder, args, json).await,
        Some(RealmCommand::Code) => print_code(folder, json).await,
        Some(RealmCommand::Moderator { name, remove }) => appoint(folder, name, !remove, json).await,
        Some(RealmCommand::Copies(command)) => copies::run(folder, command, json).await,
    }
}

async fn print_code(folder: &Path, json: bool) -> Result<()> {
    let mut database = store::open_beside_the_server(folder).await?;
    let code = database.transaction(async |sql| query_scalar("SELECT code FROM realm").fetch_optional(sql).await).await;
    database.close().await;
    let code: String = code?.with_context(|| format!("No realm has run in {}.", folder.display()))?;
    serve::announce_code(json, &code);
    Ok(())
}

/// It counts at once, as each act of a moderator is checked in the database.
async fn appoint(folder: &Path, typed: &str, is_moderator: bool, json: bool) -> Result<()> {
    let mut database = store::open_beside_the_server(folder).await?;
    let name = Name::shortened(typed);
    let found = database.transaction(async |sql| moderation::appoint(sql, &name, is_moderator).await).await;
    database.close().await;
    let message = match found? {
        None => bail!("This realm has no player called {}. They must have logged in once.", plain(typed)),
        Some(name) if is_moderator => format!("{name} is a moderator."),
        Some(name) => format!("{name} is not a moderator."),
    };
    tell(json, json!({ "message": message }), message.clone());
    Ok(())
}
