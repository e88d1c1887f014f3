//! The jitter buffer: plays one sender's samples at the least delay that its link allows.
//!
//! The two clocks are never compared. Each arrival tells how far behind the sender's stamps playback
//! would have had to be for that sample to come in time, and the delay follows most of those.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use coop_wire::snapshot::{PoseRow, Sampled};
use coop_wire::{Stamp, TICK, Time};

use crate::delay::Delay;
use crate::rows::unpack_pose;
use crate::seam::Pose;

const KEPT_SAMPLES: usize = 32;
const LONGEST_GUESS_SECONDS: f64 = 0.1;
/// Samples further apart are from a sender that had nothing to say, rather than from a lossy link.
const PAUSE_SECONDS: f64 = 0.15;
/// No game is counted on to leave a longer gap before its next frame.
const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// Two samples further apart than this many units are a teleport.
const TELEPORT: f32 = 600.0;

pub(crate) struct Playback<T> {
    samples: VecDeque<T>,
    /// A stamp of the sender's, and when it arrived. All delays are measured from this pair.
    origin: (Stamp, Time),
    delay: Delay,
    played: Time,
}

impl<T> Default for Playback<T> {
    fn default() -> Self {
        Self { samples: VecDeque::new(), origin: Default::default(), delay: Delay::default(), played: Time::default() }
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
            // The sample before had to last only until the last frame that was played without this one.
            let last_frame = self.seconds(arrived) - (arrived - self.played).as_secs_f64().min(FRAME_SECONDS);
            self.delay.note_need(last_frame - sample.at().seconds_since(self.origin.0) + gap);
        }
        if self.samples.len() == KEPT_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Moves playback on to `now`.
    pub(crate) fn advance(&mut self, now: Time) -> Option<Moment<'_, T>> {
        let delay = self.delay.advance(now - self.played);
        self.played = now;

        let at = self.origin.0.plus_seconds(self.seconds(now) - delay);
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
        self.origin = (sample.at(), arrived);
        self.delay = Delay::of_one_tick();
        self.played = arrived;
        self.samples.push_back(sample);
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
