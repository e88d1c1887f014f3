//! A reality's lair: a hall of mirrors.

use std::f32::consts::PI;

use glam::Vec3;

use super::fixtures::{BRASS, flame};
use super::palette::Palette;
use super::site::Site;
use crate::scene::ease::hump;
use crate::scene::mesh::Mesh::{Bell, Column, Gem, Halo, Rod};
use crate::scene::pen::{Pen, mix};

pub(super) fn draw(site: Site, tier: u8, time: f32) {
    let Palette { rock, crystal, .. } = Palette::of(tier);
    let glass = mix(crystal, 0x80b0e8, 0.45);
    let marble = mix(rock, 0xffffff, 0.5);
    site.ring(18, 60.0, |pen, index, gap| {
        let time = time + index as f32 * 0.6;
        pen.cube([0.0, 14.0, 0.0], [gap / 2.0, 14.0, 36.0], rock);
        // What the polished floor gives back.
        pen.glow(0.4).put(Halo, [0.0, 1.2, 130.0], [120.0, 0.01, 290.0], glass);
        looking_glass(pen.up(24.0).scale(1.55).yielding(70.0, 290.0), glass, time);
        let pillar = pen.at([gap / 2.0, 0.0, 20.0]).yielding(50.0, 380.0);
        pillar.cube([0.0, 26.0, 0.0], [42.0, 26.0, 42.0], marble);
        pillar.stand(Column, 27.0, 280.0, marble);
        pillar.up(304.0).stand(Bell, 42.0, -28.0, BRASS);
        flame(pillar.up(300.0), 22.0, time, [crystal, 0xffffff]);
    });
    site.ring(22, 900.0, |pen, index, _| {
        let time = time + index as f32 * 1.7;
        let adrift = pen.up(90.0 + (time * 0.6).sin() * 40.0).yaw((time * 0.3).sin() * 0.5).scale(2.0);
        looking_glass(adrift.yielding(70.0, 290.0), mix(glass, rock, 0.5), time);
    });
    site.strew(30, 200.0..700.0, |pen, rng| {
        let sliver = pen.up(140.0 + rng.f32() * 420.0).yielding(30.0, 50.0).yaw(time * 0.7).roll(rng.f32());
        sliver.bright().put(Gem, Vec3::ZERO, [18.0, 44.0, 3.0], mix(glass, 0xffffff, rng.f32()));
    });
    site.drift(60, -30.0, crystal, time);
}

/// An oval mirror in a gilt frame, 290 tall, with glass on both sides.
pub(super) fn looking_glass(pen: Pen, glass: u32, time: f32) {
    let middle = pen.up(135.0);
    let sheen = mix(glass, 0xffffff, 0.4);
    let oval = middle.pitch(PI / 2.0);
    oval.put(Rod, Vec3::ZERO, [68.0, 6.0, 130.0], BRASS);
    oval.bright().put(Rod, Vec3::ZERO, [57.0, 7.0, 118.0], glass);
    oval.bright().put(Rod, [0.0, 0.0, -14.0], [42.0, 7.6, 92.0], sheen);
    let age = (time * 0.3).fract();
    for (offset, width) in [(0.0, 7.0), (24.0, 3.0)] {
        let streak = middle.up(age * 130.0 - 75.0 + offset).roll(0.7).bright();
        streak.cube(Vec3::ZERO, [46.0 * hump(age, 0.0, 1.0).sqrt(), width, 8.2], 0xffffff);
    }
    pen.put(Gem, [0.0, 272.0, 0.0], [20.0, 22.0, 10.0], BRASS);
    pen.stand(Bell, 30.0, 18.0, BRASS);
    for side in [-68.0, 68.0] {
        middle.put(Gem, [side, 0.0, 0.0], [10.0, 24.0, 10.0], BRASS);
    }
}
