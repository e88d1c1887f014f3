//! The `[game]` table of `config.toml`.

use std::fmt::Display;
use std::str::FromStr;

use coop_client::Network;
use serde::{Deserialize, Deserializer};

use crate::{Body, Capability, FightRow, Growth, Roster};

pub(super) const TEMPLATE: &str = r#"# "everywhere": friends have bodies of their own in every room. "party": they appear as Donald and Goofy.
# "trio": as Sora or Roxas in the Garden of Assemblage, and elsewhere as "party".
roster = "everywhere"
# Your own body: "sora" or "roxas". With "riku", an experiment, you are Sora and your friends see Riku.
body = "sora"
# What each friend adds, in percent, to the fights that your game runs.
growth = { enemy_health = 50, boss_health = 70, revenge = 100, timers = 10 }
# With false, the game's information bar carries the messages.
overlay = true
# Host, or join a code, when the game starts.
host = false
join = ""
# For a realm that has your account from another PC: the link code that you got there.
link = ""
# While you host, your Steam friends see Join Game, which gives them your code.
steam_invites = true
# "internet", "lan" or "local".
network = "internet"
"#;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub(super) roster: Roster,
    pub(super) body: Body,
    pub(super) growth: Growth,
    pub(super) fights: Vec<FightRow>,
    pub(super) overlay: Option<bool>,

    pub(super) host: bool,
    pub(super) join: String,
    pub(super) link: String,
    pub(super) steam_invites: Option<bool>,
    #[serde(deserialize_with = "parsed")]
    pub network: Option<Network>,
    /// For finding out which part of the mod a fault is in.
    pub(super) turn_off: Vec<Capability>,
    /// Lets the functions that have no published first bytes be called in an executable with this hash.
    pub(super) trusted_sha256: Option<String>,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<Option<T>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}
