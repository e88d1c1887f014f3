//! What `/state` answers.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::seam::{LinkQuality, Phase, Scaling, Travel};

/// The answer to `/state`: an [`Inspection`](crate::seam::Inspection) with the party's names and ids. It is for
/// scripts, and is read by serialising it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct State {
    pub(crate) name: String,
    pub(crate) phase: Phase,
    pub(crate) zone: String,
    /// `None` in solo play.
    pub(crate) leader: Option<String>,
    pub(crate) travel: Travel,
    /// Whose game runs this zone's enemies.
    pub(crate) owner: Option<String>,
    pub(crate) scaling: Scaling,
    /// Those that the run has left, if it counts them.
    pub(crate) portals: Option<u8>,
    /// Who is editing the ground that `layout` is a digest of.
    pub(crate) editor: Option<String>,
    pub(crate) layout: Option<u32>,
    pub(crate) members: Vec<StateMember>,
    pub(crate) enemies: Vec<StateEnemy>,
    pub(crate) profile: BTreeMap<&'static str, u64>,
    #[serde(flatten)]
    pub(crate) realm: Option<StateInRealm>,
}

impl State {
    /// For a party in a realm whose zones its players' games own.
    #[doc(hidden)]
    pub fn in_a_realm(self) -> Self {
        Self { realm: Some(StateInRealm { nearby: Vec::new(), server_run: false }), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StateInRealm {
    /// The others whom the game shows.
    pub(crate) nearby: Vec<StateNeighbour>,
    pub(crate) server_run: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StateNeighbour {
    pub(crate) name: String,
    pub(crate) position: [f32; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StateMember {
    pub(crate) name: String,
    pub(crate) zone: String,
    pub(crate) hp: u32,
    pub(crate) max_hp: u32,
    pub(crate) position: [f32; 3],
    pub(crate) link: Option<LinkQuality>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StateEnemy {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) boss: bool,
    pub(crate) hp: u32,
    pub(crate) max_hp: u32,
    pub(crate) position: [f32; 3],
}
