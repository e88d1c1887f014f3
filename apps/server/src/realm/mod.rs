//! `kh2coop-server realm`: the node on its thread, and the database that answers it.
//!
//! | File | Job |
//! |---|---|
//! | `serve` | From the start to a clean end |
//! | `game` | Which game it serves, and a KH2 realm's seed |
//! | `chores` | The line in which the node and the operator wait for the database |
//! | `clerk` | Answers each query of the node in one transaction |
//! | `accounts`, `characters`, `ledger`, `contacts`, `moderation`, `export` | What those do, in SQL that PostgreSQL accepts too |

mod accounts;
mod characters;
mod chores;
mod clerk;
mod contacts;
mod export;
mod game;
mod ledger;
mod moderation;
mod serve;

use std::path::Path;

use anyhow::{Context, Result, bail};
use coop_party::{Name, plain};
use serde_json::json;
use sqlx::{SqliteConnection, query_scalar};

pub(crate) use self::chores::Chores;
use crate::admin::client;
use crate::cli::{Order, RealmArgs, RealmCommand};
use crate::serve::tell;
use crate::{copies, store};

pub(crate) async fn run(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let Some(command) = &args.command else {
        return serve::run(folder, args, json).await;
    };
    let moderate = async |word: &str, name: &str, rest: &str| {
        let order =
            Order::Moderate { word: word.into(), rest: format!("{} {rest}", name.replace(' ', "")).trim().into() };
        client::give(folder, &order, json).await
    };
    match command {
        RealmCommand::Import { save, slot, mods } => game::import(folder, save, *slot, mods.as_deref(), json).await,
        RealmCommand::Code => print_code(folder, json).await,
        RealmCommand::Newcode => client::give(folder, &Order::Newcode { party: None }, json).await,
        RealmCommand::Invite => invite(folder, json).await,
        RealmCommand::Moderator { name, remove } => appoint(folder, name, !remove, json).await,
        RealmCommand::Mute { name, time, reason } => moderate("mute", name, &format!("{time} {reason}")).await,
        RealmCommand::Ban { name, time, reason } => moderate("ban", name, &format!("{time} {reason}")).await,
        RealmCommand::Kick { name, reason } => moderate("kick", name, reason).await,
        RealmCommand::Pardon { name } => moderate("pardon", name, "").await,
        RealmCommand::Reports => moderate("reports", "", "").await,
        RealmCommand::Close { report } => moderate("close", "", &report.to_string()).await,
        RealmCommand::Admin(command) => client::run(folder, command, json).await,
        RealmCommand::Copies(command) => copies::run(folder, command, json).await,
    }
}

/// One transaction, whether or not the realm is running.
async fn in_database<T>(folder: &Path, work: impl AsyncFnOnce(&mut SqliteConnection) -> sqlx::Result<T>) -> Result<T> {
    let mut database = store::open_beside_the_server(folder).await?;
    let outcome = database.transaction(work).await;
    database.close().await;
    Ok(outcome?)
}

async fn print_code(folder: &Path, json: bool) -> Result<()> {
    let code =
        in_database(folder, async |sql| query_scalar("SELECT code FROM realm").fetch_optional(sql).await).await?;
    let code: String = code.with_context(|| format!("No realm has run in {}.", folder.display()))?;
    serve::announce_code(json, &code);
    Ok(())
}

async fn invite(folder: &Path, json: bool) -> Result<()> {
    let code = in_database(folder, accounts::new_invitation).await?;
    let message = format!("This makes one account, if it is given as the link code: {code}");
    tell(json, json!({ "message": message, "invitation": code }), message.clone());
    Ok(())
}

/// It counts at once, as each act of a moderator is checked in the database.
async fn appoint(folder: &Path, typed: &str, is_moderator: bool, json: bool) -> Result<()> {
    let name = Name::shortened(typed);
    let message = match in_database(folder, async |sql| moderation::appoint(sql, &name, is_moderator).await).await? {
        None => bail!("This realm has no player called {}. They must have logged in once.", plain(typed)),
        Some(name) if is_moderator => format!("{name} is a moderator."),
        Some(name) => format!("{name} is not a moderator."),
    };
    tell(json, json!({ "message": message }), message.clone());
    Ok(())
}
