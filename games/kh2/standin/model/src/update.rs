//! One actor's update, in the published order, and its physics.

use glam::Vec3;

use crate::layout::actor;
use crate::objects::{DISPOSE_METHOD, Kind, TICK_METHOD};
use crate::{Game, functions, motion};

/// Player-class actors nearer than this push each other apart, at a stand-in speed.
const PUSH_DISTANCE: f32 = 63.0;
const PUSH_SPEED: f32 = 2.0;

/// The part of an offset that lies along the floor.
pub(crate) fn level(offset: Vec3) -> Vec3 {
    offset.with_y(0.0)
}

impl Game {
    pub(crate) fn actor_update(&self, actor: u64) {
        let kind = self.object_of(actor, "actor_update").kind;
        self.check_pose(actor);
        self.check_status(self.get(actor, actor::STATUS), "actor_update");
        if self.advance_removal(actor) {
            return;
        }
        let outer = self.updating.replace(actor);
        self.set(actor, actor::DRAWN_POSITION, self.position(actor));
        if kind.is_party() {
            self.change(actor, actor::INVULNERABLE, |frames| (frames - self.step()).max(0.0));
        }
        self.call_method(actor, TICK_METHOD);
        self.motion_tick(actor);
        match kind {
            Kind::Player => self.update_player(actor),
            Kind::Friend => {
                self.call(functions::FRIEND_THINK, &[actor]);
                self.steer_friend(actor);
            }
            Kind::Boss | Kind::Enemy if !self.is_dead(actor) => {
                self.call(functions::ENEMY_BRAIN, &[actor]);
            }
            _ => {}
        }
        self.assert_motion(actor);
        self.physics(actor);
        let faded = self.get(actor, actor::FADE_SPEED) * self.step();
        self.change(actor, actor::FADE, |fade| (fade + faded).clamp(0.0, 1.0));
        self.change_mind(actor, |mind| mind.updated = true);
        self.updating.set(outer);
    }

    /// Removal starts in one update and ends in the next. True once it has started.
    fn advance_removal(&self, actor: u64) -> bool {
        if self.has(actor, actor::FLAGS, actor::TORN_DOWN) {
            return true;
        }
        if self.has(actor, actor::FLAGS, actor::REMOVAL_STARTED) {
            if self.kind(actor) == Kind::Player {
                self.remove_player_with(actor, |actor| self.call_method(actor, DISPOSE_METHOD));
            }
            self.mark_torn_down(actor);
        } else if self.has(actor, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED)
            && self.get(actor, actor::FADE) <= 0.0
            && (!self.options.fades_linger || self.is_dead(actor))
        {
            self.start_removal(actor);
        }
        self.going_away(actor)
    }

    pub(crate) fn start_removal(&self, actor: u64) {
        self.object_of(actor, "start_removal");
        self.raise(actor, actor::FLAGS, actor::REMOVAL_STARTED);
    }

    fn physics(&self, actor: u64) {
        let step = self.step();
        let velocity = self.get(actor, actor::VELOCITY) + self.get(actor, actor::ACCELERATION) * step;
        let shift = self.get(actor, actor::CARRIED) + self.get(actor, actor::PUSH);
        let mut position = self.position(actor) + velocity * step + shift;
        if self.collides(actor) {
            position += self.crowding(actor) * step;
            position.y = self.room().entrance.y;
        }
        self.set(actor, actor::POSITION, position);
        self.set(actor, actor::PUSH, Vec3::ZERO);
        self.set(actor, actor::ACCELERATION, Vec3::ZERO);
        self.check_pose(actor);
    }

    fn collides(&self, actor: u64) -> bool {
        !self.has(actor, actor::MOTION_FLAGS, actor::NO_COLLISION)
    }

    fn crowding(&self, actor: u64) -> Vec3 {
        if self.kind(actor) != Kind::Player {
            return Vec3::ZERO;
        }
        self.actors()
            .into_iter()
            .filter(|&other| other != actor && self.kind(other) == Kind::Player && self.collides(other))
            .map(|other| self.offset(other, actor))
            .filter(|away| away.length() < PUSH_DISTANCE)
            .map(|away| away.normalize_or(Vec3::X) * PUSH_SPEED)
            .sum()
    }

    /// The way from one actor to another, along the floor.
    pub(crate) fn offset(&self, from: u64, to: u64) -> Vec3 {
        level(self.position(to) - self.position(from))
    }

    pub(crate) fn set_yaw(&self, actor: u64, yaw: f32) {
        self.set(actor, actor::YAW, yaw);
        self.set(actor, actor::FACING_SIN, yaw.sin());
        self.set(actor, actor::FACING_COS, yaw.cos());
    }

    pub(crate) fn face(&self, actor: u64, direction: Vec3) {
        if direction != Vec3::ZERO {
            self.set_yaw(actor, direction.x.atan2(direction.z));
        }
    }

    /// Walks or runs, or with no velocity stands.
    pub(crate) fn go(&self, actor: u64, velocity: Vec3) {
        const FASTEST_WALK: f32 = 4.0;
        let motion = match velocity.length() {
            0.0 => motion::IDLE,
            ..=FASTEST_WALK => motion::WALK,
            _ => motion::RUN,
        };
        self.set(actor, actor::VELOCITY, velocity);
        self.face(actor, velocity);
        self.change_mind(actor, |mind| mind.motion = motion);
    }

    /// Goes toward `target`, and stands facing it once within `range`, which is when this is true.
    pub(crate) fn approach(&self, actor: u64, target: u64, range: f32, speed: f32) -> bool {
        let offset = self.offset(actor, target);
        let arrived = offset.length() <= range;
        self.go(actor, if arrived { Vec3::ZERO } else { offset.normalize_or_zero() * speed });
        self.face(actor, offset);
        arrived
    }
}
