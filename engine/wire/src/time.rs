//! Time, always handed in from outside.

use std::ops::{Add, Sub};
use std::time::Duration;

/// State is sent 30 times a second, whatever the frame rate.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A moment on one process's steady clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0 + span)
    }
}

impl Sub for Time {
    type Output = Duration;

    /// Zero if `earlier` is later.
    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

impl Time {
    /// The tick after the one due at `self`. The phase is kept, and missed ticks are skipped.
    pub fn next_tick(self, now: Self) -> Self {
        let missed = (now - self).as_nanos() / TICK.as_nanos();
        self + TICK * u32::try_from(missed + 1).unwrap_or(u32::MAX)
    }
}

/// When a sender sampled some state: milliseconds on its own clock. It wraps, so it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stamp(pub i32);

impl From<Time> for Stamp {
    fn from(time: Time) -> Self {
        Self(time.0.as_millis() as i32)
    }
}

impl Stamp {
    pub fn seconds_since(self, earlier: Self) -> f64 {
        f64::from(self.milliseconds_since(earlier)) / 1000.0
    }

    pub fn milliseconds_since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0)
    }

    pub fn plus_seconds(self, seconds: f64) -> Self {
        Self(self.0.wrapping_add((seconds * 1000.0).round() as i32))
    }
}
