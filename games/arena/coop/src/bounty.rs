//! What a reward is for, as the engine carries and stores it.

use arena_game::{Haul, Luck, MAX_TIER, Prize};
use coop_client::{Blob, Bounty, Reward};
use glam::Vec3;

use crate::convert::{chest, enemy_kind};

#[derive(Clone, Copy)]
pub(crate) struct Award {
    pub(crate) prize: Prize,
    pub(crate) tier: u8,
    /// Where its loot drops.
    pub(crate) spot: Option<Vec3>,
}

impl Award {
    pub(crate) fn bounty(self) -> Bounty {
        let tier = self.tier;
        let spot = self.spot.unwrap_or_default();
        let [[a, b], [c, d]] = [spot.x, spot.z].map(|at| (at as i16).to_le_bytes());
        match self.prize {
            Prize::Kill(kind) => Blob::new([tier, kind as u8, 0, a, b, c, d]),
            Prize::Spoils(kind) => Blob::new([tier, kind as u8, 1, a, b, c, d]),
            Prize::Chest => Blob::new([tier]),
            Prize::Treasure(_) => Blob::default(),
        }
    }

    /// The same for one reward, whoever asks.
    pub(crate) fn roll(self, reward: &Reward) -> Haul {
        self.prize.roll(self.tier, reward.seed(), Luck { quantity: reward.quantity, rarity: reward.rarity })
    }

    pub(crate) fn read(reward: &Reward) -> Option<Self> {
        let at = |low, high| f32::from(i16::from_le_bytes([low, high]));
        let (prize, tier, spot) = match *reward.bounty.bytes() {
            [tier @ 1..=MAX_TIER] => (Prize::Chest, tier, None),
            [] => (Prize::Treasure(chest(reward.chest?)?), 1, None),
            [tier @ 1..=MAX_TIER, kind, rich @ 0..=1, a, b, c, d] => {
                let prize = if rich == 1 { Prize::Spoils } else { Prize::Kill };
                (prize(enemy_kind(kind.into())?), tier, Some(Vec3::new(at(a, b), 0.0, at(c, d))))
            }
            _ => return None,
        };
        Some(Self { prize, tier, spot })
    }
}
