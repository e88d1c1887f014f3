//! A slow, plain reading of the game itself.

use std::collections::BTreeMap;

use coop_wire::ActorId;
use glam::Vec3;

use super::Health;
use crate::ids::Seat;

/// What the game itself shows, as [`Game::inspect`](super::Game::inspect) reads it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The name of the zone that the player stands in; `None` during a load.
    pub zone: Option<String>,
    /// This game runs the zone's enemies.
    pub runs_enemies: bool,
    /// A digest of the ground here, where that is made from a seed or edited.
    pub layout: Option<u32>,
    /// Who is editing that ground, in a game where players can.
    pub editor: Option<Seat>,
    /// The local player and the puppets.
    pub players: Vec<SeenPlayer>,
    /// The living enemies where the player stands.
    pub enemies: Vec<SeenEnemy>,
    /// The profile's figures, by name.
    pub profile: BTreeMap<&'static str, u64>,
    /// Which of the adapter's parts are on, for a report.
    pub capabilities: BTreeMap<&'static str, bool>,
}

/// A body that the game shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenPlayer {
    /// Whose it is.
    pub seat: Seat,
    /// Its life.
    pub hp: Health,
    /// Where it is.
    pub position: Vec3,
}

impl SeenPlayer {
    /// From its fields.
    pub fn new(seat: Seat, hp: Health, position: Vec3) -> Self {
        Self { seat, hp, position }
    }
}

/// An enemy that the game shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenEnemy {
    /// As in the report.
    pub id: ActorId,
    /// A name, for people.
    pub kind: String,
    /// Whether it is one.
    pub boss: bool,
    /// Its life.
    pub hp: Health,
    /// Where it is.
    pub position: Vec3,
}

impl SeenEnemy {
    /// One that is no boss.
    pub fn new(id: ActorId, kind: &str, hp: Health, position: Vec3) -> Self {
        Self { id, kind: kind.into(), boss: false, hp, position }
    }
}
