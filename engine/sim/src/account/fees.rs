//! The runs with a price: who opened each, and whether its fee is spent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use coop_party::{PlayerKey, RewardId};

use super::knowledge::{Fact, Facts};
use crate::witness::RunId;

struct PaidRun {
    payer: Option<PlayerKey>,
    may_be_over: bool,
    /// The payer has since gone back to a backup of their profile, which may be from before the fee.
    forgotten: bool,
}

#[derive(Default)]
pub(super) struct Fees {
    asked: BTreeSet<RewardId>,
    /// By host, who was last asked for a fee.
    last_asked: BTreeMap<PlayerKey, PlayerKey>,
    runs: BTreeMap<RunId, PaidRun>,
    /// Those whom a leader has asked to remove.
    removed: BTreeSet<PlayerKey>,
    /// The server's list showed a run at the last look.
    server_has_run: bool,
    /// The paid run that the server has told of since then.
    server_run: Option<RunId>,
}

impl Fees {
    pub(super) fn note_fee(&mut self, id: RewardId, payer: PlayerKey, host: PlayerKey) {
        if self.asked.insert(id) {
            self.last_asked.insert(host, payer);
        }
    }

    pub(super) fn note_run(&mut self, run: RunId, host: PlayerKey) {
        let payer = self.last_asked.get(&host).copied();
        self.runs.entry(run).or_insert(PaidRun { payer, may_be_over: false, forgotten: false });
        self.server_run = Some(run);
    }

    pub(super) fn note_possible_end(&mut self, run: RunId) {
        if let Some(run) = self.runs.get_mut(&run) {
            run.may_be_over = true;
        }
    }

    /// A payer who walks out of their run has had it.
    pub(super) fn note_walking_out(&mut self, payer: PlayerKey, run: RunId) {
        if let Some(run) = self.runs.get_mut(&run).filter(|run| run.payer == Some(payer)) {
            run.may_be_over = true;
        }
    }

    /// One who is removed from their run gets its fee back, on whichever side of a split that comes to pass.
    pub(super) fn note_removal(&mut self, payer: PlayerKey) {
        self.removed.insert(payer);
    }

    /// A server can end a run with nobody there to be told. `has_run` is `None` while it is down.
    pub(super) fn note_server(&mut self, has_run: Option<bool>) {
        if self.server_has_run && has_run == Some(false) {
            match self.server_run.take() {
                Some(run) => self.note_possible_end(run),
                // It came from the database, and nobody has been back to see which it is.
                None => {
                    for run in self.runs.values_mut() {
                        run.may_be_over = true;
                    }
                }
            }
        }
        if has_run.is_none() {
            self.server_run = None;
        }
        self.server_has_run = has_run == Some(true);
    }

    pub(super) fn note_restore(&mut self, payer: PlayerKey) {
        for run in self.runs.values_mut().filter(|run| run.payer == Some(payer)) {
            run.forgotten = true;
        }
    }

    /// How many fees `payer` should be short of, in a party that surely knows `facts` and has the run `on`.
    pub(super) fn expected(&self, payer: PlayerKey, facts: &Facts, on: Option<RunId>) -> RangeInclusive<i64> {
        let mut least = 0;
        let mut most = 0;
        for (&id, run) in self.runs.iter().filter(|(_, run)| run.payer == Some(payer)) {
            let is_on = on == Some(id);
            let is_excused = run.forgotten || self.removed.contains(&payer);
            least += i64::from((is_on || facts.contains(&Fact::RunOver(id))) && !is_excused);
            // A backup can bring back a fee as set aside, but only while its run is on does it stay so.
            most += i64::from(is_on || run.may_be_over);
        }
        least..=most
    }

    pub(super) fn runs(&self) -> usize {
        self.runs.len()
    }
}
