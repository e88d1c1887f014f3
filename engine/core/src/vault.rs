//! The recipient's half of "exactly once": a reward and its id reach the disk in one write.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::reward::REWARD_LIFETIME_SECONDS;
use crate::seam::{GameEvent, Report};
use crate::{Reward, RewardId, UnixTime};

/// A game's profile, and the ids of the rewards that are in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keepsakes<P> {
    pub profile: P,
    receipts: BTreeMap<RewardId, UnixTime>,
}

impl<P> Keepsakes<P> {
    pub fn receipts(&self) -> impl Iterator<Item = RewardId> {
        self.receipts.keys().copied()
    }
}

/// Somewhere that keeps a value, without making the caller wait.
pub trait Shelf<T>: Send {
    /// Starts to replace what is kept. It is not called again until `poll` has answered.
    fn put(&mut self, value: T);

    /// How the last `put` ended, once. A shelf that fails takes its time to say so, as the caller retries at once.
    fn poll(&mut self) -> Option<Result<(), String>>;
}

/// A profile in memory that is kept on a [`Shelf`].
pub struct Vault<P> {
    kept: Keepsakes<P>,
    shelf: Box<dyn Shelf<Keepsakes<P>>>,
    changed: bool,
    /// Granted, and in no write yet.
    unwritten: Vec<RewardId>,
    /// What the write under way adds.
    writing: Option<Vec<RewardId>>,
    /// Delivered again after they were stored.
    repeats: Vec<RewardId>,
    failing: bool,
}

impl<P: Clone> Vault<P> {
    /// `kept` is what `shelf` holds now.
    pub fn new(kept: Keepsakes<P>, shelf: impl Shelf<Keepsakes<P>> + 'static) -> Self {
        let shelf = Box::new(shelf);
        Self { kept, shelf, changed: false, unwritten: Vec::new(), writing: None, repeats: Vec::new(), failing: false }
    }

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
        if self.kept.receipts.insert(reward.id, reward.earned).is_none() {
            // A receipt outlives its debt by a day, measured on the same clock: the hub's.
            let oldest = UnixTime(reward.earned.0.saturating_sub(REWARD_LIFETIME_SECONDS + 24 * 60 * 60));
            self.kept.receipts.retain(|_, earned| *earned >= oldest);
            self.unwritten.push(reward.id);
            grant(self.edit());
        } else if !self.unwritten.iter().chain(self.writing.iter().flatten()).any(|&id| id == reward.id) {
            self.repeats.push(reward.id);
        }
    }

    /// Keeps the writes going, and reports the rewards that are now safe.
    pub fn report(&mut self, report: &mut Report) {
        report.events.extend(self.repeats.drain(..).map(|id| GameEvent::Stored { id, new: false }));
        if let Some(result) = self.shelf.poll() {
            let ids = self.writing.take().unwrap_or_default();
            let was_failing = std::mem::replace(&mut self.failing, result.is_err());
            match result {
                Ok(()) => report.events.extend(ids.into_iter().map(|id| GameEvent::Stored { id, new: true })),
                Err(message) => {
                    self.changed = true;
                    self.unwritten.extend(ids);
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

    /// Whether every change has reached the shelf.
    pub fn is_stored(&self) -> bool {
        !self.changed && self.writing.is_none()
    }
}
