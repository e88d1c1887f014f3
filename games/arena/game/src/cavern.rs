//! A reality's cavern. It is made with 32-bit whole numbers alone, so one seed gives the same on every platform.

use fastrand::Rng;
use glam::Vec3;

use crate::terrain::digest;
use crate::{Cell, FlowField, Grid};

const REACH: i8 = 18;
const PITCH: f32 = 200.0;
/// Nine chambers lie this many cells apart, three by three.
const SPACING: i8 = 11;
const FIRST: Cell = Cell::new(0, -1);
/// The way home, in the first chamber.
pub(crate) const EXIT: Vec3 = Vec3::new(-560.0, 0.0, -2500.0);

#[derive(Clone, Debug, PartialEq)]
pub struct Cavern {
    pub grid: Grid,
    /// The middle of each, by the length of the walk from the first, where heroes arrive. The last has the gate.
    pub chambers: Vec<Cell>,
}

impl Cavern {
    pub fn new(seed: u32) -> Self {
        let mut digger = Digger { grid: Grid::new(REACH, PITCH, |_| true), rng: Rng::with_seed(seed.into()) };
        let mut dug = vec![(FIRST, digger.chamber(FIRST))];
        let on_map = |site: &Cell| site.x.abs() <= 1 && site.z.abs() <= 1;
        while dug.len() < 9 {
            // Mostly from the newest, which makes long ways and few dead ends.
            let (site, middle) = dug[dug.len() - 1 - digger.below(dug.len()) * digger.below(3).min(1)];
            let next = site.neighbours()[digger.below(4)];
            if on_map(&next) && dug.iter().all(|&(other, _)| other != next) {
                let other = digger.chamber(next);
                digger.tunnel(middle, other);
                dug.push((next, other));
            }
        }
        // One tunnel more may make a loop.
        let (site, middle) = dug[1 + digger.below(8)];
        let next = site.neighbours()[digger.below(4)];
        for &(_, other) in dug.iter().filter(|&&(other, _)| other == next) {
            digger.tunnel(middle, other);
        }

        let grid = digger.grid;
        let mut chambers = Vec::from_iter(dug.into_iter().map(|(_, middle)| middle));
        let from_start = FlowField::towards(&grid, chambers[0]);
        chambers.sort_by_key(|&middle| from_start.way(&grid, middle).map(|way| way.steps));
        Self { grid, chambers }
    }

    /// It leads to the lair.
    pub fn gate(&self) -> Vec3 {
        self.grid.centre(self.chambers[self.chambers.len() - 1])
    }

    /// To tell whether two machines have made the same.
    pub fn digest(&self) -> u32 {
        let cells = self.grid.cells().map(|cell| u8::from(self.grid.is_solid(cell)));
        digest(cells.chain(self.chambers.iter().flat_map(|cell| [cell.x as u8, cell.z as u8])))
    }
}

struct Digger {
    grid: Grid,
    rng: Rng,
}

impl Digger {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u32(..limit as u32) as usize
    }

    fn near(&mut self, cell: Cell, reach: i8) -> Cell {
        let [x, z] = [(); 2].map(|()| self.below(2 * reach as usize + 1) as i8 - reach);
        cell.plus(x, z)
    }

    fn hollow(&mut self, middle: Cell, squared_radius: i32) {
        let cells = middle.block(4).filter(|cell| cell.squared_distance(middle) <= squared_radius);
        for cell in cells {
            self.grid.open(cell);
        }
    }

    /// Each lobe overlaps the round middle, so a chamber is of one piece.
    fn chamber(&mut self, site: Cell) -> Cell {
        let regular = Cell::new(site.x * SPACING, site.z * SPACING);
        let middle = if site == FIRST { regular } else { self.near(regular, 1) };
        self.hollow(middle, if site == FIRST { 18 } else { 10 });
        for _ in 0..4 {
            let lobe = self.near(middle, 2);
            self.hollow(lobe, 5);
        }
        middle
    }

    fn tunnel(&mut self, mut at: Cell, to: Cell) {
        while at != to {
            let x = to.x - at.x;
            let z = to.z - at.z;
            let across = self.below((x.abs() + z.abs()) as usize) < x.unsigned_abs().into();
            at = if across { at.plus(x.signum(), 0) } else { at.plus(0, z.signum()) };
            self.hollow(at, 1);
        }
    }
}
