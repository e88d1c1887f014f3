//! Projectiles, sparks and spells.

use std::f32::consts::{PI, TAU};

use arena_game::{Bolt, Effect, EffectKind, Orb, Stage, forward};
use fastrand::Rng;
use glam::Vec3;

use super::ease::{burst, hump, ramp};
use super::mesh::Mesh;
use super::pen::{Look, Pen};
use super::{pickups, spells};

pub(super) fn draw(pen: Pen, stage: &Stage, time: f32) {
    for orb in &stage.orbs {
        comet(pen, orb.position, orb.facing, Orb::RADIUS, time, [0xffe4ff, 0xe040e8, 0x7a2ad8]);
    }
    for bolt in &stage.bolts {
        comet(pen, bolt.position, bolt.facing, Bolt::RADIUS, time, [0xfff6c0, 0xffa028, 0xf04818]);
    }
    for meteor in &stage.meteors {
        spells::meteor(pen.at(meteor.position), meteor.radius, meteor.age);
    }
    for effect in &stage.effects {
        play(pen, effect);
    }
}

fn comet(pen: Pen, position: Vec3, facing: f32, radius: f32, time: f32, [core, skin, tail]: [u32; 3]) {
    // The spot below shows where it will pass, which its height makes hard to judge.
    pen.at(position.with_y(2.5)).film(0.6).flat(Mesh::Halo, radius * 2.2, tail);
    let pen = pen.at(position).yaw(facing).scale(radius);
    pen.bright().ball(Vec3::ZERO, 0.72, core);
    pen.look(Look::Bubble).faded(2.5).ball(Vec3::ZERO, 1.0, skin);
    pen.halo(2.6, 0.8, skin);
    for step in 0..5 {
        let behind = (step as f32 + (time * 14.0).fract()) / 5.0;
        let swirl = behind * 9.0 - time * 11.0;
        let centre = [swirl.cos() * behind * 0.5, swirl.sin() * behind * 0.5, -0.8 - behind * 5.0];
        let puff = pen.at(centre).tinted(tail, behind).billboard().film(0.85 - behind * 0.5);
        puff.flat(Mesh::Disc, 0.8 * (1.0 - behind), skin);
    }
}

fn play(pen: Pen, effect: &Effect) {
    // Seeded by where it is, so that it is the same from frame to frame.
    let seed = u64::from(effect.position.x.to_bits()) << 32 | u64::from(effect.position.z.to_bits());
    let rng = &mut Rng::with_seed(seed);
    let age = effect.age;
    let here = pen.at(effect.position);
    let below = pen.at(effect.position.with_y(3.0));
    match effect.kind {
        EffectKind::Damage { heavy: false, .. } => impact(here, rng, age, 7, 0xffe070),
        EffectKind::Damage { heavy: true, .. } => impact(here.scale(1.5), rng, age, 11, 0xffb040),
        EffectKind::Hurt(_) => impact(here, rng, age, 8, 0xff5050),
        EffectKind::Blocked => {
            impact(here, rng, age, 6, 0xa0e8ff);
            ripple(here.billboard(), age, 0.35, 120.0, 0xa0e8ff);
        }
        EffectKind::Healed(_) => motes(below, rng, age, 10, 60.0, 0xa8ffb0),
        EffectKind::Burst => {
            puffs(here, rng, age * 1.7, 45.0, [0xffe070, 0xe84820]);
            impact(here.scale(1.3), rng, age, 8, 0xff9030);
        }
        EffectKind::Thunder { radius } => thunder(below, rng, age, radius),
        EffectKind::HealingWave { radius } => {
            ripple(below, age, 0.85, radius, 0x70ffa0);
            ripple(below, age - 0.15, 0.7, radius * 0.7, 0xe0ffd0);
            let wall = below.glow(0.55 * (1.0 - ramp(age, 0.1, 0.8)));
            wall.stand(Mesh::Beam, radius * burst(age, 0.0, 0.85), 110.0, 0x50f090);
            motes(below, rng, age, 26, radius * 0.9, 0xc8ffc0);
        }
        EffectKind::Frost { facing, reach } => spells::frost(below.yaw(facing), rng, age, reach),
        EffectKind::Lance { to } => spells::lance(below, rng, age, to - effect.position),
        EffectKind::Impact { radius } => spells::crater(below, rng, age, radius),
        EffectKind::Sigil(spell) => spells::sigil(below, age, spell),
        EffectKind::Found(find) => pickups::found(here, rng, age, find),
        EffectKind::Death { radius } => {
            puffs(here, rng, age, radius * 1.25, [0xf4e0ff, 0x6a4a98]);
            ripple(below, age, 0.5, radius * 3.2, 0xd8a8ff);
            motes(below, rng, age, 7, radius * 1.6, 0xffe8a0);
        }
        EffectKind::Treasure => {
            below.glow(0.4 * hump(age, -0.2, Effect::LIFETIME)).stand(Mesh::Beam, 60.0, 520.0, 0xffd860);
            ripple(below, age, 0.7, 260.0, 0xffd860);
            motes(below, rng, age, 14, 130.0, 0xfff4c0);
            for _ in 0..16 {
                let flight = (forward(rng.f32() * TAU) * 280.0).with_y(500.0 + rng.f32() * 250.0 - 750.0 * age);
                let shard = here.up(60.0).at(flight * age).roll(age * 9.0).scale(1.0 - ramp(age, 0.7, 0.9));
                shard.look(Look::Figure).stand(Mesh::Gem, 9.0, 26.0, 0xffd040);
            }
        }
    }
}

