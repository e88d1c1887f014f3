//! The hub's half of "exactly once": a reward is owed until its recipient says that it is stored.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use crate::charter::{Debt, Gate, MAX_CONTACTS};
use crate::reward::REWARD_LIFETIME_SECONDS;
use crate::{Contact, PlayerKey, RewardId, StoredParty, Time, UnixTime};

/// Beyond this the oldest debt is forgotten. A player who is away earns only while their seat is held.
const MAX_OWED: usize = 4096;
/// The members' copy has the newest of them, as many as fit a message.
const MAX_SHARED: usize = 512;
/// Most debts are settled sooner, and are never copied. Members remember the deeds behind them for longer than this.
const SHARED_AFTER: Duration = Duration::from_secs(1);

pub(super) struct Ledger {
    stored: StoredParty,
    /// The debts that are too new to copy.
    young: VecDeque<(Time, RewardId)>,
    changed: bool,
    copy_changed: bool,
}

impl Ledger {
    /// Begins the next term.
    pub(super) fn resume(stored: StoredParty) -> Self {
        let mut ledger = Self { stored, young: VecDeque::new(), changed: true, copy_changed: true };
        ledger.outlast(ledger.term());
        ledger
    }

    pub(super) fn term(&self) -> u32 {
        self.stored.term
    }

    /// Makes the term later than `other`.
    pub(super) fn outlast(&mut self, other: u32) {
        self.stored.term = self.stored.term.max(other.saturating_add(1));
        (self.changed, self.copy_changed) = (true, true);
    }

    pub(super) fn stored(&self) -> &StoredParty {
        &self.stored
    }

    /// To change it.
    pub(super) fn gate(&mut self) -> &mut Gate {
        (self.changed, self.copy_changed) = (true, true);
        &mut self.stored.gate
    }

    pub(super) fn len(&self) -> usize {
        self.stored.owed.len()
    }

    /// `now` is `None` for a debt that an earlier hub made. False if it is owed already.
    pub(super) fn owe(&mut self, now: Option<Time>, debt: Debt) -> bool {
        if self.stored.owed.iter().any(|old| old.reward.id == debt.reward.id) {
            return false;
        }
        if self.stored.owed.len() >= MAX_OWED {
            self.stored.owed.remove(0);
        }
        self.young.extend(now.map(|now| (now, debt.reward.id)));
        self.stored.owed.push(debt);
        (self.changed, self.copy_changed) = (true, self.copy_changed || now.is_none());
        true
    }

    pub(super) fn settle(&mut self, recipient: PlayerKey, id: RewardId) {
        self.forget(|debt| (debt.recipient, debt.reward.id) == (recipient, id));
    }

    pub(super) fn expire(&mut self, today: UnixTime) {
        self.forget(|debt| today.0.saturating_sub(debt.reward.earned.0) > REWARD_LIFETIME_SECONDS);
    }

    pub(super) fn owed_to(&self, recipient: PlayerKey) -> impl Iterator<Item = crate::Reward> {
        self.stored.owed.iter().filter(move |debt| debt.recipient == recipient).map(|debt| debt.reward)
    }

    pub(super) fn contacts(&self) -> &[Contact] {
        &self.stored.contacts
    }

    /// Remembers or forgets where a player is. Those who are `seated` are never forgotten to make room.
    pub(super) fn set_contact(&mut self, key: PlayerKey, contact: Option<Contact>, seated: impl Fn(PlayerKey) -> bool) {
        let contacts = &mut self.stored.contacts;
        if contacts.iter().find(|it| it.key == key) != contact.as_ref() {
            contacts.retain(|it| it.key != key);
            contacts.extend(contact);
            if let Some(oldest) =
                contacts.iter().position(|it| !seated(it.key)).filter(|_| contacts.len() > MAX_CONTACTS)
            {
                contacts.remove(oldest);
            }
            (self.changed, self.copy_changed) = (true, true);
        }
    }

    pub(super) fn take_changed(&mut self) -> Option<StoredParty> {
        std::mem::take(&mut self.changed).then(|| self.stored.clone())
    }

    /// Whether [`Self::copy`] has changed since this was last asked. With no `now`, every debt counts as old enough.
    pub(super) fn take_copy_changed(&mut self, now: Option<Time>) -> bool {
        while self.young.pop_front_if(|(at, _)| now.is_none_or(|now| now - *at >= SHARED_AFTER)).is_some() {
            self.copy_changed = true;
        }
        std::mem::take(&mut self.copy_changed)
    }

    pub(super) fn copy(&self) -> StoredParty {
        let young = BTreeSet::from_iter(self.young.iter().map(|&(_, id)| id));
        let old = self.stored.owed.iter().rev().filter(|debt| !young.contains(&debt.reward.id));
        let mut owed: Vec<_> = old.take(MAX_SHARED).cloned().collect();
        owed.reverse();
        StoredParty {
            term: self.stored.term,
            owed,
            contacts: self.stored.contacts.clone(),
            gate: self.stored.gate.clone(),
        }
    }

    fn forget(&mut self, which: impl Fn(&Debt) -> bool) {
        for debt in self.stored.owed.extract_if(.., |debt| which(debt)) {
            let young = self.young.iter().position(|&(_, id)| id == debt.reward.id);
            (self.changed, self.copy_changed) = (true, self.copy_changed || young.is_none());
            young.and_then(|index| self.young.remove(index));
        }
    }
}
