//! Which reward a kill or a chest gives one player.

use coop_ledger::{Bounty, ChestId, PlaythroughId, Reward, RewardId};
use coop_wire::{InstanceId, PlayerKey};
use coop_zone::Source;
use coop_zone::seam::Scaling;

/// A player, in the playthrough that they last reported.
#[derive(Clone, Copy)]
pub(crate) struct Earner {
    pub(super) key: PlayerKey,
    pub(super) playthrough: Option<PlaythroughId>,
}

impl Earner {
    pub(crate) fn reward_for(self, instance: InstanceId, source: Source, bounty: Bounty, scaling: Scaling) -> Reward {
        self.reward(source.reward_id(instance, self.key), bounty, scaling)
    }

    /// A chest of the story pays once in each of a player's playthroughs, in whichever party it is opened.
    pub(crate) fn reward_for_treasure(self, chest: ChestId, scaling: Scaling) -> Reward {
        // Players have stored these ids, so the words must never change.
        let source = match self.playthrough {
            Some(playthrough) => format!("treasure {} in {}", chest.0, playthrough.0),
            None => format!("treasure {}", chest.0),
        };
        let mut reward = self.reward(RewardId::new(&source, self.key), Bounty::default(), scaling);
        reward.chest = Some(chest);
        reward
    }

    fn reward(self, id: RewardId, bounty: Bounty, scaling: Scaling) -> Reward {
        let mut reward = Reward::new(id, bounty);
        reward.quantity = scaling.loot_quantity;
        reward.rarity = scaling.loot_rarity;
        reward.playthrough = self.playthrough;
        reward
    }
}
