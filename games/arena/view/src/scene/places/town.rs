//! The hideout's town, cell by cell.

use std::f32::consts::{FRAC_PI_2, TAU};

use arena_game::{Cell, Piece, THING_RADIUS, TOWN_PITCH, Thing, Town, facing_of, forward};
use fastrand::Rng;
use glam::Vec3;

use super::site::{cell_rng, pick};
use super::{fixtures, nature, stations};
use crate::scene::mesh::Mesh::{Rock, Square};
use crate::scene::pen::{Pen, mix};

const HALF: f32 = TOWN_PITCH / 2.0;
const CLOTHS: [u32; 3] = [0x48a0a8, 0xe06050, 0x8868c8];

pub(super) fn draw(pen: Pen, town: &Town, time: f32) {
    for &Piece { thing, at, turns } in town.pieces() {
        let Some(cell) = at else {
            continue;
        };
        let centre = town.centre(cell);
        let rng = &mut cell_rng(cell, thing as u32);
        let square = pen.at(centre).yaw(f32::from(turns) * FRAC_PI_2);
        let time = time + rng.f32() * 9.0;
        // Square to the grid, and as nearly towards the middle as that allows.
        let pen = square.yaw((facing_of(-centre) / FRAC_PI_2).round() * FRAC_PI_2);
        match thing {
            Thing::Path => path(square, rng),
            Thing::Planks => planks(square, rng),
            Thing::Flowers => flowers(square, rng, time),
            Thing::Wall => wall(square, rng, town, cell),
            Thing::Shop => stations::shop(pen, time),
            Thing::Mirror => stations::mirror(pen, time),
            Thing::Riftstone => stations::riftstone(pen, time),
            Thing::Workbench => stations::workbench(pen.stretch([1.1, 1.2, 1.2])),
            Thing::Campfire => fixtures::campfire(pen, THING_RADIUS + 6.0, time),
            Thing::Tent => fixtures::tent(pen.scale(0.72), THING_RADIUS / 0.66, pick(rng, CLOTHS), time),
            Thing::Lantern => {
                pen.put(Rock, Vec3::ZERO, [38.0, 22.0, 38.0], 0x8c8898);
                fixtures::lantern(pen, time);
            }
            Thing::Tree => {
                let leaves = pick(rng, [[0x48a050, 0x68bc54], [0xf098b4, 0xffbcd0], [0xc87838, 0xe8a040]]);
                nature::tree(pen.yaw(rng.f32() * TAU).stretch([0.55, 0.7, 0.55]), THING_RADIUS * 1.2, leaves, time);
            }
            Thing::Banner => fixtures::banner(pen, pick(rng, CLOTHS), time),
            Thing::Fountain => fixtures::fountain(pen, time),
        }
    }
}

/// Tiles have two layers, both below the glows and marks that are drawn on the ground.
fn bed(pen: Pen, colour: u32) {
    pen.up(0.5).flat(Square, HALF, colour);
}

fn inlay(pen: Pen, [x, z]: [f32; 2], [half_x, half_z]: [f32; 2], colour: u32) {
    pen.put(Square, [x, 1.0, z], [half_x - 2.0, 0.01, half_z - 2.0], colour);
}

fn path(pen: Pen, rng: &mut Rng) {
    bed(pen, 0x746868);
    for row in [-1.0, 0.0, 1.0] {
        let joint = (rng.f32() - 0.5) * HALF;
        for edge in [-HALF, HALF] {
            let half = [(edge - joint).abs() / 2.0, HALF / 3.0];
            inlay(pen, [(edge + joint) / 2.0, row * TOWN_PITCH / 3.0], half, mix(0xa8a098, 0xc8c0b0, rng.f32()));
        }
    }
}

fn planks(pen: Pen, rng: &mut Rng) {
    bed(pen, 0x54382c);
    for board in -2..=2 {
        inlay(pen, [board as f32 * TOWN_PITCH / 5.0, 0.0], [HALF / 5.0, HALF], mix(0xa87444, 0xc8945c, rng.f32()));
    }
}

fn flowers(pen: Pen, rng: &mut Rng, time: f32) {
    bed(pen, 0x705440);
    inlay(pen, [0.0; 2], [HALF - 5.0; 2], 0x3c7848);
    for index in 0..9 {
        let spot = Vec3::new((index % 3 - 1) as f32, 0.0, (index / 3 - 1) as f32) * 44.0;
        let petals = pick(rng, [0xffffff, 0xff98b8, 0xffe868, 0xb8b0ff]);
        nature::flower(pen.at(spot + forward(rng.f32() * TAU) * 9.0).stretch([1.5, 1.1, 1.5]), petals, time + spot.x);
    }
}

/// Its coping runs on into each wall beside it, and the sides that are left show their stones.
fn wall(pen: Pen, rng: &mut Rng, town: &Town, cell: Cell) {
    const COPING: u32 = 0xd8d0c8;
    const INSET: f32 = 14.0;
    pen.cube([0.0, 32.0, 0.0], [HALF, 32.0, HALF], 0x8c8494);
    pen.cube([0.0, 71.0, 0.0], [HALF - INSET, 7.0, HALF - INSET], COPING);
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        pen.cube([x * 28.0, 79.0, z * 28.0], [25.0, 3.0, 25.0], mix(0xb4acb8, 0xe8e0d4, rng.f32()));
    }
    for beside in cell.neighbours() {
        let side = pen.yaw(facing_of(town.centre(beside) - town.centre(cell)));
        if town.pieces().contains(&Piece::new(Thing::Wall, Some(beside))) {
            side.cube([0.0, 71.0, HALF - INSET / 2.0], [HALF - INSET, 7.0, INSET / 2.0], COPING);
            continue;
        }
        for (x, y, half) in
            [(-37.0, 16.0, 34.0), (37.0, 16.0, 34.0), (-50.0, 47.0, 22.0), (0.0, 47.0, 22.0), (50.0, 47.0, 22.0)]
        {
            side.cube([x, y, HALF], [half, 13.0, 2.5], mix(0xa49cac, 0xc4c0c8, rng.f32()));
        }
    }
}
