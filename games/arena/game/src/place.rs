//! The places, their doors and what stands in the way.

use glam::Vec3;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::cavern::EXIT;
use crate::geometry::push_out;
use crate::passage::RUINS_CENTRE;
use crate::{BEACON, BORDER, EnemyKind, HERO_RADIUS, HeroId, THING_RADIUS, Thing, facing_of, flat, forward};

pub const MAX_TIER: u8 = 20;
/// A hero this near a door takes it.
pub const DOOR_RADIUS: f32 = 110.0;
/// A hero arrives this far in from the rim, which leaves the camera room behind them.
const THRESHOLD: f32 = 560.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Place {
    Hideout,
    Arena,
    Meadow,
    Ruins,
    Summit,
    /// The Warden's, behind the summit's sealed door.
    Sanctum,
    Rift,
    /// A reality's first part.
    #[strum(serialize = "reality")]
    Cavern,
    /// Its boss's arena.
    Lair,
    /// A realm's, where strangers meet.
    Plaza,
    /// Where a realm's duels are fought.
    Ring,
}

/// A place, how hard its enemies are, and the way in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    pub place: Place,
    /// From 1 to [`MAX_TIER`].
    pub tier: u8,
    /// Heroes arrive by the way that leads there, if there is one.
    pub from: Option<Place>,
    /// What a cavern is made from.
    pub seed: u32,
}

impl From<Place> for Destination {
    fn from(place: Place) -> Self {
        Self { place, tier: 1, from: None, seed: 0 }
    }
}

