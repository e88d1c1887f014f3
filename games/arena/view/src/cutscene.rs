//! The scene before the Warden, as it is shown. The game only keeps its time.

use arena_game::{EnemyMotion, HeroMotion, SCENE_LENGTH, World, forward};
use glam::{FloatExt, Vec3};

use crate::scene::Camera;

/// The second shot begins.
const CUT: f32 = 4.2;
const ROAR: f32 = 7.2;

/// What is said, `played` seconds in.
pub(crate) fn line(played: f32) -> &'static str {
    if played < CUT {
        "The beacon's light has reached the top of the mountain."
    } else {
        "“A hundred winters I kept the dark. Who dares to wake the fire?”"
    }
}

/// Poses a copy of the world for the scene, if it plays, and gives the shot.
pub(crate) fn stage(world: &mut World) -> Option<Camera> {
    let played = world.scene?;
    for hero in world.heroes.iter_mut().filter(|hero| !hero.is_down()) {
        hero.motion = HeroMotion::Idle;
        hero.motion_time = played;
    }
    let mut centre = Vec3::ZERO;
    for boss in &mut world.stage.enemies {
        let roaring = EnemyMotion::Roar.duration().is_some_and(|length| (ROAR..ROAR + length).contains(&played));
        (boss.motion, boss.motion_time) =
            if roaring { (EnemyMotion::Roar, played - ROAR) } else { (EnemyMotion::Idle, played) };
        centre = boss.position;
    }
    // A crane down from behind the heroes, then a low arc in front of the Warden.
    let (angle, distance, height) = if played < CUT {
        let share = played / CUT;
        (3.9.lerp(3.3, share), 1500.0, 900.0.lerp(330.0, share))
    } else {
        let share = ((played - CUT) / (SCENE_LENGTH - CUT)).min(1.0);
        (2.4.lerp(3.0, share), 850.0.lerp(640.0, share), 120.0)
    };
    Some(Camera { eye: centre + forward(angle) * distance + Vec3::Y * height, target: centre + Vec3::Y * 230.0 })
}

#[cfg(test)]
mod tests {
    use arena_game::{Character, Driver, Hero, HeroId, Place};

    use super::*;

    #[test]
    fn the_scene_has_the_camera_only_while_it_plays_and_keeps_the_warden_between_its_bars() {
        let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 0);
        world.travel(Place::Sanctum.into());
        for _ in 0..2 {
            world.step(0.25);
        }
        assert!(stage(&mut world).is_none());
        for tenth in 0..120 {
            world.scene = Some(tenth as f32 / 10.0);
            let view = stage(&mut world).unwrap().view_projection(16.0 / 9.0);
            let boss = &world.stage.enemies[0];
            for height in [0.0, boss.kind.height()] {
                assert!(view.project_point3(boss.position.with_y(height)).truncate().length() < 0.73, "{tenth}");
            }
        }
    }
}
