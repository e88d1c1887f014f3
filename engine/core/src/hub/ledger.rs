//! The hub's half of "exactly once": a reward is owed until its recipient says that it is stored.

use serde::{Deserialize, Serialize};

use crate::reward::REWARD_LIFETIME_SECONDS;
use crate::{PlayerKey, Reward, RewardId, UnixTime};

/// Beyond this the oldest debt is forgotten. A player who is away earns only while their seat is held.
const MAX_OWED: usize = 16_384;

/// What a party keeps between one hub and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredParty {
    term: u32,
    owed: Vec<Debt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Debt {
    recipient: PlayerKey,
    reward: Reward,
}

pub(super) struct Ledger {
    stored: StoredParty,
    changed: bool,
}

impl Ledger {
    /// Begins the next term.
    pub(super) fn resume(stored: StoredParty) -> Self {
        Self { stored: StoredParty { term: stored.term.wrapping_add(1), ..stored }, changed: true }
    }

    pub(super) fn term(&self) -> u32 {
        self.stored.term
    }

    pub(super) fn len(&self) -> usize {
        self.stored.owed.len()
    }

    pub(super) fn owe(&mut self, recipient: PlayerKey, reward: Reward) {
        self.settle(recipient, reward.id);
        if self.stored.owed.len() >= MAX_OWED {
            self.stored.owed.remove(0);
        }
        self.stored.owed.push(Debt { recipient, reward });
        self.changed = true;
    }

    pub(super) fn settle(&mut self, recipient: PlayerKey, id: RewardId) {
        self.forget(|debt| (debt.recipient, debt.reward.id) == (recipient, id));
    }

    pub(super) fn owed_to(&mut self, recipient: PlayerKey, today: UnixTime) -> Vec<Reward> {
        self.forget(|debt| today.0.saturating_sub(debt.reward.earned.0) > REWARD_LIFETIME_SECONDS);
        self.stored.owed.iter().filter(|debt| debt.recipient == recipient).map(|debt| debt.reward).collect()
    }

    pub(super) fn take_changed(&mut self) -> Option<StoredParty> {
        std::mem::take(&mut self.changed).then(|| self.stored.clone())
    }

    fn forget(&mut self, which: impl Fn(&Debt) -> bool) {
        let before = self.stored.owed.len();
        self.stored.owed.retain(|debt| !which(debt));
        self.changed |= self.stored.owed.len() != before;
    }
}
