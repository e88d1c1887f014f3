//! One search from many goals at once, which tells every cell the way to the nearest.

use std::collections::VecDeque;

use glam::Vec3;

use crate::{Cell, Grid, flat};

/// The way from somewhere to the nearest goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    /// Its length, in cells.
    pub steps: u16,
    /// Which goal, in the order given.
    pub goal: usize,
}

/// It is for one grid.
#[derive(Clone, Debug, Default)]
pub struct FlowField {
    goals: Vec<Cell>,
    ways: Vec<Option<Way>>,
    frontier: VecDeque<(Cell, Way)>,
}

impl FlowField {
    pub fn towards(grid: &Grid, goal: Cell) -> Self {
        let mut field = Self::default();
        field.aim(grid, [goal].into_iter());
        field
    }

    /// Searches again, unless the goals are in the same cells as before.
    pub fn aim(&mut self, grid: &Grid, goals: impl Iterator<Item = Cell> + Clone) {
        if self.goals.iter().copied().eq(goals.clone()) {
            return;
        }
        self.goals.clear();
        self.goals.extend(goals);
        self.ways.clear();
        self.ways.resize(grid.len(), None);
        self.frontier.extend(self.goals.iter().enumerate().map(|(goal, &cell)| (cell, Way { steps: 0, goal })));
        while let Some((cell, way)) = self.frontier.pop_front() {
            if let Some(index) = grid.index(cell).filter(|&index| self.ways[index].is_none() && !grid.is_solid(cell)) {
                self.ways[index] = Some(way);
                self.frontier.extend(cell.neighbours().map(|next| (next, Way { steps: way.steps + 1, ..way })));
            }
        }
    }

    /// `None` where no goal can be reached.
    pub fn way(&self, grid: &Grid, from: Cell) -> Option<Way> {
        *self.ways.get(grid.index(from)?)?
    }

    /// Which way to walk. It cuts no corner.
    pub fn heading(&self, grid: &Grid, from: Vec3) -> Vec3 {
        let here = grid.cell_at(from);
        let is_clear = |to: &Cell| !grid.is_solid(Cell::new(here.x, to.z)) && !grid.is_solid(Cell::new(to.x, here.z));
        let next = here.block(1).filter(is_clear).filter_map(|to| Some((self.way(grid, to)?.steps, to))).min();
        next.map_or(Vec3::ZERO, |(_, to)| flat(grid.centre(to) - from).normalize_or_zero())
    }
}
