//! The stonework of the arena and the ruins. Whatever has a front faces z.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::Vec3;

use super::fixtures::{FIRE, flame};
use crate::scene::mesh::Mesh::{Bell, Column, Cone, Gem, Halo, Rock, Spire};
use crate::scene::pen::Pen;

const SANDSTONE: u32 = 0xe8d0a4;
const TERRACOTTA: u32 = 0xc08860;
const WEATHERED: u32 = 0xd0d0c8;
const MOSS: u32 = 0x74a054;

/// A length of the arena's low wall, along x.
pub(super) fn wall(pen: Pen, length: f32) {
    pen.cube([0.0, 25.0, 0.0], [length / 2.0, 25.0, 22.0], TERRACOTTA);
    pen.cube([0.0, 56.0, 0.0], [length / 2.0 - 2.0, 7.0, 28.0], SANDSTONE);
}

pub(super) fn pillar(pen: Pen, banner: u32, time: f32) {
    let pen = pen.yielding(65.0, 480.0);
    pen.cube([0.0, 40.0, 0.0], [54.0, 40.0, 54.0], TERRACOTTA);
    pen.stand(Column, 40.0, 400.0, SANDSTONE);
    pen.cube([0.0, 410.0, 0.0], [54.0, 14.0, 54.0], TERRACOTTA);
    pen.up(424.0).stand(Spire, 44.0, 60.0, 0x54949c);
    pen.cube([0.0, 372.0, 48.0], [52.0, 5.0, 5.0], 0xf6c445);
    let cloth = pen.at([0.0, 370.0, 50.0]).pitch(-0.07 - (time * 1.8).sin() * 0.05);
    cloth.cube([0.0, -90.0, 0.0], [42.0, 90.0, 2.0], banner);
    cloth.up(-180.0).stretch([1.0, 1.0, 0.05]).stand(Cone, 42.0, -48.0, banner);
    cloth.put(Gem, [0.0, -100.0, 2.0], [24.0, 38.0, 4.0], 0xf6c445);
}

pub(super) fn brazier(pen: Pen, time: f32) {
    let pen = pen.yielding(45.0, 220.0);
    pen.cube([0.0, 42.0, 0.0], [36.0, 42.0, 36.0], SANDSTONE);
    pen.up(84.0).stand(Bell, 24.0, 22.0, 0x54485c);
    pen.up(132.0).stand(Bell, 44.0, -30.0, 0x54485c);
    flame(pen.up(126.0), 27.0, time, FIRE);
}

/// A stepped tower with a bowl of logs on top.
pub(super) fn beacon(pen: Pen, radius: f32, lit: bool, time: f32) {
    let (glow, reach) = if lit { (FIRE[0], 5.0) } else { (0x80f0d8, 2.8) };
    pen.up(2.0).glow(0.5 + (time * 3.0).sin() * 0.1).flat(Halo, radius * reach, glow);
    let pen = pen.yielding(radius, 420.0);
    pen.stand(Column, radius, 34.0, 0x989c90);
    pen.stand(Column, radius * 0.8, 70.0, WEATHERED);
    pen.stand(Column, radius * 0.52, 210.0, 0xb8bcb8);
    pen.up(186.0).stand(Column, radius * 0.62, 14.0, 0xf6c445);
    pen.up(262.0).stand(Bell, radius, -58.0, 0x54485c);
    for quarter in 0..4 {
        let side = pen.yaw(quarter as f32 * PI / 2.0);
        side.bright().put(Gem, [0.0, 130.0, radius * 0.5], [12.0, 28.0, 7.0], glow);
        side.line(Vec3::new(0.0, 258.0, radius * 0.7), Vec3::new(0.0, 318.0, 4.0), 10.0, 0x5c3828);
    }
    if lit {
        flame(pen.up(262.0), 68.0, time, FIRE);
    }
}

/// A dark needle, with a gem that floats above it.
pub(super) fn obelisk(pen: Pen, time: f32) {
    let pen = pen.yielding(70.0, 620.0);
    pen.cube([0.0, 36.0, 0.0], [58.0, 36.0, 58.0], 0x585088);
    pen.cube([0.0, 250.0, 0.0], [36.0, 200.0, 36.0], 0x746ca4);
    pen.cube([0.0, 450.0, 0.0], [44.0, 10.0, 44.0], 0xe8c470);
    for rune in [170.0, 260.0, 350.0] {
        pen.bright().put(Gem, [0.0, rune, 36.0], [12.0, 26.0, 4.0], 0xffd860);
    }
    let gem = pen.up(540.0 + (time * 1.4).sin() * 14.0);
    gem.yaw(time * 0.8).bright().put(Gem, Vec3::ZERO, [32.0, 56.0, 32.0], 0xd8b8ff);
    gem.halo(150.0, 0.5, 0xb880ff);
}

