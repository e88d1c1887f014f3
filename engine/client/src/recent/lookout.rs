//! Finding out whether anyone is in one party or realm now.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use coop_net::{Headcount, Node};
use coop_party::Time;

use super::{Attendance, Entry};

/// The pause after a round of questions grows by this each time, up to the longest.
const PAUSE_STEP: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Lookout {
    /// While a round is on.
    answers: Option<Receiver<Headcount>>,
    next_round: Time,
    pause: Duration,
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
        self.pause = (self.pause + PAUSE_STEP).min(LONGEST_PAUSE);
        self.next_round = now + self.pause;
        self.attendance = answer.as_ref().map_or(Attendance::NoAnswer, |answer| Attendance::Players(answer.players));
        answer
    }

    pub(crate) fn has_found_anyone(&self) -> bool {
        matches!(self.attendance, Attendance::Players(_))
    }

    pub(super) fn is_asking(&self) -> bool {
        self.answers.is_some()
    }

    pub(super) fn attendance(&self) -> Attendance {
        self.attendance
    }
}
