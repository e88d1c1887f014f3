//! The passage from the meadow to the ruins. The two share coordinates, and near their border both are loaded.

use glam::Vec3;

use crate::{Destination, Driver, Place, World, flat};

pub const PASSAGE_LENGTH: f32 = 1000.0;
pub const PASSAGE_HALF_WIDTH: f32 = 280.0;
/// The middle of the passage, which runs along z.
pub const BORDER: Vec3 = Vec3::new(0.0, 0.0, Place::Meadow.radius() + PASSAGE_LENGTH / 2.0);
pub(crate) const RUINS_CENTRE: Vec3 = Vec3::new(0.0, 0.0, BORDER.z + PASSAGE_LENGTH / 2.0 + Place::Ruins.radius());
/// From the border to where the passage's floor ends, well inside either rim.
const FLOOR_REACH: f32 = PASSAGE_LENGTH / 2.0 + 250.0;
const LOADS_WITHIN: f32 = 1100.0;
const UNLOADS_BEYOND: f32 = 1400.0;
/// A hero has crossed when they are this far past the border, so that a fight on the line does not swap at each step.
const CROSSED: f32 = 70.0;

impl Place {
    /// The place at the other end of the passage.
    pub fn neighbour(self) -> Option<Self> {
        match self {
            Self::Meadow => Some(Self::Ruins),
            Self::Ruins => Some(Self::Meadow),
            _ => None,
        }
    }

    /// This place, or its neighbour if `point` is across the border.
    pub fn side_of(self, point: Vec3) -> Self {
        self.neighbour().filter(|_| self.overstep(point) > 0.0).unwrap_or(self)
    }

    /// How far `point` is past this place's border; negative on its own side.
    pub(crate) fn overstep(self, point: Vec3) -> f32 {
        match self {
            Self::Meadow => point.z - BORDER.z,
            Self::Ruins => BORDER.z - point.z,
            _ => f32::NEG_INFINITY,
        }
    }

    /// The nearest spot to `point` in the passage for a body of `radius`, at most `beyond` the border.
    pub(crate) fn in_passage(self, point: Vec3, radius: f32, beyond: f32) -> Option<Vec3> {
        let outward = (self.neighbour()?.centre() - BORDER).z.signum();
        let along = self.overstep(point).clamp(-FLOOR_REACH, beyond.min(FLOOR_REACH));
        let side = PASSAGE_HALF_WIDTH - radius;
        Some(Vec3::new(point.x.clamp(-side, side), point.y, BORDER.z + along * outward))
    }
}

impl World {
    /// Loads the place across the border, or unloads it, and makes the first stage the one where the hero stands.
    pub(crate) fn watch_passage(&mut self) {
        let place = self.stage.destination.place;
        let hero = self.heroes.iter().find(|hero| hero.driver == Driver::Here);
        let Some((position, neighbour)) = hero.map(|hero| hero.position).zip(place.neighbour()) else {
            return;
        };
        let distance = flat(position - BORDER).length();
        let crossed = place.overstep(position) > CROSSED;
        if self.beside.is_none() && (crossed || distance < LOADS_WITHIN) {
            self.beside = Some(self.load(Destination { from: Some(place), ..neighbour.into() }));
        }
        match &mut self.beside {
            Some(beside) if crossed => {
                beside.bolts = std::mem::take(&mut self.stage.bolts);
                std::mem::swap(&mut self.stage, beside);
            }
            Some(beside) if distance > UNLOADS_BEYOND && beside.events.is_empty() => self.beside = None,
            _ => {}
        }
    }

    /// Loads the place across the border afresh.
    pub fn reload_beside(&mut self) {
        self.beside = self.beside.take().map(|stale| self.load(stale.destination));
    }
}
