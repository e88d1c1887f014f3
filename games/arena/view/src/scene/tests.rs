use std::sync::Arc;

use arena_game::{
    Attack, Cell, Character, Destination, Driver, Effect, EffectKind, Enemy, EnemyKind, EnemyMotion, FROST_SPREAD,
    Find, Haul, Hero, HeroId, HeroMotion, Item, ItemKind, MAX_TIER, Meteor, Piece, Place, ROUNDS, Rarity, Shape, Spell,
    Stage, TOWN_PITCH, Thing, ThingId, Town, World, facing_of, flat, forward,
};
use glam::Vec3;

use super::mesh::{DETAILS, Mesh};
use super::pen::{Canvas, Look, Part, Pen, rgb};
use super::places::{Climate, ground};
use super::{Camera, colours, compose, effects, figures, pickups, spells, telegraph};

const CAMERA: Camera = Camera { eye: Vec3::new(0.0, 350.0, -600.0), target: Vec3::new(0.0, 110.0, 0.0) };

fn drawn(draw: impl FnOnce(Pen)) -> Vec<Part> {
    let canvas = Canvas::new(&CAMERA);
    draw(canvas.pen());
    canvas.into_parts()
}

fn world_at(destination: Destination) -> World {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    world.stage = Stage::new(destination, Driver::Here);
    world
}

/// As the player's camera starts out.
fn behind(hero: Vec3, facing: f32) -> Camera {
    let target = hero.with_y(130.0);
    Camera { eye: target + (forward(facing) * -674.0).with_y(254.0), target }
}

fn town_of(things: &[(Thing, Cell)]) -> Arc<Town> {
    Town::new(things.iter().map(|&(thing, cell)| Piece::new(thing, Some(cell))).collect()).into()
}

fn played(kind: EffectKind, age: f32) -> Vec<Part> {
    let mut stage = Stage::new(Place::Arena.into(), Driver::Here);
    stage.effects.push(Effect { kind, position: Vec3::ZERO, age });
    drawn(|pen| effects::draw(pen, &stage, age))
}

fn assert_clear_view(parts: &[Part], Camera { eye, target }: Camera) {
    for part in parts.iter().filter(|part| part.look == Look::Scenery && part.alpha > 0.5) {
        let inverse = part.transform.inverse();
        let inside = |step| inverse.transform_point3(eye.lerp(target, step as f32 / 30.0)).length() < 0.8;
        assert!(!(0..26).any(inside), "from {eye}: {part:?}");
    }
}

/// A mirrored part would be culled inside out.
fn sound(parts: &[Part]) -> bool {
    parts.iter().all(|part| {
        part.transform.is_finite()
            && part.transform.matrix3.determinant() > 0.0
            && part.colour.is_finite()
            && part.alpha.is_finite()
    })
}

/// Runs past the end of every motion, as a figure posed from outside may.
fn moments() -> impl Iterator<Item = f32> {
    (0..100).map(|step| step as f32 * 0.03)
}

fn corners(part: &Part) -> Vec<Vec3> {
    let geometry = part.mesh.geometry(DETAILS - 1);
    let corner = |&index: &u32| part.transform.transform_point3(geometry.vertices[index as usize].position.into());
    geometry.indices.iter().map(corner).collect()
}

#[test]
fn every_mesh_faces_the_way_of_its_normals() {
    for (index, mesh) in Mesh::ALL.into_iter().enumerate() {
        assert_eq!(mesh as usize, index);
        for geometry in (0..DETAILS).map(|detail| mesh.geometry(detail)) {
            assert!(!geometry.indices.is_empty());
            for triangle in geometry.indices.chunks(3) {
                let normal: Vec3 = triangle.iter().map(|&at| Vec3::from(geometry.vertices[at as usize].normal)).sum();
                assert!(geometry.face(triangle).dot(normal) > 0.0, "{mesh:?}");
            }
        }
    }
}

