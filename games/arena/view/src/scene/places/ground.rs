//! The ground of each place. Its pattern is flat polygons, which stay crisp and cost nothing per pixel.

use std::f32::consts::TAU;

use arena_game::{BORDER, Grid, PASSAGE_HALF_WIDTH, PASSAGE_LENGTH, Place, Stage, forward};
use fastrand::Rng;
use glam::{FloatExt, Vec3};

use super::cavern;
use super::palette::Palette;
use super::passage::STREAM_HALF_WIDTH;
use crate::scene::pen::{mix, rgb};

/// Beyond the thickest fog.
const EXTENT: f32 = 13_000.0;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(in crate::scene) struct GroundVertex {
    position: [f32; 3],
    colour: [f32; 3],
}

/// Triangles, the topmost first so that the depth test saves shading those below.
pub(in crate::scene) fn ground(stage: &Stage) -> Vec<GroundVertex> {
    let place = stage.destination.place;
    if place.neighbour().is_none() {
        return land(place, stage, 0.0);
    }
    let mut floor = Floor { vertices: Vec::new(), rng: Rng::with_seed(1), level: 0.0, centre: BORDER };
    floor.path();
    floor.stream();
    // Each land is squashed onto its own side of the stream.
    for (place, [from, to]) in [(Place::Meadow, [f32::MIN, BORDER.z]), (Place::Ruins, [BORDER.z, f32::MAX])] {
        floor.vertices.extend(land(place, stage, floor.level).into_iter().map(|mut vertex| {
            vertex.position[2] = vertex.position[2].clamp(from, to);
            vertex
        }));
    }
    floor.vertices
}

fn land(place: Place, stage: &Stage, level: f32) -> Vec<GroundVertex> {
    let mut floor =
        Floor { vertices: Vec::new(), rng: Rng::with_seed(place as u64 + 3), level, centre: place.centre() };
    let rim = place.radius();
    let palette = Palette::of(stage.destination.tier);
    match place {
        Place::Hideout => {
            floor.patches(70, rim * 1.6, 70.0, 0x6c9858);
            floor.patches(50, rim * 2.0, 170.0, 0x528050);
            floor.base(rim, 0x5e8c54, 0x3c684c);
        }
        Place::Arena | Place::Ring => {
            floor.emblem();
            floor.paving(330.0, 690.0, 120.0, 1.0, 0xdcc498);
            floor.paving(690.0, 750.0, 60.0, 1.0, 0x54949c);
            floor.paving(750.0, rim - 60.0, 114.0, 1.0, 0xd4b88c);
            floor.paving(rim - 60.0, rim + 20.0, 80.0, 1.0, 0xb87858);
            floor.patches(60, rim * 1.7, 110.0, 0xa88c6c);
            floor.base(rim, 0xa88c6c, 0xd0ac78);
        }
        Place::Plaza => {
            floor.paving(0.0, 400.0, 100.0, 1.0, 0x8cb4b4);
            floor.paving(400.0, 460.0, 60.0, 1.0, 0xe8c470);
            floor.paving(460.0, 1300.0, 140.0, 1.0, 0xd8c8ac);
            floor.paving(1300.0, 1380.0, 80.0, 1.0, 0xb87858);
            floor.paving(1380.0, rim + 20.0, 168.0, 1.0, 0xc8bca8);
            floor.patches(60, rim * 1.6, 170.0, 0x78be56);
            floor.base(rim, 0x988c7c, 0x62ac54);
        }
        Place::Meadow => {
            floor.trails(place, 44.0, 0xe8dcb8);
            floor.patches(260, rim * 1.3, 48.0, 0x9cd464);
            floor.patches(130, rim * 1.6, 170.0, 0x78be56);
            floor.base(rim, 0x86c85a, 0x62ac54);
        }
        Place::Ruins => {
            floor.patches(44, rim, 60.0, 0x78ac64);
            floor.paving(0.0, 130.0, 130.0, 1.0, 0x6ca8a0);
            floor.paving(130.0, 830.0, 140.0, 0.93, 0xb4bcc0);
            floor.paving(830.0, rim - 110.0, 140.0, 0.55, 0xa4b0b0);
            floor.paving(rim - 110.0, rim + 20.0, 130.0, 0.95, 0x989c90);
            floor.patches(90, rim * 1.9, 160.0, 0x68a05c);
            floor.base(rim, 0x588c5c, 0x4c8058);
        }
        Place::Summit => {
            floor.trails(place, 38.0, 0xa0accc);
            floor.patches(13, rim * 0.9, 120.0, 0xb4e0f4);
            floor.patches(110, rim * 1.6, 80.0, 0xf8fbff);
            floor.patches(60, rim * 1.9, 220.0, 0xdae4f6);
            floor.base(rim, 0xe8effc, 0xccd8f0);
        }
        Place::Sanctum => {
            floor.emblem();
            floor.paving(330.0, 620.0, 145.0, 1.0, 0x8880b4);
            floor.paving(620.0, 660.0, 40.0, 1.0, 0xe8c470);
            floor.paving(660.0, rim - 60.0, 143.0, 0.97, 0x746ca4);
            floor.paving(rim - 60.0, rim + 20.0, 80.0, 1.0, 0x54949c);
            floor.patches(70, rim * 2.2, 150.0, 0x9c9cd0);
            floor.base(rim, 0x403868, 0x7c7cb4);
        }
        Place::Rift => {
            floor.chequer([0.0, 147.0], 1, 10, [0xb8a8dc, 0x8070b4]);
            floor.paving(150.0, 750.0, 150.0, 0.94, 0x9894b4);
            floor.paving(750.0, rim - 100.0, 150.0, 0.7, 0x8880a8);
            floor.paving(rim - 100.0, rim + 20.0, 120.0, 0.9, 0x665890);
            floor.torn(rim + 25.0, 130.0, 0x585080);
            floor.torn(rim + 70.0, 190.0, 0xd890ff);
            floor.whirl(rim, 0x48208c);
            floor.base(rim, 0x140828, 0x140828);
        }
        Place::Cavern => {
            if let Some(cavern) = stage.cavern() {
                floor.hollows(&cavern.grid, palette);
            }
            floor.base(rim, palette.gloom, palette.gloom);
        }
        Place::Lair => {
            floor.chequer([0.0, 260.0], 1, 16, [0xf0f4ff, palette.crystal]);
            floor.chequer([260.0, 290.0], 1, 1, [0xe8c470; 2]);
            floor.chequer([290.0, rim - 90.0], 5, 32, [0xb8bcd8, mix(palette.floor, 0x9094b8, 0.5)]);
            floor.chequer([rim - 90.0, rim - 65.0], 1, 1, [0xe8c470; 2]);
            floor.paving(rim - 65.0, rim + 205.0, 135.0, 1.0, palette.rock);
            floor.base(rim + 210.0, palette.gloom, mix(palette.gloom, palette.rock, 0.3));
        }
    }
    floor.vertices
}

