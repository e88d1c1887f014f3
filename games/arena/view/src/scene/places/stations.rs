//! The town's four stations. Each faces z, and has a shape and a colour of its own from above.

use std::f32::consts::{PI, TAU};

use arena_game::forward;
use glam::Vec3;

use super::fixtures::{BRASS, WOOD};
use super::lair::looking_glass;
use crate::scene::ease::hump;
use crate::scene::mesh::Mesh::{Beam, Bell, Column, Gem, Halo, Rock, Rod, Wave};
use crate::scene::pen::{Look, Pen};

const PALE_WOOD: u32 = 0xd0a068;
const IRON: u32 = 0x8890a8;

pub(super) fn shop(pen: Pen, time: f32) {
    pen.at([0.0, 2.0, 70.0]).glow(0.35).flat(Halo, 150.0, 0xffb050);
    let pen = pen.yielding(80.0, 270.0);
    pen.cube([0.0, 30.0, 32.0], [58.0, 30.0, 20.0], WOOD);
    pen.cube([0.0, 63.0, 34.0], [65.0, 4.0, 26.0], PALE_WOOD);
    pen.cube([0.0, 42.0, 54.0], [36.0, 20.0, 1.5], 0x48a0a8);
    for (x, z) in [(-60.0, 48.0), (60.0, 48.0), (-60.0, -52.0), (60.0, -52.0)] {
        pen.at([x, 0.0, z]).stand(Rod, 5.0, 192.0, WOOD);
    }
    for stripe in -3..=3 {
        let ridge = pen.at([stripe as f32 * 21.0, 222.0, 0.0]);
        let colour = [0xe84848, 0xfff4e0][(stripe & 1) as usize];
        for side in [0.0, PI] {
            let slope = ridge.yaw(side).pitch(0.5);
            slope.cube([0.0, 0.0, 40.0], [10.5, 2.5, 41.0], colour);
            ridge.yaw(side).egg([0.0, -42.0, 70.0], [10.5, 15.0, 2.5], colour);
        }
    }
    let sign = pen.up(254.0).yaw(time * 1.2).pitch(PI / 2.0).look(Look::Figure);
    sign.put(Column, Vec3::ZERO, [24.0, 4.0, 24.0], BRASS);
    sign.put(Column, Vec3::ZERO, [14.0, 5.5, 14.0], 0xffe890);
    let wares = pen.look(Look::Figure);
    for (x, colour) in [(-46.0, 0xff6878), (-24.0, 0x5fb4ff)] {
        wares.ball([x, 76.0, 42.0], 9.5, colour);
        wares.at([x, 82.0, 42.0]).stand(Rod, 3.5, 12.0, 0xfff4e0);
    }
    wares.put(Gem, [24.0, 79.0, 44.0], [10.0, 12.0, 10.0], 0x6fdc7c);
    wares.at([47.0, 67.0, 42.0]).stand(Column, 9.0, 14.0, BRASS);

    let keeper = wares.at([0.0, (time * 2.4).sin() * 1.5, -18.0]);
    keeper.stand(Bell, 32.0, 96.0, 0x8868c8);
    keeper.ball([0.0, 114.0, 0.0], 23.0, 0xf8d0a8);
    keeper.up(128.0).stand(Bell, 25.0, 20.0, 0xe84848);
    for side in [-8.0, 8.0] {
        keeper.egg([side, 116.0, 21.0], [2.5, 4.0, 2.0], 0x2a1c30);
    }
}

pub(super) fn mirror(pen: Pen, time: f32) {
    const GLASS: u32 = 0x80dcff;
    pen.up(2.0).glow(0.55 + (time * 2.0).sin() * 0.1).flat(Halo, 190.0, GLASS);
    pen.stand(Column, 68.0, 12.0, 0x7890c0);
    pen.stand(Column, 54.0, 24.0, 0xc8d8f0);
    let pen = pen.yielding(70.0, 310.0);
    // It leans back, so that its glass is seen from above.
    let glass = pen.at([0.0, 22.0, 26.0]).pitch(-0.2);
    looking_glass(glass, GLASS, time);
    glass.at([0.0, 135.0, 20.0]).halo(150.0, 0.3, GLASS);
    pen.line(Vec3::new(0.0, 20.0, -48.0), Vec3::new(0.0, 170.0, -12.0), 5.0, BRASS);
    for glint in 0..4 {
        let age = (time * 0.35 + glint as f32 / 4.0).fract();
        let spot = (forward(glint as f32 * 1.9) * 70.0).with_y(40.0 + age * 230.0);
        pen.at(spot).sparkle(12.0 * hump(age, 0.0, 1.0), time, 0xffffff);
    }
}

