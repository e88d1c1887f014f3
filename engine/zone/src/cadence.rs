//! Which frames send state: the last that can arrive before each of the host's ticks, so that nothing waits there.

use std::time::Duration;

use coop_wire::{Echo, TICK, Time};

const TICK_SECONDS: f64 = TICK.as_secs_f64();
/// On a steady link a snapshot is to arrive this many seconds before the host's tick.
const LEAST_LEAD: f64 = 0.002;
const GREATEST_LEAD: f64 = 0.012;
/// How much of each error is corrected. A link with much jitter then only makes the phase wander slowly.
const GAIN: f64 = 0.1;
/// With frames this long, every one sends.
const SLOW_FRAME: Duration = Duration::from_millis(29);
/// A link whose usual error is more seconds than this has jitter.
const JITTER: f64 = 0.005;
/// A fast display sends no more often than one of 60 to 80 frames a second.
const SHORTEST_GAP: Duration = Duration::from_millis(12);
/// A link that has been congested gets no extra snapshots for this long. Each try that fails delays the others.
const NARROW_FOR: Duration = Duration::from_secs(120);

pub struct Cadence {
    /// The last moment at which the next snapshot can leave.
    deadline: Time,
    frame: Duration,
    last_sent: Time,
    narrow_until: Time,
    /// The usual error, in seconds.
    jitter: f64,
}

impl Cadence {
    pub fn new(now: Time) -> Self {
        Self { deadline: now, frame: TICK / 2, last_sent: now, narrow_until: now, jitter: 0.0 }
    }

    /// Call once a frame, with the time since the last.
    pub fn is_due(&mut self, now: Time, dt: Duration) -> bool {
        self.frame = (self.frame * 7 + dt.min(TICK)) / 8;
        let next_frame = now + self.frame;
        let is_last_chance = next_frame >= self.deadline;
        if is_last_chance {
            self.deadline = self.deadline.next_tick(next_frame);
        }
        let is_due = is_last_chance || self.frame >= SLOW_FRAME;
        if is_due {
            self.last_sent = now;
        }
        is_due
    }

    /// For a frame that is not due, and has little to send. Under jitter any one snapshot may miss the host's tick, so
    /// one in every frame leaves the host a fresher one to pass on.
    pub fn is_worth_an_extra(&mut self, now: Time) -> bool {
        let is_worth_it = now >= self.narrow_until && self.jitter > JITTER && now - self.last_sent >= SHORTEST_GAP;
        if is_worth_it {
            self.last_sent = now;
        }
        is_worth_it
    }

    pub fn note_congestion(&mut self, now: Time) {
        self.narrow_until = now + NARROW_FOR;
    }

    /// Moves the deadline towards the moment at which that snapshot should have left.
    pub fn note(&mut self, Echo { sent, held }: Echo) {
        let lead = (LEAST_LEAD + 2.0 * self.jitter).min(GREATEST_LEAD);
        let ideal = (sent + held).0.as_secs_f64() - lead;
        let error = within_half_a_tick(ideal - self.deadline.0.as_secs_f64());
        self.jitter += (error.abs() - self.jitter) / 16.0;
        let step = Duration::from_secs_f64(error.abs() * GAIN);
        self.deadline = if error > 0.0 { self.deadline + step } else { Time(self.deadline.0.saturating_sub(step)) };
    }
}

/// `seconds`, less the nearest whole number of ticks.
fn within_half_a_tick(seconds: f64) -> f64 {
    let half = TICK_SECONDS / 2.0;
    (seconds + half).rem_euclid(TICK_SECONDS) - half
}
