//! The player's half of "exactly once": a reward or a fee reaches the disk in one write with its id.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::reward::REWARD_LIFETIME_SECONDS;
use crate::seam::{Fee, GameEvent, Orders, Price, Report};
use crate::{Reward, RewardId, UnixTime};

/// A bill for a hold that was released before this many others is no longer paid.
const MAX_RELEASED: usize = 64;

/// A game's profile, and the ids of the rewards that are in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keepsakes<P> {
    pub profile: P,
    receipts: BTreeMap<RewardId, UnixTime>,
    /// Out of the profile, for a run that may yet start.
    held: BTreeMap<RewardId, Price>,
    /// The fees of runs that did.
    spent: BTreeMap<RewardId, UnixTime>,
    /// The latest holds that were given back, in case their runs did start.
    released: Vec<Fee>,
}

/// What a fee needs done to a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// Take the price, if the player has it.
    Hold,
    /// Give it back.
    Release,
    /// Take it, or else put it on account: its hold was released, and the run had started after all.
    Charge,
}

impl<P> Keepsakes<P> {
    pub fn receipts(&self) -> impl Iterator<Item = RewardId> {
        self.receipts.keys().copied()
    }

    /// How many fees are held, and how many have lately been spent.
    pub fn fees(&self) -> (usize, usize) {
        (self.held.len(), self.spent.len())
    }
}

/// Somewhere that keeps a value, without making the caller wait.
pub trait Shelf<T>: Send {
    /// Starts to replace what is kept. It is not called again until `poll` has answered.
    fn put(&mut self, value: T);

    /// The caller is going away, and a `put` may be under way. A shelf that can wait keeps this value first.
    fn put_last(&mut self, _value: T) {}

    /// How the last `put` ended, once. A shelf that fails takes its time to say so, as the caller retries at once.
    fn poll(&mut self) -> Option<Result<(), String>>;
}

/// A game's profile, kept on disk without making a frame wait. A reward or a fee reaches the disk in one write with its
/// id, so no crash can lose or double it. Dropping it waits for the last change to be written.
pub struct Vault<P: Clone> {
    kept: Keepsakes<P>,
    shelf: Box<dyn Shelf<Keepsakes<P>>>,
    changed: bool,
    /// What there is to say once the changes that are in no write yet are stored.
    unwritten: Vec<GameEvent>,
    /// The same for the write under way.
    writing: Option<Vec<GameEvent>>,
    /// Answers that need no write.
    repeats: Vec<GameEvent>,
    failing: bool,
}

#[warn(missing_docs)]
impl<P: Clone> Vault<P> {
    /// `kept` is what `shelf` holds now.
    #[doc(hidden)]
    pub fn new(kept: Keepsakes<P>, shelf: impl Shelf<Keepsakes<P>> + 'static) -> Self {
        let shelf = Box::new(shelf);
        Self { kept, shelf, changed: false, unwritten: Vec::new(), writing: None, repeats: Vec::new(), failing: false }
    }

    /// With every change so far, stored or not.
    pub fn profile(&self) -> &P {
        &self.kept.profile
    }

    /// Changes the profile; the change is stored soon after.
    pub fn edit(&mut self) -> &mut P {
        self.changed = true;
        &mut self.kept.profile
    }

    /// Calls `grant` unless the reward is in the profile already. Call it for each owed reward, every frame.
    pub fn collect(&mut self, reward: &Reward, grant: impl FnOnce(&mut P)) {
        let id = reward.id;
        if note_receipt(&mut self.kept.receipts, reward) {
            grant(self.edit());
            self.tell_when_stored(GameEvent::Stored { id, new: true });
        } else if !self.is_waiting(&GameEvent::Stored { id, new: true }) {
            self.repeats.push(GameEvent::Stored { id, new: false });
        }
    }

