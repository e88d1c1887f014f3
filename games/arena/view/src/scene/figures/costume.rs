//! What each character looks like. A torso starts at the hips, a head at its centre, a weapon at the grip.

use std::f32::consts::PI;

use arena_game::Character;
use glam::Vec3;

use super::{GOLD, INK, IVORY, SIDES};
use crate::scene::mesh::Mesh::{Ball, Bell, Column, Cone, Gem, Rod, Torus};
use crate::scene::pen::{Look, Pen};

const FUR: u32 = 0xf5862e;
const SCARF: u32 = 0xe03848;
const TUNIC: u32 = 0x238c8c;
const LEATHER: u32 = 0x6e4430;
const STEEL: u32 = 0xb8c6d4;
const MOSS: u32 = 0x4f9a48;
const ROBE: u32 = 0x5660d4;
const SKIN: u32 = 0xffd6b4;

#[derive(Clone, Copy)]
pub(super) struct Mood {
    pub(super) clock: f32,
    /// How much cloth and fur stream behind, from 0 to 1.
    pub(super) wind: f32,
    pub(super) eyes_shut: bool,
}

impl Mood {
    /// A wave that travels down a chain of links.
    fn flutter(self, link: u8) -> f32 {
        let lag = f32::from(link) * 1.1;
        (self.clock * 2.5 - lag).sin() * (1.0 - self.wind) * 0.6 + (self.clock * 15.0 - lag).sin() * self.wind
    }
}

pub(super) struct Costume {
    pub(super) head: fn(Pen, Mood),
    pub(super) torso: fn(Pen, Mood),
    pub(super) weapon: fn(Pen, Mood),
    /// From the spine to a shoulder.
    pub(super) shoulders: f32,
    /// The radius of a limb.
    pub(super) limb: f32,
    pub(super) sleeves: u32,
    pub(super) gloves: u32,
    pub(super) trousers: u32,
    pub(super) boots: u32,
    pub(super) trail: u32,
}

impl Costume {
    pub(super) fn of(character: Character) -> Self {
        match character {
            Character::Ember => Self {
                head: fox_head,
                torso: fox_torso,
                weapon: sword,
                shoulders: 19.0,
                limb: 6.0,
                sleeves: FUR,
                gloves: LEATHER,
                trousers: 0x39405c,
                boots: LEATHER,
                trail: 0xffa040,
            },
            Character::Bramble => Self {
                head: knight_head,
                torso: knight_torso,
                weapon: hammer,
                shoulders: 31.0,
                limb: 9.0,
                sleeves: 0x76849c,
                gloves: LEATHER,
                trousers: 0x4a4458,
                boots: 0x8c9ab0,
                trail: 0xa8f070,
            },
            Character::Wren => Self {
                head: mage_head,
                torso: mage_torso,
                weapon: staff,
                shoulders: 18.0,
                limb: 6.0,
                sleeves: ROBE,
                gloves: SKIN,
                trousers: 0x3a3478,
                boots: 0x8a4a58,
                trail: 0x88c8ff,
            },
        }
    }
}

/// Eyes and cheeks on a head of this `radius`.
fn face(head: Pen, radius: f32, mood: Mood, iris: u32) {
    for side in SIDES {
        let eye = head.bright().yaw(side * 0.42).at([0.0, 1.0, radius - 1.2]);
        if mood.eyes_shut {
            eye.roll(side * 0.2).egg(Vec3::ZERO, [6.0, 1.4, 2.5], INK);
        } else {
            eye.egg(Vec3::ZERO, [5.0, 7.2, 2.5], INK);
            eye.egg([0.0, -2.4, 1.2], [3.2, 3.6, 1.6], iris);
            eye.ball([1.4, 2.8, 1.8], 1.9, 0xffffff);
        }
        head.bright().yaw(side * 0.72).pitch(0.3).egg([0.0, 0.0, radius - 0.8], [4.5, 2.6, 1.5], 0xf59490);
    }
}

/// A strip of cloth that hangs from the pen, and streams behind at speed.
fn streamer(pen: Pen, mood: Mood, half_width: f32, link_length: f32, colour: u32) {
    let mut cloth = pen.pitch(0.35 + mood.wind * 0.75);
    for link in 0..3 {
        cloth = cloth.pitch(mood.flutter(link) * 0.22);
        let half = [half_width * (1.0 + f32::from(link) * 0.12), link_length * 0.54, 1.2];
        cloth.cube([0.0, -link_length / 2.0, 0.0], half, colour);
        cloth = cloth.up(-link_length);
    }
}

