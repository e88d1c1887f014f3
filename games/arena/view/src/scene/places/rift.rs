//! The Survival Rift: a slab torn loose in a void, which breaks up further with each round.

use std::f32::consts::TAU;

use arena_game::{Place, ROUNDS, Stage, forward};
use fastrand::Rng;
use glam::Vec3;

use super::site::{Site, pick};
use crate::scene::ease::ramp;
use crate::scene::mesh::Mesh::{Beam, Gem, Halo, Rock, Spire, Square};
use crate::scene::pen::{Pen, mix};

const STONES: [u32; 2] = [0x584888, 0x6c5c9c];

/// From 0 before the first round to 1 in the last. It is spent once the rift is cleared.
pub(super) fn anger(stage: &Stage) -> f32 {
    if stage.progress.cleared { 0.0 } else { ramp(stage.progress.wave.into(), 0.0, ROUNDS.into()) }
}

pub(super) fn draw(site: Site, anger: f32, time: f32) {
    // Never so red that a crack could be taken for an enemy's warning.
    let light = mix(0xa878ff, 0xff70e8, anger);
    for index in 0..11 {
        let pen = site.pen.yaw(index as f32 * TAU / 11.0).at([0.0, 1.0, Place::Rift.radius() + 30.0]);
        crack(pen, &mut Rng::with_seed(index), 3.0 + anger * 7.0, light, time * (2.0 + anger * 4.0) + index as f32);
    }
    let rng = &mut Rng::with_seed(5);
    site.ring(44, 70.0, |pen, _, _| {
        let radius = 30.0 + rng.f32() * 25.0;
        let height = (50.0 + rng.f32().powi(3) * 170.0) * (1.0 + anger * 0.7);
        let fang = pen.yielding(radius + 25.0, height).up(-12.0).pitch(-0.1 - rng.f32() * 0.2);
        fang.stand(Spire, radius, height, pick(rng, STONES));
    });
    site.strew(34, 380.0..2300.0, |pen, rng| {
        let size = 40.0 + rng.f32() * 80.0;
        let phase = time * (0.5 + anger) + rng.f32() * 9.0;
        let isle = pen.up(size * 1.3 + rng.f32() * 330.0 + phase.sin() * 25.0).scale(size);
        let isle = isle.up(-1.3).yielding(1.1, 2.6).up(1.3).roll(phase.cos() * (0.05 + anger * 0.3));
        isle.stand(Spire, 0.95, -1.4, STONES[0]);
        isle.put(Rock, Vec3::ZERO, [1.1, 0.35, 1.1], 0x8c80b4);
        isle.bright().put(Gem, [0.2, 0.55, 0.0], [0.2, 0.6, 0.2], light);
    });
    site.ring(7, 2000.0, |pen, index, _| {
        tear(pen.up(420.0).roll(rng.f32() - 0.5).scale(0.7 + anger * 0.7), rng, light, time + index as f32);
    });
    site.strew(9, 300.0..1100.0, |pen, rng| {
        let wakes_at = rng.f32();
        let beat = time * 0.5 + rng.f32() * 9.0;
        if anger > wakes_at && beat.fract() < 0.18 {
            lightning(pen, &mut Rng::with_seed((beat * 24.0) as u64), light);
        }
    });
    site.pen.glow(0.15 + anger * 0.25).stand(Beam, Place::Rift.radius() + 240.0, 90.0 + anger * 90.0, light);
    site.stars(time);
    site.drift(40 + (anger * 90.0) as u32, -60.0, light, time);
}

/// Runs towards -z for a number of `joints`, and narrows as it goes.
fn crack(pen: Pen, rng: &mut Rng, joints: f32, light: u32, clock: f32) {
    let mut pen = pen.bright();
    let colour = mix(light, 0xffffff, 0.25 + 0.2 * clock.sin());
    for joint in 0..joints as u32 {
        let length = 80.0 + rng.f32() * 70.0;
        let width = 1.5 + (joints - joint as f32) * 0.9;
        let bend = (0.15 + rng.f32() * 0.55) * if joint % 2 == 0 { 1.0 } else { -1.0 };
        pen.yaw(bend).put(Square, Vec3::Z * -length / 2.0, [width, 0.01, length / 2.0 + width / 2.0], colour);
        if joint % 3 == 1 {
            pen.yaw(-bend * 2.0).put(Square, Vec3::Z * -length * 0.4, [width * 0.5, 0.01, length * 0.4], colour);
            pen.up(0.4).glow(0.3).flat(Halo, 130.0, light);
        }
        pen = pen.at(-forward(bend) * length);
    }
}

/// A jagged wound in the sky.
fn tear(pen: Pen, rng: &mut Rng, light: u32, time: f32) {
    pen.glow(0.6).pitch(TAU / 4.0).put(Halo, [0.0, -40.0, 0.0], [380.0, 0.01, 720.0], light);
    for step in -2..=2_i32 {
        let width = (85.0 - step.abs() as f32 * 27.0) * (1.0 + (time * 3.0 + step as f32).sin() * 0.1);
        let lean = (0.2 + rng.f32() * 0.25) * if step % 2 == 0 { 1.0 } else { -1.0 };
        let rent = pen.up(step as f32 * 170.0).roll(lean).bright();
        rent.put(Gem, Vec3::ZERO, [width, 210.0, 8.0], mix(light, 0xffffff, 0.55));
        rent.put(Gem, [0.0, 0.0, 20.0], [width * 0.6, 160.0, 8.0], 0x0c0620);
    }
}

fn lightning(pen: Pen, rng: &mut Rng, light: u32) {
    let pen = pen.yielding(40.0, 1000.0);
    let mut from = Vec3::ZERO;
    pen.up(2.0).glow(0.8).flat(Halo, 260.0, light);
    for joint in 1..=9 {
        let to = (forward(rng.f32() * TAU) * 55.0).with_y(joint as f32 * 110.0);
        pen.bright().line(from, to, 5.0, mix(light, 0xffffff, 0.7));
        from = to;
    }
}
