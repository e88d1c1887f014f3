//! What the player has chosen and installed.

use coop_client::Mod;
use serde::{Deserialize, Serialize};
use strum::FromRepr;

use crate::FightRow;

/// How the other players appear on this PC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, FromRepr)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub enum Roster {
    /// As Donald and Goofy.
    Party,
    /// As Sora or Roxas in the Garden of Assemblage, and elsewhere as in `Party`.
    Trio,
    /// In bodies of their own, beside Donald and Goofy.
    #[default]
    Everywhere,
}

/// How a player would like to appear. It is a choice among our own ids, so a peer can never name an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, FromRepr)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub enum Body {
    #[default]
    Sora,
    Roxas,
    /// Only to the others. The player is Sora in their own game.
    Riku,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub roster: Roster,
    pub body: Body,
    pub growth: Growth,
}

/// What each friend adds to a fight that this game runs, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Growth {
    /// To an ordinary enemy's HP.
    pub enemy_health: u8,
    /// To the damage that it takes to beat a boss.
    pub boss_health: u8,
    /// To the hits that a boss takes before it breaks out of a combo.
    pub revenge: u8,
    /// To the time that a mission's count-down takes.
    pub timers: u8,
}

impl Default for Growth {
    fn default() -> Self {
        Self { enemy_health: 50, boss_health: 70, revenge: 100, timers: 10 }
    }
}

/// What the player's mods and settings come to.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Those of our encounters that the game will find.
    pub tiers: Vec<u8>,
    pub mods: Vec<Mod>,
    /// Rows that go before the mod's own table of fights.
    pub fights: Vec<FightRow>,
}