#[test]
fn every_motion_of_every_hero_is_sound() {
    for character in Character::ALL {
        let mut hero = Hero::new(HeroId(0), Driver::Here, character, 1);
        for (motion, time) in HeroMotion::ALL.into_iter().flat_map(|motion| moments().map(move |time| (motion, time))) {
            hero.motion = motion;
            hero.motion_time = time;
            let parts = drawn(|pen| figures::hero(pen, &hero, None, time));
            assert!(parts.len() > 20 && sound(&parts), "{character:?} {motion:?} {time}");
        }
    }
}

#[test]
fn every_motion_of_every_enemy_is_sound() {
    for kind in EnemyKind::ALL {
        let mut enemy = Enemy::new(ThingId(1), kind, Vec3::Z * 300.0, 10);
        for (motion, time) in EnemyMotion::ALL.into_iter().flat_map(|motion| moments().map(move |time| (motion, time)))
        {
            enemy.motion = motion;
            enemy.motion_time = time;
            enemy.enraged = !enemy.enraged;
            let parts = drawn(|pen| figures::enemy(pen, &enemy, time));
            assert!(parts.len() > 10 && sound(&parts), "{kind:?} {motion:?} {time}");
        }
    }
}

#[test]
fn every_effect_shows_and_is_sound() {
    use EffectKind::*;
    let sized = [Thunder { radius: 300.0 }, HealingWave { radius: 450.0 }, Death { radius: 40.0 }];
    let plain = [Damage { amount: 1, heavy: true }, Hurt(1), Healed(1), Blocked, Burst, Treasure, Found(Find::Shard)];
    let aimed = [Frost { facing: 1.0, reach: 520.0 }, Impact { radius: 340.0 }];
    // A lance cast into rock has no length.
    let lances = [Vec3::ZERO, Vec3::X * 1200.0, Vec3::Z * -80.0].map(|to| Lance { to });
    for kind in [&plain[..], &sized, &aimed, &lances, &Spell::ALL.map(Sigil)].concat() {
        let mut seen = false;
        for age in moments().take_while(|&age| age < Effect::LIFETIME) {
            let parts = played(kind, age);
            assert!(sound(&parts), "{kind:?} {age}");
            seen |= parts.iter().any(|part| part.alpha > 0.5);
        }
        assert!(seen, "{kind:?}");
    }
}

#[test]
fn a_telegraph_covers_exactly_the_threat() {
    let mut enemy = Enemy::new(ThingId(1), EnemyKind::Warden, Vec3::new(200.0, 0.0, -90.0), 10);
    for motion in EnemyMotion::ALL {
        enemy.motion = motion;
        enemy.motion_time = Attack::of(motion).map_or(0.0, |attack| attack.windup * 0.6);
        let points: Vec<_> =
            drawn(|pen| telegraph::draw(pen, &enemy, 0xff0000)).iter().flat_map(corners).map(flat).collect();
        let (from, to, radius) = match enemy.threat() {
            Some((_, Shape::Circle { centre, radius })) => (centre, centre, radius),
            Some((_, Shape::Lane { from, to, radius })) => (from, to, radius),
            None => {
                assert!(points.is_empty(), "{motion:?}");
                continue;
            }
        };
        // Two convex shapes are the same if they reach equally far in every direction.
        for direction in (0..63).map(|step| forward(step as f32 * 0.1)) {
            let reach = points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            let expected = from.dot(direction).max(to.dot(direction)) + radius;
            assert!((reach - expected).abs() < 1.0, "{motion:?} reaches {reach}, not {expected}");
        }
    }
}

