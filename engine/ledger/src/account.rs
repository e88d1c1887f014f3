//! One player's profile and receipts. A reward or a fee reaches the disk in one write with its receipt.

use std::collections::BTreeMap;

use crate::receipts::Receipts;
use crate::{Fee, Price, Receipt, Revision, RewardId, Shelf, Transfer, WriteError};

/// All that is on disk of an account.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredAccount<P> {
    pub profile: P,
    /// Out of the profile, for a run that has not ended.
    pub held: BTreeMap<RewardId, Price>,
    pub receipts: Vec<Receipt>,
}

/// One write, which must be kept whole or not at all. Its size does not depend on how many receipts came before.
#[derive(Clone, Debug, PartialEq)]
pub struct AccountUpdate<P> {
    pub profile: P,
    pub held: BTreeMap<RewardId, Price>,
    /// The place in the list of the first of `receipts`. An earlier write may have stored some of them already.
    pub first_receipt: usize,
    pub receipts: Vec<Receipt>,
}

impl<P> StoredAccount<P> {
    pub fn apply(&mut self, update: AccountUpdate<P>) {
        self.profile = update.profile;
        self.held = update.held;
        self.receipts.truncate(update.first_receipt);
        self.receipts.extend(update.receipts);
    }

    /// The ids of the rewards in the profile.
    pub fn rewards(&self) -> impl Iterator<Item = RewardId> {
        self.receipts.iter().filter_map(|receipt| match receipt {
            Receipt::Reward(id) => Some(*id),
            _ => None,
        })
    }

    pub fn fees_spent(&self) -> usize {
        self.receipts.iter().filter(|receipt| matches!(receipt, Receipt::Spent(_))).count()
    }
}

/// What came of delivering a reward or a bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collected {
    /// This delivery changed the account. It is safe once [`Account::revision`] is stored.
    Now,
    /// An earlier delivery did, and is not on disk yet.
    Unstored,
    /// There is nothing more to do for it.
    Before,
}

/// How the fee that is asked for stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoldState {
    CannotPay,
    /// It is out of the profile, and that is not on disk yet.
    Unstored,
    Held,
    Spent,
}

/// Dropping it hands its shelf the last changes.
pub struct Account<P: Clone> {
    profile: P,
    held: BTreeMap<RewardId, Price>,
    /// The change that made the newest hold.
    held_since: Revision,
    receipts: Receipts,
    shelf: Box<dyn Shelf<AccountUpdate<P>>>,
    revision: Revision,
    stored: Revision,
    writing: Option<Write>,
}

struct Write {
    revision: Revision,
    receipts: usize,
}

impl<P: Clone> Account<P> {
    /// `stored` is what `shelf` holds now.
    pub fn new(stored: StoredAccount<P>, shelf: impl Shelf<AccountUpdate<P>> + 'static) -> Self {
        Self {
            profile: stored.profile,
            held: stored.held,
            held_since: Revision::default(),
            receipts: Receipts::from_stored(stored.receipts),
            shelf: Box::new(shelf),
            revision: Revision::default(),
            stored: Revision::default(),
            writing: None,
        }
    }

    /// With every change so far, stored or not.
    pub fn profile(&self) -> &P {
        &self.profile
    }

    pub fn edit(&mut self) -> &mut P {
        self.revision = self.revision.next();
        &mut self.profile
    }

    /// That of the last change.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn is_stored(&self, revision: Revision) -> bool {
        revision <= self.stored
    }

    /// Calls `grant` unless the reward is in the profile already.
    pub fn collect(&mut self, id: RewardId, grant: impl FnOnce(&mut P)) -> Collected {
        if self.receipts.has(id) {
            return self.repeat_of(id);
        }
        grant(self.edit());
        self.receipts.add(Receipt::Reward(id));
        Collected::Now
    }

    /// Only a fee that this account has held is ever paid, and at the price that was held.
    pub fn pay_bill(&mut self, id: RewardId, transfer: impl FnOnce(&mut P, Transfer, Price) -> bool) -> Collected {
        if self.receipts.has(id) {
            return self.repeat_of(id);
        }
        if self.held.remove(&id).is_none() {
            let Some(price) = self.receipts.released_price(id) else {
                return Collected::Before;
            };
            transfer(&mut self.profile, Transfer::Charge, price);
        }
        self.revision = self.revision.next();
        self.receipts.add(Receipt::Spent(id));
        Collected::Now
    }

    /// Gives back every hold but that of `wanted`.
    pub fn release_all_but(&mut self, wanted: Option<Fee>, mut transfer: impl FnMut(&mut P, Transfer, Price) -> bool) {
        let wanted = wanted.map(|fee| fee.id);
        for (id, price) in self.held.extract_if(.., |&id, _| Some(id) != wanted) {
            transfer(&mut self.profile, Transfer::Release, price);
            self.receipts.add(Receipt::Released(Fee { id, price }));
            self.revision = self.revision.next();
        }
    }

    /// Takes the price out of the profile, unless that has been done. `transfer` is false if the player does not have it.
    pub fn hold(&mut self, fee: Fee, transfer: impl FnOnce(&mut P, Transfer, Price) -> bool) -> HoldState {
        if self.receipts.has(fee.id) {
            return HoldState::Spent;
        }
        if !self.held.contains_key(&fee.id) {
            if !transfer(&mut self.profile, Transfer::Hold, fee.price) {
                return HoldState::CannotPay;
            }
            self.held.insert(fee.id, fee.price);
            self.revision = self.revision.next();
            self.held_since = self.revision;
        }
        if self.is_stored(self.held_since) { HoldState::Held } else { HoldState::Unstored }
    }

    /// Keeps the writes going, and returns how the last one ended if it just has. One that failed is tried again.
    pub fn poll_write(&mut self) -> Option<Result<(), WriteError>> {
        let result = self.shelf.poll();
        if let Some(result) = &result
            && let Some(write) = self.writing.take()
            && result.is_ok()
        {
            self.stored = write.revision;
            self.receipts.mark_stored(write.receipts);
        }
        if self.writing.is_none() && self.stored < self.revision {
            let update = self.update();
            self.writing = Some(Write { revision: self.revision, receipts: update.receipts.len() });
            self.shelf.put(update);
        }
        result
    }

    fn repeat_of(&self, id: RewardId) -> Collected {
        if self.receipts.is_unstored(id) { Collected::Unstored } else { Collected::Before }
    }

    fn update(&self) -> AccountUpdate<P> {
        let (first_receipt, receipts) = self.receipts.unstored();
        AccountUpdate {
            profile: self.profile.clone(),
            held: self.held.clone(),
            first_receipt,
            receipts: receipts.to_vec(),
        }
    }
}