pub(super) fn riftstone(pen: Pen, time: f32) {
    const LIGHT: u32 = 0xe070ff;
    let pulse = (time * 2.2).sin();
    pen.up(2.0).glow(0.6 + pulse * 0.12).flat(Halo, 190.0, 0xa848f0);
    pen.stand(Column, 64.0, 12.0, 0x403868);
    pen.up(13.0).glow(1.0).flat(Wave, 54.0, LIGHT);
    pen.up(12.0).glow(0.5).stand(Beam, 40.0, 130.0, LIGHT);
    let pen = pen.yielding(70.0, 260.0);
    let stone = pen.up(155.0 + (time * 1.3).sin() * 9.0).yaw(time * 0.4);
    stone.bright().put(Rock, Vec3::ZERO, [37.0, 76.0, 37.0], LIGHT);
    stone.halo(130.0, 0.4, LIGHT);
    // The pieces of a shell, with the light showing between them.
    for piece in 0..3 {
        let out = 27.0 + pulse * 2.5;
        let around = stone.yaw(piece as f32 * TAU / 3.0);
        around.pitch(-0.16).put(Rock, [0.0, 34.0, out + 5.0], [29.0, 54.0, 21.0], 0x9088b8);
        around.yaw(0.7).pitch(0.3).put(Rock, [0.0, -40.0, out + 8.0], [27.0, 40.0, 19.0], 0x746ca4);
        let chip = pen.yaw(piece as f32 * TAU / 3.0 - time * 0.9).at([0.0, 90.0 + piece as f32 * 45.0, 68.0]);
        chip.roll(time).put(Rock, Vec3::ZERO, [9.0, 12.0, 8.0], 0x8c80b4);
    }
}

pub(super) fn workbench(pen: Pen) {
    pen.up(2.0).glow(0.35).flat(Halo, 150.0, 0xffd860);
    let pen = pen.yielding(70.0, 160.0);
    pen.cube([0.0, 66.0, 4.0], [66.0, 6.0, 42.0], PALE_WOOD);
    pen.cube([0.0, 20.0, 4.0], [56.0, 3.0, 32.0], WOOD);
    pen.cube([-14.0, 30.0, 10.0], [34.0, 7.0, 20.0], 0xc4c0c8);
    for side in [-55.0, 55.0] {
        pen.cube([side, 30.0, 35.0], [6.0, 30.0, 6.0], WOOD);
        pen.cube([side, 80.0, -36.0], [6.0, 80.0, 6.0], WOOD);
    }
    pen.cube([0.0, 122.0, -36.0], [52.0, 30.0, 3.0], 0x74503c);
    let tools = pen.look(Look::Figure);
    let saw = tools.at([-14.0, 124.0, -31.0]).roll(0.2);
    saw.cube(Vec3::ZERO, [25.0, 9.0, 1.0], 0xd8e0f0);
    saw.cube([-29.0, 0.0, 0.0], [6.0, 11.0, 2.5], 0xe06050);
    tools.cube([26.0, 122.0, -31.0], [3.0, 20.0, 1.5], BRASS);
    tools.cube([36.0, 105.0, -31.0], [10.0, 3.0, 1.5], BRASS);
    let plan = pen.at([-22.0, 73.0, 10.0]).yaw(0.15).bright();
    plan.cube(Vec3::ZERO, [34.0, 0.6, 27.0], 0x3878c8);
    for (x, z, half_x, half_z) in [
        (0.0, -16.0, 23.0, 1.5),
        (0.0, 16.0, 23.0, 1.5),
        (-22.0, 0.0, 1.5, 16.0),
        (22.0, 0.0, 1.5, 16.0),
        (4.0, 6.0, 1.5, 10.0),
    ] {
        plan.cube([x, 0.8, z], [half_x, 0.4, half_z], 0xe8f4ff);
    }
    let hammer = tools.at([40.0, 82.0, 0.0]).yaw(-0.4);
    hammer.cube([0.0, -3.0, 20.0], [3.5, 3.5, 24.0], 0xe06050);
    hammer.cube(Vec3::ZERO, [18.0, 10.0, 9.0], IRON);
}