#[test]
fn no_scenery_hides_a_hero_at_the_rim() {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    // A cavern's rim is deep in the rock.
    for place in Place::ALL.into_iter().filter(|&place| place != Place::Cavern) {
        world.stage = Stage::new(place.into(), Driver::Here);
        for out in (0..90).map(|step| forward(step as f32 * 0.07)) {
            let target = (place.centre() + out * (place.radius() - 150.0)).with_y(110.0);
            let eye = target + (out * 605.0).with_y(240.0);
            let parts = compose(&world, &Camera { eye, target }, false);
            assert!(sound(&parts), "{place:?}");
            assert_clear_view(&parts, Camera { eye, target });
        }
    }
}

#[test]
fn a_sigil_is_plain_in_its_first_frame() {
    for spell in Spell::ALL {
        let is_plain = |part: &Part| {
            part.alpha > 0.9 && part.colour == rgb(colours::of_spell(spell)) && part.transform.x_axis.length() > 100.0
        };
        assert!(played(EffectKind::Sigil(spell), 0.0).iter().any(is_plain), "{spell:?}");
    }
}

#[test]
fn frost_marks_the_fan_that_it_hits() {
    let parts = played(EffectKind::Frost { facing: 1.0, reach: 520.0 }, 0.3);
    let fan = corners(parts.iter().find(|part| part.mesh == Mesh::Fan).unwrap());
    let edge: Vec<_> = fan.into_iter().map(flat).filter(|point| point.length() > 1.0).collect();
    assert!(edge.iter().all(|point| (point.length() - 520.0).abs() < 1.0));
    let spread = edge.iter().map(|&point| (facing_of(point) - 1.0).abs()).fold(0.0, f32::max);
    assert!((spread - FROST_SPREAD).abs() < 0.01);
}

#[test]
fn a_meteor_is_not_mistaken_for_a_threat() {
    for age in moments().take_while(|&age| age < Meteor::FALL) {
        let parts = drawn(|pen| spells::meteor(pen, 340.0, age));
        assert!(parts.len() > 10 && sound(&parts) && parts.iter().all(|part| part.colour.z >= part.colour.x), "{age}");
    }
}

#[test]
fn only_an_item_has_a_beam_and_it_is_of_its_rarity() {
    let mut world = world_at(Place::Lair.into());
    let items = ItemKind::all().flat_map(|kind| Rarity::ALL.map(|rarity| Item { kind, rarity })).collect();
    world.scatter(&Haul { shards: 1, items, ..Haul::default() }, Vec3::ZERO);
    assert_eq!(world.pickups.len(), ItemKind::COUNT * Rarity::ALL.len() + 1);
    for (mut pickup, age) in world.pickups.iter().flat_map(|&pickup| moments().map(move |age| (pickup, age))) {
        pickup.age = age;
        let parts = drawn(|pen| pickups::draw(pen, &pickup));
        let expected = if let Find::Item(item) = pickup.find { Some(colours::of_rarity(item.rarity)) } else { None };
        assert!(sound(&parts), "{pickup:?}");
        assert_eq!(parts.iter().find(|part| part.mesh == Mesh::Beam).map(|beam| beam.colour), expected.map(rgb));
    }
}

#[test]
fn every_thing_shows_at_once_and_keeps_to_its_cell() {
    let mut world = world_at(Place::Hideout.into());
    let cell = Cell::new(2, 1);
    for (thing, time) in Thing::ALL.into_iter().flat_map(|thing| [0.0, 0.7, 2.9].map(|time| (thing, time))) {
        world.time = time;
        let [bare, built] = [&[][..], &[(thing, cell)]].map(|things| {
            world.show_town(town_of(things));
            compose(&world, &CAMERA, false)
        });
        let is_new = |part: &&Part| bare.iter().all(|old| old.transform != part.transform);
        let solid = built.iter().filter(is_new).filter(|part| !matches!(part.look, Look::Glow | Look::Film));
        let points: Vec<_> = solid.flat_map(corners).map(|point| point - world.town().centre(cell)).collect();
        let reach = points.iter().map(|&point| flat(point).abs().max_element()).fold(0.0, f32::max);
        let height = points.iter().map(|point| point.y).fold(0.0, f32::max);
        assert!(sound(&built), "{thing:?}");
        // A crown overhangs.
        let most = TOWN_PITCH * if thing == Thing::Tree { 0.85 } else { 0.6 };
        assert!((30.0..most).contains(&reach), "{thing:?} reaches {reach}");
        assert!(height < 30.0 || thing.stands(), "{thing:?} is {height} high");
        assert!(height < 100.0 || thing != Thing::Wall);
    }
}

