//! Frost, the lance, the meteor, and the sigil that shows where a skill will go. Each pen is on the ground.

use std::f32::consts::{PI, TAU};

use arena_game::{Effect, FROST_SPREAD, Meteor, Spell, facing_of, flat};
use fastrand::Rng;
use glam::Vec3;

use super::colours::of_spell;
use super::ease::{burst, hump, ramp};
use super::effects::{motes, puffs, ripple, scatter};
use super::mesh::Mesh::{Beam, Disc, Fan, Gem, HalfRing, Halo, Rock, Square, Star, Wave};
use super::pen::{Look, Pen, mix};

/// A magic circle.
pub(super) fn circle(pen: Pen, radius: f32, colour: u32) {
    pen.flat(Wave, radius, colour);
    for rune in 0..6 {
        pen.yaw(rune as f32 * TAU / 6.0).at(Vec3::Z * radius * 0.62).flat(Star, radius * 0.17, colour);
    }
}

fn ring(pen: Pen, radius: f32, colour: u32) {
    for half in [0.0, PI] {
        pen.yaw(half).flat(HalfRing, radius, colour);
    }
}

/// It answers a press, so it is at its largest and brightest in its first frame.
pub(super) fn sigil(pen: Pen, age: f32, spell: Spell) {
    let pen = pen.faded(1.0 - ramp(age, 0.25, 0.55));
    let colour = of_spell(spell);
    let radius = 140.0 - 40.0 * burst(age, 0.0, 0.3);
    circle(pen.yaw(age * 4.0).film(1.0), radius, colour);
    ring(pen.film(1.0), radius * 1.05, 0xffffff);
    pen.glow(0.7).flat(Halo, radius, colour);
    // The circle alone is a sliver when it is far off.
    pen.glow(0.6).stand(Beam, radius * 0.9, 170.0, colour);
}

/// Points along z.
pub(super) fn frost(pen: Pen, rng: &mut Rng, age: f32, reach: f32) {
    let colour = of_spell(Spell::Frost);
    let front = reach * burst(age, -0.03, 0.22);
    pen.film(0.75 * (1.0 - ramp(age, 0.3, Effect::LIFETIME))).flat(Fan, front, colour);
    pen.up(30.0).glow(0.6 * (1.0 - ramp(age, 0.0, 0.35))).flat(Fan, front, 0xffffff);
    for (row, count) in [(0.3, 3), (0.5, 4), (0.7, 6), (0.88, 7)] {
        for index in 0..count {
            let angle = ((index as f32 + 0.2 + rng.f32() * 0.6) / count as f32 * 2.0 - 1.0) * FROST_SPREAD;
            let foot = pen.yaw(angle).at(Vec3::Z * reach * (row + rng.f32() * 0.1 - 0.05));
            let since = age - row * 0.12;
            let size = (burst(since, 0.0, 0.1) - ramp(since, 0.3, 0.65)) * (0.45 + row * 0.6 + rng.f32() * 0.3);
            let spike = foot.pitch(0.35 + rng.f32() * 0.3).scale(size).up(-50.0).look(Look::Figure);
            spike.stand(Gem, 17.0, 150.0, mix(colour, 0xffffff, rng.f32() * 0.6));
            foot.up(60.0 + age * 90.0).sparkle(13.0 * hump(since, 0.15 + rng.f32() * 0.2, 0.78), age * 4.0, 0xffffff);
        }
    }
}

pub(super) fn lance(pen: Pen, rng: &mut Rng, age: f32, along: Vec3) {
    let pen = pen.yaw(facing_of(along));
    let length = flat(along).length();
    let colour = of_spell(Spell::Lance);
    let left = 1.0 - ramp(age, 0.12, 0.5);
    pen.film(0.5 * left).put(Square, Vec3::Z * length / 2.0, [45.0, 0.01, length / 2.0], colour);
    let from = Vec3::new(0.0, 85.0, length.min(60.0));
    let to = Vec3::new(0.0, 85.0, length);
    pen.bright().line(from, to, 9.0 * left, 0xfff4fa);
    pen.film(0.6).line(from, to, 22.0 * left, colour);
    pen.at(to).halo(150.0, left, colour);
    pen.at(to).sparkle(70.0 * left, age * 6.0, 0xffffff);
    for hoop in 1..=(length / 170.0).min(16.0) as u32 {
        let spot = pen.at([0.0, 85.0, hoop as f32 * 170.0]);
        ripple(spot.pitch(PI / 2.0), age + 0.05 - hoop as f32 * 0.015, 0.55, 70.0, colour);
        spot.at(scatter(rng, hoop) * 110.0 * age).sparkle(16.0 * hump(age, 0.1, Effect::LIFETIME), age * 4.0, colour);
    }
}

/// Its mark is hollow and violet, where an enemy's is solid red.
pub(super) fn meteor(pen: Pen, radius: f32, age: f32) {
    let colour = of_spell(Spell::Meteor);
    let fallen = ramp(age, 0.0, Meteor::FALL);
    let mark = pen.up(3.0);
    ring(mark.film(0.9), radius, 0xf0e0ff);
    circle(mark.yaw(age * 2.0).film(0.65), radius, colour);
    mark.glow(fallen).flat(Halo, radius * fallen, colour);
    // Low and from the side, since the usual camera sees little of the sky.
    let path = Vec3::new(520.0, 760.0, 260.0);
    let rock =
        pen.at(path * (1.0 - fallen * (0.5 + 0.5 * fallen))).up(30.0).scale(radius * 0.19 * burst(age, -0.03, 0.2));
    rock.roll(age * 7.0).look(Look::Figure).put(Rock, Vec3::ZERO, [1.0; 3], 0x6a4a98);
    rock.look(Look::Bubble).faded(2.0).ball(Vec3::ZERO, 1.25, colour);
    rock.halo(3.2, 0.9, colour);
    for step in 0..7 {
        let behind = (step as f32 + (age * 16.0).fract()) / 7.0;
        let puff = rock.at(path.normalize() * (1.0 + behind * 6.0)).tinted(colour, behind.sqrt()).billboard();
        puff.film(0.85 - behind * 0.5).flat(Disc, 1.05 * (1.0 - behind), 0xfff0ff);
    }
}

/// Where a meteor has landed.
pub(super) fn crater(pen: Pen, rng: &mut Rng, age: f32, radius: f32) {
    let colour = of_spell(Spell::Meteor);
    pen.film(0.8 * (1.0 - ramp(age, 0.4, Effect::LIFETIME))).flat(Halo, radius, 0x281040);
    ripple(pen.up(1.0), age + 0.03, 0.55, radius, 0xf0e0ff);
    pen.glow(0.8 * (1.0 - ramp(age, 0.05, 0.5))).stand(Beam, radius * burst(age, -0.03, 0.5), 220.0, colour);
    pen.up(70.0).halo(radius, 1.0 - ramp(age, 0.0, 0.3), 0xfff0ff);
    puffs(pen.up(40.0), rng, age * 1.2, radius * 0.3, [0xfff0ff, 0x9058d8]);
    motes(pen, rng, age, 12, radius * 0.8, colour);
    for index in 0..10 {
        let flight = (scatter(rng, index) * radius * 1.3).with_y(550.0 + rng.f32() * 300.0 - 950.0 * age);
        let stone = pen.at(flight * age).roll(age * 9.0).scale(1.0 - ramp(age, 0.5, 0.8));
        stone.look(Look::Figure).put(Rock, Vec3::ZERO, [17.0, 13.0, 15.0], 0x6a4a98);
    }
}
