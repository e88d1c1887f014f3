//! One player's rewards: those that they have earned, and those that their profile has had.

use std::collections::{BTreeMap, BTreeSet};

use coop_party::RewardId;

use crate::Violation;

/// A game with room on its disk has written a reward this many frames after the kill.
const FRAMES_TO_WRITE: u64 = 30;

#[derive(Default)]
pub(super) struct Purse {
    /// What the profile has had, in order. A write keeps some first part of it, so a count tells what is on disk.
    pub(super) paid: Vec<RewardId>,
    /// The kills that this process has shown, each with its count of frames with room on the disk.
    shown: BTreeMap<RewardId, u64>,
    /// Those of earlier processes that no crash excuses.
    due: BTreeSet<RewardId>,
    /// What was in a profile that the player replaced by a backup. Nobody owes it a second time.
    discarded: BTreeSet<RewardId>,
}

impl Purse {
    pub(super) fn note_kill(&mut self, id: RewardId, frame: u64) {
        self.shown.entry(id).or_insert(frame);
    }

    /// The game was `ordered` these rewards, and must have `taken` just those that it did not have.
    pub(super) fn note_payment(
        &mut self,
        who: &'static str,
        ordered: &[RewardId],
        taken: u64,
    ) -> Result<(), Violation> {
        let before = self.paid.len();
        for id in ordered {
            if !self.paid.contains(id) {
                self.paid.push(*id);
            }
        }
        let new = (self.paid.len() - before) as u64;
        if taken > new {
            return Err(Violation::PaidTwice { who, taken, new });
        }
        if taken < new {
            return Err(Violation::NotPaid { who, taken, new });
        }
        Ok(())
    }

    /// The process has ended at `frame`, with `stored` rewards on its disk. It may have `finished` its writes.
    pub(super) fn note_exit(&mut self, stored: u64, frame: u64, finished: bool) {
        let shown = std::mem::take(&mut self.shown);
        let had_time = shown.into_iter().filter(|&(_, at)| finished || frame - at >= FRAMES_TO_WRITE);
        self.due.extend(had_time.map(|(id, _)| id));
        self.paid.truncate(stored as usize);
    }

    pub(super) fn restore(&mut self, backup: Vec<RewardId>) {
        self.discarded.extend(std::mem::replace(&mut self.paid, backup));
    }

    /// The kills that the player's own games have shown, and that they must have been paid for.
    pub(super) fn earned(&self) -> impl Iterator<Item = RewardId> {
        self.shown.keys().chain(&self.due).copied()
    }

    pub(super) fn has_had(&self, id: RewardId) -> bool {
        self.paid.contains(&id) || self.discarded.contains(&id)
    }
}
