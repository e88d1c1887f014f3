//! Commits what changes during play, so that no packet waits for the disk.
//!
//! Only the newest state of each party matters, so the queue is never longer than there are parties. All that is
//! waiting goes into one transaction. If that fails, it stays in the queue and is tried again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use coop_net::ServerHandle;
use coop_party::{PartyId, PartySecret, PartyServer, PlayerKey, Revision, StoredServerParty};
use sqlx::AnyConnection;
use tokio::sync::{Notify, oneshot};

use super::database::Database;
use super::error::StoreError;
use super::tables;

const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// One failure is told to everyone who waited for that commit.
pub(crate) type CommitResult = Result<(), Arc<StoreError>>;

#[derive(Clone, Default)]
pub(crate) struct WriteQueue {
    state: Arc<Mutex<State>>,
    wake: Arc<Notify>,
}

#[derive(Default)]
struct State {
    changes: Changes,
    waiters: Vec<oneshot::Sender<CommitResult>>,
    is_failing: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Changes {
    /// `None` deletes the party.
    parties: BTreeMap<PartyId, (Revision, Option<Box<StoredServerParty>>)>,
    bans: Option<BTreeSet<PlayerKey>>,
    pass: Option<PartySecret>,
}

impl WriteQueue {
    pub(crate) fn put_party(&self, id: PartyId, revision: Revision, party: Option<Box<StoredServerParty>>) {
        self.state().changes.parties.insert(id, (revision, party));
        self.wake.notify_one();
    }

    pub(crate) fn put_bans(&self, keys: BTreeSet<PlayerKey>) {
        self.state().changes.bans = Some(keys);
        self.wake.notify_one();
    }

    pub(crate) fn put_pass(&self, pass: PartySecret) {
        self.state().changes.pass = Some(pass);
        self.wake.notify_one();
    }

    /// Waits for the commit of all that has been put so far. `None` if the queue has been closed.
    pub(crate) async fn committed(&self) -> Option<CommitResult> {
        let (sender, result) = oneshot::channel();
        {
            let mut state = self.state();
            if state.is_closed {
                return None;
            }
            state.waiters.push(sender);
        }
        self.wake.notify_one();
        result.await.ok()
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.state().is_failing
    }

    /// Has [`Self::write_until_closed`] make one last commit, and return.
    pub(crate) fn close(&self) {
        self.state().is_closed = true;
        self.wake.notify_one();
    }

    /// An error means that something was never stored.
    pub(crate) async fn write_until_closed(&self, database: &mut Database, server: &ServerHandle) -> CommitResult {
        loop {
            self.wake.notified().await;
            let is_last = self.state().is_closed;
            let result = self.commit(database, server).await;
            if is_last {
                return result;
            }
            if result.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
                self.wake.notify_one();
            }
        }
    }

    async fn commit(&self, database: &mut Database, server: &ServerHandle) -> CommitResult {
        // The waiters are taken first, so all that they wait for is among the changes.
        let waiters = std::mem::take(&mut self.state().waiters);
        let changes = std::mem::take(&mut self.state().changes);
        let result = if changes.is_empty() {
            Ok(())
        } else {
            database.transaction(async |sql| changes.write(sql).await).await.map_err(Arc::new)
        };
        self.note_health(&result);
        tell_parties(server, &changes, &result).await;
        if result.is_err() {
            self.state().changes.put_back(changes);
        }
        for waiter in waiters {
            waiter.send(result.clone()).ok();
        }
        result
    }

    fn note_health(&self, result: &CommitResult) {
        let was_failing = std::mem::replace(&mut self.state().is_failing, result.is_err());
        match result {
            Err(error) if !was_failing => tracing::error!(%error, "a write failed, and will be tried again"),
            Ok(()) if was_failing => tracing::info!("writing works again, and everything is stored"),
            _ => {}
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Its hubs hold rulings and paid runs back until they hear this.
async fn tell_parties(server: &ServerHandle, changes: &Changes, result: &CommitResult) {
    let written = Vec::from_iter(changes.parties.iter().map(|(&id, (revision, _))| (id, *revision)));
    let result = result.as_ref().copied().map_err(coop_party::WriteError::new);
    let tell = move |party_server: &mut PartyServer, now| {
        for (party, revision) in written {
            party_server.handle_stored(now, party, revision, result.clone());
        }
    };
    server.with(tell).await;
}

impl Changes {
    fn is_empty(&self) -> bool {
        self.parties.is_empty() && self.bans.is_none() && self.pass.is_none()
    }

    /// What has come since `older` was taken stays.
    fn put_back(&mut self, older: Self) {
        for (id, party) in older.parties {
            self.parties.entry(id).or_insert(party);
        }
        if self.bans.is_none() {
            self.bans = older.bans;
        }
        self.pass = self.pass.or(older.pass);
    }

    async fn write(&self, sql: &mut AnyConnection) -> sqlx::Result<()> {
        for (&id, (_, party)) in &self.parties {
            match party {
                Some(party) => tables::put_party(sql, party).await?,
                None => tables::delete_party(sql, id).await?,
            }
        }
        if let Some(keys) = &self.bans {
            tables::put_bans(sql, keys).await?;
        }
        if let Some(pass) = self.pass {
            tables::put_pass(sql, pass).await?;
        }
        Ok(())
    }
}
