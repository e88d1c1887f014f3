//! Doors, the chest, fire and the furniture of the camp.

use std::f32::consts::{PI, TAU};

use arena_game::{DOOR_RADIUS, Door, Place, facing_of, forward};
use glam::Vec3;

use crate::scene::ease::hump;
use crate::scene::effects::ripple;
use crate::scene::mesh::Mesh::{Ball, Bell, Column, Cone, Disc, Gem, HalfDisc, Halo, Rock, Rod, Spire, Square, Wave};
use crate::scene::pen::{Look, Pen};

pub(super) const WOOD: u32 = 0x8a5c3c;
pub(super) const BRASS: u32 = 0xf6c445;
pub(super) const FIRE: [u32; 2] = [0xff7828, 0xffe878];

pub(in crate::scene) fn flame(pen: Pen, radius: f32, time: f32, [outer, inner]: [u32; 2]) {
    let pen = pen.bright().scale(radius);
    let sway = (time * 7.0).sin() * 0.12;
    pen.egg([0.0, 0.5, 0.0], [0.9, 0.75, 0.9], outer);
    pen.up(0.7).roll(sway).stand(Cone, 0.86, 1.9 + (time * 11.0).sin() * 0.25, outer);
    // Always on the near side, so that it reads as the heart of the flame.
    pen.up(0.65).billboard().put(Ball, [0.0, 0.75, 0.0], [0.45, 0.25, 0.6 + sway * 0.6], inner);
    let rise = (time * 1.7).fract();
    pen.at([sway * 3.0, 1.8 + rise * 1.6, 0.0]).stand(Gem, 0.25 * (1.0 - rise), 0.8 * (1.0 - rise), inner);
    pen.up(1.0).halo(2.8, 0.5, outer);
}

pub(super) fn door(pen: Pen, door: Door, centre: Vec3, sealed: bool, time: f32) {
    const SPRING: f32 = 170.0;
    let colour = match door.to {
        _ if sealed => 0x585070,
        Place::Hideout | Place::Plaza => 0xffa848,
        Place::Arena | Place::Ring => 0xff5858,
        Place::Meadow => 0x68e868,
        Place::Ruins => 0xb880ff,
        Place::Summit => 0x68d0ff,
        Place::Sanctum => 0xffd860,
        Place::Rift => 0xc060ff,
        Place::Cavern | Place::Lair => 0x9fe8ff,
    };
    let pen = pen.at(door.position).yaw(facing_of(centre - door.position));
    let arch = pen.yielding(DOOR_RADIUS + 40.0, 330.0);
    let span = DOOR_RADIUS + 18.0;
    for side in [-1.0, 1.0] {
        arch.cube([side * span, 16.0, 0.0], [32.0, 16.0, 34.0], 0x8c8898);
        arch.cube([side * span, SPRING / 2.0, 0.0], [22.0, SPRING / 2.0, 24.0], 0xb4b0b8);
        arch.cube([side * span, SPRING - 8.0, 0.0], [28.0, 8.0, 30.0], 0x8c8898);
        arch.bright().put(Gem, [side * span, 100.0, 22.0], [10.0, 24.0, 8.0], colour);
    }
    for stone in -3..=3 {
        let voussoir = arch.up(SPRING).roll(stone as f32 * PI / 7.0).up(span);
        let (depth, shade) = if stone % 2 == 0 { (28.0, 0xc4c0c8) } else { (24.0, 0xa4a0b0) };
        voussoir.cube(Vec3::ZERO, [32.0, depth - 3.0, depth], shade);
    }
    arch.bright().put(Gem, [0.0, SPRING + span, 26.0], [17.0, 26.0, 14.0], colour);
    if sealed {
        return seal(arch, SPRING, time);
    }
    pen.up(2.0).glow(0.7).flat(Halo, DOOR_RADIUS * 2.2, colour);
    pen.up(2.0).film(0.6).flat(Wave, DOOR_RADIUS, colour);
    let veil = arch.up(SPRING).pitch(-PI / 2.0).film(0.72 + (time * 2.0).sin() * 0.08);
    veil.flat(HalfDisc, DOOR_RADIUS, colour);
    veil.put(Square, [0.0, 0.0, -SPRING / 2.0], [DOOR_RADIUS, 0.01, SPRING / 2.0], colour);
    let middle = arch.up(135.0).pitch(PI / 2.0).stretch([1.0, 1.0, 1.25]);
    middle.glow(0.8).flat(Halo, DOOR_RADIUS, 0xffffff);
    for ring in 0..3 {
        let age = (time * 0.4 + ring as f32 / 3.0).fract();
        middle.glow(0.45 * hump(age, 0.0, 1.0)).flat(Wave, DOOR_RADIUS * (1.0 - age), 0xffffff);
        let mote = arch.at([(ring as f32 * 2.3 + time).sin() * 90.0, 20.0 + age * 220.0, 40.0]);
        mote.sparkle(13.0 * hump(age, 0.0, 1.0), time, 0xffffff);
    }
}

