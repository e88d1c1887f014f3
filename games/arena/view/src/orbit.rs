//! The player's own camera. It is never sent anywhere.

use std::f32::consts::{PI, TAU};

use arena_game::{Hero, HeroId, World, facing_of, flat, forward};
use glam::{Vec2, Vec3};

use crate::scene::Camera;

const DISTANCE: f32 = 720.0;
const PITCH: std::ops::RangeInclusive<f32> = 0.08..=1.1;

pub(crate) struct Orbit {
    yaw: f32,
    pitch: f32,
    distance: f32,
    focus: Vec3,
    /// The arrival that it is set up for.
    arrival: u32,
    /// The friend whom it follows while the player is down.
    watching: Option<HeroId>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 0.0, pitch: 0.36, distance: DISTANCE, focus: Vec3::ZERO, arrival: 0, watching: None }
    }
}

impl Orbit {
    pub(crate) fn yaw(&self) -> f32 {
        self.yaw
    }

    /// A stick's or the keys' (right, ahead), as a direction in the world.
    pub(crate) fn to_world(&self, walk: Vec2) -> Vec3 {
        let ahead = forward(self.yaw);
        ahead * walk.y + ahead.cross(Vec3::Y) * walk.x
    }

    /// The spot that `hero` points at: straight ahead, and nearer the more the camera looks down.
    pub(crate) fn aim(&self, hero: Vec3) -> Vec3 {
        flat(hero) + forward(self.yaw) * 290.0 / (self.pitch + 0.12)
    }

    pub(crate) fn watching(&self) -> Option<HeroId> {
        self.watching
    }

    /// Whom to follow: the player, or while they are down a friend who stands. `next` changes the friend.
    pub(crate) fn subject<'a>(&mut self, world: &'a World, next: bool) -> &'a Hero {
        let me = &world.heroes[0];
        // The fall is seen to its end first.
        let friends = world.heroes[1..].iter().filter(|hero| me.is_down() && me.motion_time > 1.0 && !hero.is_down());
        let from_current =
            friends.clone().filter(|hero| Some(hero.id) > self.watching || (!next && Some(hero.id) == self.watching));
        let friend = from_current.min_by_key(|hero| hero.id).or(friends.min_by_key(|hero| hero.id));
        self.watching = friend.map(|hero| hero.id);
        friend.unwrap_or(me)
    }

    /// Follows `hero`, turned by `turn` radians (right, down), and towards what they have locked on to.
    pub(crate) fn follow(&mut self, dt: f32, turn: Vec2, hero: &Hero, world: &World) -> Camera {
        let mut focus = hero.position * Vec3::new(1.0, 0.5, 1.0) + Vec3::Y * 130.0;
        if std::mem::replace(&mut self.arrival, world.arrivals()) != world.arrivals() {
            self.yaw = hero.facing;
            self.focus = focus;
        }
        let ease = |rate: f32| 1.0 - (-rate * dt).exp();
        self.yaw -= turn.x;
        self.pitch = (self.pitch + turn.y).clamp(*PITCH.start(), *PITCH.end());
        let mut distance = DISTANCE;
        if let Some(enemy) = hero.target.and_then(|mark| world.enemy(mark)) {
            let offset = flat(enemy.position - hero.position);
            // A little to one side, so that the hero does not hide the enemy; and gently when they are close.
            let error = (facing_of(offset) + 0.3 - self.yaw + PI).rem_euclid(TAU) - PI;
            self.yaw += error * ease((offset.length() / 120.0).min(4.0));
            focus += offset.clamp_length_max(500.0) * 0.3 + Vec3::Y * enemy.kind.height() * 0.15;
            distance += enemy.kind.height() * 0.6;
        }
        self.distance += (distance - self.distance) * ease(2.5);
        self.focus = self.focus.lerp(focus, ease(10.0));
        let back = -forward(self.yaw) * self.pitch.cos() + Vec3::Y * self.pitch.sin();
        Camera { eye: self.focus + back * self.distance, target: self.focus }
    }
}

/// For the title menu: the hero from the front, to the right of the menu.
pub(crate) fn portrait(hero: &Hero) -> Camera {
    let ahead = forward(hero.facing + 0.35);
    let target = hero.position + Vec3::Y * 105.0 + ahead.cross(Vec3::Y) * 110.0;
    Camera { eye: target + ahead * 400.0 + Vec3::Y * 60.0, target }
}

#[cfg(test)]
mod tests {
    use arena_game::{Character, Driver};

    use super::*;

    #[test]
    fn a_fallen_player_watches_each_standing_friend_in_turn_until_revived() {
        let hero = |id, driver| Hero::new(HeroId(id), driver, Character::Ember, 1);
        let mut world = World::new(hero(1, Driver::Here), 0);
        let mut orbit = Orbit::default();
        world.heroes.extend([3, 0, 2].map(|id| hero(id, Driver::Outside)));
        assert_eq!(orbit.subject(&world, true).id, HeroId(1));
        for fallen in [0, 3] {
            world.heroes[fallen].hurt(1000);
            world.heroes[fallen].motion_time = 2.0;
        }
        assert_eq!([false, false, true, true].map(|next| orbit.subject(&world, next).id.0), [0, 0, 3, 0]);
        world.heroes[0].revive();
        assert_eq!((orbit.subject(&world, false).id, orbit.watching()), (HeroId(1), None));
    }

    #[test]
    fn right_on_the_stick_is_right_on_the_screen_however_the_camera_is_turned() {
        let world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 0);
        let mut orbit = Orbit::default();
        for _ in 0..8 {
            let camera = orbit.follow(0.1, Vec2::X, &world.heroes[0], &world);
            let on_screen =
                |walk| camera.view_projection(1.0).project_point3(camera.target + orbit.to_world(walk) * 100.0);
            assert!(on_screen(Vec2::X).x > 0.1 && on_screen(Vec2::Y).y > 0.01);
        }
    }
}
