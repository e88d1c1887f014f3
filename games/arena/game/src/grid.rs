//! Square cells that are open or solid: the cavern's rock and the town's walls.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::flat;

/// Counted from the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    pub x: i8,
    pub z: i8,
}

impl Cell {
    pub const fn new(x: i8, z: i8) -> Self {
        Self { x, z }
    }

    pub fn plus(self, x: i8, z: i8) -> Self {
        Self::new(self.x.saturating_add(x), self.z.saturating_add(z))
    }

    /// The four that share an edge with it.
    pub fn neighbours(self) -> [Self; 4] {
        [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| self.plus(x, z))
    }

    /// Itself and those up to `reach` away on either axis.
    pub fn block(self, reach: i8) -> impl Iterator<Item = Self> + Clone {
        (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| self.plus(x, z)))
    }

    pub(crate) fn squared_distance(self, other: Self) -> i32 {
        (i32::from(self.x) - i32::from(other.x)).pow(2) + (i32::from(self.z) - i32::from(other.z)).pow(2)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.x, self.z)
    }
}

/// All beyond its edge is solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    reach: i8,
    pitch: f32,
    solid: Vec<bool>,
}

impl Grid {
    /// It goes `reach` cells each way from the middle, and each is `pitch` wide.
    pub(crate) fn new(reach: i8, pitch: f32, solid: impl Fn(Cell) -> bool) -> Self {
        Self { reach, pitch, solid: Cell::new(0, 0).block(reach).map(solid).collect() }
    }

    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        Cell::new(0, 0).block(self.reach)
    }

    pub fn is_solid(&self, cell: Cell) -> bool {
        self.index(cell).is_none_or(|index| self.solid[index])
    }

    pub fn cell_at(&self, point: Vec3) -> Cell {
        Cell::new((point.x / self.pitch).round() as i8, (point.z / self.pitch).round() as i8)
    }

    pub fn centre(&self, cell: Cell) -> Vec3 {
        Vec3::new(cell.x.into(), 0.0, cell.z.into()) * self.pitch
    }

    /// How far one gets from `from` towards `to` before something solid.
    pub fn clip(&self, from: Vec3, to: Vec3) -> Vec3 {
        let steps = (flat(to - from).length() / self.pitch * 4.0).ceil().clamp(1.0, 1000.0);
        let along = |step: u32| from.lerp(to, step as f32 / steps);
        (1..=steps as u32).find(|&step| self.is_solid(self.cell_at(along(step)))).map_or(to, |step| along(step - 1))
    }

    /// The nearest spot to `position` where a body of `radius`, which is less than a cell, touches nothing solid.
    pub(crate) fn confine(&self, position: Vec3, radius: f32) -> Vec3 {
        let half = Vec3::new(self.pitch / 2.0, f32::INFINITY, self.pitch / 2.0);
        let nearest_in = |cell, point: Vec3, inset: f32| {
            point.clamp(self.centre(cell) - half + inset, self.centre(cell) + half - inset)
        };
        let mut position = position;
        if self.is_solid(self.cell_at(position)) {
            let spots = self.cells().filter(|&cell| !self.is_solid(cell)).map(|cell| nearest_in(cell, position, 1.0));
            position = spots.min_by(|a, b| a.distance(position).total_cmp(&b.distance(position))).unwrap_or(position);
        }
        let here = self.cell_at(position);
        // Edges before corners, or a body that slides along a wall would catch on each joint.
        for cell in here.neighbours().into_iter().chain(here.block(1)).filter(|&cell| self.is_solid(cell)) {
            let contact = nearest_in(cell, position, 0.0);
            if contact.distance_squared(position) < radius * radius {
                position = contact
                    + (position - contact).normalize_or((self.centre(here) - self.centre(cell)) / self.pitch) * radius;
            }
        }
        position
    }

    pub(crate) fn open(&mut self, cell: Cell) {
        if let Some(index) = self.index(cell) {
            self.solid[index] = false;
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.solid.len()
    }

    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        let side = 2 * self.reach as usize + 1;
        let along = |at: i8| usize::try_from(i32::from(at) + i32::from(self.reach)).ok().filter(|&it| it < side);
        Some(along(cell.z)? * side + along(cell.x)?)
    }
}
