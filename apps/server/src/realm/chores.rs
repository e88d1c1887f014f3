//! All that waits for a realm's database. One thing is done at a time, in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use coop_net::{Invite, ServerHandle};
use coop_party::PartySecret;
use coop_realm::{AccountRequest, Answer, Done, Entry, NodeId, Query, QueryId, RealmNode, Refusal, Rejection, Reply};
use data_encoding::HEXLOWER;
use sqlx::{query, query_scalar};
use tokio::sync::{mpsc, oneshot};

use super::clerk::Clerk;
use super::nodes;
use crate::admin::Metrics;
use crate::store::StoreError;

const COUNT_WAIT: Duration = Duration::from_millis(500);

/// What the worker last found. The operator reads it even while the database is away.
#[derive(Default)]
struct Findings {
    is_failing: AtomicBool,
    open_reports: AtomicU64,
}

enum Chore {
    Answer(QueryId, Query),
    StoreLeftovers(NodeId, Vec<Vec<Entry>>),
    CountOpenReports(oneshot::Sender<()>),
    StoreSecret(PartySecret, oneshot::Sender<Result<String, StoreError>>),
    Moderate(AccountRequest, oneshot::Sender<Result<Reply, Rejection>>),
    /// The node has stopped, and has given up all that it had.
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
    metrics: Metrics,
}

impl Chores {
    pub(super) fn new(metrics: Metrics) -> (Self, Worker) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let findings = Arc::<Findings>::default();
        (Self { line: sender, findings: findings.clone() }, Worker { line: receiver, findings, metrics })
    }

    pub(super) fn ask(&self, id: QueryId, query: Query) {
        self.line.send(Chore::Answer(id, query)).ok();
    }

    pub(super) fn store_leftovers(&self, of: NodeId, batches: Vec<Vec<Entry>>) {
        self.line.send(Chore::StoreLeftovers(of, batches)).ok();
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

    /// Returns the realm's new code.
    pub(crate) async fn store_secret(&self, secret: PartySecret) -> Option<Result<String, StoreError>> {
        self.wait_for(|done| Chore::StoreSecret(secret, done)).await
    }

    /// As the operator.
    pub(crate) async fn moderate(&self, request: AccountRequest) -> Option<Result<Reply, Rejection>> {
        self.wait_for(|done| Chore::Moderate(request, done)).await
    }

    async fn wait_for<T>(&self, chore: impl FnOnce(oneshot::Sender<T>) -> Chore) -> Option<T> {
        let (done, result) = oneshot::channel();
        self.line.send(chore(done)).ok()?;
        result.await.ok()
    }
}

