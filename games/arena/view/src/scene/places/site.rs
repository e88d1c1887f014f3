//! Ways to arrange scenery around a round place.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use arena_game::{BORDER, Cell, PASSAGE_HALF_WIDTH, PASSAGE_LENGTH, Place, forward};
use fastrand::Rng;
use glam::{FloatExt, Vec3};

use super::nature;
use super::passage::STREAM_HALF_WIDTH;
use crate::scene::mesh::Mesh;
use crate::scene::pen::Pen;

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) pen: Pen<'a>,
    pub(super) place: Place,
}

impl Site<'_> {
    /// Spaces things evenly at `beyond` the rim, facing the centre. `put` gets the index and the spacing.
    pub(super) fn ring(self, count: u32, beyond: f32, mut put: impl FnMut(Pen, u32, f32)) {
        let radius = self.place.radius() + beyond;
        for index in 0..count {
            let angle = (index as f32 + 0.5) * TAU / count as f32;
            let position = self.place.centre() + forward(angle) * radius;
            if self.is_free(position) {
                put(self.pen.at(position).yaw(angle + PI), index, radius * TAU / count as f32);
            }
        }
    }

    /// Strews things, turned and sized at random but alike in every frame, over a band measured from the rim.
    pub(super) fn strew(self, count: u32, beyond: Range<f32>, mut put: impl FnMut(Pen, &mut Rng)) {
        let mut rng = Rng::with_seed(u64::from(count) << 32 | u64::from(beyond.start.to_bits()));
        let [inner, outer] = [beyond.start, beyond.end].map(|edge| (self.place.radius() + edge).max(0.0).powi(2));
        for index in 0..count {
            let angle = (index as f32 + rng.f32() * 0.8) * TAU / count as f32;
            let position = self.place.centre() + forward(angle) * inner.lerp(outer, rng.f32()).sqrt();
            if self.is_free(position) {
                put(self.pen.at(position).yaw(rng.f32() * TAU).scale(0.8 + rng.f32() * 0.5), &mut rng);
            }
        }
    }

    fn is_free(self, position: Vec3) -> bool {
        self.place.doors().all(|door| door.position.distance(position) > 175.0) && self.clear_of_passage(position)
    }

    /// Off the path and the stream, and nearer to its own rim than to the neighbour's.
    fn clear_of_passage(self, position: Vec3) -> bool {
        let beyond = |place: Place| position.distance(place.centre()) - place.radius();
        let offset = (position - BORDER).abs();
        let margin = beyond(self.place).clamp(90.0, 220.0);
        let on_path = offset.x < PASSAGE_HALF_WIDTH + margin && offset.z < PASSAGE_LENGTH / 2.0 + 150.0;
        let in_stream = offset.z < STREAM_HALF_WIDTH + 90.0;
        self.place.neighbour().is_none_or(|other| !on_path && !in_stream && beyond(self.place) < beyond(other))
    }

    pub(super) fn grass(self, count: u32, colour: u32, time: f32) {
        self.strew(count, -self.place.radius() * 0.6..200.0, |pen, rng| {
            nature::tuft(pen, colour, time + rng.f32() * 9.0)
        });
    }

    pub(super) fn hills(self, colour: u32) {
        self.strew(18, 3000.0..4200.0, |pen, rng| {
            pen.put(Mesh::Rock, Vec3::ZERO, [1300.0, 380.0 + rng.f32() * 380.0, 1100.0], colour);
        });
    }

    pub(super) fn clouds(self, colour: u32) {
        let mut rng = Rng::with_seed(3);
        self.ring(13, 5800.0, |pen, _, gap| {
            let spot = [rng.f32() * gap * 0.5, 800.0 + rng.f32() * 1300.0, 0.0];
            nature::cloud(pen.at(spot).scale(0.7 + rng.f32() * 0.6), colour);
        });
    }

    pub(super) fn stars(self, time: f32) {
        self.strew(90, 3000.0..8000.0, |pen, rng| {
            pen.up(1900.0 + rng.f32() * 3500.0).sparkle(
                30.0 + 9.0 * (time * 2.0 + rng.f32() * 9.0).sin(),
                0.0,
                0xfff4e0,
            );
        });
    }

    pub(super) fn drift(self, count: u32, fall: f32, colour: u32, time: f32) {
        let pen = self.pen.at(self.place.centre());
        nature::drift(pen, &mut Rng::with_seed(7), count, self.place.radius() + 300.0, fall, colour, time);
    }
}

pub(super) fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}

/// Gives the same in every frame, and on every machine.
pub(super) fn cell_rng(cell: Cell, seed: u32) -> Rng {
    Rng::with_seed(u64::from(seed) << 16 | u64::from(cell.x as u8) << 8 | u64::from(cell.z as u8))
}
