//! What a tier means: stronger enemies, and a level to bring.

use crate::MAX_TIER;

/// So many levels short make no difference.
const GRACE: u32 = 1;
/// For each further level short, a hero takes this many percent more damage.
const PERCENT_PER_LEVEL: u32 = 40;

/// The level at which a party wins most runs of `tier`.
pub fn level_to_bring(tier: u8) -> u32 {
    1 + u32::from(tier.saturating_sub(1)) * 5 / 2
}

/// The highest that is meant for a hero of `level`.
pub fn tier_for(level: u32) -> u8 {
    (1..=MAX_TIER).rfind(|&tier| level_to_bring(tier) <= level).unwrap_or(1)
}

/// An enemy's health, in percent of that at tier 1.
pub fn health_percent(tier: u8) -> u32 {
    25 * (3 + u32::from(tier))
}

/// What a hero of `level` takes from a blow, in percent of what they would at tier 1.
pub fn damage_percent(tier: u8, level: u32) -> u32 {
    let levels_short = level_to_bring(tier).saturating_sub(level + GRACE);
    (7 + u32::from(tier)) * (100 + PERCENT_PER_LEVEL * levels_short) / 8
}
