//! What stands where. Nothing within the rim is taller than grass, unless it is an obstacle.

use std::f32::consts::TAU;

use arena_game::{Place, THING_RADIUS, Thing, Town, World, facing_of};
use fastrand::Rng;
use glam::Vec3;

use super::site::{Site, pick};
use super::{cavern, fixtures, lair, masonry, nature, rift, stations, town};
use crate::scene::mesh::Mesh;
use crate::scene::pen::Pen;

pub(super) fn draw(pen: Pen, place: Place, world: &World) {
    let site = Site { pen, place };
    let time = world.time;
    match place {
        Place::Hideout => hideout(site, world.town(), time),
        Place::Arena | Place::Ring => arena(site, time),
        Place::Meadow => meadow(site, time),
        Place::Ruins => ruins(site, time),
        Place::Summit => summit(site, time),
        Place::Sanctum => sanctum(site, time),
        Place::Rift => rift::draw(site, rift::anger(&world.stage), time),
        Place::Cavern => cavern::draw(pen, &world.stage, time),
        Place::Lair => lair::draw(site, world.stage.destination.tier, time),
        Place::Plaza => plaza(site, time),
    }
}

fn hideout(site: Site, town: &Town, time: f32) {
    town::draw(site.pen, town, time);
    let is_bare = |pen: Pen| town.topmost(town.cell_at(pen.position())).is_none();
    site.ring(40, 12.0, |pen, _, length| fixtures::fence(pen, length, 0xa07850));
    site.ring(10, 45.0, |pen, index, _| fixtures::lantern(pen, time + index as f32));
    site.strew(26, 110.0..260.0, |pen, rng| nature::bush(pen, pick(rng, [0x48845c, 0x5c9458])));
    site.strew(30, 330.0..700.0, |pen, rng| nature::pine(pen, pick(rng, [0x387860, 0x48886c]), false));
    site.strew(34, 900.0..1900.0, |pen, _| nature::pine(pen.scale(1.3), 0x346860, false));
    // Nothing here takes from the random numbers, or laying one tile would move all that grows.
    site.strew(70, -600.0..200.0, |pen, _| {
        if is_bare(pen) {
            nature::tuft(pen, 0x84b060, time + pen.position().x);
        }
    });
    site.stars(time);
    site.hills(0x484878);
    site.clouds(0xe8a098);
    site.drift(44, -22.0, 0xf0ff90, time);
}

fn plaza(site: Site, time: f32) {
    const CLOTHS: [u32; 3] = [0x48a0a8, 0xe06050, 0x8868c8];
    for obstacle in site.place.obstacles() {
        let pen = site.pen.at(obstacle.position);
        if obstacle.position == site.place.centre() {
            fixtures::fountain(pen.scale(obstacle.radius / THING_RADIUS), time);
        } else {
            nature::tree(pen, obstacle.radius, [0xf098b4, 0xffbcd0], time);
        }
    }
    for (thing, position) in site.place.stations() {
        let pen = site.pen.at(position).yaw(facing_of(-position));
        match thing {
            Thing::Shop => stations::shop(pen, time),
            Thing::Mirror => stations::mirror(pen, time),
            _ => stations::riftstone(pen, time),
        }
    }
    site.ring(80, 12.0, |pen, _, length| fixtures::fence(pen, length, 0xa07850));
    site.ring(24, 50.0, |pen, index, _| match index % 2 {
        0 => fixtures::lantern(pen, time + index as f32),
        _ => fixtures::banner(pen, CLOTHS[index as usize % 3], time + index as f32),
    });
    site.ring(16, 340.0, |pen, index, _| fixtures::tent(pen.scale(1.5), 90.0, CLOTHS[index as usize % 3], time));
    site.strew(44, 700.0..1700.0, |pen, _| nature::pine(pen.scale(1.3), 0x48886c, false));
    site.hills(0x78a888);
    site.clouds(0xffffff);
}

fn arena(site: Site, time: f32) {
    site.ring(48, 28.0, |pen, _, length| masonry::wall(pen, length + 3.0));
    site.ring(20, 62.0, |pen, index, _| match index % 4 {
        0 => masonry::pillar(pen, 0xd04048, time + index as f32),
        2 => masonry::pillar(pen, 0x3878b8, time + index as f32),
        _ => masonry::brazier(pen, time + index as f32),
    });
    let rng = &mut Rng::with_seed(5);
    site.ring(28, 720.0, |pen, index, length| {
        masonry::grandstand(pen, rng, length, [0xd85850, 0x54949c][index as usize % 2], time);
    });
    site.clouds(0xffffff);
}

