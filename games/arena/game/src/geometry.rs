//! Directions on the ground plane.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

/// The unit vector that a facing points along.
pub fn forward(facing: f32) -> Vec3 {
    Vec3::new(facing.sin(), 0.0, facing.cos())
}

/// The facing that points along `direction`.
pub fn facing_of(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// `vector` without its height.
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// Turns `facing` along the shorter way to `direction`, by at most `limit`.
pub(crate) fn turn(facing: f32, direction: Vec3, limit: f32) -> f32 {
    if flat(direction).length_squared() < 1e-6 {
        return facing;
    }
    let difference = (facing_of(direction) - facing + PI).rem_euclid(TAU) - PI;
    (facing + difference.clamp(-limit, limit)).rem_euclid(TAU)
}

/// Moves `position` the shortest way out of the upright cylinder around `centre`.
pub(crate) fn push_out(position: Vec3, centre: Vec3, radius: f32) -> Vec3 {
    let offset = flat(position - centre);
    if offset.length_squared() >= radius * radius {
        return position;
    }
    (centre + offset.normalize_or(Vec3::X) * radius).with_y(position.y)
}