fn fox_head(head: Pen, mood: Mood) {
    head.egg(Vec3::ZERO, [29.0, 26.0, 27.5], FUR);
    face(head.up(1.5), 27.5, mood, 0x38b890);
    head.egg([0.0, -10.5, 21.0], [12.0, 8.0, 13.0], IVORY);
    head.bright().egg([0.0, -7.0, 33.0], [3.8, 2.8, 2.8], INK);
    head.at([0.0, 21.0, 9.0]).pitch(0.8).stand(Cone, 7.0, 17.0, FUR);
    for side in SIDES {
        head.at([side * 19.0, -10.0, 7.0]).roll(-side * 1.85).stand(Cone, 10.0, 21.0, IVORY);
        let ear = head.at([side * 15.0, 17.0, -2.0]).roll(-side * 0.35).pitch(mood.flutter(0) * 0.08 - mood.wind * 0.4);
        let ear = ear.stretch([1.0, 1.0, 0.6]);
        ear.stand(Cone, 14.0, 36.0, FUR);
        ear.at([0.0, 4.0, 7.0]).pitch(-0.2).look(Look::Scenery).stand(Cone, 8.0, 22.0, IVORY);
        ear.up(24.0).stand(Cone, 5.6, 13.5, 0x50302c);
    }
}

fn fox_torso(torso: Pen, mood: Mood) {
    torso.egg([0.0, 24.0, 0.0], [18.0, 24.0, 15.0], TUNIC);
    torso.put(Bell, [0.0, 6.0, 0.0], [23.0, 12.0, 20.0], TUNIC);
    torso.put(Rod, [0.0, 14.0, 0.0], [18.5, 3.0, 16.0], LEATHER);
    torso.cube([0.0, 14.0, 16.0], [4.0, 4.0, 1.5], GOLD);
    torso.egg([0.0, 45.0, 0.0], [22.0, 8.5, 21.0], SCARF);
    streamer(torso.at([10.0, 46.0, -19.0]).yaw(-0.5), mood, 5.5, 14.0, SCARF);
    let mut tail = torso.at([0.0, 4.0, -13.0]).pitch(-1.75).roll(0.25);
    for (link, radius, colour) in [(0, 9.0, FUR), (1, 14.5, FUR), (2, 11.0, IVORY)] {
        tail = tail.roll(mood.flutter(link) * 0.28).pitch(0.4 - mood.wind * 0.3);
        tail.egg([0.0, 10.0, 0.0], [radius, 12.0 + radius * 0.6, radius], colour);
        tail = tail.up(18.0);
    }
    tail.stand(Cone, 8.5, 18.0, IVORY);
}

fn sword(grip: Pen, _: Mood) {
    grip.up(-11.0).stand(Rod, 2.6, 21.0, LEATHER);
    grip.ball([0.0, -13.0, 0.0], 4.2, GOLD);
    grip.egg([0.0, 11.0, 0.0], [14.0, 3.6, 5.0], GOLD);
    grip.cube([0.0, 42.0, 0.0], [5.6, 30.0, 1.6], 0xe8f2fc);
    grip.put(Cone, [0.0, 80.0, 0.0], [6.0, 8.0, 1.8], 0xe8f2fc);
    grip.bright().cube([0.0, 36.0, 0.0], [1.3, 22.0, 2.0], 0xffa040);
}

fn knight_head(head: Pen, mood: Mood) {
    head.ball([0.0, -3.0, 2.0], 25.0, 0xf0b890);
    face(head.at([0.0, -2.0, 2.0]).scale(0.85), 29.5, mood, 0x9a6a30);
    head.ball([0.0, -8.0, 27.0], 5.5, 0xe89478);
    head.egg([0.0, -22.0, 14.0], [20.0, 14.0, 14.0], 0xa8542c);
    head.egg([0.0, 11.0, -2.0], [28.5, 19.0, 28.0], STEEL);
    head.egg([0.0, -4.0, -9.0], [27.5, 21.0, 21.0], STEEL);
    head.put(Rod, [0.0, 9.5, -1.0], [29.5, 3.2, 30.0], GOLD);
    head.egg([0.0, 27.0, -6.0], [4.5, 11.0, 21.0], MOSS);
    for side in SIDES {
        head.at([side * 8.5, -14.0, 25.0]).roll(-side * 0.35).egg(Vec3::ZERO, [10.0, 4.2, 5.0], 0xc06838);
        let horn = head.at([side * 22.0, 17.0, 0.0]).roll(-side * 1.2);
        horn.stand(Bell, 9.5, 20.0, IVORY);
        horn.up(17.0).roll(side * 0.95).up(-2.0).stand(Cone, 6.4, 27.0, IVORY);
    }
}