/// A direction for one of many. Stepping by the golden angle keeps a handful from bunching.
pub(super) fn scatter(rng: &mut Rng, index: u32) -> Vec3 {
    forward(index as f32 * 2.4 + rng.f32()).with_y(rng.f32() * 1.6 - 0.5).normalize()
}

pub(super) fn impact(pen: Pen, rng: &mut Rng, age: f32, sparks: u32, colour: u32) {
    let left = 1.0 - ramp(age, 0.05, 0.4);
    // Brought forward, because it happens inside its victim.
    let flash = pen.billboard().up(50.0);
    flash.sparkle(50.0 * hump(age, -0.06, 0.18), rng.f32() * PI, 0xffffff);
    flash.halo(85.0, 1.0 - ramp(age, 0.0, 0.22), colour);
    for index in 0..sparks {
        let spark = pen.aim(scatter(rng, index)).up(25.0 + (70.0 + rng.f32() * 70.0) * burst(age, 0.0, 0.45));
        spark.bright().stand(Mesh::Gem, 4.5 * left, 38.0 * left, colour);
    }
}

/// A ring that spreads to `radius` in `duration`.
pub(super) fn ripple(pen: Pen, age: f32, duration: f32, radius: f32, colour: u32) {
    pen.film(0.9 * (1.0 - ramp(age, duration * 0.3, duration))).flat(
        Mesh::Wave,
        radius * burst(age, 0.0, duration),
        colour,
    );
}

pub(super) fn puffs(pen: Pen, rng: &mut Rng, age: f32, radius: f32, [young, old]: [u32; 2]) {
    let pen = pen.look(Look::Figure).tinted(old, ramp(age, 0.0, 0.55));
    for index in 0..9 {
        let centre = scatter(rng, index) * radius * 1.3 * burst(age, -0.05, 0.6) + Vec3::Y * radius * age;
        pen.ball(centre, radius * (0.35 + 0.3 * rng.f32()) * (1.0 - ramp(age, 0.1, 0.5 + rng.f32() * 0.35)), young);
    }
}

/// Stars that rise from within `radius`.
pub(super) fn motes(pen: Pen, rng: &mut Rng, age: f32, count: u32, radius: f32, colour: u32) {
    for index in 0..count {
        let start = scatter(rng, index).with_y(0.0) * radius * (0.5 + 0.6 * rng.f32());
        let mote = pen.at(start).up(20.0 + rng.f32() * 70.0 + age * (100.0 + rng.f32() * 140.0));
        mote.sparkle(20.0 * hump(age, rng.f32() * 0.25, Effect::LIFETIME), age * 3.0, colour);
    }
}

fn thunder(pen: Pen, rng: &mut Rng, age: f32, radius: f32) {
    ripple(pen, age, 0.6, radius, 0xfff080);
    pen.glow(1.0 - ramp(age, 0.0, 0.6)).flat(Mesh::Halo, radius * 1.2, 0xb0c8ff);
    motes(pen, rng, age, 12, radius * 0.8, 0xfff8b0);
    for strike in 0..5 {
        let (foot, width) = match strike {
            0 => (Vec3::ZERO, 7.0),
            _ => (forward(strike as f32 * TAU / 4.0 + rng.f32()) * radius * 0.65, 3.5),
        };
        let since = age - strike as f32 * 0.04;
        // Each bolt jumps to a new path a few times as it dies.
        let mut jitter = Rng::with_seed(rng.u64(..) ^ (age * 16.0) as u64);
        if !(0.0..0.36).contains(&since) {
            continue;
        }
        let width = width * (1.0 - ramp(since, 0.15, 0.36));
        let mut from = foot;
        pen.at(foot).up(30.0).halo(width * 16.0, 0.9, 0xfff080);
        for joint in 1..=12 {
            let to = foot + (forward(jitter.f32() * TAU) * 38.0).with_y(joint as f32 * 70.0);
            pen.bright().line(from, to, width, 0xffffe8);
            pen.glow(0.35).line(from, to, width * 2.5, 0xffd840);
            from = to;
        }
    }
}
