//! All that waits for a realm's database. One thing is done at a time, in order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use coop_net::ServerHandle;
use coop_party::PartySecret;
use coop_realm::{AccountRequest, Answer, Done, Query, QueryId, RealmGame, RealmNode, Refusal, Rejection};
use data_encoding::HEXLOWER;
use sqlx::{query, query_scalar};
use tokio::sync::{mpsc, oneshot};

use super::clerk;
use crate::store::{Database, StoreError};

const COUNT_WAIT: Duration = Duration::from_millis(500);

/// What the worker last found. The operator reads it even while the database is away.
#[derive(Default)]
struct Findings {
    is_failing: AtomicBool,
    open_reports: AtomicU64,
}

enum Chore {
    Answer(QueryId, Query),
    CountOpenReports(oneshot::Sender<()>),
    StoreCode(PartySecret, String, oneshot::Sender<Result<(), StoreError>>),
    Moderate(AccountRequest, oneshot::Sender<Result<String, String>>),
    /// The node has stopped, and has asked for all that it had.
    End,
}

/// Each method gives `None` once the realm has stopped.
#[derive(Clone)]
pub(crate) struct Chores {
    /// The node limits how many of its queries may be unanswered.
    line: mpsc::UnboundedSender<Chore>,
    findings: Arc<Findings>,
}

pub(super) struct Worker {
    line: mpsc::UnboundedReceiver<Chore>,
    findings: Arc<Findings>,
}

impl Chores {
    pub(super) fn new() -> (Self, Worker) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let findings = Arc::<Findings>::default();
        (Self { line: sender, findings: findings.clone() }, Worker { line: receiver, findings })
    }

    pub(super) fn ask(&self, id: QueryId, query: Query) {
        self.line.send(Chore::Answer(id, query)).ok();
    }

    pub(super) fn end(&self) {
        self.line.send(Chore::End).ok();
    }

    /// Whether the node's last query failed.
    pub(crate) fn is_failing(&self) -> bool {
        self.findings.is_failing.load(Ordering::Relaxed)
    }

    /// If the database is slow or away, it is the last count.
    pub(crate) async fn count_open_reports(&self) -> u64 {
        tokio::time::timeout(COUNT_WAIT, self.wait_for(Chore::CountOpenReports)).await.ok();
        self.findings.open_reports.load(Ordering::Relaxed)
    }

    pub(crate) async fn store_code(&self, secret: PartySecret, code: String) -> Option<Result<(), StoreError>> {
        self.wait_for(|done| Chore::StoreCode(secret, code, done)).await
    }

    /// As the operator. Either way it gives what to tell them.
    pub(crate) async fn moderate(&self, request: AccountRequest) -> Option<Result<String, String>> {
        self.wait_for(|done| Chore::Moderate(request, done)).await
    }

    async fn wait_for<T>(&self, chore: impl FnOnce(oneshot::Sender<T>) -> Chore) -> Option<T> {
        let (done, result) = oneshot::channel();
        self.line.send(chore(done)).ok()?;
        result.await.ok()
    }
}

impl Worker {
    /// False if the node's last record could not be stored.
    pub(super) async fn work(
        mut self,
        database: &mut Database,
        game: &dyn RealmGame,
        node: &ServerHandle<RealmNode>,
    ) -> bool {
        let mut is_all_stored = true;
        while let Some(chore) = self.line.recv().await {
            match chore {
                Chore::Answer(id, query) => {
                    let is_record = matches!(query, Query::Record(_));
                    let answer = clerk::answer(database, game, query).await;
                    let has_failed = matches!(
                        answer,
                        Answer::Rejected(Rejection::DatabaseAway) | Answer::Refused(Refusal::DatabaseAway)
                    );
                    self.findings.is_failing.store(has_failed, Ordering::Relaxed);
                    if is_record {
                        is_all_stored = !has_failed;
                    }
                    node.with(move |node, now| node.handle_answer(now, id, answer)).await;
                }
                Chore::CountOpenReports(done) => {
                    let count = query_scalar::<_, i64>("SELECT COUNT(*) FROM reports WHERE closed_by_name IS NULL");
                    if let Ok(count) = database.run(async |sql| count.fetch_one(sql).await).await {
                        self.findings.open_reports.store(count.unsigned_abs(), Ordering::Relaxed);
                    }
                    done.send(()).ok();
                }
                Chore::StoreCode(secret, code, done) => {
                    let update =
                        query("UPDATE realm SET secret = $1, code = $2").bind(HEXLOWER.encode(&secret.0)).bind(code);
                    done.send(database.transaction(async |sql| update.execute(sql).await).await.map(drop)).ok();
                }
                Chore::Moderate(request, done) => drop(done.send(moderate(database, game, node, request).await)),
                Chore::End => break,
            }
        }
        is_all_stored
    }
}

async fn moderate(
    database: &mut Database,
    game: &dyn RealmGame,
    node: &ServerHandle<RealmNode>,
    request: AccountRequest,
) -> Result<String, String> {
    let Done { reply, change } =
        clerk::answer_operator(database, game, request).await.map_err(|why| why.to_string())?;
    if let Some((account, change)) = change {
        node.with(move |node, now| node.handle_change(now, account, change)).await;
    }
    Ok(reply.to_string())
}
