//! What is owed and not yet known to be stored.

use std::collections::BTreeSet;

use coop_wire::PlayerKey;
use serde::{Deserialize, Serialize};

use crate::{Change, IdSource, MergeSet, Reward, RewardId};

/// From this many debts on, a player gets no more than their share. Nothing that is owed ever makes room.
const CROWDED: usize = 8192;
/// Far more than a held seat earns.
const SHARE: usize = 256;
/// All of them must fit what a link may leave unread.
const FULL: usize = 2 * CROWDED;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Debt {
    /// For a bill, who pays.
    pub recipient: PlayerKey,
    pub reward: Reward,
}

/// Two copies may each have entered the same reward. It is then listed twice, and both are settled together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Debts(MergeSet<Debt>);

impl Debts {
    /// Returns the change for the other copies, or `None` if it is owed already or there is no room.
    pub fn owe(&mut self, ids: &mut IdSource, debt: Debt) -> Option<Change<Debt>> {
        let is_owed = self.owed_to(debt.recipient).any(|reward| reward.id == debt.reward.id);
        if is_owed || !self.has_room_for(debt.recipient) {
            return None;
        }
        Some(self.0.add(ids, debt))
    }

    /// `recipient` has stored these. Returns the changes for the other copies.
    pub fn settle(&mut self, recipient: PlayerKey, stored: &BTreeSet<RewardId>) -> Vec<Change<Debt>> {
        self.0.remove(|debt| debt.recipient == recipient && stored.contains(&debt.reward.id))
    }

    pub fn owed_to(&self, recipient: PlayerKey) -> impl Iterator<Item = Reward> {
        self.iter().filter(move |debt| debt.recipient == recipient).map(|debt| debt.reward)
    }

    pub fn has_room_for(&self, recipient: PlayerKey) -> bool {
        let count = self.iter().len();
        count < CROWDED || (count < FULL && self.owed_to(recipient).count() < SHARE)
    }

    /// How many changes it takes to copy it.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Debt> {
        self.0.values()
    }

    /// Takes another copy's change. False if it was no news.
    pub fn apply(&mut self, change: &Change<Debt>) -> bool {
        self.0.apply(change)
    }

    /// All that an empty copy needs to become this one.
    pub fn changes(&self) -> impl Iterator<Item = Change<Debt>> {
        self.0.changes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bounty;

    fn debt(player: u8, number: usize) -> Debt {
        let recipient = PlayerKey([player; 32]);
        Debt { recipient, reward: Reward::new(RewardId::new(&number.to_string(), recipient), Bounty::default()) }
    }

    #[test]
    fn a_player_who_is_owed_without_end_costs_no_other_a_reward() {
        let mut debts = Debts::default();
        let mut ids = IdSource::new(b"hub");
        debts.owe(&mut ids, debt(1, 0));
        for number in 0..10_000 {
            debts.owe(&mut ids, debt(2, number));
        }
        debts.owe(&mut ids, debt(1, 1));

        assert_eq!(Vec::from_iter(debts.owed_to(PlayerKey([1; 32]))), [debt(1, 0).reward, debt(1, 1).reward]);
        assert_eq!(debts.iter().len(), 8193);
    }

    #[test]
    fn only_its_recipient_settles_a_debt() {
        let mut debts = Debts::default();
        debts.owe(&mut IdSource::new(b"hub"), debt(1, 0));
        let stored = BTreeSet::from([debt(1, 0).reward.id]);

        assert!(debts.settle(PlayerKey([2; 32]), &stored).is_empty());
        assert_eq!(debts.settle(PlayerKey([1; 32]), &stored).len(), 1);
    }
}
