//! A member's end: what this player has earned or must pay, until their game has stored it.

use std::collections::BTreeSet;

use coop_ledger::{Bounty, PlaythroughId, Reward, RewardId};
use coop_wire::{InstanceId, PlayerKey};
use coop_zone::Source;
use coop_zone::seam::Scaling;

use super::Earner;
use crate::context::MemberContext;
use crate::message::ToHub;
use crate::seam::Orders;

const IDS_PER_MESSAGE: usize = 1024;

pub(crate) struct Earnings {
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
    pub(crate) fn new(me: Option<PlayerKey>) -> Self {
        Self { me, playthrough: None, owed: Vec::new(), ids: BTreeSet::new(), stored: Vec::new(), changed: false }
    }

    pub(crate) fn earn(&mut self, instance: InstanceId, source: Source, bounty: Bounty, scaling: Scaling) {
        if let Some(key) = self.me {
            let earner = Earner { key, playthrough: self.playthrough };
            self.owe(earner.reward_for(instance, source, bounty, scaling));
        }
    }

    pub(crate) fn owe(&mut self, reward: Reward) {
        if self.me.is_some_and(|me| reward.is_genuine(me)) && self.ids.insert(reward.id) {
            self.owed.push(reward);
            self.changed = true;
        }
    }

    pub(crate) fn note_stored(&mut self, id: RewardId) {
        self.stored.push(id);
    }

    pub(crate) fn note_playthrough(&mut self, cx: &mut MemberContext, playthrough: PlaythroughId) {
        if self.playthrough != Some(playthrough) {
            self.playthrough = Some(playthrough);
            self.changed = true;
            cx.send(&ToHub::Playthrough(playthrough));
        }
    }

    pub(crate) fn handle_new_link(&self, cx: &mut MemberContext) {
        if let Some(playthrough) = self.playthrough {
            cx.send(&ToHub::Playthrough(playthrough));
        }
    }

    /// Forgets what has been stored, and tells the hub of it.
    pub(crate) fn settle(&mut self, cx: &mut MemberContext) {
        if self.stored.is_empty() {
            return;
        }
        for id in &self.stored {
            self.ids.remove(id);
        }
        self.owed.retain(|reward| self.ids.contains(&reward.id));
        self.changed = true;
        for ids in std::mem::take(&mut self.stored).chunks(IDS_PER_MESSAGE) {
            cx.send(&ToHub::Stored(ids.to_vec()));
        }
    }

    /// What another playthrough earned stays owed, and out of the orders.
    pub(crate) fn order(&mut self, orders: &mut Orders) {
        if !self.changed {
            return;
        }
        self.changed = false;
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
