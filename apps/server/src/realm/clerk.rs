//! Answers a query of the node. It is one transaction, and one that is denied changes nothing.

use std::time::SystemTime;

use coop_realm::{
    AccountId, AccountRequest, Answer, Done, FileKind, Heard, Lease, Query, RealmGame, Refusal, Rejection,
};
use sqlx::{SqliteConnection, query};

use super::accounts::Caller;
use super::contacts::List;
use super::{accounts, characters, contacts, export, ledger, moderation};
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
    answer_at(present_moment(), database, game, asked).await
}

pub(super) async fn answer_operator(
    database: &mut Database,
    game: &dyn RealmGame,
    request: AccountRequest,
) -> Result<Done, Rejection> {
    let outcome =
        transact(present_moment(), database, game, async |desk| moderation::rule(desk, None, request).await).await;
    match outcome {
        Some(Ok(done)) => Ok(done),
        Some(Err(Denial::Rejected(rejection))) => Err(rejection),
        _ => Err(Rejection::DatabaseAway),
    }
}

fn present_moment() -> Moment {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as Moment)
}

async fn answer_at(now: Moment, database: &mut Database, game: &dyn RealmGame, asked: Query) -> Answer {
    let is_login = matches!(asked, Query::LogIn { .. });
    match transact(now, database, game, async |desk| carry_out(desk, asked).await).await {
        Some(Ok(answer)) => answer,
        Some(Err(Denial::Rejected(rejection))) => Answer::Rejected(rejection),
        Some(Err(Denial::Refused(refusal))) => Answer::Refused(refusal),
        _ if is_login => Answer::Refused(Refusal::DatabaseAway),
        _ => Answer::Rejected(Rejection::DatabaseAway),
    }
}

/// `None` if the database has failed.
async fn transact<T>(
    now: Moment,
    database: &mut Database,
    game: &dyn RealmGame,
    work: impl AsyncFnOnce(&mut Desk) -> Outcome<T>,
) -> Option<Outcome<T>> {
    let committed = database.transaction(async |sql| {
        query("SAVEPOINT untouched").execute(&mut *sql).await?;
        match work(&mut Desk { sql, game, now }).await {
            Err(Denial::Database(error)) => Err(error),
            Err(denial) => query("ROLLBACK TO untouched").execute(sql).await.map(|_| Err(denial)),
            done => Ok(done),
        }
    });
    committed.await.inspect_err(|error| tracing::error!(%error, "a query failed, and changed nothing")).ok()
}

async fn carry_out(desk: &mut Desk<'_>, asked: Query) -> Outcome<Answer> {
    match asked {
        Query::LogIn { key, name, proof, as_newcomer, rewards_heard } => {
            accounts::log_in(desk, Caller { key, name, proof, as_newcomer }, rewards_heard).await.map(Answer::LoggedIn)
        }
        Query::Request { lease, request, heard } => serve(desk, lease, request, heard).await,
        Query::StoreSave { lease, slot, save } => {
            accounts::check_lease(desk, lease).await?;
            characters::store_save(desk, lease.account, slot, &save).await?;
            Ok(Answer::SaveStored(lease.account, characters::in_play(desk, lease.account).await?))
        }
        Query::StartRun(payment) => {
            // So even a free run does not start unless the disk takes a write.
            query("UPDATE realm SET runs = runs + 1").execute(&mut *desk.sql).await?;
            match payment {
                Some(payment) => Ok(Answer::Started(Some(ledger::hold_fee(desk, payment).await?))),
                None => Ok(Answer::Started(None)),
            }
        }
        Query::Record(entries) => ledger::record(desk, entries).await.map(Answer::Recorded),
    }
}

async fn serve(desk: &mut Desk<'_>, lease: Lease, request: AccountRequest, heard: Option<Heard>) -> Outcome<Answer> {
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
        FetchSave => {
            let slot = characters::in_play(desk, me).await?.slot;
            return Ok(Answer::File(FileKind::Save, characters::save(desk, me, slot).await?.ok_or(Rejection::NoSave)?));
        }

        Friends => contacts::friends(desk, me).await?.into(),
        Befriend(name) => contacts::add(desk, me, List::Friends, &name).await?,
        Unfriend(name) => contacts::remove(desk, me, List::Friends, &name).await?,
        BlockedPlayers => contacts::blocked(desk, me).await?.into(),
        Block(name) => contacts::add(desk, me, List::Blocked, &name).await?,
        Unblock(name) => contacts::remove(desk, me, List::Blocked, &name).await?,
        Report { name, reason } => moderation::report(desk, me, &name, &reason, heard).await?.into(),

        LinkCode => accounts::new_link_code(desk, me).await?.into(),
        RecoveryPhrase => accounts::new_recovery_phrase(desk, me).await?.into(),
        Export => return Ok(Answer::File(FileKind::Export, export::account(desk, me).await?.into())),
        DeleteAccount(name) => {
            accounts::delete(desk, me, &name).await?;
            return Ok(Answer::Refused(Refusal::AccountDeleted));
        }

        Sanction(..) | Pardon(_) | OpenReports | CloseReport(_) => moderation::rule(desk, Some(me), request).await?,
    };
    Ok(Answer::Done(done))
}

#[cfg(test)]
mod tests;