struct Floor {
    vertices: Vec<GroundVertex>,
    rng: Rng,
    level: f32,
    /// All else is measured from here.
    centre: Vec3,
}

impl Floor {
    /// Puts what follows below what came before.
    fn sink(&mut self) {
        self.level -= 0.3;
    }

    fn triangle(&mut self, corners: [Vec3; 3], colour: Vec3) {
        let vertex = |corner: Vec3| GroundVertex {
            position: (self.centre + corner).with_y(self.level).into(),
            colour: colour.into(),
        };
        self.vertices.extend(corners.map(vertex));
    }

    /// The part of a ring between two radii and two angles.
    fn sector(&mut self, [inner, outer]: [f32; 2], [from, to]: [f32; 2], colour: Vec3) {
        let steps = ((to - from) / 0.14).ceil();
        for step in 0..steps as u32 {
            let [a, b] = [step, step + 1].map(|edge| forward(from + (to - from) * edge as f32 / steps));
            self.triangle([a * inner, a * outer, b * outer], colour);
            self.triangle([a * inner, b * outer, b * inner], colour);
        }
    }

    fn blob(&mut self, centre: Vec3, radius: f32, wobble: f32, colour: Vec3) {
        let sides = (radius.sqrt() * 1.7) as u32;
        let phase = self.rng.f32() * TAU;
        let corner = |index: u32| {
            let angle = index as f32 * TAU / sides as f32;
            let swell = (angle * 2.0 + phase).sin() + 0.6 * (angle * 3.0 + phase * 5.0).sin();
            centre + forward(angle + phase) * radius * (1.0 + wobble * swell)
        };
        for side in 0..sides {
            self.triangle([centre, corner(side), corner(side + 1)], colour);
        }
    }

