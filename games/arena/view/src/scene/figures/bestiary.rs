//! What each kind of enemy looks like, from the feet up. The small ones come in crowds, so they have few parts.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::enemy_pose::Pose;
use super::{GOLD, INK, IVORY, SIDES};
use crate::scene::mesh::Mesh::{Bell, Column, Cone, Gem, Halo, Rock, Rod, Torus, Wave};
use crate::scene::pen::{Look, Pen};
use crate::scene::places::flame;

/// The joints from which the right and the left arm hang, given where the left shoulder is.
fn shoulders<'a>(torso: Pen<'a>, pose: &Pose, [x, y, z]: [f32; 3]) -> [Pen<'a>; 2] {
    [0, 1].map(|arm| torso.at([SIDES[arm] * x, y, z]).pitch(-pose.arms[arm]).roll(SIDES[arm] * pose.spread))
}

/// A one-eyed plum with horns.
pub(super) fn imp(feet: Pen, pose: &Pose, clock: f32) {
    const HIDE: u32 = 0xa044b8;
    const DARK: u32 = 0x5c2c80;
    // Tipped back, so that its face shows to a camera above.
    let torso = feet.up(16.0).pitch(pose.lean - 0.2);
    torso.egg([0.0, 36.0, 0.0], [35.0, 37.0, 32.0], HIDE);
    let face = torso.bright();
    face.egg([0.0, 46.0, 24.0], [16.0, 13.0 - 3.0 * pose.menace, 9.0], 0xfff8d8);
    face.egg([0.0, 45.0, 31.5], [4.5, 8.5, 2.5], if pose.menace > 0.1 { 0xe81828 } else { INK });
    face.egg([0.0, 23.0, 26.0], [15.0, 4.5 + 4.0 * pose.menace, 5.5], INK);
    torso.at([0.0, 14.0, -24.0]).roll((clock * 5.0).sin() * 0.5).pitch(-1.0).stand(Cone, 7.0, 40.0, DARK);
    for (side, arm) in SIDES.into_iter().zip(shoulders(torso, pose, [33.0, 38.0, 4.0])) {
        torso.at([side * 17.0, 62.0, 3.0]).roll(-side * 0.4).stand(Cone, 9.5, 34.0, IVORY);
        face.at([side * 7.0, 27.0, 31.0]).stand(Cone, 3.4, -9.0, 0xffffff);
        arm.egg([0.0, -14.0, 0.0], [8.5, 18.0, 8.5], DARK);
        arm.up(-27.0).look(Look::Scenery).stand(Cone, 6.5, -17.0, IVORY);
        let step = -side * pose.stride;
        feet.egg([side * 17.0, 9.0 + step.max(0.0) * 7.0, 4.0 + step * 16.0], [11.0, 10.0, 16.0], DARK);
    }
}

/// A masked spirit with a flame for hair.
pub(super) fn wisp(feet: Pen, pose: &Pose, clock: f32) {
    const SHROUD: u32 = 0x38b8c0;
    let torso = feet.up(108.0 + (clock * 2.6).sin() * 6.0).pitch(pose.lean - 0.2);
    torso.ball(Vec3::ZERO, 33.0, SHROUD);
    let tail = torso.up(-12.0).pitch(0.3).roll((clock * 3.5).sin() * 0.15);
    tail.stand(Bell, 30.0, -34.0, SHROUD);
    tail.up(-31.0).pitch(0.45).roll((clock * 3.5 - 1.0).sin() * 0.4).stand(Cone, 16.0, -42.0, 0x2a80b0);
    torso.egg([0.0, 0.0, 21.0], [24.0, 25.0, 15.0], IVORY);
    torso.bright().egg([0.0, -12.0, 33.0], [3.5, 3.0 + 3.0 * pose.menace, 2.0], INK);
    let hair = torso.at([0.0, 22.0, -2.0]).bright().roll((clock * 7.0).sin() * 0.12);
    hair.stand(Cone, 22.0, 46.0 + (clock * 11.0).sin() * 5.0, 0x90fff0);
    for side in SIDES {
        hair.roll(side * 0.6).stand(Cone, 14.0, 36.0 + (clock * 9.0).sin() * side * 5.0, 0x58e4e0);
    }
    let arms = shoulders(torso, pose, [35.0, -4.0, 6.0]);
    for (side, arm) in SIDES.into_iter().zip(arms) {
        let eye = torso.bright().at([side * 10.0, 4.0, 33.0]).roll(side * 0.5);
        eye.egg(Vec3::ZERO, [7.0, 4.4, 2.6], if pose.menace > 0.1 { 0xe020c8 } else { INK });
        arm.egg([0.0, -24.0, 0.0], [8.5, 12.0, 8.5], IVORY);
    }
    let orb = arms[0].up(-52.0).scale(pose.menace);
    orb.bright().ball(Vec3::ZERO, 19.0, 0xffd0ff);
    orb.halo(65.0, 1.0, 0xe040e8);
}