fn meadow(site: Site, time: f32) {
    const LEAVES: [[u32; 2]; 4] =
        [[0x48a050, 0x68bc54], [0xf098b4, 0xffbcd0], [0x3c9458, 0x58b060], [0x78b040, 0xa0cc50]];
    for (index, obstacle) in site.place.obstacles().enumerate() {
        let pen = site.pen.at(obstacle.position).yaw(index as f32);
        nature::tree(pen, obstacle.radius, LEAVES[index % 4], time + index as f32);
    }
    site.ring(60, 12.0, |pen, _, length| fixtures::fence(pen, length, 0xf4e8d0));
    site.strew(36, 100.0..260.0, |pen, rng| nature::bush(pen, pick(rng, [0x48a050, 0x60b450])));
    site.strew(9, 120.0..300.0, |pen, _| nature::boulder(pen, 65.0, 0xa8acb4, 0x78b858));
    site.strew(28, 350.0..800.0, |pen, rng| nature::tree(pen, 50.0, pick(rng, LEAVES), time + rng.f32() * 9.0));
    site.strew(24, 1100.0..2200.0, |pen, _| nature::pine(pen.scale(1.3), 0x3c9060, false));
    site.strew(130, -1500.0..100.0, |pen, rng| {
        nature::flower(pen, pick(rng, [0xffffff, 0xff98b8, 0xffe868, 0xa8b8ff]), time + rng.f32() * 9.0);
    });
    site.grass(120, 0x5cac48, time);
    site.hills(0x60ac68);
    site.clouds(0xffffff);
    site.drift(40, 40.0, 0xffe0ec, time);
}

fn ruins(site: Site, time: f32) {
    for (index, obstacle) in site.place.obstacles().enumerate() {
        let pen = site.pen.at(obstacle.position).yaw(index as f32 * 2.0);
        masonry::broken_column(pen, obstacle.radius, [170.0, 280.0, 370.0, 210.0][index % 4]);
    }
    let rng = &mut Rng::with_seed(5);
    site.ring(64, 34.0, |pen, _, length| masonry::rubble(pen, rng, length));
    site.ring(18, 170.0, |pen, _, _| masonry::broken_column(pen.yaw(rng.f32() * TAU), 60.0, 130.0 + rng.f32() * 300.0));
    site.ring(7, 560.0, |pen, _, _| masonry::gateway(pen));
    site.strew(26, 120.0..600.0, |pen, rng| nature::bush(pen, pick(rng, [0x588850, 0xb08840])));
    site.strew(26, 900.0..1700.0, |pen, rng| {
        nature::tree(pen.scale(1.2), 50.0, pick(rng, [[0xc87838, 0xe8a040], [0xa85038, 0xd07040]]), time);
    });
    site.strew(40, -1200.0..0.0, |pen, _| pen.put(Mesh::Rock, Vec3::ZERO, [16.0, 10.0, 12.0], 0x989c90));
    site.grass(90, 0x94ac58, time);
    site.hills(0x587868);
    site.clouds(0xf4f0d4);
    site.drift(46, -30.0, 0xb0ffe4, time);
}

fn summit(site: Site, time: f32) {
    const CRYSTAL: [u32; 2] = [0x70d4ff, 0xb898ff];
    for (index, obstacle) in site.place.obstacles().enumerate() {
        nature::crystals(site.pen.at(obstacle.position), obstacle.radius, CRYSTAL[index % 2]);
    }
    let rng = &mut Rng::with_seed(5);
    site.ring(62, 55.0, |pen, _, _| {
        nature::boulder(pen.yaw(rng.f32() * TAU), 40.0 + rng.f32() * 28.0, 0x747c9c, nature::SNOW);
    });
    site.strew(14, 190.0..380.0, |pen, rng| nature::crystals(pen, 75.0, pick(rng, CRYSTAL)));
    site.strew(11, 420.0..900.0, |pen, _| nature::boulder(pen, 170.0, 0x68708c, nature::SNOW));
    site.strew(26, 450.0..1500.0, |pen, _| nature::pine(pen, 0x38707c, true));
    site.strew(16, 3200.0..4800.0, |pen, _| nature::mountain(pen, 1300.0, 0x58649c));
    site.strew(34, -1100.0..0.0, |pen, _| pen.put(Mesh::Rock, Vec3::ZERO, [17.0, 10.0, 13.0], 0x98a4c4));
    site.clouds(0xffffff);
    site.drift(220, 70.0, 0xffffff, time);
}

fn sanctum(site: Site, time: f32) {
    let night = Site { pen: site.pen.tinted(0x6860a8, 0.55), ..site };
    night.ring(48, 28.0, |pen, _, length| masonry::wall(pen, length + 3.0));
    site.ring(16, 70.0, |pen, index, _| match index % 2 {
        0 => masonry::obelisk(pen, time + index as f32),
        _ => masonry::brazier(pen, time + index as f32),
    });
    night.ring(7, 620.0, |pen, _, _| masonry::gateway(pen.scale(1.3)));
    site.strew(18, 240.0..1100.0, |pen, rng| nature::crystals(pen, 85.0, pick(rng, [0xb898ff, 0xff98d8])));
    site.strew(16, 3200.0..4800.0, |pen, _| nature::mountain(pen, 1300.0, 0x383468));
    site.stars(time);
    site.drift(70, -35.0, 0xffe0a0, time);
}