    /// Blobs of about `size` within `reach` of the centre. They share one colour, so overlaps cannot flicker.
    fn patches(&mut self, count: u32, reach: f32, size: f32, colour: u32) {
        self.sink();
        for _ in 0..count {
            let centre = forward(self.rng.f32() * TAU) * reach * self.rng.f32().sqrt();
            let radius = size * (0.55 + 0.7 * self.rng.f32());
            self.blob(centre, radius, 0.16, rgb(colour));
        }
    }

    /// Stepping stones from the middle to each way out.
    fn trails(&mut self, place: Place, size: f32, colour: u32) {
        for end in place.doors().map(|door| door.position).chain(place.neighbour().map(|_| BORDER)) {
            let (along, length) = (end - self.centre).normalize_and_length();
            for step in 1..=(length / (size * 2.5)) as u32 {
                let out = step as f32 * size * 2.5;
                let bend = (out / length * TAU).sin() * 70.0 + if step % 2 == 0 { 20.0 } else { -20.0 };
                let colour = rgb(colour) * (0.93 + 0.1 * self.rng.f32());
                self.blob(along * out + along.cross(Vec3::Y) * bend, size, 0.12, colour);
            }
            self.sink();
        }
    }

    fn slab(&mut self, centre: Vec3, [x, z]: [f32; 2], colour: Vec3) {
        let [a, b, c, d] = [(-x, -z), (-x, z), (x, z), (x, -z)].map(|(x, z)| centre + Vec3::new(x, 0.0, z));
        self.triangle([a, b, c], colour);
        self.triangle([a, c, d], colour);
    }

    /// The passage's flagstones, which go from sandy to grey.
    fn path(&mut self) {
        let [across, along] = [(PASSAGE_HALF_WIDTH + 10.0) / 5.0, (PASSAGE_LENGTH / 2.0 + 30.0) / 11.0];
        for (row, column) in (-5..=5).flat_map(|row| (-2..=2).map(move |column| (row as f32, column as f32))) {
            let colour = rgb(0xe8dcb8).lerp(rgb(0xa4b0b0), 0.5 + row / 10.0) * (0.94 + 0.11 * self.rng.f32());
            self.slab(Vec3::new(column * across, 0.0, row * along) * 2.0, [across - 2.5, along - 2.5], colour);
        }
        self.sink();
        self.slab(Vec3::ZERO, [across * 5.0, along * 11.0], rgb(0x848c74));
    }

    /// Its glints, its water and its banks, in lengths short enough for the fog.
    fn stream(&mut self) {
        for (half, colour) in [(4.0, 0xd0f4fc), (STREAM_HALF_WIDTH, 0x58b4e0), (STREAM_HALF_WIDTH + 28.0, 0xd8cca0)] {
            self.sink();
            for step in -60..=60 {
                let centre = Vec3::X * step as f32 * 200.0;
                if half < STREAM_HALF_WIDTH {
                    let aside = Vec3::Z * (self.rng.f32() - 0.5) * STREAM_HALF_WIDTH * 1.5;
                    self.slab(centre + aside, [45.0, half], rgb(colour));
                } else {
                    self.slab(centre, [100.0, half], rgb(colour));
                }
            }
        }
        self.sink();
    }

    /// Rings of flagstones, of which a share is `kept`.
    fn paving(&mut self, inner: f32, outer: f32, course: f32, kept: f32, colour: u32) {
        const JOINT: f32 = 2.5;
        self.sink();
        let rings = ((outer - inner) / course).round();
        let width = (outer - inner) / rings;
        for ring in 0..rings as u32 {
            let near = inner + ring as f32 * width;
            let middle = near + width / 2.0;
            let stones = (middle * TAU / (course * 1.4)).round();
            let first = self.rng.f32();
            for stone in 0..stones as u32 {
                let [from, to] = [stone, stone + 1].map(|edge| first + edge as f32 * TAU / stones);
                let colour = rgb(colour) * (0.94 + 0.11 * self.rng.f32());
                if self.rng.f32() < kept {
                    self.sector(
                        [near + JOINT, near + width - JOINT],
                        [from + JOINT / middle, to - JOINT / middle],
                        colour,
                    );
                }
            }
        }
    }

    /// A disc whose edge is ripped into teeth up to `tooth` long.
    fn torn(&mut self, radius: f32, tooth: f32, colour: u32) {
        const CORNERS: usize = 96;
        self.sink();
        // The same rips each time, so that one disc outlines another.
        let mut rng = Rng::with_seed(9);
        let corners: [Vec3; CORNERS] = std::array::from_fn(|index| {
            forward(index as f32 * TAU / CORNERS as f32) * (radius + tooth * rng.f32() * [0.3, 1.0][index % 2])
        });
        for index in 0..CORNERS {
            self.triangle([Vec3::ZERO, corners[index], corners[(index + 1) % CORNERS]], rgb(colour));
        }
    }

