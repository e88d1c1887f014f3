//! `kh2coop-server realm`: the node on its thread, and the database that answers it.
//!
//! | File | Job |
//! |---|---|
//! | `serve` | From the start to a clean end |
//! | `game` | Which game it serves, and a KH2 realm's seed |
//! | `home` | Which database has the realm, and moving it to PostgreSQL |
//! | `chores` | The line in which the node and the operator wait for the database |
//! | `backlog` | What has been earned while that is away |
//! | `clerk` | Answers each query of the node in one transaction |
//! | `accounts`, `characters`, `ledger`, `fees`, `ratings`, `contacts`, `moderation`, `export` | What those do, in SQL that both databases accept |
//! | `nodes`, `mail`, `parties` | Likewise, for what several nodes share |

mod accounts;
mod backlog;
mod characters;
mod chores;
mod clerk;
mod contacts;
mod export;
mod fees;
mod game;
mod home;
mod ledger;
mod mail;
mod moderation;
mod nodes;
mod parties;
mod ratings;
mod serve;

use std::path::Path;

use anyhow::{Context, Result, bail};
use coop_party::{Name, plain};
use serde_json::json;
use sqlx::AnyConnection;

pub(crate) use self::chores::Chores;
use self::home::Home;
use crate::admin::client;
use crate::cli::{CopyCommand, Order, RealmArgs, RealmCommand};
use crate::copies;
use crate::output::{tell, tell_message};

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
        RealmCommand::Import { save, slot, mods } => {
            game::import(folder, args, save, *slot, mods.as_deref(), json).await
        }
        RealmCommand::Move => home::move_to_postgres(folder, args, json).await,
        RealmCommand::Drain => client::give(folder, &Order::Drain, json).await,
        RealmCommand::Code => print_code(folder, args, json).await,
        RealmCommand::Newcode => client::give(folder, &Order::Newcode { party: None }, json).await,
        RealmCommand::Invite => invite(folder, args, json).await,
        RealmCommand::Moderator { name, remove } => appoint(folder, args, name, !remove, json).await,
        RealmCommand::Mute { name, time, reason } => moderate("mute", name, &format!("{time} {reason}")).await,
        RealmCommand::Ban { name, time, reason } => moderate("ban", name, &format!("{time} {reason}")).await,
        RealmCommand::Kick { name, reason } => moderate("kick", name, reason).await,
        RealmCommand::Pardon { name } => moderate("pardon", name, "").await,
        RealmCommand::Reports => moderate("reports", "", "").await,
        RealmCommand::Close { report } => moderate("close", "", &report.to_string()).await,
        RealmCommand::Admin(command) => client::run(folder, command, json).await,
        RealmCommand::Copies(command @ CopyCommand::Backup { .. }) => {
            let mut home = Home::beside_the_server(folder, args).await?;
            let outcome = copies::run(folder, home.shared.as_mut(), command, json).await;
            home.close().await;
            outcome
        }
        RealmCommand::Copies(CopyCommand::Restore { .. }) if args.database.is_some() => {
            bail!("A backup is restored into the data folder. Leave out --database, and then use: realm move")
        }
        RealmCommand::Copies(command) => copies::run(folder, None, command, json).await,
    }
}

/// One transaction, whether or not the realm is running.
async fn in_database<T>(
    folder: &Path,
    args: &RealmArgs,
    work: impl AsyncFnOnce(&mut AnyConnection) -> sqlx::Result<T>,
) -> Result<T> {
    let mut home = Home::beside_the_server(folder, args).await?;
    let outcome = home.realm().transaction(work).await;
    home.close().await;
    Ok(outcome?)
}

async fn print_code(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let code = in_database(folder, args, async |sql| nodes::renew_code(sql, None).await).await?;
    let code: String = code.with_context(|| format!("No realm has run in {}.", folder.display()))?;
    serve::announce_code(json, &code);
    Ok(())
}

async fn invite(folder: &Path, args: &RealmArgs, json: bool) -> Result<()> {
    let code = in_database(folder, args, accounts::new_invitation).await?;
    let message = format!("This makes one account, if it is given as the link code: {code}");
    tell(json, json!({ "message": message, "invitation": code }), message.clone());
    Ok(())
}

/// It counts at once, as each act of a moderator is checked in the database.
async fn appoint(folder: &Path, args: &RealmArgs, typed: &str, is_moderator: bool, json: bool) -> Result<()> {
    let name = Name::shortened(typed);
    let message =
        match in_database(folder, args, async |sql| moderation::appoint(sql, &name, is_moderator).await).await? {
            None => bail!("This realm has no player called {}. They must have logged in once.", plain(typed)),
            Some(name) if is_moderator => format!("{name} is a moderator."),
            Some(name) => format!("{name} is not a moderator."),
        };
    tell_message(json, message);
    Ok(())
}