impl<P: Clone> Drop for Account<P> {
    fn drop(&mut self) {
        // A panic may have come in the middle of a change.
        if self.stored < self.revision && !std::thread::panicking() {
            self.shelf.put_last(self.update());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Receiver, Sender, channel};

    use coop_wire::PlayerKey;

    use super::*;

    /// A shelf that shows each write to the test, and answers as the test says.
    struct Scripted(Sender<AccountUpdate<u32>>, Receiver<Result<(), WriteError>>);

    impl Shelf<AccountUpdate<u32>> for Scripted {
        fn put(&mut self, update: AccountUpdate<u32>) {
            self.0.send(update).unwrap();
        }

        fn poll(&mut self) -> Option<Result<(), WriteError>> {
            self.1.try_recv().ok()
        }
    }

    struct Rig {
        account: Account<u32>,
        writes: Receiver<AccountUpdate<u32>>,
        answers: Sender<Result<(), WriteError>>,
    }

    fn rig(stored: StoredAccount<u32>) -> Rig {
        let (write, writes) = channel();
        let (answers, answer) = channel();
        Rig { account: Account::new(stored, Scripted(write, answer)), writes, answers }
    }

    fn id(number: u32) -> RewardId {
        RewardId::new(&number.to_string(), PlayerKey([1; 32]))
    }

    fn add_one(coins: &mut u32) {
        *coins += 1;
    }

    fn transfer(coins: &mut u32, transfer: Transfer, _: Price) -> bool {
        *coins = if transfer == Transfer::Release { *coins + 1 } else { *coins - 1 };
        true
    }

    #[test]
    fn with_300_000_receipts_none_is_forgotten_and_a_write_carries_only_the_new_one() {
        let receipts = (0..300_000).map(|number| Receipt::Reward(id(number))).collect();
        let Rig { mut account, writes, .. } = rig(StoredAccount { receipts, ..StoredAccount::default() });

        assert_eq!(account.collect(id(300_000), add_one), Collected::Now);
        assert_eq!(account.collect(id(0), add_one), Collected::Before);
        account.poll_write();

        let write = writes.try_recv().unwrap();
        assert_eq!((write.profile, write.first_receipt), (1, 300_000));
        assert_eq!(write.receipts, [Receipt::Reward(id(300_000))]);
    }

    #[test]
    fn a_reward_is_not_stored_until_a_write_with_it_has_succeeded() {
        let Rig { mut account, writes, answers } = rig(StoredAccount::default());
        account.collect(id(1), add_one);
        account.poll_write();
        account.collect(id(2), add_one);

        answers.send(Err(WriteError::new("The disk is full."))).unwrap();
        account.poll_write();
        assert_eq!(account.collect(id(1), add_one), Collected::Unstored);

        account.collect(id(3), add_one);
        answers.send(Ok(())).unwrap();
        account.poll_write();
        let repeats = [1, 2, 3].map(|number| account.collect(id(number), add_one));
        assert_eq!(repeats, [Collected::Before, Collected::Before, Collected::Unstored]);
        assert_eq!(Vec::from_iter(writes.try_iter().map(|write| write.receipts.len())), [1, 2, 1]);
    }

    #[test]
    fn a_fee_that_was_given_back_is_charged_once_however_late_its_bill_comes() {
        let mut rig = rig(StoredAccount { profile: 5, ..StoredAccount::default() });
        for number in 0..100 {
            rig.account.hold(Fee::new(id(number), Price::new([1])), transfer);
            rig.account.release_all_but(None, transfer);
        }
        assert_eq!(*rig.account.profile(), 5);

        for bill in [0, 0, 777] {
            rig.account.pay_bill(id(bill), transfer);
        }
        assert_eq!(*rig.account.profile(), 4);
    }
}
