//! Which machine knows what, worked out from who has been in touch with whom.
//!
//! Nobody outside the engine can tell exactly, so each machine has two bounds. It *may* know all that any packet could
//! have brought it. It *surely* knows what it was told, and what a machine knew with which it then had a steady link.

use std::collections::{BTreeMap, BTreeSet};

use coop_party::{PlayerKey, RewardId};

use crate::witness::RunId;

/// Something that a party must remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    /// By its place among all decisions.
    Decision(usize),
    Debt(PlayerKey, RewardId),
    RunOver(RunId),
}

pub(super) type Facts = BTreeSet<Fact>;

#[derive(Clone, Default)]
pub(super) struct Machine {
    /// What its process surely knows.
    pub(super) sure: Facts,
    /// What its disk surely has.
    pub(super) stored: Facts,
    /// Only decisions are followed here.
    pub(super) possible: Facts,
    /// How often its disk has been replaced by a backup.
    pub(super) restores: u32,
}

#[derive(Default)]
pub(super) struct Knowledge(BTreeMap<PlayerKey, Machine>);

impl Knowledge {
    pub(super) fn of(&mut self, machine: PlayerKey) -> &mut Machine {
        self.0.entry(machine).or_default()
    }

    /// Packets have taken these `paths`, in an order that is not known.
    pub(super) fn spread(&mut self, paths: &[(PlayerKey, PlayerKey)]) {
        while let Some(&(from, to)) = paths.iter().find(|&&(from, to)| self.has_news(from, to)) {
            let news = self.of(from).possible.clone();
            self.of(to).possible.extend(news);
        }
    }

    fn has_news(&self, from: PlayerKey, to: PlayerKey) -> bool {
        let possible = |machine| self.0.get(&machine).map(|it| &it.possible).filter(|it| !it.is_empty());
        possible(from).is_some_and(|from| possible(to).is_none_or(|to| !from.is_subset(to)))
    }
}

impl Machine {
    /// Its process has stored all that it knows.
    pub(super) fn store(&mut self) {
        if self.stored.len() != self.sure.len() {
            self.stored.clone_from(&self.sure);
        }
    }

    /// Its process has ended.
    pub(super) fn forget(&mut self) {
        self.sure.clone_from(&self.stored);
    }

    pub(super) fn learn_and_store(&mut self, fact: Fact) {
        self.sure.insert(fact);
        self.stored.insert(fact);
    }

    pub(super) fn restore(&mut self, backup: Facts) {
        self.stored = backup;
        self.restores += 1;
        self.forget();
    }
}