    /// Spiral arms from the rim outwards.
    fn whirl(&mut self, rim: f32, colour: u32) {
        self.sink();
        for (arm, step) in (0..9).flat_map(|arm| (0..24).map(move |step| (arm as f32, step as f32))) {
            let at = |step: f32, side: f32| forward(arm * TAU / 9.0 + step * 0.13 + side) * rim * 1.07_f32.powf(step);
            self.triangle([at(step, 0.0), at(step + 1.0, 0.0), at(step + 1.0, 0.25)], rgb(colour));
            self.triangle([at(step, 0.0), at(step + 1.0, 0.25), at(step, 0.25)], rgb(colour));
        }
    }

    /// Polished tiles, with no joints.
    fn chequer(&mut self, [inner, outer]: [f32; 2], rings: usize, spokes: usize, colours: [u32; 2]) {
        self.sink();
        for (ring, spoke) in (0..rings).flat_map(|ring| (0..spokes).map(move |spoke| (ring, spoke))) {
            // A little too wide, or the chords of neighbouring rings would leave slits.
            let radii = [ring, ring + 1].map(|edge| (inner - 3.0).max(0.0).lerp(outer, edge as f32 / rings as f32));
            let angles = [spoke, spoke + 1].map(|edge| TAU * edge as f32 / spokes as f32);
            self.sector(radii, angles, rgb(colours[(ring + spoke) % 2]));
        }
    }

    /// A cavern's floor, which runs on under the nearest rock, and darkens there.
    fn hollows(&mut self, grid: &Grid, palette: Palette) {
        let open = || grid.cells().filter(|&cell| !grid.is_solid(cell));
        let pale = mix(palette.floor, 0xffffff, 0.13);
        let dark = mix(palette.floor, palette.rock, 0.35);
        for (share, size, colour) in [(0.5, 22.0, pale), (0.12, 60.0, palette.moss), (0.4, 95.0, dark)] {
            for cell in open() {
                let spot = grid.centre(cell) + forward(self.rng.f32() * TAU) * 80.0;
                if self.rng.f32() < share {
                    let radius = size * (0.6 + 0.7 * self.rng.f32());
                    self.blob(spot, radius, 0.16, rgb(colour));
                }
            }
            self.sink();
        }
        for cell in grid.cells() {
            let colour = match cavern::depth(grid, cell) {
                Some(0 | 1) => palette.floor,
                Some(_) => mix(palette.rock, palette.gloom, 0.6),
                None => continue,
            };
            self.slab(grid.centre(cell), [grid.pitch() / 2.0; 2], rgb(colour));
        }
    }

    /// The sun in the middle of the arena.
    fn emblem(&mut self) {
        self.sector([0.0, 80.0], [0.0, TAU], rgb(0xf4d078));
        self.sector([80.0, 96.0], [0.0, TAU], rgb(0x3c7480));
        self.sink();
        for ray in 0..12 {
            let angle = ray as f32 * TAU / 12.0;
            let tip = forward(angle) * if ray % 2 == 0 { 265.0 } else { 200.0 };
            for (side, colour) in [(-1.0, 0xf4d078), (1.0, 0xdcac58)] {
                self.triangle([Vec3::ZERO, forward(angle + side * TAU / 24.0) * 120.0, tip], rgb(colour));
            }
        }
        self.sink();
        self.sector([0.0, 275.0], [0.0, TAU], rgb(0xb0a498));
        self.sector([275.0, 295.0], [0.0, TAU], rgb(0x54949c));
        self.sector([295.0, 327.0], [0.0, TAU], rgb(0xf0e0b8));
    }

    /// What lies under the rest, in rings narrow enough for the fog to be worked out per vertex.
    fn base(&mut self, rim: f32, inside: u32, outside: u32) {
        self.sink();
        for ring in 0..4 {
            self.sector([ring, ring + 1].map(|edge| rim * edge as f32 / 4.0), [0.0, TAU], rgb(inside));
        }
        let mut inner = rim;
        while inner < EXTENT {
            self.sector([inner, inner * 1.3], [0.0, TAU], rgb(outside));
            inner *= 1.3;
        }
    }
}
