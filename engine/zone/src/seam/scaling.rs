//! How a fight grows with the party. It is derived from the head count, never adjusted.

use serde::{Deserialize, Serialize};

/// What each player after the first adds to a fight, in percent. By default nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Growth {
    /// To an ordinary enemy's maximum HP.
    pub enemy_health: u8,
    /// To a boss's.
    pub boss_health: u8,
    /// To how many enemies appear together.
    pub pack_size: u8,
    /// To how much drops.
    pub loot_quantity: u8,
    /// To the chance of a rare drop.
    pub loot_rarity: u8,
}

/// How a fight grows with the party, in percent of what a lone player meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scaling {
    /// An ordinary enemy's maximum HP.
    pub enemy_health: u32,
    /// A boss's.
    pub boss_health: u32,
    /// How many enemies appear together.
    pub pack_size: u32,
    /// How much drops.
    pub loot_quantity: u32,
    /// The chance of a rare drop.
    pub loot_rarity: u32,
}

impl Default for Scaling {
    fn default() -> Self {
        Self::new(Growth::default(), 1)
    }
}

impl std::fmt::Display for Scaling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [life, boss, packs] = [self.enemy_health, self.boss_health, self.pack_size].map(|it| f64::from(it) / 100.0);
        let [loot, rarity] = [self.loot_quantity, self.loot_rarity].map(|it| it.saturating_sub(100));
        write!(f, "life ×{life}, boss ×{boss}, packs ×{packs}, loot +{loot}%, rarity +{rarity}%")
    }
}

impl Scaling {
    /// For a fight with this many `players`.
    pub fn new(growth: Growth, players: usize) -> Self {
        let others = players.clamp(1, coop_wire::MAX_PARTICIPANTS) as u32 - 1;
        let grown = |step: u8| 100 + u32::from(step) * others;
        Self {
            enemy_health: grown(growth.enemy_health),
            boss_health: grown(growth.boss_health),
            pack_size: grown(growth.pack_size),
            loot_quantity: grown(growth.loot_quantity),
            loot_rarity: grown(growth.loot_rarity),
        }
    }

    /// `health` with the maximum that an enemy of `base` life should have now. The share that is
    /// left stays the same, and a living enemy keeps at least 1.
    pub fn apply(self, health: Health, base: u32, boss: bool) -> Health {
        let percent = if boss { self.boss_health } else { self.enemy_health };
        let max = (u64::from(base) * u64::from(percent) / 100).clamp(1, i32::MAX as u64);
        let old_max = u64::from(health.max.max(1));
        let now = ((u64::from(health.now) * max + old_max / 2) / old_max).clamp(health.now.min(1).into(), max);
        Health { now: now as u32, max: max as u32 }
    }
}

/// A gauge such as HP or MP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "a gauge is two numbers")]
pub struct Health {
    /// What is left.
    pub now: u32,
    /// When it is full.
    pub max: u32,
}

impl Health {
    /// From 0 to 1.
    pub fn share(self) -> f32 {
        (self.now as f32 / self.max.max(1) as f32).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_player_after_the_first_adds_the_growth() {
        let growth = Growth { enemy_health: 50, boss_health: 70, pack_size: 20, loot_quantity: 15, loot_rarity: 10 };
        assert_eq!(Scaling::new(growth, 1), Scaling::default());
        assert_eq!(Scaling::new(growth, 4).to_string(), "life ×2.5, boss ×3.1, packs ×1.6, loot +45%, rarity +30%");
    }

    #[test]
    fn rescaling_keeps_the_share_and_neither_kills_nor_revives() {
        let solo = |now| Scaling::default().apply(Health { now, max: 3100 }, 1000, true);
        assert_eq!(solo(1240), Health { now: 400, max: 1000 });
        assert_eq!((solo(1).now, solo(0).now), (1, 0));
    }
}
