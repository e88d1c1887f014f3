//! Things that grow, and the land itself.

use std::f32::consts::TAU;

use arena_game::forward;
use fastrand::Rng;
use glam::Vec3;

use crate::scene::ease::hump;
use crate::scene::mesh::Mesh::{Ball, Bell, Cone, Gem, Halo, Rock, Spire};
use crate::scene::pen::Pen;

const BARK: u32 = 0x86593c;
pub(super) const SNOW: u32 = 0xf6faff;

/// A broad-leaved tree, whose trunk has a `radius` at the ground.
pub(super) fn tree(pen: Pen, radius: f32, [dark, light]: [u32; 2], time: f32) {
    let trunk = pen.yielding(radius, 260.0);
    trunk.stand(Bell, radius, 60.0, BARK);
    trunk.stand(Bell, radius * 0.72, 290.0, BARK);
    let crown = pen.up(230.0).yielding(200.0, 290.0).roll((time * 1.1).sin() * 0.02);
    crown.put(Rock, [0.0, 165.0, 0.0], [150.0, 125.0, 150.0], light);
    for bough in 0..3 {
        crown.yaw(bough as f32 * TAU / 3.0).put(
            Rock,
            [0.0, 70.0 + bough as f32 * 14.0, 98.0],
            [120.0, 88.0, 115.0],
            dark,
        );
    }
}

pub(super) fn pine(pen: Pen, needles: u32, snowy: bool) {
    let pen = pen.yielding(130.0, 480.0);
    pen.stand(Bell, 28.0, 110.0, BARK);
    for (base, radius) in [(75.0, 145.0), (185.0, 112.0), (290.0, 78.0)] {
        let tier = pen.up(base).yaw(base);
        tier.stand(Spire, radius, 195.0, needles);
        if snowy {
            tier.up(55.0).stand(Spire, radius * 0.77, 145.0, SNOW);
        }
    }
}

pub(super) fn bush(pen: Pen, colour: u32) {
    pen.put(Rock, [0.0, 24.0, 0.0], [58.0, 46.0, 52.0], colour);
    pen.put(Rock, [52.0, 14.0, 14.0], [38.0, 32.0, 38.0], colour);
}

/// Low enough to walk through.
pub(super) fn tuft(pen: Pen, colour: u32, time: f32) {
    for blade in [-1.0_f32, 0.0, 1.0] {
        let lean = blade * 0.45 + (time * 2.0).sin() * 0.1;
        pen.at([-blade * 5.0, 0.0, 0.0]).roll(lean).stand(Cone, 4.0, 21.0 - blade.abs() * 5.0, colour);
    }
}

pub(super) fn flower(pen: Pen, colour: u32, time: f32) {
    let stem = pen.roll((time * 1.7).sin() * 0.15);
    stem.stand(Cone, 2.5, 22.0, 0x489844);
    stem.put(Ball, [0.0, 19.0, 0.0], [9.5, 3.0, 9.5], colour);
    stem.ball([0.0, 22.0, 0.0], 3.6, 0xffc830);
}

pub(super) fn boulder(pen: Pen, radius: f32, stone: u32, cap: u32) {
    let pen = pen.yielding(radius, radius * 1.3);
    pen.put(Rock, [0.0, radius * 0.3, 0.0], [radius * 1.05, radius, radius * 1.05], stone);
    pen.put(Rock, [0.0, radius * 0.98, 0.0], [radius * 0.78, radius * 0.38, radius * 0.78], cap);
}

pub(super) fn crystals(pen: Pen, radius: f32, colour: u32) {
    let pen = pen.yielding(radius, radius * 2.8).scale(radius);
    pen.put(Rock, Vec3::ZERO, [1.05, 0.5, 1.05], 0x747c9c);
    pen.up(-0.6).stand(Gem, 0.48, 3.4, colour);
    for shard in 0..4 {
        let foot = pen.yaw(shard as f32 * 1.6).at([0.0, -0.3, 0.25]).pitch(0.4);
        foot.tinted(0xffffff, 0.12 * shard as f32).stand(Gem, 0.3, 2.2 - shard as f32 * 0.25, colour);
    }
    pen.up(0.03).glow(0.5).flat(Halo, 2.2, colour);
}

/// A clump whose caps glow.
pub(super) fn mushrooms(pen: Pen, colour: u32, time: f32) {
    for (index, size) in [1.0, 0.65, 0.45].into_iter().enumerate() {
        let stalk = pen.yaw(index as f32 * 2.2).at(Vec3::Z * 55.0 * (1.0 - size)).pitch(0.6 * (1.0 - size)).scale(size);
        stalk.stand(Bell, 12.0, 72.0, 0xf0e8dc);
        stalk.up(64.0).bright().stand(Bell, 36.0, 18.0, colour);
        stalk.bright().tinted(0xffffff, 0.5).egg([0.0, 82.0, 0.0], [18.0, 6.0, 18.0], colour);
    }
    pen.up(1.5).glow(0.4 + (time * 1.5).sin() * 0.1).flat(Halo, 170.0, colour);
}

pub(super) fn mountain(pen: Pen, radius: f32, stone: u32) {
    pen.stand(Spire, radius, radius * 1.15, stone);
    pen.up(radius * 0.6).stand(Spire, radius * 0.5, radius * 0.58, SNOW);
}

pub(super) fn cloud(pen: Pen, colour: u32) {
    for (x, radius) in [(-380.0, 260.0), (0.0, 400.0), (420.0, 290.0)] {
        pen.bright().egg([x, radius * 0.3, 0.0], [radius * 1.3, radius * 0.5, radius * 0.5], colour);
    }
}

/// Specks that sink at `fall` centimetres a second, or rise if that is negative.
pub(super) fn drift(pen: Pen, rng: &mut Rng, count: u32, reach: f32, fall: f32, colour: u32, time: f32) {
    let ceiling = fall.abs() * 9.0;
    for _ in 0..count {
        let home = forward(rng.f32() * TAU) * reach * rng.f32().sqrt();
        let phase = rng.f32();
        let height = (phase - time * fall / ceiling).rem_euclid(1.0);
        let speck = pen.at(home + forward(time * 0.6 + phase * 40.0) * 45.0).up(10.0 + height * ceiling);
        speck.yielding(0.0, 0.0).sparkle(7.0 * hump(height, 0.0, 1.0).sqrt(), time + phase * 9.0, colour);
    }
}
