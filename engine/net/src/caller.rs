//! Keeping a visitor linked to its realm: calling again when a link is lost, and the node that it is sent to.

use std::time::Duration;

use coop_party::{Ending, Game, Time};
use coop_realm::{Refusal, Visitor, VisitorStatus};

use crate::{Line, Node};

const CALL_PAUSE: Duration = Duration::from_secs(1);
/// Longer than a call and the realm's own wait for its database.
const LOGIN_WAIT: Duration = Duration::from_secs(20);
/// Long enough for a server's machine to restart.
const PATIENCE: Duration = Duration::from_mins(5);
/// Before the first login, so many more calls are made than the code has nodes.
const FIRST_DETOURS: usize = 8;

/// Why a visit is over.
#[derive(Debug, thiserror::Error)]
pub enum VisitError {
    #[error("{0}")]
    Refused(Refusal),
    #[error("{0}")]
    Unreachable(Ending),
    #[error("The realm has not come back. Join it again later.")]
    Gone,
}

pub struct RealmCaller {
    /// `None` between two calls.
    line: Option<Line>,
    last_call: Time,
    calls: usize,
    /// A move to another node is no loss.
    lost_since: Option<Time>,
}

impl RealmCaller {
    pub fn new(now: Time, node: &Node, visitor: &Visitor) -> Self {
        Self { line: Some(node.call(visitor.node().clone())), last_call: now, calls: 1, lost_since: None }
    }

    pub fn is_lost(&self) -> bool {
        self.lost_since.is_some()
    }

    /// One of the visitor's frames, with all that it has to hear and say.
    pub fn frame(
        &mut self,
        now: Time,
        node: &Node,
        visitor: &mut Visitor,
        game: &mut dyn Game,
    ) -> Result<(), VisitError> {
        let ending = self.exchange(visitor).or_else(|| {
            visitor.frame(now, game);
            self.exchange(visitor)
        });
        let is_overdue = *visitor.status() == VisitorStatus::LoggingIn && now - self.last_call > LOGIN_WAIT;
        if ending.is_some() || is_overdue {
            visitor.handle_link_loss();
        }
        let refusal = match visitor.status() {
            VisitorStatus::LoggingIn => return Ok(()),
            VisitorStatus::LoggedIn => {
                self.lost_since = None;
                self.calls = 0;
                return Ok(());
            }
            VisitorStatus::Refused(refusal) => refusal.clone(),
        };
        if self.is_worth_another_call(visitor, &refusal) {
            return self.call_again(now, node, visitor, matches!(refusal, Refusal::Elsewhere(..)));
        }
        match ending {
            Some(ending) if refusal == Refusal::Silent => Err(VisitError::Unreachable(ending)),
            _ => Err(VisitError::Refused(refusal)),
        }
    }

    /// Returns why the connection has ended, if it has.
    pub fn exchange(&self, visitor: &mut Visitor) -> Option<Ending> {
        self.line.as_ref()?.exchange(visitor).err()
    }

    fn is_worth_another_call(&self, visitor: &Visitor, refusal: &Refusal) -> bool {
        match refusal {
            _ if visitor.has_ever_logged_in() => refusal.is_passing(),
            Refusal::Elsewhere(..) | Refusal::Unsettled => self.calls < visitor.node_count() + FIRST_DETOURS,
            _ => refusal.is_passing() && self.calls < visitor.node_count(),
        }
    }

    fn call_again(&mut self, now: Time, node: &Node, visitor: &mut Visitor, is_sent: bool) -> Result<(), VisitError> {
        self.line = None;
        // Two nodes that send a player to each other must not be called without a pause.
        let is_a_move = is_sent && self.calls < 3;
        if !is_a_move && now - *self.lost_since.get_or_insert(now) > PATIENCE {
            return Err(VisitError::Gone);
        }
        if is_a_move || now - self.last_call >= CALL_PAUSE {
            self.last_call = now;
            self.calls += 1;
            visitor.handle_new_link();
            self.line = Some(node.call(visitor.node().clone()));
        }
        Ok(())
    }
}
