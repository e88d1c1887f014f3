//! What lines the passage: a fence on the meadow's side, old walls on the other, and a bridge at the border.

use std::f32::consts::FRAC_PI_2;

use arena_game::{BORDER, PASSAGE_HALF_WIDTH, PASSAGE_LENGTH};
use fastrand::Rng;
use glam::Vec3;

use super::{fixtures, masonry};
use crate::scene::pen::Pen;

/// The stream runs along the border.
pub(super) const STREAM_HALF_WIDTH: f32 = 110.0;
const BRIDGE_HALF_LENGTH: f32 = STREAM_HALF_WIDTH + 50.0;

pub(super) fn draw(pen: Pen, time: f32) {
    let rng = &mut Rng::with_seed(11);
    let mouth = PASSAGE_LENGTH / 2.0 + 20.0;
    let length = (mouth - BRIDGE_HALF_LENGTH) / 2.0;
    for side in [-1.0, 1.0] {
        let edge = |along: f32, out: f32| pen.at(BORDER + Vec3::new(side * (PASSAGE_HALF_WIDTH + out), 0.0, along));
        for piece in [0.5, 1.5] {
            let along = BRIDGE_HALF_LENGTH + piece * length;
            fixtures::fence(edge(-along, 12.0).yaw(-FRAC_PI_2), length, 0xf4e8d0);
            masonry::rubble(edge(along, 32.0).yaw(FRAC_PI_2), rng, length);
        }
        masonry::wall(edge(0.0, 26.0).yaw(FRAC_PI_2), BRIDGE_HALF_LENGTH * 2.0);
        fixtures::lantern(edge(-mouth, 45.0).yaw(-side * FRAC_PI_2), time + side);
        masonry::broken_column(edge(mouth, 70.0), 62.0, 300.0 + side * 60.0);
    }
}
