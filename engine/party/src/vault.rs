//! A player's [`Account`], as a game uses it: orders go in, and events come out for its report.

use std::collections::VecDeque;

use coop_ledger::{
    Account, AccountUpdate, Collected, Discard, HoldState, Revision, Reward, Shelf, StoredAccount, Transfer,
};

use crate::seam::{GameEvent, Orders, Price, Report};

/// A game's profile, kept on disk without making a frame wait. A reward or a fee reaches the disk in one write with its
/// id, so no crash can lose or double it. Dropping it waits for the last change to be written.
pub struct Vault<P: Clone> {
    account: Account<P>,
    /// What there is to say, once that revision is stored.
    waiting: VecDeque<(Revision, GameEvent)>,
    /// Answers that need no write.
    ready: Vec<GameEvent>,
    /// The player has been told that writes fail.
    failing: bool,
}

#[warn(missing_docs)]
impl<P: Clone> Vault<P> {
    /// `stored` is what `shelf` holds now.
    #[doc(hidden)]
    pub fn new(stored: StoredAccount<P>, shelf: impl Shelf<AccountUpdate<P>> + 'static) -> Self {
        Self { account: Account::new(stored, shelf), waiting: VecDeque::new(), ready: Vec::new(), failing: false }
    }

    /// For a [realm's character](Orders::character). Nothing of it reaches the disk.
    pub fn unstored(profile: P) -> Self {
        Self::new(StoredAccount { profile, held: Default::default(), receipts: Vec::new() }, Discard::default())
    }

    /// With every change so far, stored or not.
    pub fn profile(&self) -> &P {
        self.account.profile()
    }

    /// Changes the profile; the change is stored soon after.
    pub fn edit(&mut self) -> &mut P {
        self.account.edit()
    }

    /// Calls `grant` unless the reward is in the profile already. Call it for each owed reward, every frame.
    pub fn collect(&mut self, reward: &Reward, grant: impl FnOnce(&mut P)) {
        let id = reward.id;
        match self.account.collect(id, grant) {
            Collected::Now => self.tell_when_stored(GameEvent::Stored { id, new: true }),
            Collected::Unstored => {}
            Collected::Before => self.ready.push(GameEvent::Stored { id, new: false }),
        }
    }

    /// Holds, spends and releases this player's fees. Call it every frame. `transfer` is false if it could not hold.
    ///
    /// A fee is held from before its run starts until that ends. A hold that the orders no longer ask for is released,
    /// so a run that is lost to a crash costs nothing. If the others played it to its end, the party has the bill, and
    /// that is charged when the player meets it again. Only a fee that this player has held is ever charged, and at the
    /// price that was held.
    pub fn tend_fees(&mut self, orders: &Orders, mut transfer: impl FnMut(&mut P, Transfer, Price) -> bool) {
        for bill in &orders.bills {
            let paid = GameEvent::Stored { id: bill.id, new: false };
            match self.account.pay_bill(bill.id, &mut transfer) {
                Collected::Now => self.tell_when_stored(paid),
                Collected::Unstored => {}
                Collected::Before => self.ready.push(paid),
            }
        }
        self.account.release_all_but(orders.fee, &mut transfer);
        if let Some(fee) = orders.fee {
            match self.account.hold(fee, transfer) {
                HoldState::Held => self.ready.push(GameEvent::Held { id: fee.id, enough: true }),
                HoldState::CannotPay => self.ready.push(GameEvent::Held { id: fee.id, enough: false }),
                HoldState::Unstored | HoldState::Spent => {}
            }
        }
    }

    /// Reports `event` once the profile, as it is now, is on disk.
    pub fn tell_when_stored(&mut self, event: GameEvent) {
        self.waiting.push_back((self.account.revision(), event));
    }

    /// Stands for the profile as it is now.
    pub fn revision(&self) -> Revision {
        self.account.revision()
    }

    /// Whether the profile of that moment, or a later one, is on disk.
    pub fn is_stored(&self, revision: Revision) -> bool {
        self.account.is_stored(revision)
    }

    /// Keeps the writes going, and reports what is now safe. Call it in each [`Game::observe`](crate::Game::observe).
    pub fn report(&mut self, report: &mut Report) {
        report.events.append(&mut self.ready);
        match self.account.poll_write() {
            Some(Ok(())) => self.failing = false,
            Some(Err(error)) if !self.failing => {
                self.failing = true;
                report.events.push(GameEvent::Error(error.to_string()));
            }
            _ => {}
        }
        while let Some((_, event)) = self.waiting.pop_front_if(|(revision, _)| self.account.is_stored(*revision)) {
            report.events.push(event);
        }
    }
}
