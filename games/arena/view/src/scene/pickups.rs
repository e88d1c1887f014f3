//! Loot in flight, and the glitter when it arrives.

use std::f32::consts::PI;

use arena_game::{Find, ItemKind, Pickup};
use fastrand::Rng;
use glam::Vec3;

use super::colours::{of_rarity, of_spell};
use super::ease::burst;
use super::effects::{impact, motes, ripple};
use super::mesh::Mesh::{Beam, Gem, Halo, Torus};
use super::pen::{Look, Pen};

const SHARD: u32 = 0xd8b8ff;

fn colour_of(find: Find) -> u32 {
    match find {
        Find::Shard => SHARD,
        Find::Item(item) => of_rarity(item.rarity),
    }
}

pub(super) fn draw(pen: Pen, pickup: &Pickup) {
    let colour = colour_of(pickup.find);
    let age = pickup.age;
    let here = pen.at(pickup.position);
    let below = pen.at(pickup.position.with_y(3.0));
    here.halo(70.0, 0.7, colour);
    here.billboard().at([16.0, 30.0, -20.0]).sparkle(12.0 + (age * 14.0).sin() * 6.0, age * 3.0, 0xffffff);
    below.glow(0.7).flat(Halo, 80.0, colour);
    let body = here.scale(1.35).yaw(age * 6.0).look(Look::Figure);
    let Find::Item(item) = pickup.find else {
        body.roll(0.35).put(Gem, Vec3::ZERO, [15.0, 34.0, 6.0], SHARD);
        return body.roll(-0.5).put(Gem, [12.0, -4.0, 0.0], [8.0, 19.0, 5.0], 0xf4ecff);
    };
    match item.kind {
        ItemKind::Jewel(_) => {
            body.pitch(PI / 2.0).put(Torus, Vec3::ZERO, [19.0, 4.5, 19.0], 0xf6c445);
            body.put(Gem, [0.0, 22.0, 0.0], [14.0, 13.0, 14.0], colour);
        }
        ItemKind::Gem(spell) => body.put(Gem, Vec3::ZERO, [22.0, 24.0, 22.0], of_spell(spell)),
    }
    let rank = f32::from(item.rarity as u8);
    let height = (420.0 + 170.0 * rank) * burst(age, -0.05, 0.25);
    below.film(0.4).stand(Beam, 18.0 + 5.0 * rank, height, colour);
    below.glow(0.6).stand(Beam, 6.0, height * 1.2, colour);
}

pub(super) fn found(pen: Pen, rng: &mut Rng, age: f32, find: Find) {
    let colour = colour_of(find);
    impact(pen.scale(0.6), rng, age, 5, colour);
    ripple(pen.billboard(), age, 0.4, 95.0, colour);
    motes(pen.up(-60.0), rng, age, 6, 55.0, colour);
}
