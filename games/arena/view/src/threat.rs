//! A run's figures in words: the tier and the party's size together.

use arena_game::tier;
use coop_client::Scaling;

/// Two lines, with what applies to a player of `level`.
pub(crate) fn describe(scaling: Scaling, tier: u8, level: u32) -> String {
    let times = |percent: u32| f64::from((percent + 5) / 10) / 10.0;
    let [health, boss] =
        [scaling.enemy_health, scaling.boss_health].map(|it| times(it * tier::health_percent(tier) / 100));
    let damage = times(tier::damage_percent(tier, level));
    let packs = times(scaling.pack_size);
    let [loot, rarity] = [scaling.loot_quantity, scaling.loot_rarity].map(|percent| percent.saturating_sub(100));
    format!("Enemy life ×{health}, boss ×{boss}, damage ×{damage}\nPacks ×{packs}, loot +{loot}%, rarity +{rarity}%")
}

/// With whether a player of `level` has it.
pub(crate) fn level_advice(tier: u8, level: u32) -> (String, bool) {
    let wanted = tier::level_to_bring(tier);
    (format!("Recommended level: {wanted}. Yours: {level}."), level >= wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_have_the_tier_and_the_players_level_in_them() {
        let mut scaling = Scaling::default();
        scaling.enemy_health = 150;
        assert!(describe(scaling, 1, 1).starts_with("Enemy life ×1.5, boss ×1, damage ×1\n"));
        assert!(describe(scaling, 5, 11).starts_with("Enemy life ×3, boss ×2, damage ×1.5\n"));
        assert!(!describe(scaling, 5, 1).contains("damage ×1.5"));
    }
}
