//! The warning on the ground under an enemy's attack.

use std::f32::consts::PI;

use arena_game::{Enemy, Shape, facing_of};
use glam::Vec3;

use super::ease::ramp;
use super::mesh::{Mesh, RING_HOLE};
use super::pen::{Pen, mix};

/// Clear of the ground, which would otherwise flicker through.
const HEIGHT: f32 = 2.0;

pub(super) fn draw(pen: Pen, enemy: &Enemy, colour: u32) {
    let Some((attack, shape)) = enemy.threat() else {
        return;
    };
    // A circle is a lane of no length.
    let (from, to, radius) = match shape {
        Shape::Circle { centre, radius } => (centre, centre, radius),
        Shape::Lane { from, to, radius } => (from, to, radius),
    };
    let length = from.distance(to);
    let pen = pen.at(from).up(HEIGHT).yaw(facing_of(to - from)).faded(ramp(enemy.motion_time, -0.04, 0.1));
    let late = enemy.motion_time - attack.windup;
    if late < 0.0 {
        let filled = ramp(enemy.motion_time, 0.0, attack.windup);
        area(pen.film(0.33), length, radius, colour);
        area(pen.film(0.5), length * filled, radius * filled, colour);
    } else {
        let cooled = ramp(late, 0.0, attack.active);
        area(pen.tinted(0xff5a30, cooled).film(0.85 - 0.4 * cooled), length, radius, 0xfff2c8);
    }
    edge(pen.film(1.0), length, radius, if late < 0.0 { mix(colour, 0xffffff, 0.18) } else { 0xffffff });
}

fn area(pen: Pen, length: f32, radius: f32, colour: u32) {
    ends(pen, Mesh::HalfDisc, length, radius, colour);
    pen.put(Mesh::Square, Vec3::Z * length / 2.0, [radius, 0.01, length / 2.0], colour);
}

fn edge(pen: Pen, length: f32, radius: f32, colour: u32) {
    ends(pen, Mesh::HalfRing, length, radius, colour);
    let half = radius * (1.0 - RING_HOLE) / 2.0;
    for side in [-1.0, 1.0] {
        pen.put(Mesh::Square, [side * (radius - half), 0.0, length / 2.0], [half, 0.01, length / 2.0], colour);
    }
}

fn ends(pen: Pen, half: Mesh, length: f32, radius: f32, colour: u32) {
    pen.yaw(PI).flat(half, radius, colour);
    pen.at(Vec3::Z * length).flat(half, radius, colour);
}
