//! Which reward a kill or a chest gives each player.
//!
//! The host's side and each participant who is shown it make the reward for themselves, and get the same id.

use coop_ledger::{Bounty, RewardId};
use coop_wire::{ActorId, InstanceId, PlayerKey};

use crate::OwnerEvent;

/// Something in an instance that pays once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Enemy(ActorId),
    Chest(ActorId),
}

impl Source {
    /// What `event` is the end of, and what that pays.
    pub(crate) fn of(event: OwnerEvent) -> Option<(Self, Option<Bounty>)> {
        match event {
            OwnerEvent::Died { enemy, bounty } => Some((Self::Enemy(enemy.id), bounty)),
            OwnerEvent::Despawned(enemy) => Some((Self::Enemy(enemy), None)),
            OwnerEvent::ChestOpened { chest, bounty } => Some((Self::Chest(chest), Some(bounty))),
            OwnerEvent::HitPlayer { .. } | OwnerEvent::Cleared => None,
        }
    }

    /// Players have stored these ids, so the words that they are made of must never change.
    pub fn reward_id(self, instance: InstanceId, recipient: PlayerKey) -> RewardId {
        let source = match self {
            Self::Enemy(id) => format!("enemy {}", instance.label(id)),
            Self::Chest(id) => format!("chest {}", instance.label(id)),
        };
        RewardId::new(&source, recipient)
    }
}

/// The id of one player's reward for one kill.
pub fn kill_reward_id(instance: InstanceId, enemy: ActorId, recipient: PlayerKey) -> RewardId {
    Source::Enemy(enemy).reward_id(instance, recipient)
}
