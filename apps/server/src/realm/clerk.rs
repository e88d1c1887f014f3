//! Answers a query of the node. It is one transaction, and one that is denied changes nothing.
//!
//! PostgreSQL runs several nodes' transactions at once. Whatever reads a character in order to change it therefore locks
//! its account's row first.

use std::time::SystemTime;

use coop_realm::{
    AccountId, AccountRequest, Answer, Done, FileKind, Heard, Lease, NodeId, Pulse, Query, RealmGame, Refusal,
    Rejection, Reply,
};
use sqlx::{AnyConnection, query};

use super::contacts::List;
use super::{accounts, characters, contacts, export, fees, ledger, mail, moderation, nodes, parties, ratings};
use crate::store::Database;

/// Seconds since 1970.
pub(super) type Moment = i64;

/// What every query is answered with.
pub(super) struct Desk<'a> {
    pub(super) sql: &'a mut AnyConnection,
    pub(super) game: &'a dyn RealmGame,
    pub(super) now: Moment,
    /// The one that asks.
    pub(super) node: NodeId,
    pub(super) pulse: Pulse,
    /// The database is PostgreSQL, and may have other nodes.
    pub(super) is_shared: bool,
}

pub(super) enum Denial {
    Rejected(Rejection),
    Refused(Refusal),
    /// The login belongs on that node.
    Elsewhere(NodeId),
    LeaseEnded,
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

/// Answers for one start of a node.
pub(super) struct Clerk<'a> {
    pub(super) database: &'a mut Database,
    pub(super) game: &'a dyn RealmGame,
    pub(super) node: NodeId,
}

impl Clerk<'_> {
    /// `None` if the node's lease has ended.
    pub(super) async fn answer(&mut self, asked: Query) -> Option<Answer> {
        self.answer_at(present_moment(), asked).await
    }

    pub(super) async fn answer_operator(&mut self, request: AccountRequest) -> Result<Done, Rejection> {
        match self.transact(present_moment(), async |desk| moderation::rule(desk, None, request).await).await {
            Ok(done) => Ok(done),
            Err(Denial::Rejected(rejection)) => Err(rejection),
            Err(_) => Err(Rejection::DatabaseAway),
        }
    }

    /// False if the database has failed.
    pub(super) async fn chore(&mut self, work: impl AsyncFnOnce(&mut Desk) -> Outcome<()>) -> bool {
        self.transact(present_moment(), work).await.is_ok()
    }

    async fn answer_at(&mut self, now: Moment, asked: Query) -> Option<Answer> {
        let is_login = matches!(asked, Query::LogIn(_));
        Some(match self.transact(now, async |desk| carry_out(desk, asked).await).await {
            Ok(answer) => answer,
            Err(Denial::Rejected(rejection)) => Answer::Rejected(rejection),
            Err(Denial::Refused(refusal)) => Answer::Refused(refusal),
            Err(Denial::Elsewhere(node)) => Answer::Elsewhere(node),
            Err(Denial::LeaseEnded) => return None,
            Err(Denial::Database(_)) if is_login => Answer::Refused(Refusal::DatabaseAway),
            Err(Denial::Database(_)) => Answer::Rejected(Rejection::DatabaseAway),
        })
    }

    async fn transact<T>(&mut self, now: Moment, work: impl AsyncFnOnce(&mut Desk) -> Outcome<T>) -> Outcome<T> {
        let Self { game, node, .. } = *self;
        let is_shared = self.database.postgres_url().is_some();
        let committed = self.database.transaction(async |sql| {
            let Some(pulse) = nodes::raise_pulse(sql, node).await? else {
                return Ok(Err(Denial::LeaseEnded));
            };
            query("SAVEPOINT untouched").execute(&mut *sql).await?;
            match work(&mut Desk { sql, game, now, node, pulse, is_shared }).await {
                Err(Denial::Database(error)) => Err(error),
                Err(denial) => query("ROLLBACK TO untouched").execute(sql).await.map(|_| Err(denial)),
                done => Ok(done),
            }
        });
        committed.await.unwrap_or_else(|error| {
            tracing::error!(%error, "a query failed");
            Err(Denial::Database(sqlx::Error::Protocol(error.to_string())))
        })
    }
}

fn present_moment() -> Moment {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as Moment)
}

async fn carry_out(desk: &mut Desk<'_>, asked: Query) -> Outcome<Answer> {
    match asked {
        Query::LogIn(login) => accounts::log_in(desk, login).await.map(Answer::LoggedIn),
        Query::Request { lease, request, heard } => serve(desk, lease, request, heard).await,
        Query::StoreSave { lease, slot, save } => {
            accounts::check_lease(desk, lease).await?;
            characters::store_save(desk, lease.account, slot, &save).await?;
            Ok(Answer::SaveStored(lease.account, characters::in_play(desk, lease.account).await?))
        }
        // Its pulse is a write, so even a free run does not start unless the disk takes one.
        Query::StartRun(None) => Ok(Answer::Started(None)),
        Query::StartRun(Some(payment)) => Ok(Answer::Started(Some(fees::hold(desk, payment).await?))),
        Query::Record(entries) => ledger::record(desk, entries).await.map(Answer::Recorded),
        Query::Refresh(lease, told) => {
            accounts::check_lease(desk, lease).await?;
            accounts::read(desk, lease, Some(told)).await.map(Answer::Refreshed)
        }

        Query::Beat(bulletin) => nodes::beat(desk, &bulletin).await,
        Query::Reap(node, pulse) => nodes::reap(desk, node, pulse).await.map(|()| Answer::Stored),
        Query::CollectMail(read) => mail::collect(desk, read).await,
        Query::Send { to, note } => mail::send_to_named(desk, &to, note).await,
        Query::Announce(text) => mail::announce(desk, text).await.map(|()| Answer::Stored),
        Query::MoveParty { party, members, to, purpose } => {
            parties::move_to(desk, (party, &members), to, purpose).await.map(|()| Answer::Stored)
        }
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
        Ladder => Reply::Ladder(ratings::ladder(desk, me).await?).into(),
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