impl Worker {
    /// False if the node's last record could not be stored. `new_node` makes a node with a lease of its own, and `own` is a
    /// code that leads here.
    pub(super) async fn work(
        mut self,
        mut clerk: Clerk<'_>,
        node: &ServerHandle<RealmNode>,
        own: &Invite,
        new_node: impl Fn() -> (NodeId, RealmNode),
    ) -> bool {
        let mut is_all_stored = true;
        while let Some(chore) = self.line.recv().await {
            match chore {
                Chore::Answer(id, _) if id.node() != clerk.node => {}
                Chore::Answer(id, query) => {
                    let began = Instant::now();
                    let Some(answer) = clerk.answer(query).await else {
                        start_afresh(&mut clerk, node, own, new_node()).await;
                        continue;
                    };
                    self.metrics.note_answer(&answer, began.elapsed());
                    let has_failed = matches!(
                        answer,
                        Answer::Rejected(Rejection::DatabaseAway) | Answer::Refused(Refusal::DatabaseAway)
                    );
                    self.findings.is_failing.store(has_failed, Ordering::Relaxed);
                    node.with(move |node, now| node.handle_answer(now, id, answer)).await;
                }
                Chore::StoreLeftovers(of, batches) => {
                    let for_the_heir = batches.clone();
                    if node.with(move |heir, _| heir.take_over(for_the_heir)).await.is_none() {
                        let renew = async |clerk: &mut Clerk<'_>| start_afresh(clerk, node, own, new_node()).await;
                        is_all_stored &= store_at_the_stop(&mut clerk, of, batches, renew).await;
                    }
                }
                // Nobody waits for it any more, and it would hold up the rest while the database is away.
                Chore::CountOpenReports(done) if done.is_closed() => {}
                Chore::CountOpenReports(done) => {
                    let count = query_scalar::<_, i64>("SELECT COUNT(*) FROM reports WHERE closed_by_name IS NULL");
                    if let Ok(count) = clerk.database.run(async |sql| count.fetch_one(sql).await).await {
                        self.findings.open_reports.store(count.unsigned_abs(), Ordering::Relaxed);
                    }
                    done.send(()).ok();
                }
                Chore::StoreSecret(secret, done) => drop(done.send(store_secret(&mut clerk, secret).await)),
                Chore::Moderate(request, done) => drop(done.send(moderate(&mut clerk, node, request).await)),
                Chore::End => break,
            }
        }
        // Otherwise, or if this fails, another node or the next start does it. Parties then wait from that time on.
        if clerk.database.postgres_url().is_some() {
            clerk.chore(async |desk| nodes::end_lease(desk, desk.node).await).await;
        }
        is_all_stored
    }
}

/// False at the first batch that cannot be stored.
async fn store_at_the_stop(
    clerk: &mut Clerk<'_>,
    of: NodeId,
    batches: Vec<Vec<Entry>>,
    renew_lease: impl AsyncFn(&mut Clerk<'_>),
) -> bool {
    // The first failure may only show that a connection or a lease has ended.
    let mut tries = 2;
    let mut batches = VecDeque::from(batches);
    while let Some(batch) = batches.front().filter(|_| tries > 0) {
        let entries = batch.iter().copied().filter(|entry| of == clerk.node || entry.outlives_its_node());
        match clerk.answer(Query::Record(entries.collect())).await {
            Some(Answer::Recorded(_)) => drop(batches.pop_front()),
            Some(_) => tries -= 1,
            None => {
                tries -= 1;
                renew_lease(clerk).await;
            }
        }
    }
    batches.is_empty()
}

/// The other nodes have taken this one for dead, and its players and prices have gone. Only the results that it has yet
/// to store go on to its heir.
async fn start_afresh(
    clerk: &mut Clerk<'_>,
    node: &ServerHandle<RealmNode>,
    own: &Invite,
    (id, mut fresh): (NodeId, RealmNode),
) {
    tracing::warn!("this node's lease has ended, and it starts afresh");
    clerk.node = id;
    node.with(|node, now| node.shut_down(now)).await;
    node.with(move |node, _| {
        fresh.follow_on_from(node);
        *node = fresh;
    })
    .await;
    // If this fails, the next query finds no lease, and leads here again.
    clerk.database.transaction(async |sql| nodes::register(sql, id, own).await).await.ok();
}

async fn store_secret(clerk: &mut Clerk<'_>, secret: PartySecret) -> Result<String, StoreError> {
    let node = clerk.node;
    let code = clerk.database.transaction(async |sql| {
        query("UPDATE realm SET secret = $1").bind(HEXLOWER.encode(&secret.0)).execute(&mut *sql).await?;
        nodes::renew_code(sql, Some(node)).await?.ok_or(sqlx::Error::RowNotFound)
    });
    code.await
}

async fn moderate(
    clerk: &mut Clerk<'_>,
    node: &ServerHandle<RealmNode>,
    request: AccountRequest,
) -> Result<Reply, Rejection> {
    let Done { reply, change } = clerk.answer_operator(request).await?;
    if let Some((account, change)) = change {
        node.with(move |node, now| node.handle_change(now, account, change)).await;
    }
    Ok(reply)
}