/// A wedge of seats that rise away from z, with its crowd.
pub(super) fn grandstand(pen: Pen, rng: &mut Rng, length: f32, awning: u32, time: f32) {
    const COATS: [u32; 6] = [0xe86858, 0x58a8d8, 0xf0c050, 0x78b868, 0xb078c8, 0xf8f0e0];
    let pen = pen.at(Vec3::Z * -150.0).yielding(length * 0.6, 520.0).at(Vec3::Z * 150.0);
    for tier in [0.0, 1.0, 2.0] {
        let top = 100.0 + tier * 75.0;
        let back = -tier * 120.0;
        let stone = if tier == 1.0 { 0xa88078 } else { 0xbc9480 };
        pen.cube([0.0, top / 2.0, back], [length / 2.0 + 4.0 + tier * 14.0, top / 2.0, 60.0], stone);
        pen.cube([0.0, top, back + 56.0], [length / 2.0 + 4.0 + tier * 10.0, 6.0, 10.0], SANDSTONE);
        for seat in [-0.33, 0.0, 0.33] {
            let hop = (time * 5.0 + rng.f32() * 9.0).sin().max(0.0) * 12.0;
            let fan = pen.at([(seat + rng.f32() * 0.2 - 0.1) * length, top + hop, back]);
            fan.stand(Bell, 24.0, 44.0, COATS[rng.usize(..COATS.len())]);
            fan.ball([0.0, 58.0, 0.0], 20.0, [0xf8d0a8, 0xc88c60, 0x8c5c40][rng.usize(..3)]);
        }
    }
    pen.cube([0.0, 62.0, 60.0], [length * 0.3, 26.0, 3.0], awning);
    pen.cube([0.0, 230.0, -330.0], [length / 2.0 + 45.0, 230.0, 30.0], 0x806070);
    pen.at([0.0, 450.0, -230.0]).pitch(0.25).cube(Vec3::ZERO, [length / 2.0 + 22.0, 5.0, 120.0], awning);
}

pub(super) fn broken_column(pen: Pen, radius: f32, height: f32) {
    let pen = pen.yielding(radius, height + 30.0);
    pen.stand(Column, radius, 30.0, 0x989c90);
    pen.up(30.0).stand(Column, radius * 0.88, 16.0, WEATHERED);
    let drums = (height / 95.0).ceil();
    for drum in 0..drums as u32 {
        let (shift, stone) = if drum % 2 == 0 { (2.0, WEATHERED) } else { (-2.0, 0xb8bcb8) };
        pen.at([shift, height * drum as f32 / drums, 0.0]).stand(Column, radius * 0.74, height / drums, stone);
    }
    pen.at([radius * 0.2, height, 0.0]).roll(0.4).put(
        Rock,
        Vec3::ZERO,
        [radius * 0.55, radius * 0.5, radius * 0.6],
        WEATHERED,
    );
    pen.put(Rock, [-radius * 0.25, height, 0.0], [radius * 0.62, 14.0, radius * 0.7], MOSS);
    pen.put(Rock, [radius * 0.4, 36.0, -radius * 0.4], [radius * 0.5, 26.0, radius * 0.5], MOSS);
}

/// Two columns that still carry their lintel, beside one that has fallen.
pub(super) fn gateway(pen: Pen) {
    for side in [-150.0, 150.0] {
        broken_column(pen.at([side, 0.0, 0.0]), 62.0, 400.0);
    }
    let lintel = pen.up(400.0).yielding(230.0, 80.0);
    lintel.cube([0.0, 34.0, 0.0], [225.0, 34.0, 56.0], WEATHERED);
    lintel.put(Rock, [-70.0, 66.0, 0.0], [130.0, 22.0, 66.0], MOSS);
    lintel.bright().put(Gem, [0.0, 34.0, 56.0], [18.0, 26.0, 6.0], 0x80f0d8);
    pen.at([260.0, 40.0, 90.0]).yaw(0.5).roll(-PI / 2.0).stand(Column, 44.0, 190.0, 0xb8bcb8);
}

/// What is left of a length of wall along x.
pub(super) fn rubble(pen: Pen, rng: &mut Rng, length: f32) {
    let height = 14.0 + rng.f32() * 18.0;
    let block = pen.yaw(rng.f32() * 0.2 - 0.1);
    block.cube([0.0, height, 0.0], [length * 0.47, height, 28.0], [0x989c90, 0xa8ac9c][rng.usize(..2)]);
    match rng.u8(..3) {
        0 => block.yaw(0.2).cube([10.0, height * 2.0 + 16.0, 0.0], [length * 0.26, 16.0, 24.0], WEATHERED),
        1 => block.put(Rock, [-12.0, height * 2.0, 0.0], [length * 0.36, 11.0, 33.0], MOSS),
        _ => {}
    }
}