/// A barred slab in an arch that springs at `height`, with a cold flame carved on it.
fn seal(pen: Pen, height: f32, time: f32) {
    const SLAB: u32 = 0x6c6888;
    pen.cube([0.0, height / 2.0, 0.0], [DOOR_RADIUS, height / 2.0, 12.0], SLAB);
    pen.up(height).pitch(PI / 2.0).put(Column, Vec3::ZERO, [DOOR_RADIUS + 6.0, 11.0, DOOR_RADIUS + 6.0], SLAB);
    let middle = pen.at([0.0, 135.0, 16.0]);
    for lean in [-0.75, 0.75] {
        middle.roll(lean).cube(Vec3::ZERO, [150.0, 9.0, 4.0], 0x383048);
    }
    middle.pitch(PI / 2.0).put(Column, Vec3::ZERO, [46.0, 9.0, 46.0], BRASS);
    middle.bright().put(Gem, [0.0, 0.0, 10.0], [20.0, 34.0, 8.0], 0xe04848);
    middle.at(Vec3::Z * 30.0).halo(90.0, 0.35 + (time * 2.0).sin() * 0.12, 0xff5858);
}

pub(super) fn chest(pen: Pen, open: bool, time: f32) {
    // It faces the side from which heroes arrive.
    let chest = pen.yaw(PI).look(Look::Figure);
    chest.cube([0.0, 22.0, 0.0], [48.0, 22.0, 32.0], 0xa05c30);
    chest.cube([0.0, 42.0, 0.0], [50.0, 3.5, 34.0], BRASS);
    let lid = chest.at([0.0, 46.0, -32.0]).pitch(if open { -1.9 } else { 0.0 }).at(Vec3::Z * 32.0);
    lid.roll(PI / 2.0).put(Column, [7.0, 0.0, 0.0], [20.0, 48.0, 32.0], 0xb86c38);
    lid.cube([0.0, 0.0, 34.0], [8.0, 10.0, 3.0], BRASS);
    for side in [-32.0, 32.0] {
        chest.cube([side, 21.0, 0.0], [5.0, 21.0, 34.0], BRASS);
        lid.roll(PI / 2.0).put(Column, [7.0, side, 0.0], [22.5, 5.0, 34.5], BRASS);
    }
    if open {
        chest.bright().cube([0.0, 45.0, 0.0], [44.0, 1.0, 28.0], 0x48281c);
        return;
    }
    pen.up(2.0).glow(0.6 + (time * 3.0).sin() * 0.15).flat(Halo, 170.0, BRASS);
    for glint in 0..4 {
        let age = (time * 0.6 + glint as f32 / 4.0).fract();
        pen.at(forward(glint as f32 * 1.9) * 60.0).up(40.0 + age * 90.0).sparkle(
            13.0 * hump(age, 0.0, 1.0),
            time,
            0xfff4c0,
        );
    }
}

pub(super) fn campfire(pen: Pen, radius: f32, time: f32) {
    for stone in 0..10 {
        let shade = [0x8c8490, 0x746c7c][stone % 2];
        pen.yaw(stone as f32 * TAU / 10.0).put(Rock, [0.0, 9.0, radius - 15.0], [20.0, 16.0, 16.0], shade);
    }
    for log in 0..5 {
        let around = pen.yaw(log as f32 * TAU / 5.0);
        around.line(Vec3::new(0.0, 4.0, 48.0), Vec3::new(0.0, 38.0, 6.0), 7.5, 0x5c3828);
        let age = (time * 0.5 + log as f32 * 0.37).fract();
        let ember = around.at([(age * 7.0).sin() * 14.0, 70.0 + age * 190.0, 14.0 + age * 30.0]);
        ember.sparkle(7.0 * (1.0 - age), time * 4.0, 0xffc050);
    }
    flame(pen.up(18.0), 30.0, time, FIRE);
    flame(pen.at([20.0, 12.0, -12.0]), 17.0, time + 1.3, FIRE);
    flame(pen.at([-19.0, 12.0, 10.0]), 19.0, time + 2.9, FIRE);
}