    /// Holds, spends and releases this player's fees. Call it every frame. `transfer` is false if it could not hold.
    ///
    /// A hold that the orders no longer ask for is released, also after a crash. If its run did start, the party still
    /// has the bill, and that is charged when the player meets it again. Only a fee that this player has held is ever
    /// charged, and at the price that was held.
    pub fn tend_fees(&mut self, orders: &Orders, mut transfer: impl FnMut(&mut P, Transfer, Price) -> bool) {
        for bill in &orders.bills {
            let stored = GameEvent::Stored { id: bill.id, new: false };
            let released = self.kept.released.extract_if(.., |fee| fee.id == bill.id).last();
            let was_held = self.kept.held.remove(&bill.id).is_some();
            if (was_held || released.is_some()) && note_receipt(&mut self.kept.spent, bill) {
                if let Some(fee) = released.filter(|_| !was_held) {
                    transfer(&mut self.kept.profile, Transfer::Charge, fee.price);
                }
                self.tell_when_stored(stored);
            } else if !self.is_waiting(&stored) {
                self.repeats.push(stored);
            }
        }
        let wanted = orders.fee.filter(|fee| !self.kept.spent.contains_key(&fee.id));
        for (id, price) in self.kept.held.extract_if(.., |&id, _| wanted.is_none_or(|fee| fee.id != id)) {
            transfer(&mut self.kept.profile, Transfer::Release, price);
            self.kept.released.push(Fee { id, price });
            self.changed = true;
        }
        self.kept.released.drain(..self.kept.released.len().saturating_sub(MAX_RELEASED));
        let Some(Fee { id, price }) =
            wanted.filter(|fee| !self.is_waiting(&GameEvent::Held { id: fee.id, enough: true }))
        else {
            return;
        };
        if self.kept.held.contains_key(&id) {
            self.repeats.push(GameEvent::Held { id, enough: true });
        } else if transfer(&mut self.kept.profile, Transfer::Hold, price) {
            self.kept.held.insert(id, price);
            self.tell_when_stored(GameEvent::Held { id, enough: true });
        } else {
            self.repeats.push(GameEvent::Held { id, enough: false });
        }
    }

    /// Reports `event` once the profile, as it is now, is on disk.
    pub fn tell_when_stored(&mut self, event: GameEvent) {
        self.changed = true;
        self.unwritten.push(event);
    }

    fn is_waiting(&self, event: &GameEvent) -> bool {
        self.unwritten.iter().chain(self.writing.iter().flatten()).any(|waiting| waiting == event)
    }

    /// Keeps the writes going, and reports what is now safe. Call it in each [`Game::observe`](crate::Game::observe).
    pub fn report(&mut self, report: &mut Report) {
        report.events.append(&mut self.repeats);
        if let Some(result) = self.shelf.poll() {
            let events = self.writing.take().unwrap_or_default();
            let was_failing = std::mem::replace(&mut self.failing, result.is_err());
            match result {
                Ok(()) => report.events.extend(events),
                Err(message) => {
                    self.changed = true;
                    self.unwritten.extend(events);
                    report.events.extend((!was_failing).then_some(GameEvent::Notice(message)));
                }
            }
        }
        if self.changed && self.writing.is_none() {
            self.changed = false;
            self.writing = Some(std::mem::take(&mut self.unwritten));
            self.shelf.put(self.kept.clone());
        }
    }
}

impl<P: Clone> Drop for Vault<P> {
    fn drop(&mut self) {
        // A panic may have come in the middle of a change.
        if (self.changed || self.writing.is_some()) && !std::thread::panicking() {
            self.shelf.put_last(self.kept.clone());
        }
    }
}

/// False if it is there already.
fn note_receipt(receipts: &mut BTreeMap<RewardId, UnixTime>, reward: &Reward) -> bool {
    let new = receipts.insert(reward.id, reward.earned).is_none();
    // A receipt outlives its debt by a day, measured on the same clock: the hub's.
    let oldest = UnixTime(reward.earned.0.saturating_sub(REWARD_LIFETIME_SECONDS + 24 * 60 * 60));
    if new {
        receipts.retain(|_, earned| *earned >= oldest);
    }
    new
}
