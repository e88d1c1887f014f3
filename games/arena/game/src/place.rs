//! The places, their doors and what stands in the way.

use glam::Vec3;

use crate::geometry::push_out;
use crate::{EnemyKind, HeroId, flat, forward};

pub const MAX_TIER: u8 = 20;
/// A hero this near a door takes it.
pub const DOOR_RADIUS: f32 = 110.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Hideout,
    Arena,
    Meadow,
    Ruins,
    Summit,
}

/// A place, and how hard its enemies are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    pub place: Place,
    /// From 1 to [`MAX_TIER`].
    pub tier: u8,
}

impl From<Place> for Destination {
    fn from(place: Place) -> Self {
        Self { place, tier: 1 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub to: Place,
    /// On the rim; the door faces the centre.
    pub position: Vec3,
}

/// An upright cylinder that nobody walks through.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub position: Vec3,
    pub radius: f32,
}

impl Place {
    /// In the order of their discriminants.
    pub const ALL: [Self; 5] = [Self::Hideout, Self::Arena, Self::Meadow, Self::Ruins, Self::Summit];

    pub fn name(self) -> &'static str {
        ["hideout", "arena", "meadow", "ruins", "summit"][self as usize]
    }

    /// Every place is a disc around the origin.
    pub fn radius(self) -> f32 {
        [1000.0, 1150.0, 1700.0, 1500.0, 1400.0][self as usize]
    }

    pub fn doors(self) -> impl Iterator<Item = Door> {
        let doors: &[(Self, f32)] = match self {
            Self::Hideout => &[(Self::Arena, 0.0), (Self::Meadow, 1.0)],
            Self::Arena => &[],
            Self::Meadow => &[(Self::Hideout, 2.7), (Self::Ruins, 0.0)],
            Self::Ruins => &[(Self::Meadow, 2.7), (Self::Summit, 0.0)],
            Self::Summit => &[(Self::Ruins, 2.7), (Self::Hideout, 0.0)],
        };
        doors.iter().map(move |&(to, angle)| Door { to, position: forward(angle) * (self.radius() - 60.0) })
    }

    /// In the hideout the first is the campfire.
    pub fn obstacles(self) -> impl Iterator<Item = Obstacle> {
        let obstacles: &[(f32, f32, f32)] = match self {
            Self::Hideout => &[(-330.0, 120.0, 75.0), (-720.0, 420.0, 150.0), (760.0, -220.0, 150.0)],
            Self::Arena => &[],
            Self::Meadow => {
                &[(-700.0, 100.0, 55.0), (820.0, 380.0, 55.0), (-420.0, 980.0, 55.0), (1050.0, -560.0, 55.0)]
            }
            Self::Ruins => {
                &[(-520.0, -250.0, 70.0), (520.0, -250.0, 70.0), (-520.0, 450.0, 70.0), (520.0, 450.0, 70.0)]
            }
            Self::Summit => &[(-640.0, 200.0, 110.0), (700.0, -120.0, 90.0)],
        };
        obstacles.iter().map(|&(x, z, radius)| Obstacle { position: Vec3::new(x, 0.0, z), radius })
    }

    /// Where a hero arrives, facing the centre along +z.
    pub fn entrance(self, hero: HeroId) -> Vec3 {
        let side = [0.0, 150.0, -150.0, 300.0][usize::from(hero.0) % 4];
        Vec3::new(side, 0.0, -0.5 * self.radius())
    }

    /// The pack that guards the far door.
    pub(crate) fn guards(self) -> &'static [(EnemyKind, u32)] {
        match self {
            Self::Hideout | Self::Arena => &[],
            Self::Meadow => &[(EnemyKind::Imp, 4)],
            Self::Ruins => &[(EnemyKind::Imp, 3), (EnemyKind::Wisp, 2)],
            Self::Summit => &[(EnemyKind::Brute, 2), (EnemyKind::Wisp, 2)],
        }
    }

    /// The nearest spot to `position` where a body of `radius` may be.
    pub(crate) fn confine(self, position: Vec3, radius: f32) -> Vec3 {
        let clear = self.obstacles().fold(position, |at, it| push_out(at, it.position, it.radius + radius));
        flat(clear).clamp_length_max(self.radius() - radius).with_y(clear.y)
    }
}
