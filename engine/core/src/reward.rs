//! Which reward a kill or a chest gives each player.
//!
//! The hub and each member who is shown it make the reward for themselves, and get the same id.

use coop_ledger::{Bounty, ChestId, PlaythroughId, Reward, RewardId};

use crate::wire::Deed;
use crate::{ActorId, InstanceId, PlayerKey, Scaling};

/// Something in an instance that pays once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Enemy(ActorId),
    Chest(ActorId),
}

/// A player, in the playthrough that they last reported.
#[derive(Clone, Copy)]
pub(crate) struct Earner {
    pub(crate) key: PlayerKey,
    pub(crate) playthrough: Option<PlaythroughId>,
}

impl Source {
    /// What `deed` is the end of, and what that pays.
    pub(crate) fn of(deed: Deed) -> Option<(Self, Option<Bounty>)> {
        match deed {
            Deed::Died { enemy, bounty } => Some((Self::Enemy(enemy.id), bounty)),
            Deed::Despawned(enemy) => Some((Self::Enemy(enemy), None)),
            Deed::ChestOpened { chest, bounty } => Some((Self::Chest(chest), Some(bounty))),
            Deed::HitPlayer { .. } | Deed::Cleared => None,
        }
    }

    pub(crate) fn reward(self, instance: InstanceId, bounty: Bounty, scaling: Scaling, earner: Earner) -> Reward {
        scaled(self.id(instance, earner.key), bounty, scaling, earner)
    }

    fn id(self, instance: InstanceId, recipient: PlayerKey) -> RewardId {
        let source = match self {
            Self::Enemy(id) => format!("enemy {}", instance.label(id)),
            Self::Chest(id) => format!("chest {}", instance.label(id)),
        };
        RewardId::new(&source, recipient)
    }
}

/// The id of one player's reward for one kill.
#[doc(hidden)]
pub fn kill_reward_id(instance: InstanceId, enemy: ActorId, recipient: PlayerKey) -> RewardId {
    Source::Enemy(enemy).id(instance, recipient)
}

/// A chest of the story pays once in each of a player's playthroughs, in whichever party it is opened.
pub(crate) fn treasure_reward(chest: ChestId, scaling: Scaling, earner: Earner) -> Reward {
    let source = match earner.playthrough {
        Some(playthrough) => format!("treasure {} in {}", chest.0, playthrough.0),
        None => format!("treasure {}", chest.0),
    };
    let mut reward = scaled(RewardId::new(&source, earner.key), Bounty::default(), scaling, earner);
    reward.chest = Some(chest);
    reward
}

fn scaled(id: RewardId, bounty: Bounty, scaling: Scaling, earner: Earner) -> Reward {
    let mut reward = Reward::new(id, bounty);
    reward.quantity = scaling.loot_quantity;
    reward.rarity = scaling.loot_rarity;
    reward.playthrough = earner.playthrough;
    reward
}
