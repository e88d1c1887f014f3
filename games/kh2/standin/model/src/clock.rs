//! The frame step and the random state, which every system reads.

use crate::Game;
use crate::layout::global::{FRAME_STEP, RANDOM_STATE};

const RANDOM_MULTIPLIER: u32 = 0x10DCD;

impl Game {
    /// This frame's length, in sixtieths of a second.
    pub(crate) fn step(&self) -> f32 {
        self.global(FRAME_STEP)
    }

    /// A draw from the game's one random state, in -1..1.
    pub(crate) fn random(&self) -> f32 {
        let state = self.global(RANDOM_STATE).wrapping_mul(RANDOM_MULTIPLIER);
        self.set_global(RANDOM_STATE, state);
        f32::from((state >> 16) as i16) / -f32::from(i16::MIN)
    }
}