/// A tusked ogre with boulders for fists.
pub(super) fn brute(feet: Pen, pose: &Pose) {
    const HIDE: u32 = 0xc85c48;
    const STONE: u32 = 0x6c6880;
    let torso = feet.up(62.0).pitch(pose.lean);
    torso.egg([0.0, 82.0, -4.0], [78.0, 82.0, 64.0], HIDE);
    torso.egg([0.0, 56.0, 26.0], [52.0, 50.0, 42.0], 0xf0c090);
    torso.put(Bell, [0.0, 10.0, 0.0], [72.0, 26.0, 64.0], 0x50384a);
    torso.put(Torus, [0.0, 27.0, 3.0], [68.0, 10.0, 64.0], 0x805434);
    for spine in 0..3 {
        let back = torso.up(90.0).pitch(-0.35 - spine as f32 * 0.5).up(60.0);
        back.stand(Cone, 17.0, 44.0, STONE);
    }
    let head = torso.at([0.0, 146.0, 40.0]).pitch(-pose.lean * 0.5);
    head.egg(Vec3::ZERO, [36.0, 32.0, 33.0], HIDE);
    head.egg([0.0, -19.0 - 7.0 * pose.menace, 12.0], [37.0, 18.0, 29.0], 0xa04440);
    head.at([0.0, 22.0, 12.0]).pitch(0.4).stand(Cone, 11.0, 32.0, IVORY);
    for (side, arm) in SIDES.into_iter().zip(shoulders(torso, pose, [76.0, 122.0, 4.0])) {
        head.bright().egg([side * 14.0, 6.0, 28.0], [7.5, 6.0, 4.0], 0xfff070);
        head.bright().ball([side * 13.0, 5.0, 31.0], 2.8, INK);
        head.at([side * 14.0, 14.0, 28.0]).roll(side * 0.4).cube(Vec3::ZERO, [13.0, 3.5, 5.0], 0x50384a);
        head.at([side * 23.0, -16.0, 31.0]).roll(-side * 0.25).stand(Cone, 6.5, 26.0, IVORY);
        torso.put(Rock, [side * 72.0, 138.0, 0.0], [38.0, 28.0, 38.0], STONE);
        arm.egg([0.0, -42.0, 0.0], [25.0, 52.0, 25.0], HIDE);
        arm.put(Rock, [0.0, -108.0, 6.0], [38.0, 42.0, 38.0], STONE);
        let leg = feet.at([side * 38.0, 62.0, 0.0]).pitch(side * pose.stride * 0.55);
        leg.egg([0.0, -22.0, 0.0], [24.0, 34.0, 24.0], HIDE);
        leg.egg([0.0, -49.0, 10.0], [27.0, 14.0, 35.0], 0x50384a);
    }
}

