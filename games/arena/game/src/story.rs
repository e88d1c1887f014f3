//! The story: light the beacon in the ruins, and the summit's door opens on the Warden.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use crate::passage::RUINS_CENTRE;
use crate::{Obstacle, Place};

/// In the ruins.
pub const BEACON: Obstacle = Obstacle { position: Vec3::new(-760.0, 0.0, RUINS_CENTRE.z + 860.0), radius: 85.0 };
/// Seconds that the scene before the Warden lasts.
pub const SCENE_LENGTH: f32 = 9.0;

/// A chest that stays open for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum Chest {
    Meadow,
    Ruins,
    Summit,
}

impl Chest {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn place(self) -> Place {
        [Place::Meadow, Place::Ruins, Place::Summit][self as usize]
    }

    pub fn position(self) -> Vec3 {
        let (x, z) = [(-1100.0, -700.0), (950.0, -700.0), (-950.0, -500.0)][self as usize];
        self.place().centre() + Vec3::new(x, 0.0, z)
    }
}

/// A set of [`Chest`]s, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chests(pub u8);

impl Chests {
    pub fn has(self, chest: Chest) -> bool {
        self.0 & (1 << chest as u8) != 0
    }

    pub fn add(&mut self, chest: Chest) {
        self.0 |= 1 << chest as u8;
    }
}

/// How far a story has come, whoever's it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    pub beacon_lit: bool,
    /// The scene before the Warden has played.
    pub warden_met: bool,
    pub opened: Chests,
}

impl Story {
    /// Whether the door to `place` is shut.
    pub fn seals(self, place: Place) -> bool {
        place == Place::Sanctum && !self.beacon_lit
    }

    /// Whether going to `place` would move the story on.
    pub fn turns_at(self, place: Place) -> bool {
        place == Place::Sanctum && !self.warden_met
    }
}

/// A player's own story. It grows one step at a time and cannot be made from a [`Story`], so another's never gets in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal(Story);

impl Journal {
    pub fn story(self) -> Story {
        self.0
    }

    pub fn light_beacon(&mut self) {
        self.0.beacon_lit = true;
    }

    pub fn meet_warden(&mut self) {
        self.0.warden_met = true;
    }

    pub fn open(&mut self, chest: Chest) {
        self.0.opened.add(chest);
    }
}
