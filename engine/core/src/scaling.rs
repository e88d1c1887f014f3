//! How a fight grows with the party. It is derived from the head count, never adjusted.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

use crate::Rules;

/// How a fight grows with the party, in percent of what a lone player meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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
        Self::new(1, Rules::default())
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
    #[doc(hidden)]
    pub fn new(players: usize, rules: Rules) -> Self {
        let extra = players.clamp(1, crate::MAX_SEATS) as u32 - 1;
        Self {
            enemy_health: (100 + 50 * extra) * u32::from(rules.enemy_health_percent) / 100,
            boss_health: (100 + 70 * extra) * u32::from(rules.boss_health_percent) / 100,
            pack_size: 100 + 20 * extra,
            loot_quantity: 100 + 15 * extra,
            loot_rarity: 100 + 10 * extra,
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    fn the_table() {
        let row = |players| {
            let it = Scaling::new(players, Rules::default());
            [it.enemy_health, it.boss_health, it.pack_size, it.loot_quantity, it.loot_rarity]
        };
        assert_eq!([row(1), row(2)], [[100; 5], [150, 170, 120, 115, 110]]);
        assert_eq!([row(3), row(4)], [[200, 240, 140, 130, 120], [250, 310, 160, 145, 130]]);
    }

    #[test]
    fn it_reads_as_the_table_does() {
        let words = Scaling::new(4, Rules::default()).to_string();
        assert_eq!(words, "life ×2.5, boss ×3.1, packs ×1.6, loot +45%, rarity +30%");
    }

    #[test]
    fn rules_multiply_the_party_scaling() {
        let scaling = Scaling::new(3, Rules { enemy_health_percent: 50, boss_health_percent: 200, ..Rules::default() });
        assert_eq!((scaling.enemy_health, scaling.boss_health), (100, 480));
    }

    #[test]
    fn rescaling_keeps_the_share_and_neither_kills_nor_revives() {
        let solo = |now| Scaling::default().apply(Health { now, max: 3100 }, 1000, true);
        assert_eq!(solo(1240), Health { now: 400, max: 1000 });
        assert_eq!((solo(1).now, solo(0).now), (1, 0));
    }
}