#[test]
fn the_hearth_is_the_first_campfire() {
    let mut world = world_at(Place::Hideout.into());
    let hearth = |world: &World| flat(Climate::new(world, &CAMERA).hearth.truncate());
    world.show_town(town_of(&[(Thing::Campfire, Cell::new(3, 0)), (Thing::Campfire, Cell::new(-1, 2))]));
    assert_eq!(hearth(&world), world.town().centre(Cell::new(-1, 2)));
    world.stage = Stage::new(Place::Arena.into(), Driver::Here);
    assert!(hearth(&world).length() > 10_000.0);
    world.stage = Stage::new(Place::Hideout.into(), Driver::Here);
    world.show_town(town_of(&[]));
    assert!(hearth(&world).length() > 10_000.0);
}

#[test]
fn the_rift_grows_with_each_round() {
    let mut world = world_at(Place::Rift.into());
    let counts = (0..=ROUNDS).map(|wave| {
        world.stage.progress.wave = wave;
        let parts = compose(&world, &CAMERA, false);
        assert!(sound(&parts), "{wave}");
        parts.len()
    });
    assert!(counts.is_sorted_by(|before, after| before < after));
}

#[test]
fn every_tier_has_another_look_than_the_last() {
    for place in [Place::Cavern, Place::Lair] {
        let looks = (1..=MAX_TIER).map(|tier| {
            let world = world_at(Destination { tier, ..place.into() });
            assert!(sound(&compose(&world, &CAMERA, false)) && !ground(&world.stage).is_empty());
            Climate::new(&world, &CAMERA).horizon
        });
        assert!(looks.is_sorted_by(|before, after| before != after));
    }
}

#[test]
fn a_full_cavern_hides_no_hero_and_stays_cheap() {
    for seed in 0..3 {
        let mut world = world_at(Destination { seed, ..Place::Cavern.into() });
        world.stage.pack_percent = 175;
        world.step(0.02);
        assert!(world.stage.enemies.len() > 45);
        let grid = &world.stage.cavern().unwrap().grid;
        for (index, cell) in grid.cells().filter(|&cell| !grid.is_solid(cell)).enumerate().step_by(3) {
            let camera = behind(grid.centre(cell), index as f32);
            let parts = compose(&world, &camera, false);
            assert!(sound(&parts) && parts.len() < 2000, "{} parts at {cell}", parts.len());
            assert_clear_view(&parts, camera);
        }
    }
}

#[test]
fn the_gate_is_dark_until_it_opens() {
    let mut world = world_at(Place::Cavern.into());
    let gate = world.stage.cavern().unwrap().gate();
    let [shut, open] = [0, 1].map(|wave| {
        world.stage.progress.wave = wave;
        let parts = compose(&world, &behind(gate - Vec3::Z * 400.0, 0.0), false);
        let glows =
            |part: &Part| part.look == Look::Glow && flat(part.transform.translation.into()).distance(gate) < 1.0;
        (world.stage.open_gate().is_some(), parts.iter().any(glows))
    });
    assert_eq!([shut, open], [(false, false), (true, true)]);
}

#[test]
fn only_what_is_in_the_way_fades() {
    assert_eq!(CAMERA.opacity_of(Vec3::Z * 200.0, 60.0, 400.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::new(400.0, 0.0, -200.0), 60.0, 400.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -200.0, 60.0, 50.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -200.0, 60.0, 400.0), 0.25);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -600.0, 60.0, 400.0), 0.0);
}
