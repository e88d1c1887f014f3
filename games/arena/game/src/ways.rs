//! How far it is from one point to another, at the least, for something that cannot pass through rock.

use std::cell::OnceCell;

use glam::Vec3;

use crate::{FlowField, Stage, flat};

/// Rounding, and a hero who has just been shoved, can be this far off the ground.
const GROUND_LEEWAY: f32 = 60.0;

/// The ways from one point. The cavern is searched at most once, and only when rock is in the way.
pub(crate) struct Ways<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) from: Vec3,
    field: OnceCell<FlowField>,
}

impl<'a> Ways<'a> {
    pub(crate) fn new(stage: &'a Stage, from: Vec3) -> Self {
        Self { stage, from, field: OnceCell::new() }
    }

    /// It is infinite if there is no way.
    pub(crate) fn to(&self, to: Vec3) -> f32 {
        let straight = self.from.distance(to);
        let Some(cavern) = self.stage.cavern().filter(|_| !self.stage.sees(self.from, to)) else {
            return straight;
        };
        let grid = &cavern.grid;
        // So short a step can only have cut a corner. A player could ask about thousands of those a second.
        if straight < grid.pitch() / 2.0 {
            return straight;
        }
        let field = self.field.get_or_init(|| FlowField::towards(grid, grid.cell_at(self.from)));
        let Some(way) = field.way(grid, grid.cell_at(to)) else {
            return f32::INFINITY;
        };
        // Its steps go along the grid and from the middle of each cell, and a hero's do neither.
        let around = f32::from(way.steps.saturating_sub(2)) * grid.pitch() / std::f32::consts::SQRT_2;
        around.max(straight)
    }
}

impl Stage {
    /// How far a hero has to walk between two points, at the least. It is infinite if they cannot.
    pub fn way(&self, from: Vec3, to: Vec3) -> f32 {
        let [from, to] = [from, to].map(flat);
        if self.confine_hero(to).distance(to) > GROUND_LEEWAY {
            return f32::INFINITY;
        }
        Ways::new(self, from).to(to)
    }
}
