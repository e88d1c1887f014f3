//! How actors move, turn and push each other.

use glam::Vec3;

use crate::layout::actor;
use crate::memory::at;
use crate::objects::Kind;
use crate::{Game, motion};

/// Player-class actors nearer than this push each other apart, at a stand-in speed.
const PUSH_DISTANCE: f32 = 63.0;
const PUSH_SPEED: f32 = 2.0;
/// How far in front of its parent an attached actor is; a stand-in value.
const ARM_LENGTH: f32 = 80.0;

/// The part of an offset that lies along the floor.
pub(crate) fn level(offset: Vec3) -> Vec3 {
    offset.with_y(0.0)
}

pub(crate) fn physics(game: &Game, actor: u64) {
    let step = game.step();
    let velocity =
        game.get(actor, actor::VELOCITY) / game.velocity_unit() + game.get(actor, actor::ACCELERATION) * step;
    let shift = game.get(actor, actor::CARRIED) + game.get(actor, actor::PUSH);
    let mut position = game.actors.position(game, actor) + velocity * step + shift;
    if collides(game, actor) {
        position += crowding(game, actor) * step;
        if game.actors.kind(game, actor) == Kind::Player {
            position += game.vacuums.pull_at(game, position) * step;
        }
        position.y = game.rooms.current().entrance.y;
    }
    let parent = game.actors.mind(game, actor).parent;
    game.set(actor, actor::POSITION, if parent == 0 { position } else { hand_of(game, parent) });
    game.set(actor, actor::PUSH, Vec3::ZERO);
    game.set(actor, actor::ACCELERATION, Vec3::ZERO);
    game.actors.check_pose(game, actor);
}

pub(crate) fn hand_of(game: &Game, actor: u64) -> Vec3 {
    game.actors.position(game, actor) + forward(game, actor) * ARM_LENGTH
}

/// Unlike a bare write, this is drawn in the same frame.
pub(crate) fn place(game: &Game, actor: u64, vector: u64) {
    game.actors.object_of(game, actor, "actor_place");
    let position = game.get(vector, at(0));
    game.set(actor, actor::POSITION, position);
    game.set(actor, actor::DRAWN_POSITION, position);
}

fn collides(game: &Game, actor: u64) -> bool {
    !game.has(actor, actor::MOTION_FLAGS, actor::NO_COLLISION)
}

fn crowding(game: &Game, actor: u64) -> Vec3 {
    if game.actors.kind(game, actor) != Kind::Player {
        return Vec3::ZERO;
    }
    game.actors
        .list(game)
        .filter(|&other| other != actor && game.actors.is_player_body(game, other) && collides(game, other))
        .map(|other| offset(game, other, actor))
        .filter(|away| away.length() < PUSH_DISTANCE)
        .map(|away| away.normalize_or(Vec3::X) * PUSH_SPEED)
        .sum()
}

/// The way from one actor to another, along the floor.
pub(crate) fn offset(game: &Game, from: u64, to: u64) -> Vec3 {
    level(game.actors.position(game, to) - game.actors.position(game, from))
}

pub(crate) fn set_yaw(game: &Game, actor: u64, yaw: f32) {
    game.set(actor, actor::YAW, yaw);
    if game.has(actor, actor::LIFE_FLAGS, actor::TURNED_BY_ANGLES) {
        game.set(actor, actor::TURN_ANGLE, yaw);
    } else {
        game.set(actor, actor::FACING_SIN, yaw.sin());
        game.set(actor, actor::FACING_COS, yaw.cos());
    }
}

pub(crate) fn yaw(game: &Game, actor: u64) -> f32 {
    let by_angles = game.has(actor, actor::LIFE_FLAGS, actor::TURNED_BY_ANGLES);
    game.get(actor, if by_angles { actor::TURN_ANGLE } else { actor::YAW })
}

pub(crate) fn forward(game: &Game, actor: u64) -> Vec3 {
    if game.has(actor, actor::LIFE_FLAGS, actor::TURNED_BY_ANGLES) {
        let yaw = yaw(game, actor);
        return Vec3::new(yaw.sin(), 0.0, yaw.cos());
    }
    Vec3::new(game.get(actor, actor::FACING_SIN), 0.0, game.get(actor, actor::FACING_COS))
}

pub(crate) fn face(game: &Game, actor: u64, direction: Vec3) {
    if direction != Vec3::ZERO {
        set_yaw(game, actor, direction.x.atan2(direction.z));
    }
}

/// Walks or runs, or with no velocity stands.
pub(crate) fn go(game: &Game, actor: u64, velocity: Vec3) {
    const FASTEST_WALK: f32 = 4.0;
    let motion = match velocity.length() {
        0.0 => motion::IDLE,
        ..=FASTEST_WALK => motion::WALK,
        _ => motion::RUN,
    };
    game.set(actor, actor::VELOCITY, velocity * game.velocity_unit());
    face(game, actor, velocity);
    game.actors.change_mind(game, actor, |mind| mind.motion = motion);
}

/// Goes toward `target`, and stands facing it once within `range`, which is when this is true.
pub(crate) fn approach(game: &Game, actor: u64, target: u64, range: f32, speed: f32) -> bool {
    let offset = offset(game, actor, target);
    let arrived = offset.length() <= range;
    go(game, actor, if arrived { Vec3::ZERO } else { offset.normalize_or_zero() * speed });
    face(game, actor, offset);
    arrived
}
