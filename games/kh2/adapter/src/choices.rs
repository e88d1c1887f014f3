//! What the player has chosen and installed.

use coop_client::Mod;
use serde::{Deserialize, Serialize};
use strum::FromRepr;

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
}

/// What the player's mods come to.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Those of our encounters that the game will find.
    pub tiers: Vec<u8>,
    pub mods: Vec<Mod>,
}
