//! A reality's cavern: the rock around its open cells, what grows there, and the gate to the lair.

use std::f32::consts::TAU;

use arena_game::{Cell, DOOR_RADIUS, Grid, Stage, facing_of};
use fastrand::Rng;
use glam::Vec3;

use super::lair::looking_glass;
use super::nature;
use super::palette::Palette;
use super::site::cell_rng;
use crate::scene::ease::hump;
use crate::scene::mesh::Mesh::{Beam, Column, Gem, Halo, Rock, Spire, Wave};
use crate::scene::pen::{Pen, mix};
use crate::scene::spells::circle;

/// It ends deep in the fog.
const SIGHT: f32 = 2500.0;

pub(super) fn draw(pen: Pen, stage: &Stage, time: f32) {
    let Some(cavern) = stage.cavern() else {
        return;
    };
    let grid = &cavern.grid;
    let palette = Palette::of(stage.destination.tier);
    for cell in grid.cells() {
        let pen = pen.at(grid.centre(cell));
        let nearness = pen.nearness(SIGHT);
        if nearness == 0.0 {
            continue;
        }
        // Far rock rises out of the ground rather than pops up.
        let pen = pen.stretch([1.0, nearness.max(0.01), 1.0]);
        let rng = &mut cell_rng(cell, stage.destination.seed);
        match depth(grid, cell) {
            Some(0) => litter(pen, rng, palette, time),
            Some(1) => ledge(pen, rng, palette, way_in(grid, cell), time),
            Some(_) => crag(pen, rng, palette),
            None => {}
        }
    }
    let gate_pen = pen.at(cavern.gate());
    let open = stage.open_gate().is_some();
    if gate_pen.nearness(SIGHT) > 0.0 {
        gate(gate_pen, palette, open, time);
    }
    if open {
        // Seen from all over the cavern.
        gate_pen.yielding(DOOR_RADIUS, 1600.0).glow(0.3).stand(Beam, DOOR_RADIUS * 0.55, 1600.0, palette.crystal);
    }
}

/// How many cells it lies into the rock: 0 if it is open, and `None` if it is too deep to be drawn.
pub(super) fn depth(grid: &Grid, cell: Cell) -> Option<i8> {
    (0..=2).find(|&reach| cell.block(reach).any(|near| !grid.is_solid(near)))
}

/// The facing from a solid cell to an open one that shares an edge with it.
fn way_in(grid: &Grid, cell: Cell) -> Option<f32> {
    let open = cell.neighbours().into_iter().find(|&beside| !grid.is_solid(beside))?;
    Some(facing_of(grid.centre(open) - grid.centre(cell)))
}

/// What lies in an open cell, all low enough to walk through.
fn litter(pen: Pen, rng: &mut Rng, palette: Palette, time: f32) {
    let pen = pen.yaw(rng.f32() * TAU).at(Vec3::Z * rng.f32() * 80.0);
    match rng.u8(..10) {
        0 | 1 => pen.put(Rock, Vec3::ZERO, [17.0, 10.0, 13.0], palette.rock),
        2 => pen.roll(0.3).bright().put(Gem, Vec3::ZERO, [8.0, 20.0, 8.0], palette.crystal),
        3 | 4 => {
            let age = (time * 0.15 + rng.f32()).fract();
            pen.up(20.0 + age * 240.0).yielding(0.0, 0.0).sparkle(8.0 * hump(age, 0.0, 1.0), time, palette.fungus);
        }
        _ => {}
    }
}

