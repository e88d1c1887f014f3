//! Made-up motion: walkers who pick a new heading, pace and motion at random moments, jump, jostle and get hurt.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::trace::{FRAMES_PER_SECOND, Sample, Trace};

const FRAME: f64 = 1.0 / FRAMES_PER_SECOND as f64;
/// Centimetres a second, each second: both falling and changing pace.
const ACCELERATION: f64 = 2000.0;
const JUMP_SPEED: f64 = 600.0;
/// Radians a second.
const TURN_RATE: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Crowd {
    /// 104 actors who change their minds twice a second
    Busy,
    /// 104 who do so a third as often, and are never jostled
    Calm,
    /// 15 busy ones
    Boss,
}

#[derive(Default)]
struct Walker {
    position: glam::DVec3,
    /// Each as it is, and as the walker would have it.
    heading: [f64; 2],
    pace: [f64; 2],
    climb: f64,
    shown: Sample,
}

impl Crowd {
    pub fn trace(self, seed: u64, seconds: u32) -> Trace {
        self.trace_of(if self == Self::Boss { 15 } else { 104 }, seed, seconds)
    }

    pub fn trace_of(self, actors: usize, seed: u64, seconds: u32) -> Trace {
        let mut rng = Rng::with_seed(seed);
        let mut walkers = Vec::from_iter((0..actors).map(|actor| Walker {
            position: glam::DVec3::new(between(&mut rng, 3000.0), 0.0, between(&mut rng, 3000.0)),
            heading: [rng.f64() * TAU; 2],
            shown: Sample { actor, hp: 1000, ..Sample::default() },
            ..Walker::default()
        }));
        let mut samples = Vec::new();
        for frame in 0..(seconds * FRAMES_PER_SECOND) as usize {
            samples.extend(walkers.iter_mut().map(|walker| self.walk(walker, frame, &mut rng)));
        }
        Trace { actors, samples }
    }

    fn walk(self, walker: &mut Walker, frame: usize, rng: &mut Rng) -> Sample {
        let (whims, jumps, wounds, jostle) =
            if self == Self::Calm { (2.0 / 3.0, 0.1, 0.1, 0.0) } else { (2.0, 0.3, 0.5, 1.0) };
        let Walker { position, heading, pace, climb, shown } = walker;
        if frame == 0 || rng.f64() < whims * FRAME {
            heading[1] = heading[0] + between(rng, 2.5);
            pace[1] = 400.0 + between(rng, 200.0);
            shown.motion = rng.u16(..8);
            shown.motion_start = frame;
            *climb = if position.y == 0.0 && rng.f64() < jumps { JUMP_SPEED } else { *climb };
        }
        heading[1] += 0.05 * jostle * bell(rng);
        for ([now, wanted], rate) in [(&mut *heading, TURN_RATE), (&mut *pace, ACCELERATION)] {
            *now = wanted.clamp(*now - rate * FRAME, *now + rate * FRAME);
        }
        let (sin, cos) = heading[0].sin_cos();
        *position += glam::DVec3::new(pace[0] * sin, *climb, pace[0] * cos) * FRAME;
        *position += glam::DVec3::new(bell(rng), 0.0, bell(rng)) * 0.5 * jostle;
        (position.y, *climb) = if position.y > 0.0 { (position.y, *climb - ACCELERATION * FRAME) } else { (0.0, 0.0) };
        if rng.f64() < wounds * FRAME {
            shown.hp = shown.hp.saturating_sub(rng.u32(1..=32)).max(1);
        }
        // Rounding hides the last digits, in which two machines' sines differ.
        let [x, y, z] = position.to_array().map(|value| ((value * 100.0).round() / 100.0) as f32);
        Sample { frame, x, y, z, yaw: ((heading[0].rem_euclid(TAU) * 1e4).round() / 1e4) as f32, ..*shown }
    }
}

fn between(rng: &mut Rng, limit: f64) -> f64 {
    (2.0 * rng.f64() - 1.0) * limit
}

/// Normally distributed, with a deviation of 1.
fn bell(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}
