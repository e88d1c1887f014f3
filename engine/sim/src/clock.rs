//! A process's own idea of the time.

use std::time::Duration;

use coop_party::Time;
use fastrand::Rng;

const MILLION: u128 = 1_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    skew: Duration,
    /// Its seconds in a million real ones.
    rate: u128,
}

impl Clock {
    /// It runs `drift` parts in a million fast.
    pub(crate) fn new(drift: i32, rng: &mut Rng) -> Self {
        Self {
            skew: Duration::from_micros(rng.u64(..1_000_000_000)),
            rate: MILLION.saturating_add_signed(drift.into()),
        }
    }

    pub(crate) fn read(self, now: Time) -> Time {
        Time(self.skew + Duration::from_nanos((now.0.as_nanos() * self.rate / MILLION) as u64))
    }

    /// The first real moment at which it reads `time`.
    pub(crate) fn when(self, time: Time) -> Time {
        let own = time.0.saturating_sub(self.skew);
        Time(Duration::from_nanos((own.as_nanos() * MILLION).div_ceil(self.rate) as u64))
    }

    pub(crate) fn leap(&mut self, span: Duration) {
        self.skew += span;
    }
}
