//! The jitter buffer: plays one sender's samples at the least delay that its link allows.
//!
//! The two clocks are never compared. Each arrival tells how far behind the sender's stamps playback
//! would have had to be for that sample to come in time, and the delay follows most of those.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;

use coop_wire::snapshot::{PoseRow, Sampled};
use coop_wire::{Stamp, TICK, Time};

use crate::rows::unpack_pose;
use crate::seam::Pose;

const KEPT_SAMPLES: usize = 32;
/// Each arrival tells what delay its sample needed. This many of those are kept, which is about six seconds.
const KEPT_DELAYS: usize = 192;
/// The delay suits all but this many of them. So about one sample in a hundred is late, and is bridged by carrying the
/// motion on.
const LATE_SAMPLES: usize = 2;
/// The usual delay is the median of this many of the latest.
const RECENT_DELAYS: usize = 31;
/// One that is this much above the usual was an outage, which no delay could hide.
const OUTAGE_SECONDS: f64 = 0.2;
const MARGIN_SECONDS: f64 = 0.002;
const LONGEST_GUESS_SECONDS: f64 = 0.1;
/// Samples further apart are from a sender that had nothing to say, rather than from a lossy link.
const PAUSE_SECONDS: f64 = 0.15;
/// A delay that is wrong by more than this jumps rather than slides.
const JUMP_SECONDS: f64 = 0.25;
/// Two samples further apart than this many units are a teleport.
const TELEPORT: f32 = 600.0;

pub(crate) struct Playback<T> {
    samples: VecDeque<T>,
    /// A stamp of the sender's, and when it arrived. All delays are measured from this pair.
    origin: (Stamp, Time),
    /// For each recent sample, the delay in seconds with which it would just have been in time.
    needed_delays: VecDeque<f64>,
    wanted_delay: f64,
    delay: f64,
    played: Time,
}

impl<T> Default for Playback<T> {
    fn default() -> Self {
        Self {
            samples: VecDeque::new(),
            origin: Default::default(),
            needed_delays: VecDeque::new(),
            wanted_delay: 0.0,
            delay: 0.0,
            played: Time::default(),
        }
    }
}

/// A point in playback, between two samples or a little past the second.
pub(crate) struct Moment<'a, T> {
    pub(crate) from: &'a T,
    pub(crate) to: &'a T,
    blend: f32,
    /// On the sender's clock.
    pub(crate) at: Stamp,
}

/// Counts the frames in which a puppet was shown, and those in which it moved and playback had run out of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Starvation {
    pub frames: u64,
    pub starved: u64,
}

impl Starvation {
    pub(crate) fn note<T: Sampled>(&mut self, moment: &Moment<T>) {
        let is_past = moment.at.milliseconds_since(moment.to.at()) > 0;
        self.frames += 1;
        self.starved += u64::from(is_past && !moment.to.looks_like(moment.from));
    }
}

impl<T: Sampled> Playback<T> {
    pub(crate) fn newest(&self) -> Option<&T> {
        self.samples.back()
    }

    pub(crate) fn push(&mut self, arrived: Time, sample: T) {
        let Some(last) = self.samples.back() else {
            return self.begin(arrived, sample);
        };
        let gap = sample.at().seconds_since(last.at());
        if gap <= 0.0 {
            return;
        }
        // A sample that repeats the last may have waited for a heartbeat, and says nothing of the link.
        if !sample.looks_like(last) {
            let gap = if gap > PAUSE_SECONDS { TICK.as_secs_f64() } else { gap };
            self.note_needed_delay(self.seconds(arrived) - sample.at().seconds_since(self.origin.0) + gap);
        }
        if self.samples.len() == KEPT_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Moves playback on to `now`.
    pub(crate) fn advance(&mut self, now: Time) -> Option<Moment<'_, T>> {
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
        let from = &self.samples[index.saturating_sub(1)];
        let to = &self.samples[index];
        let gap = to.at().seconds_since(from.at());
        let past = at.seconds_since(to.at());
        let is_continuous = gap > 0.0 && gap <= PAUSE_SECONDS;
        let blend = if is_continuous {
            1.0 + past.min(LONGEST_GUESS_SECONDS) / gap
        } else {
            1.0 + past.min(0.0) / TICK.as_secs_f64()
        };
        Some(Moment { from, to, blend: blend.max(0.0) as f32, at })
    }

    fn begin(&mut self, arrived: Time, sample: T) {
        self.samples.reserve(KEPT_SAMPLES);
        self.needed_delays.reserve(KEPT_DELAYS);
        self.origin = (sample.at(), arrived);
        self.wanted_delay = TICK.as_secs_f64();
        self.delay = self.wanted_delay;
        self.played = arrived;
        self.samples.push_back(sample);
    }

    fn note_needed_delay(&mut self, need: f64) {
        if self.needed_delays.len() == KEPT_DELAYS {
            self.needed_delays.pop_front();
        }
        self.needed_delays.push_back(need);
        let mut recent: ArrayVec<f64, RECENT_DELAYS> =
            self.needed_delays.iter().rev().take(RECENT_DELAYS).copied().collect();
        let middle = recent.len() / 2;
        let usual = *recent.select_nth_unstable_by(middle, f64::total_cmp).1;
        // The greatest first.
        let mut worst = [usual; LATE_SAMPLES + 1];
        for &need in self.needed_delays.iter().filter(|&&need| need <= usual + OUTAGE_SECONDS) {
            if let Some(place) = worst.iter().position(|&other| need > other) {
                worst[place..].rotate_right(1);
                worst[place] = need;
            }
        }
        self.wanted_delay = worst[LATE_SAMPLES] + MARGIN_SECONDS;
        if self.needed_delays.len() == 1 {
            self.delay = self.wanted_delay;
        }
    }

    fn seconds(&self, time: Time) -> f64 {
        (time - self.origin.1).as_secs_f64()
    }
}

pub(crate) struct Posed {
    pub(crate) pose: Pose,
    /// Its motion is that of the later of the two samples.
    pub(crate) is_from_later_sample: bool,
}

impl<T> Moment<'_, T> {
    /// One actor's pose at this moment.
    pub(crate) fn pose(&self, from: Option<PoseRow>, to: PoseRow) -> Posed {
        let start = unpack_pose(from.unwrap_or(to), self.at);
        let end = unpack_pose(to, self.at);
        let later = from.is_none() || self.blend >= 1.0 || self.at.seconds_since(to.motion_start()) >= 0.0;
        let mut pose = if later { end } else { start };
        if start.position.distance(end.position) > TELEPORT {
            let has_arrived = self.blend >= 1.0;
            return Posed { pose: if has_arrived { end } else { start }, is_from_later_sample: has_arrived };
        }
        // Two samples that are very close in time say little about speed, so the guess is capped.
        pose.position = start.position.lerp(end.position, self.blend.min(4.0));
        let turn = within_a_turn(end.facing - start.facing + PI) - PI;
        pose.facing = within_a_turn(start.facing + turn * self.blend.min(1.0));
        Posed { pose, is_from_later_sample: later }
    }
}

/// For an angle that is at most one turn out. `rem_euclid` is slow: it would take much of a mirror's frame time.
fn within_a_turn(angle: f32) -> f32 {
    let angle = if angle < 0.0 { angle + TAU } else { angle };
    if angle >= TAU { angle - TAU } else { angle }
}
