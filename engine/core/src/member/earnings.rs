//! What this player has earned or must pay, until their game has stored it.
//!
//! A kill is earned when the game is shown it. So the member makes that reward itself, whatever hub it can or cannot
//! reach. The hub's own word of it has the same id.

use std::collections::BTreeSet;

use crate::reward::{Earner, Source};
use crate::seam::{Bounty, Orders};
use crate::wire::ToHub;
use crate::{InstanceId, PlayerKey, PlaythroughId, Reward, RewardId, Scaling};

const IDS_PER_MESSAGE: usize = 1024;

pub(super) struct Earnings {
    /// `None` for a spectator, who earns nothing.
    me: Option<PlayerKey>,
    /// The last that the game reported.
    playthrough: Option<PlaythroughId>,
    /// In the order in which they came.
    owed: Vec<Reward>,
    ids: BTreeSet<RewardId>,
    /// Stored since the last frame.
    stored: Vec<RewardId>,
    /// The orders are out of date.
    changed: bool,
}

impl Earnings {
    pub(super) fn new(me: Option<PlayerKey>) -> Self {
        Self { me, playthrough: None, owed: Vec::new(), ids: BTreeSet::new(), stored: Vec::new(), changed: false }
    }

    pub(super) fn earn(&mut self, instance: InstanceId, source: Source, bounty: Bounty, scaling: Scaling) {
        if let Some(key) = self.me {
            self.owe(source.reward(instance, bounty, scaling, Earner { key, playthrough: self.playthrough }));
        }
    }

    pub(super) fn owe(&mut self, reward: Reward) {
        if self.me.is_some_and(|me| reward.is_genuine(me)) && self.ids.insert(reward.id) {
            self.owed.push(reward);
            self.changed = true;
        }
    }

    pub(super) fn note_stored(&mut self, id: RewardId) {
        self.stored.push(id);
    }

    /// What to tell the hub, if this is another playthrough than the last.
    pub(super) fn note_playthrough(&mut self, playthrough: PlaythroughId) -> Option<ToHub> {
        if self.playthrough.replace(playthrough) == Some(playthrough) {
            return None;
        }
        self.changed = true;
        self.playthrough_news()
    }

    pub(super) fn playthrough_news(&self) -> Option<ToHub> {
        self.playthrough.map(ToHub::Playthrough)
    }

    /// Forgets what has been stored, and returns what tells the hub of it.
    pub(super) fn settle(&mut self) -> Vec<ToHub> {
        if self.stored.is_empty() {
            return Vec::new();
        }
        for id in &self.stored {
            self.ids.remove(id);
        }
        self.owed.retain(|reward| self.ids.contains(&reward.id));
        self.changed = true;
        let stored = std::mem::take(&mut self.stored);
        stored.chunks(IDS_PER_MESSAGE).map(|ids| ToHub::Stored(ids.to_vec())).collect()
    }

    /// What another playthrough earned stays owed, and out of the orders.
    pub(super) fn order(&mut self, orders: &mut Orders) {
        if !std::mem::take(&mut self.changed) {
            return;
        }
        orders.rewards.clear();
        orders.bills.clear();
        for &reward in &self.owed {
            if reward.is_bill() {
                orders.bills.push(reward);
            } else if reward.playthrough.is_none() || reward.playthrough == self.playthrough {
                orders.rewards.push(reward);
            }
        }
    }
}
