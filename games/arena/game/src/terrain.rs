//! What shapes a stage's ground beyond its rim.

use std::sync::Arc;

use glam::Vec3;

use crate::{Cavern, HERO_RADIUS, Stage, Town};

#[derive(Clone, Debug, Default)]
pub enum Terrain {
    #[default]
    Open,
    Town(Arc<Town>),
    Cavern(Arc<Cavern>),
}

impl Terrain {
    fn confine(&self, position: Vec3, radius: f32) -> Vec3 {
        match self {
            Self::Open => position,
            Self::Town(town) => town.confine(position, radius),
            Self::Cavern(cavern) => cavern.grid.confine(position, radius),
        }
    }
}

impl Stage {
    pub fn cavern(&self) -> Option<&Arc<Cavern>> {
        if let Terrain::Cavern(cavern) = &self.terrain { Some(cavern) } else { None }
    }

    /// How far a spell gets from `from` towards `to`. Only rock stops one.
    pub fn clip(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.cavern().map_or(to, |cavern| cavern.grid.clip(from, to))
    }

    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        self.clip(from, to) == to
    }

    /// The nearest spot to `position` where an enemy of `radius` may be.
    pub(crate) fn confine(&self, position: Vec3, radius: f32) -> Vec3 {
        self.destination.place.confine(self.terrain.confine(position, radius), radius)
    }

    pub(crate) fn confine_hero(&self, position: Vec3) -> Vec3 {
        self.destination.place.confine_hero(self.terrain.confine(position, HERO_RADIUS))
    }
}

/// FNV-1a.
pub(crate) fn digest(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