/// A crowned suit of armour around a furnace, which is cold blue until it is enraged.
pub(super) fn warden(feet: Pen, pose: &Pose, clock: f32, enraged: bool) {
    let (plate, dark, cloth, fire) = if enraged {
        (0x8c3438, 0x38202c, 0xe85a20, [0xff7020, 0xffe880])
    } else {
        (0x66749c, 0x30344e, 0x70308c, [0x50d8ff, 0xe0fcff])
    };
    let torso = feet.up(150.0).pitch(pose.lean);
    torso.put(Bell, [0.0, -6.0, 0.0], [104.0, 42.0, 84.0], dark);
    torso.put(Column, [0.0, 30.0, 0.0], [74.0, 14.0, 62.0], GOLD);
    torso.at([0.0, 20.0, 62.0]).pitch(-0.3).cube([0.0, -48.0, 4.0], [28.0, 48.0, 3.0], cloth);
    torso.egg([0.0, 112.0, 0.0], [108.0, 88.0, 80.0], plate);
    let furnace = torso.at([0.0, 112.0, 75.0]);
    furnace.pitch(PI / 2.0).put(Torus, Vec3::ZERO, [42.0, 11.0, 42.0], GOLD);
    furnace.bright().egg(Vec3::ZERO, [30.0, 30.0, 13.0], fire[0]);
    furnace.bright().egg([0.0, 0.0, 8.0], [16.0, 16.0, 8.0], fire[1]);
    furnace.at(Vec3::Z * 25.0).halo(80.0 + 50.0 * pose.menace, 0.7, fire[0]);
    let mut cape = torso.at([0.0, 180.0, -66.0]).pitch(0.25);
    for link in [0.0, 1.0, 2.0] {
        cape = cape.pitch((clock * 2.5 - link).sin() * 0.06 - link * 0.05);
        cape.cube([0.0, -45.0, 0.0], [72.0 + link * 10.0, 47.0, 3.5], cloth);
        cape = cape.up(-90.0);
    }
    helm(torso.at([0.0, 192.0, 14.0]).pitch(-pose.lean * 0.5), plate, fire[0]);

    let arms = shoulders(torso, pose, [118.0, 152.0, 0.0]);
    for (side, arm) in SIDES.into_iter().zip(arms) {
        let pauldron = torso.at([side * 116.0, 170.0, 0.0]).roll(-side * 0.4);
        pauldron.egg(Vec3::ZERO, [56.0, 40.0, 56.0], plate);
        pauldron.put(Torus, [0.0, -12.0, 0.0], [62.0, 9.0, 62.0], GOLD);
        if enraged {
            flame(pauldron.up(28.0).roll(side * 0.4), 32.0, clock + side, fire);
        } else {
            pauldron.up(32.0).stand(Cone, 17.0, 48.0, IVORY);
        }
        arm.egg([0.0, -48.0, 0.0], [28.0, 55.0, 28.0], dark);
        arm.up(-150.0).stand(Bell, 40.0, 72.0, plate);
        arm.ball([0.0, -164.0, 0.0], 31.0, dark);
        let leg = feet.at([side * 52.0, 145.0, 0.0]).pitch(side * pose.stride * 0.5);
        leg.egg([0.0, -40.0, 0.0], [32.0, 52.0, 32.0], dark);
        leg.up(-130.0).stand(Bell, 42.0, 72.0, plate);
        leg.egg([0.0, -126.0, 18.0], [40.0, 20.0, 56.0], dark);
    }
    // Carried level, and swung into line with the arm as that rises.
    let raised = pose.arms.x.max(pose.spread * 1.2).clamp(0.0, 1.2);
    mace(arms[0].up(-164.0).pitch(0.9 + raised * 1.6), dark, fire[0]);
    if enraged {
        let floor = feet.up(4.0 - pose.lift * arena_game::EnemyKind::Warden.height());
        floor.glow(0.7).flat(Halo, 260.0, fire[0]);
        floor.glow(0.5).flat(Wave, 170.0 + (clock * 6.0).sin() * 8.0, fire[0]);
    }
}

fn helm(neck: Pen, plate: u32, eyes: u32) {
    neck.stand(Column, 42.0, 62.0, plate);
    neck.bright().cube([0.0, 30.0, 36.0], [27.0, 9.0, 7.0], INK);
    neck.bright().cube([0.0, 16.0, 37.0], [6.0, 14.0, 6.0], INK);
    neck.up(52.0).stand(Column, 47.0, 13.0, GOLD);
    for point in 0..6 {
        neck.yaw(point as f32 * TAU / 6.0).at([0.0, 62.0, 37.0]).pitch(0.2).stand(Cone, 10.0, 32.0, GOLD);
    }
    for side in SIDES {
        neck.bright().at([side * 14.0, 31.0, 43.0]).roll(side * 0.3).egg(Vec3::ZERO, [9.0, 4.5, 3.0], eyes);
    }
}

fn mace(grip: Pen, iron: u32, gems: u32) {
    grip.up(-45.0).stand(Rod, 9.0, 170.0, 0x6e4430);
    let head = grip.up(140.0);
    head.put(Column, Vec3::ZERO, [38.0, 42.0, 38.0], iron);
    for side in SIDES {
        head.put(Column, [0.0, side * 38.0, 0.0], [43.0, 7.0, 43.0], GOLD);
    }
    for spike in 0..5 {
        head.yaw(spike as f32 * TAU / 5.0).pitch(PI / 2.0).up(5.0).bright().stand(Gem, 15.0, 62.0, gems);
    }
}
