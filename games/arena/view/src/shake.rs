//! The camera's shake, when the player is hit or something heavy lands near them.

use arena_game::{EffectKind, World};
use glam::Vec3;

use crate::scene::Camera;

const SECONDS: f32 = 0.35;
const WIDEST: f32 = 16.0;
/// From further away, an impact is not felt.
const RANGE: f32 = 900.0;

/// `strength` is 1 for the whole of it.
pub(crate) fn shaken(camera: Camera, world: &World, strength: f32) -> Camera {
    let player = world.heroes[0].position;
    let jolts = world.stage.effects.iter().map(|effect| {
        let distance = (effect.position - player).with_y(0.0).length();
        let force = match effect.kind {
            EffectKind::Hurt(_) if distance < RANGE / 4.0 => 1.0,
            EffectKind::Impact { .. } => 1.0 - distance / RANGE,
            EffectKind::Damage { heavy: true, .. } => 0.4 * (1.0 - distance / RANGE),
            _ => 0.0,
        };
        force * (1.0 - effect.age / SECONDS).max(0.0)
    });
    let wobble = Vec3::from([53.0, 67.0, 41.0].map(|rate: f32| (world.time * rate).sin()));
    let offset = wobble * WIDEST * strength * jolts.fold(0.0, f32::max);
    Camera { eye: camera.eye + offset, target: camera.target + offset }
}

#[cfg(test)]
mod tests {
    use arena_game::{Character, Driver, Effect, Hero, HeroId};

    use super::*;

    #[test]
    fn a_hit_shakes_the_camera_unless_that_is_turned_off() {
        let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 0);
        world.time = 1.0;
        let moves = |world: &World, strength| {
            shaken(Camera { eye: Vec3::Y, target: Vec3::ZERO }, world, strength).target != Vec3::ZERO
        };
        assert!(!moves(&world, 1.0));
        world.stage.effects.push(Effect::new(EffectKind::Hurt(5), world.heroes[0].position));
        assert!(moves(&world, 1.0) && !moves(&world, 0.0));
    }
}
