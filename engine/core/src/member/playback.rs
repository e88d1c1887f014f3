//! The jitter buffer: plays one sender's samples at the least delay that its link allows.
//!
//! The two clocks are never compared. Each arrival tells how far behind the sender's stamps playback
//! would have had to be for that sample to come in time, and the delay follows most of those.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;

use crate::Time;
use crate::seam::Pose;
use crate::state::{PoseRow, Sampled};
use crate::time::{Stamp, TICK};

const KEPT_SAMPLES: usize = 32;
/// About six seconds of arrivals. The delay suits all but the worst, so that about one sample in a hundred is late, and
/// bridged by carrying the motion on.
const KEPT_NEEDS: usize = 192;
/// The usual need is the median of this many of the latest.
const RECENT_NEEDS: usize = 31;
/// A need that is this much above the usual was an outage, which no delay could hide.
const OUTAGE_SECONDS: f64 = 0.2;
const MARGIN_SECONDS: f64 = 0.002;
const LONGEST_GUESS_SECONDS: f64 = 0.1;
/// Samples further apart are from a sender that had nothing to say, rather than from a lossy link.
const PAUSE_SECONDS: f64 = 0.15;
/// A delay that is wrong by more than this jumps rather than slides.
const JUMP_SECONDS: f64 = 0.25;
/// Two samples further apart than this many units are a teleport.
const TELEPORT: f32 = 600.0;

pub(super) struct Playback<T> {
    samples: VecDeque<T>,
    /// A stamp of the sender's, and when it arrived. Needs and the delay are measured from this pair.
    origin: (Stamp, Time),
    needs: VecDeque<f64>,
    wanted_delay: f64,
    delay: f64,
    played: Time,
}

impl<T> Default for Playback<T> {
    fn default() -> Self {
        let (samples, needs) = (VecDeque::new(), VecDeque::new());
        Self { samples, origin: Default::default(), needs, wanted_delay: 0.0, delay: 0.0, played: Time::default() }
    }
}

/// A point in playback, between two samples or a little past the second.
pub(super) struct Moment<'a, T> {
    pub(super) from: &'a T,
    pub(super) to: &'a T,
    blend: f32,
    at: Stamp,
}

/// Counts the frames in which a puppet was shown, and those in which it moved and playback had run out of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Starvation {
    pub frames: u64,
    pub starved: u64,
}

impl Starvation {
    pub(super) fn note<T: Sampled>(&mut self, moment: &Moment<T>) {
        let is_past = moment.at.milliseconds_since(moment.to.at()) > 0;
        self.frames += 1;
        self.starved += u64::from(is_past && !moment.to.looks_like(moment.from));
    }
}

impl<T: Sampled> Playback<T> {
    pub(super) fn newest(&self) -> Option<&T> {
        self.samples.back()
    }

    pub(super) fn push(&mut self, arrived: Time, sample: T) {
        let Some(last) = self.samples.back() else {
            let delay = TICK.as_secs_f64();
            self.samples.reserve(KEPT_SAMPLES);
            self.needs.reserve(KEPT_NEEDS);
            (self.origin, self.wanted_delay, self.delay, self.played) = ((sample.at(), arrived), delay, delay, arrived);
            return self.samples.push_back(sample);
        };
        let gap = sample.at().seconds_since(last.at());
        if gap <= 0.0 {
            return;
        }
        // A sample that repeats the last may have waited for a heartbeat, and says nothing of the link.
        if !sample.looks_like(last) {
            let gap = if gap > PAUSE_SECONDS { TICK.as_secs_f64() } else { gap };
            self.note_need(self.seconds(arrived) - sample.at().seconds_since(self.origin.0) + gap);
        }
        if self.samples.len() == KEPT_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Moves playback on to `now`.
    pub(super) fn advance(&mut self, now: Time) -> Option<Moment<'_, T>> {
        let error = self.wanted_delay - self.delay;
        // Starving shows more than lateness does, so the delay grows faster than it shrinks.
        let rate = if error > 0.0 { 0.1 } else { 0.01 } + error.abs();
        let limit = if error.abs() > JUMP_SECONDS { f64::MAX } else { rate * (now - self.played).as_secs_f64() };
        self.delay += error.clamp(-limit, limit);
        self.played = now;

        let at = self.origin.0.plus_seconds(self.seconds(now) - self.delay);
        let last = self.samples.len().checked_sub(1)?;
        let index = self
            .samples
            .iter()
            .rposition(|sample| at.seconds_since(sample.at()) >= 0.0)
            .map_or(0, |before| (before + 1).min(last));
        let (from, to) = (&self.samples[index.saturating_sub(1)], &self.samples[index]);
        let (gap, past) = (to.at().seconds_since(from.at()), at.seconds_since(to.at()));
        let blend = match gap > 0.0 && gap <= PAUSE_SECONDS {
            true => 1.0 + past.min(LONGEST_GUESS_SECONDS) / gap,
            false => 1.0 + past.min(0.0) / TICK.as_secs_f64(),
        };
        Some(Moment { from, to, blend: blend.max(0.0) as f32, at })
    }

    fn note_need(&mut self, need: f64) {
        if self.needs.len() == KEPT_NEEDS {
            self.needs.pop_front();
        }
        self.needs.push_back(need);
        let mut recent: ArrayVec<f64, RECENT_NEEDS> = self.needs.iter().rev().take(RECENT_NEEDS).copied().collect();
        let middle = recent.len() / 2;
        let usual = *recent.select_nth_unstable_by(middle, f64::total_cmp).1;
        let ordinary = self.needs.iter().filter(|&&need| need <= usual + OUTAGE_SECONDS);
        let [_, second] =
            ordinary.fold([usual; 2], |[worst, second], &need| [worst.max(need), second.max(worst.min(need))]);
        self.wanted_delay = second + MARGIN_SECONDS;
        if self.needs.len() == 1 {
            self.delay = self.wanted_delay;
        }
    }

    fn seconds(&self, time: Time) -> f64 {
        (time - self.origin.1).as_secs_f64()
    }
}

impl<T> Moment<'_, T> {
    /// One actor's pose at this moment, and whether its motion is the later sample's.
    pub(super) fn pose(&self, from: Option<PoseRow>, to: PoseRow) -> (Pose, bool) {
        let (start, end) = (from.unwrap_or(to).unpack(self.at), to.unpack(self.at));
        let later = from.is_none() || self.blend >= 1.0 || self.at.seconds_since(to.motion_start()) >= 0.0;
        let mut pose = if later { end } else { start };
        if start.position.distance(end.position) > TELEPORT {
            return (if self.blend >= 1.0 { end } else { start }, self.blend >= 1.0);
        }
        // Two samples that are very close in time say little about speed, so the guess is capped.
        pose.position = start.position.lerp(end.position, self.blend.min(4.0));
        let turn = within_a_turn(end.facing - start.facing + PI) - PI;
        pose.facing = within_a_turn(start.facing + turn * self.blend.min(1.0));
        (pose, later)
    }
}

/// For an angle that is at most one turn out. `rem_euclid` would be much of a mirror's frame.
fn within_a_turn(angle: f32) -> f32 {
    let angle = if angle < 0.0 { angle + TAU } else { angle };
    if angle >= TAU { angle - TAU } else { angle }
}