/// A round tent whose flap is towards z.
pub(super) fn tent(pen: Pen, radius: f32, canvas: u32, time: f32) {
    let pen = pen.yielding(radius, 260.0);
    pen.yaw(PI / 10.0).stand(Column, radius - 4.0, 115.0, 0xf0dcb8);
    pen.up(100.0).yaw(PI / 10.0).stand(Column, radius + 6.0, 18.0, canvas);
    pen.up(118.0).stand(Spire, radius + 18.0, 140.0, canvas);
    pen.up(200.0).stand(Spire, (radius + 18.0) * 0.44, 62.0, 0xf0dcb8);
    pen.up(250.0).stand(Rod, 3.5, 65.0, WOOD);
    pen.up(298.0).yaw((time * 3.0).sin() * 0.3).roll(PI / 2.0).put(Cone, [0.0, 26.0, 0.0], [14.0, 26.0, 2.0], BRASS);
    pen.put(Cone, [0.0, 58.0, radius - 9.0], [56.0, 58.0, 5.0], canvas);
    pen.bright().put(Cone, [0.0, 48.0, radius - 4.0], [38.0, 48.0, 4.0], 0xffc868);
    pen.at([0.0, 2.0, radius + 20.0]).glow(0.45).flat(Halo, 110.0, 0xffb050);
}

/// A post with a lamp hung towards z.
pub(super) fn lantern(pen: Pen, time: f32) {
    let pen = pen.yielding(25.0, 210.0);
    pen.stand(Rod, 6.5, 210.0, WOOD);
    pen.cube([0.0, 198.0, 20.0], [4.0, 4.0, 30.0], WOOD);
    let lamp = pen.at([0.0, 195.0, 42.0]).roll((time * 1.6).sin() * 0.1);
    lamp.up(-18.0).stand(Spire, 18.0, 16.0, 0x483848);
    lamp.up(-18.0).bright().stand(Bell, 13.0, -26.0, 0xffdc80);
    lamp.up(-30.0).halo(75.0, 0.6, 0xffa840);
    pen.at([0.0, 2.0, 42.0]).glow(0.3).flat(Halo, 170.0, 0xffa840);
}

/// A standard whose cloth hangs towards z.
pub(super) fn banner(pen: Pen, cloth: u32, time: f32) {
    let pen = pen.yielding(50.0, 290.0);
    pen.stand(Column, 46.0, 12.0, 0x8c8898);
    pen.stand(Column, 30.0, 26.0, 0xb4b0b8);
    pen.stand(Rod, 5.5, 270.0, WOOD);
    pen.up(264.0).stand(Gem, 11.0, 34.0, BRASS);
    pen.cube([0.0, 252.0, 8.0], [50.0, 4.0, 4.0], BRASS);
    // Blown well out, so that it shows from above too.
    let hung = pen.at([0.0, 250.0, 10.0]).pitch(-0.3 - (time * 1.8).sin() * 0.07);
    hung.cube([0.0, -58.0, 0.0], [42.0, 58.0, 2.0], cloth);
    hung.put(Gem, [0.0, -62.0, 0.0], [22.0, 34.0, 6.0], BRASS);
    let tails = hung.up(-116.0).pitch(-0.15 - (time * 1.8 - 1.0).sin() * 0.15);
    for side in [-21.0, 21.0] {
        tails.at([side, 0.0, 0.0]).stretch([1.0, 1.0, 0.1]).stand(Cone, 21.0, -44.0, cloth);
    }
}

pub(super) fn fountain(pen: Pen, time: f32) {
    const STONE: u32 = 0xd0ccd4;
    const WATER: u32 = 0x58b4e0;
    for side in 0..8 {
        let shade = [STONE, 0xb4b0b8][side % 2];
        pen.yaw(side as f32 * TAU / 8.0).cube([0.0, 18.0, 60.0], [28.0, 18.0 + (side % 2) as f32, 8.0], shade);
    }
    pen.bright().stand(Column, 60.0, 27.0, WATER);
    pen.stand(Bell, 18.0, 80.0, STONE);
    pen.up(96.0).stand(Bell, 32.0, -20.0, STONE);
    pen.up(97.0).bright().flat(Disc, 26.0, WATER);
    pen.up(96.0).film(0.8).stand(Cone, 8.0, 52.0 + (time * 9.0).sin() * 4.0, 0xd0f4fc);
    ripple(pen.up(28.0), time % 1.2, 1.2, 54.0, 0xd0f4fc);
    for drop in 0..14 {
        let age = (time * 0.9 + drop as f32 * 0.37).fract();
        let spot = (forward(drop as f32 * 2.4) * 48.0 * age).with_y(135.0 + (130.0 - 238.0 * age) * age);
        pen.bright().put(Gem, spot, [4.0, 7.0, 4.0], 0xd0f4fc);
    }
}

/// A length of rail fence along x.
pub(super) fn fence(pen: Pen, length: f32, colour: u32) {
    pen.cube([-length / 2.0, 38.0, 0.0], [7.0, 38.0, 7.0], colour);
    for (height, sag) in [(28.0, 0.02), (58.0, -0.02)] {
        pen.up(height).roll(sag).cube(Vec3::ZERO, [length / 2.0, 5.0, 3.0], colour);
    }
}
