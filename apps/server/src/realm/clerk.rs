//! Answers a query of the node. It is one transaction, and one that is denied changes nothing.

use std::time::SystemTime;

use coop_party::ChatLine;
use coop_realm::{AccountId, AccountRequest, Answer, Lease, Query, RealmGame, Refusal, Rejection};
use sqlx::{SqliteConnection, query};

use super::contacts::List;
use super::{accounts, characters, contacts, export, moderation};
use crate::store::Database;

/// Seconds since 1970.
pub(super) type Moment = i64;

/// What every query is answered with.
pub(super) struct Desk<'a> {
    pub(super) sql: &'a mut SqliteConnection,
    pub(super) game: &'a dyn RealmGame,
    pub(super) now: Moment,
}

pub(super) enum Denial {
    Rejected(Rejection),
    Refused(Refusal),
    Database(sqlx::Error),
}

pub(super) type Outcome<T> = Result<T, Denial>;

impl From<Rejection> for Denial {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<sqlx::Error> for Denial {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

pub(super) async fn answer(database: &mut Database, game: &dyn RealmGame, asked: Query) -> Answer {
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as Moment);
    answer_at(now, database, game, asked).await
}

async fn answer_at(now: Moment, database: &mut Database, game: &dyn RealmGame, asked: Query) -> Answer {
    let failure = match asked {
        Query::LogIn { .. } => Answer::Refused(Refusal::DatabaseAway),
        Query::Request { .. } => Answer::Rejected(Rejection::DatabaseAway),
    };
    let committed = database.transaction(async |sql| {
        query("SAVEPOINT untouched").execute(&mut *sql).await?;
        let denied = match carry_out(&mut Desk { sql, game, now }, asked).await {
            Ok(answer) => return Ok(answer),
            Err(Denial::Database(error)) => return Err(error),
            Err(Denial::Rejected(rejection)) => Answer::Rejected(rejection),
            Err(Denial::Refused(refusal)) => Answer::Refused(refusal),
        };
        query("ROLLBACK TO untouched").execute(sql).await?;
        Ok(denied)
    });
    committed.await.unwrap_or_else(|error| {
        tracing::error!(%error, "a query failed, and changed nothing");
        failure
    })
}

async fn carry_out(desk: &mut Desk<'_>, asked: Query) -> Outcome<Answer> {
    match asked {
        Query::LogIn { key, name, proof, may_create } => {
            accounts::log_in(desk, key, &name, proof, may_create).await.map(Answer::LoggedIn)
        }
        Query::Request { lease, request, lines } => serve(desk, lease, request, &lines).await,
    }
}

async fn serve(desk: &mut Desk<'_>, lease: Lease, request: AccountRequest, heard: &[ChatLine]) -> Outcome<Answer> {
    use AccountRequest::*;
    accounts::check_lease(desk, lease).await?;
    let me: AccountId = lease.account;
    let done = match request {
        Characters => characters::list(desk, me).await?.into(),
        NewCharacter(archetype) => characters::make(desk, me, Some(archetype.as_str())).await?,
        PickCharacter(slot) => characters::pick(desk, me, slot).await?,
        DeleteCharacter(slot) => characters::delete(desk, me, slot).await?.into(),
        Act(line) => characters::act(desk, me, &line).await?,
        Inspect(name) => characters::inspect(desk, &name).await?.into(),

        Friends => contacts::friends(desk, me).await?.into(),
        Befriend(name) => contacts::add(desk, me, List::Friends, &name).await?,
        Unfriend(name) => contacts::remove(desk, me, List::Friends, &name).await?,
        Block(name) => contacts::add(desk, me, List::Blocked, &name).await?,
        Unblock(name) => contacts::remove(desk, me, List::Blocked, &name).await?,
        Report { name, reason } => moderation::report(desk, me, &name, &reason, heard).await?.into(),

        LinkCode => accounts::new_link_code(desk, me).await?.into(),
        RecoveryPhrase => accounts::new_recovery_phrase(desk, me).await?.into(),
        Export => return Ok(Answer::Exported(export::account(desk, me).await?)),
        DeleteAccount(name) => {
            accounts::delete(desk, me, &name).await?;
            return Ok(Answer::Refused(Refusal::AccountDeleted));
        }

        Sanction(name, sanction) => moderation::sanction(desk, me, &name, sanction).await?,
        Pardon(name) => moderation::pardon(desk, me, &name).await?,
        OpenReports => moderation::open_reports(desk, me).await?.into(),
        CloseReport(id) => moderation::close_report(desk, me, id).await?.into(),
    };
    Ok(Answer::Done(done))
}

#[cfg(test)]
mod tests;
