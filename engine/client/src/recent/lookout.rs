//! Finding out whether anyone is in one party or realm now.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use coop_net::{Headcount, Node};
use coop_party::Time;

use super::{Attendance, Entry};

/// Between the end of one round of questions and the next.
const PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Lookout {
    /// While a round is on.
    answers: Option<Receiver<Headcount>>,
    next_round: Time,
    attendance: Attendance,
}

impl Lookout {
    /// Begins a round, unless one is on or has only just ended.
    pub(crate) fn ask(&mut self, now: Time, node: &Node, entry: &Entry) {
        if self.answers.is_none() && now >= self.next_round {
            self.answers = Some(node.count_heads(entry.code, entry.contacts.clone()));
        }
    }

    /// Returns a round's first answer, which ends the round.
    pub(crate) fn poll(&mut self, now: Time) -> Option<Headcount> {
        let answer = match self.answers.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.ok(),
        };
        self.answers = None;
        self.next_round = now + PAUSE;
        self.attendance = answer.as_ref().map_or(Attendance::NoAnswer, |answer| Attendance::Players(answer.players));
        answer
    }

    pub(super) fn is_asking(&self) -> bool {
        self.answers.is_some()
    }

    pub(super) fn attendance(&self) -> Attendance {
        self.attendance
    }
}