fn knight_torso(torso: Pen, mood: Mood) {
    torso.egg([0.0, 22.0, 0.0], [31.0, 28.0, 27.0], STEEL);
    torso.put(Bell, [0.0, 1.0, 0.0], [33.0, 11.0, 29.0], MOSS);
    torso.put(Rod, [0.0, 10.0, 0.0], [30.0, 4.0, 26.5], LEATHER);
    torso.cube([0.0, 10.0, 26.5], [6.5, 5.5, 2.0], GOLD);
    for side in SIDES {
        let pauldron = torso.at([side * 31.0, 41.0, 0.0]).roll(-side * 0.5);
        pauldron.egg(Vec3::ZERO, [16.0, 11.0, 16.0], MOSS);
        pauldron.up(8.0).stand(Cone, 4.5, 12.0, IVORY);
    }
    streamer(torso.at([0.0, 45.0, -22.0]), mood, 18.0, 19.0, 0x3a7c40);
}

fn hammer(grip: Pen, _: Mood) {
    grip.up(-18.0).stand(Rod, 3.4, 88.0, LEATHER);
    let head = grip.up(68.0).pitch(PI / 2.0);
    head.put(Column, Vec3::ZERO, [15.0, 22.0, 15.0], 0x8492a8);
    head.put(Column, Vec3::ZERO, [16.5, 4.5, 16.5], GOLD);
    for side in SIDES {
        head.put(Column, [0.0, side * 22.0, 0.0], [18.5, 5.0, 18.5], STEEL);
    }
}

fn mage_head(head: Pen, mood: Mood) {
    const HAIR: u32 = 0xf4a6c0;
    head.ball([0.0, -2.0, 0.0], 25.0, SKIN);
    face(head.up(-4.0), 25.0, mood, 0x8a70f0);
    head.bright().egg([0.0, -14.5, 21.0], [3.4, 1.6, 1.5], 0xb04858);
    head.egg([0.0, -1.0, -8.0], [28.0, 26.0, 23.0], HAIR);
    for side in SIDES {
        head.at([side * 11.0, 12.0, 18.0]).roll(-side * 0.45).egg(Vec3::ZERO, [14.0, 6.5, 7.0], HAIR);
        let plait = head.at([side * 23.0, -8.0, 2.0]).pitch(mood.wind * 0.7 + mood.flutter(1) * 0.12).roll(side * 0.2);
        plait.egg([0.0, -10.0, 0.0], [6.5, 16.0, 6.5], HAIR);
    }
    let mut hat = head.up(16.0).pitch(-0.25);
    hat.egg(Vec3::ZERO, [44.0, 4.0, 44.0], 0x403c9c);
    hat.stand(Bell, 26.0, 32.0, 0x403c9c);
    hat.put(Rod, [0.0, 6.5, 0.0], [25.5, 4.0, 25.5], GOLD);
    hat.at([23.0, 8.0, 4.0]).roll(-0.45).pitch(-0.5).stand(Ball, 4.5, 36.0, 0x70e8d8);
    hat = hat.up(29.0).pitch(-0.25 - mood.wind * 0.2);
    hat.stand(Bell, 14.5, 20.0, 0x403c9c);
    hat = hat.up(18.0).pitch(-0.6 + mood.flutter(1) * 0.15);
    hat.stand(Cone, 8.0, 24.0, 0x403c9c);
    hat.ball([0.0, 24.0, 0.0], 4.5, GOLD);
}

fn mage_torso(torso: Pen, mood: Mood) {
    torso.egg([0.0, 28.0, 0.0], [16.0, 20.0, 14.0], ROBE);
    let skirt = torso.up(22.0).pitch(mood.wind * (0.05 + mood.flutter(0) * 0.06));
    skirt.put(Bell, [0.0, -24.0, 0.0], [30.0, 24.0, 28.0], ROBE);
    skirt.put(Torus, [0.0, -46.0, 0.0], [32.5, 4.0, 30.5], IVORY);
    torso.put(Rod, [0.0, 20.0, 0.0], [16.8, 3.0, 15.6], GOLD);
    torso.put(Bell, [0.0, 40.0, 0.0], [26.0, 8.0, 21.0], IVORY);
    torso.ball([0.0, 37.0, 19.0], 4.2, 0x70e8d8);
}

fn staff(grip: Pen, mood: Mood) {
    grip.up(-48.0).stand(Rod, 2.6, 112.0, 0x9a6a40);
    let crown = grip.up(78.0);
    crown.pitch(PI / 2.0).put(Torus, Vec3::ZERO, [17.0, 3.4, 17.0], GOLD);
    crown.yaw(mood.clock * 2.0).bright().put(Gem, Vec3::ZERO, [7.0, 11.0, 7.0], 0xa0fff0);
    crown.halo(32.0, 0.6, 0x60e8e0);
}
