//! How far behind its sender a [`Playback`](crate::playback::Playback) runs. All times are in seconds.
//!
//! Each sample *needs* the delay with which it would just have been in time. On a rough link the delay suits nearly all
//! recent needs. On a steady one they only drift, as frames and ticks slide past each other, so it follows the latest.

use std::collections::VecDeque;
use std::time::Duration;

use arrayvec::ArrayVec;
use coop_wire::TICK;

/// About six seconds' worth.
const KEPT_NEEDS: usize = 192;
/// The delay suits all but this many of them. So about one sample in a hundred is late, and is bridged by carrying the
/// motion on.
const LATE_SAMPLES: usize = 2;
/// The usual need is the median of this many of the latest.
const USUAL_NEEDS: usize = 31;
/// One that is this much above the usual was an outage, which no delay could hide.
const OUTAGE: f64 = 0.2;
/// One that is this much above it came after a lost sample. A frame that slips adds less.
const LOSS: f64 = 0.025;
/// Two needs in a row that differ by more than this have not just drifted.
const STEP: f64 = 0.004;
/// Slipping frames make fewer such steps than this, and jitter more.
const STEPS_OF_A_ROUGH_LINK: usize = 16;
/// On a steady link the delay suits this many of the latest.
const LATEST_NEEDS: usize = 8;
const MARGIN: f64 = 0.001;
/// A delay that is wrong by more than this jumps rather than slides.
const JUMP: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Delay {
    needs: VecDeque<f64>,
    is_steady: bool,
    wanted: f64,
    current: f64,
}

impl Delay {
    pub(crate) fn of_one_tick() -> Self {
        let tick = TICK.as_secs_f64();
        Self { needs: VecDeque::with_capacity(KEPT_NEEDS), is_steady: false, wanted: tick, current: tick }
    }

    pub(crate) fn note_need(&mut self, need: f64) {
        if self.needs.len() == KEPT_NEEDS {
            self.needs.pop_front();
        }
        self.needs.push_back(need);

        let usual = self.usual_need();
        let nearly_worst = self.nearly_worst_need(usual);
        let pairs = self.needs.iter().zip(self.needs.iter().skip(1));
        let steps = pairs.filter(|&(one, next)| (next - one).abs() > STEP).count();
        // Too few needs may all be alike by chance.
        let has_enough = self.needs.len() >= KEPT_NEEDS / 2;
        self.is_steady = has_enough && steps < STEPS_OF_A_ROUGH_LINK && nearly_worst < usual + LOSS;
        let suited = if self.is_steady {
            let latest = self.needs.iter().rev().take(LATEST_NEEDS).copied();
            latest.filter(|&need| need < usual + LOSS).reduce(f64::max).unwrap_or(usual)
        } else {
            nearly_worst
        };
        self.wanted = suited + MARGIN;
        if self.needs.len() == 1 {
            self.current = self.wanted;
        }
    }

    /// Slides towards the wanted delay, and returns the delay for this frame.
    pub(crate) fn advance(&mut self, since_last_frame: Duration) -> f64 {
        let error = self.wanted - self.current;
        // Starving shows more than lateness does, so the delay grows faster than it shrinks.
        let (growth, shrinkage) = if self.is_steady { (0.3, 0.1) } else { (0.1, 0.01) };
        let rate = if error > 0.0 { growth } else { shrinkage } + error.abs();
        let limit = if error.abs() > JUMP { f64::MAX } else { rate * since_last_frame.as_secs_f64() };
        self.current += error.clamp(-limit, limit);
        self.current
    }

    fn usual_need(&self) -> f64 {
        let mut latest: ArrayVec<f64, USUAL_NEEDS> = self.needs.iter().rev().take(USUAL_NEEDS).copied().collect();
        let middle = latest.len() / 2;
        *latest.select_nth_unstable_by(middle, f64::total_cmp).1
    }

    fn nearly_worst_need(&self, usual: f64) -> f64 {
        // The greatest first.
        let mut worst = [usual; LATE_SAMPLES + 1];
        for &need in self.needs.iter().filter(|&&need| need <= usual + OUTAGE) {
            if let Some(place) = worst.iter().position(|&other| need > other) {
                worst[place..].rotate_right(1);
                worst[place] = need;
            }
        }
        worst[LATE_SAMPLES]
    }
}