impl Destination {
    /// Where a hero arrives, and their facing, which is inwards.
    pub fn entrance(self, hero: HeroId) -> (Vec3, f32) {
        let place = self.place;
        if place == Place::Plaza {
            // As the seeds of a sunflower, so that a crowd of any size stands evenly around the fountain.
            const GOLDEN_ANGLE: f32 = 2.399_963;
            let outward = forward(f32::from(hero.0) * GOLDEN_ANGLE);
            return (outward * 85.0 * (f32::from(hero.0) + 30.0).sqrt(), facing_of(-outward));
        }
        if place == Place::Ring {
            let outward = if hero.0 == 0 { Vec3::NEG_Z } else { Vec3::Z };
            return (outward * 450.0, facing_of(-outward));
        }
        let side = [0.0, 150.0, -150.0, 300.0][usize::from(hero.0) % 4];
        let ways = place.doors().map(|door| (door.to, door.position)).chain(place.neighbour().map(|to| (to, BORDER)));
        let way = ways.into_iter().find(|&(to, _)| Some(to) == self.from && !place.is_run());
        let (inward, distance) = way.map_or((Vec3::Z, place.radius() * 0.5), |(_, position)| {
            ((place.centre() - position).normalize(), place.radius() - THRESHOLD)
        });
        (place.centre() - inward * distance + Vec3::Y.cross(inward) * side, facing_of(inward))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub to: Place,
    /// On the rim, but in a cavern. The door faces the centre.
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
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// It has tiers, and is entered by a proposal.
    pub fn is_run(self) -> bool {
        matches!(self, Self::Arena | Self::Rift) || self.is_reality()
    }

    pub fn is_reality(self) -> bool {
        matches!(self, Self::Cavern | Self::Lair)
    }

    /// Every place is a disc around its [centre](Self::centre).
    pub const fn radius(self) -> f32 {
        [1000.0, 1150.0, 1700.0, 1500.0, 1400.0, 1150.0, 1300.0, 4800.0, 1150.0, 2200.0, 1150.0][self as usize]
    }

    pub fn centre(self) -> Vec3 {
        if self == Self::Ruins { RUINS_CENTRE } else { Vec3::ZERO }
    }

    pub fn doors(self) -> impl Iterator<Item = Door> {
        let doors: &[(Self, f32)] = match self {
            Self::Hideout => &[(Self::Arena, 0.0), (Self::Meadow, 1.0)],
            Self::Arena | Self::Rift | Self::Cavern | Self::Lair | Self::Plaza | Self::Ring => &[],
            Self::Meadow => &[(Self::Hideout, 2.7)],
            Self::Ruins => &[(Self::Summit, 0.0)],
            Self::Summit => &[(Self::Ruins, 2.7), (Self::Sanctum, 0.0), (Self::Hideout, -1.5)],
            Self::Sanctum => &[(Self::Summit, 2.7)],
        };
        let door = move |&(to, angle)| Door { to, position: self.centre() + forward(angle) * (self.radius() - 60.0) };
        doors.iter().map(door).chain((self == Self::Cavern).then_some(Door { to: Self::Hideout, position: EXIT }))
    }

    pub fn obstacles(self) -> impl Iterator<Item = Obstacle> {
        let obstacles: &[(f32, f32, f32)] = match self {
            Self::Meadow => {
                &[(-700.0, 100.0, 55.0), (820.0, 380.0, 55.0), (-420.0, 980.0, 55.0), (1050.0, -560.0, 55.0)]
            }
            Self::Ruins => {
                &[(-520.0, -250.0, 70.0), (520.0, -250.0, 70.0), (-520.0, 450.0, 70.0), (520.0, 450.0, 70.0)]
            }
            Self::Summit => &[(-640.0, 200.0, 110.0), (700.0, -120.0, 90.0)],
            Self::Plaza => &[
                (0.0, 0.0, 150.0),
                (-1100.0, -1100.0, 55.0),
                (1100.0, -1100.0, 55.0),
                (-1100.0, 1100.0, 55.0),
                (1100.0, 1100.0, 55.0),
            ],
            _ => &[],
        };
        obstacles.iter().map(move |&(x, z, radius)| Obstacle { position: self.centre() + Vec3::new(x, 0.0, z), radius })
    }

    /// Those of a plaza. A hideout's stand where its town has them.
    pub fn stations(self) -> impl Iterator<Item = (Thing, Vec3)> {
        let stations = [(Thing::Shop, 0.0), (Thing::Riftstone, 2.1), (Thing::Mirror, -2.1)];
        stations.into_iter().filter(move |_| self == Self::Plaza).map(|(thing, angle)| (thing, forward(angle) * 1550.0))
    }

    /// The enemies that roam it, in two packs.
    pub(crate) fn guards(self) -> &'static [(EnemyKind, u32)] {
        match self {
            Self::Meadow => &[(EnemyKind::Imp, 4)],
            Self::Ruins => &[(EnemyKind::Imp, 3), (EnemyKind::Wisp, 2)],
            Self::Summit => &[(EnemyKind::Brute, 2), (EnemyKind::Wisp, 2)],
            _ => &[],
        }
    }

    /// The nearest spot to `position` where an enemy of `radius` may be. It keeps to its side of the border.
    pub(crate) fn confine(self, position: Vec3, radius: f32) -> Vec3 {
        self.nearest_ground(position, radius, -radius)
    }

    /// The same for a hero, who may cross.
    pub(crate) fn confine_hero(self, position: Vec3) -> Vec3 {
        self.side_of(position).nearest_ground(position, HERO_RADIUS, f32::INFINITY)
    }

    fn nearest_ground(self, position: Vec3, radius: f32, beyond_border: f32) -> Vec3 {
        let stations = self.stations().map(|(_, position)| Obstacle { position, radius: THING_RADIUS });
        let obstacles = self.obstacles().chain(stations).chain((self == Self::Ruins).then_some(BEACON));
        let clear = obstacles.fold(position, |at, it| push_out(at, it.position, it.radius + radius));
        let in_disc = self.centre() + flat(clear - self.centre()).clamp_length_max(self.radius() - radius);
        let in_disc = in_disc.with_y(clear.y);
        let in_passage = self.in_passage(clear, radius, beyond_border);
        in_passage.filter(|it| it.distance_squared(clear) < in_disc.distance_squared(clear)).unwrap_or(in_disc)
    }
}
