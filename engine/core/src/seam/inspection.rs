//! A slow, plain reading of the game itself.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;

use crate::{ActorId, Health, Phase, Scaling, Seat, Travel};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// The name of the zone that the player stands in; `None` during a load.
    pub zone: Option<String>,
    /// This game runs the zone's enemies.
    pub runs_enemies: bool,
    /// A digest of the ground here, where that is made from a seed or edited.
    pub layout: Option<u32>,
    /// The local player and the puppets.
    pub players: Vec<SeenPlayer>,
    pub enemies: Vec<SeenEnemy>,
    /// The profile's figures, by name.
    pub profile: BTreeMap<&'static str, u64>,
    /// Which of the adapter's parts are on, for a report.
    pub capabilities: BTreeMap<&'static str, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenPlayer {
    pub seat: Seat,
    pub hp: Health,
    pub position: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeenEnemy {
    pub id: ActorId,
    pub kind: String,
    pub boss: bool,
    pub hp: Health,
    pub position: Vec3,
}

/// An [`Inspection`] with the party's names and ids: the answer to `/state`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct State {
    pub name: String,
    pub phase: Phase,
    pub zone: String,
    /// `None` in solo play.
    pub leader: Option<String>,
    pub travel: Travel,
    /// Whose game runs this zone's enemies.
    pub owner: Option<String>,
    pub scaling: Scaling,
    /// Those that the run has left, if it counts them.
    pub portals: Option<u8>,
    /// Who is editing the town.
    pub editor: Option<String>,
    pub layout: Option<u32>,
    pub members: Vec<StateMember>,
    pub enemies: Vec<StateEnemy>,
    pub profile: BTreeMap<&'static str, u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StateMember {
    pub name: String,
    pub zone: String,
    pub hp: u32,
    pub max_hp: u32,
    pub position: [f32; 3],
    /// Only the transport knows it, so the member leaves it out.
    pub link: Option<LinkQuality>,
}

/// How a player's link to the hub is doing. Only its two ends know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LinkQuality {
    pub relayed: bool,
    pub ping_ms: u32,
    /// Of what this end sent in the last ten seconds.
    pub loss_percent: u8,
}

impl std::fmt::Display for LinkQuality {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = if self.relayed { "relayed" } else { "direct" };
        write!(f, "{path}, {} ms, {}% loss", self.ping_ms, self.loss_percent)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StateEnemy {
    pub id: String,
    pub kind: String,
    pub boss: bool,
    pub hp: u32,
    pub max_hp: u32,
    pub position: [f32; 3],
}
