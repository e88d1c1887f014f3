use arena_game::{
    Attack, Character, Driver, Effect, EffectKind, Enemy, EnemyKind, EnemyMotion, Hero, HeroId, HeroMotion, Place,
    Shape, Stage, ThingId, World, flat, forward,
};
use glam::Vec3;

use super::mesh::{DETAILS, Mesh};
use super::pen::{Canvas, Look, Part, Pen};
use super::{Camera, compose, effects, figures, telegraph};

const CAMERA: Camera = Camera { eye: Vec3::new(0.0, 350.0, -600.0), target: Vec3::new(0.0, 110.0, 0.0) };

fn drawn(draw: impl FnOnce(Pen)) -> Vec<Part> {
    let canvas = Canvas::new(&CAMERA);
    draw(canvas.pen());
    canvas.into_parts()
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
            (hero.motion, hero.motion_time) = (motion, time);
            let parts = drawn(|pen| figures::hero(pen, &hero, time));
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
            (enemy.motion, enemy.motion_time, enemy.enraged) = (motion, time, !enemy.enraged);
            let parts = drawn(|pen| figures::enemy(pen, &enemy, time));
            assert!(parts.len() > 10 && sound(&parts), "{kind:?} {motion:?} {time}");
        }
    }
}

#[test]
fn every_effect_shows_and_is_sound() {
    use EffectKind::*;
    let sized = [Thunder { radius: 300.0 }, HealingWave { radius: 450.0 }, Death { radius: 40.0 }];
    for kind in
        [Damage { amount: 1, heavy: true }, Hurt(1), Healed(1), Blocked, Burst, Treasure].into_iter().chain(sized)
    {
        let mut stage = Stage::new(Place::Arena.into(), Driver::Here);
        let mut seen = false;
        for age in moments().take_while(|&age| age < Effect::LIFETIME) {
            stage.effects = vec![Effect { kind, position: Vec3::ZERO, age }];
            let parts = drawn(|pen| effects::draw(pen, &stage, age));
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
        (enemy.motion, enemy.motion_time) = (motion, Attack::of(motion).map_or(0.0, |attack| attack.windup * 0.6));
        let points: Vec<_> = drawn(|pen| telegraph::draw(pen, &enemy)).iter().flat_map(corners).map(flat).collect();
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
    for place in Place::ALL {
        world.stage = Stage::new(place.into(), Driver::Here);
        for out in (0..90).map(|step| forward(step as f32 * 0.07)) {
            let target = (place.centre() + out * (place.radius() - 150.0)).with_y(110.0);
            let eye = target + (out * 605.0).with_y(240.0);
            let parts = compose(&world, &Camera { eye, target });
            assert!(sound(&parts), "{place:?}");
            for part in parts.iter().filter(|part| part.look == Look::Scenery && part.alpha > 0.5) {
                let inverse = part.transform.inverse();
                let inside = |step| inverse.transform_point3(eye.lerp(target, step as f32 / 30.0)).length() < 0.8;
                assert!(!(0..26).any(inside), "{place:?} from {eye}: {part:?}");
            }
        }
    }
}

#[test]
fn only_what_is_in_the_way_fades() {
    assert_eq!(CAMERA.opacity_of(Vec3::Z * 200.0, 60.0, 400.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::new(400.0, 0.0, -200.0), 60.0, 400.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -200.0, 60.0, 50.0), 1.0);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -200.0, 60.0, 400.0), 0.25);
    assert_eq!(CAMERA.opacity_of(Vec3::Z * -600.0, 60.0, 400.0), 0.0);
}