/// Rock that a hero can stand against, so it is low enough to see them over.
fn ledge(pen: Pen, rng: &mut Rng, palette: Palette, way_in: Option<f32>, time: f32) {
    let turned = pen.yaw(rng.f32() * TAU);
    let height = 74.0 + rng.f32() * 34.0;
    turned.put(Rock, [0.0, 8.0, 0.0], [136.0, height, 136.0], mix(palette.rock, palette.gloom, rng.f32() * 0.2));
    let lump = turned.at([0.0, 30.0, 55.0]).pitch(0.5);
    lump.put(Rock, Vec3::ZERO, [70.0, height - 10.0, 62.0], mix(palette.rock, 0xffffff, 0.05 + rng.f32() * 0.15));
    let Some(facing) = way_in else {
        return stalagmite(turned, 58.0, 170.0 + rng.f32() * 130.0, palette.rock);
    };
    let foot = pen.yaw(facing).at([rng.f32() * 100.0 - 50.0, 0.0, 95.0]);
    match rng.u8(..12) {
        // Set back, because nothing yields that is right beside the hero.
        0 | 1 => nature::crystals(pen.up(height - 22.0), 38.0 + rng.f32() * 14.0, palette.crystal),
        2 | 3 => nature::mushrooms(foot.at(Vec3::Z * 25.0), palette.fungus, time + rng.f32() * 9.0),
        4 | 5 => {
            stalagmite(turned.at(Vec3::Z * 30.0), 42.0, 150.0 + rng.f32() * 70.0, mix(palette.rock, palette.floor, 0.5))
        }
        6 | 7 => turned.put(Rock, [0.0, height - 8.0, 0.0], [88.0, 22.0, 80.0], palette.moss),
        _ => foot.put(Rock, Vec3::ZERO, [46.0, 36.0, 36.0], palette.rock),
    }
}

/// The taller rock behind a ledge.
fn crag(pen: Pen, rng: &mut Rng, palette: Palette) {
    let pen = pen.yaw(rng.f32() * TAU);
    let height = 150.0 + rng.f32() * 110.0;
    let stone = mix(palette.rock, palette.gloom, 0.1 + rng.f32() * 0.25);
    pen.yielding(150.0, height + 20.0).put(Rock, [0.0, 20.0, 0.0], [165.0, height, 165.0], stone);
    match rng.u8(..9) {
        0 | 1 => stalagmite(pen, 105.0, 480.0 + rng.f32() * 300.0, stone),
        2 => pen.yielding(90.0, height + 170.0).up(height).roll(0.25).bright().put(
            Gem,
            Vec3::ZERO,
            [40.0, 160.0, 40.0],
            mix(palette.crystal, stone, 0.3),
        ),
        _ => {}
    }
}

fn stalagmite(pen: Pen, radius: f32, height: f32, stone: u32) {
    pen.yielding(radius, height).stand(Spire, radius, height, stone);
}

/// A mirror that hangs over a dais. It faces the eye, since heroes come from any side.
fn gate(pen: Pen, palette: Palette, open: bool, time: f32) {
    let (light, pace) = if open { (mix(palette.crystal, 0xffffff, 0.3), 1.5) } else { (0x302c48, 0.3) };
    pen.stand(Column, DOOR_RADIUS + 55.0, 1.0, palette.gloom);
    circle(pen.up(1.6).yaw(time * pace * 0.4).film(1.0), DOOR_RADIUS + 30.0, if open { light } else { palette.rock });
    let hung = pen.yielding(DOOR_RADIUS, 400.0).tinted(0x141028, if open { 0.0 } else { 0.6 });
    looking_glass(
        hung.up(40.0 + (time * 1.3).sin() * 8.0).facing_eye().scale(1.25),
        light,
        if open { time } else { 0.0 },
    );
    for shard in 0..6 {
        let orbit =
            hung.yaw(shard as f32 * TAU / 6.0 - time * pace).at([0.0, 150.0 + (shard % 2) as f32 * 110.0, 135.0]);
        orbit.bright().put(Gem, Vec3::ZERO, [12.0, 30.0, 12.0], light);
    }
    if open {
        pen.up(2.0).glow(0.8).flat(Halo, 420.0, palette.crystal);
        pen.up(200.0).halo(280.0, 0.5, palette.crystal);
        let age = (time * 0.6).fract();
        pen.up(2.5).glow(hump(age, 0.0, 1.0)).flat(Wave, 380.0 - 270.0 * age, light);
    }
}
