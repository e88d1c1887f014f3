//! How bad a link is.

use std::time::Duration;

use coop_party::Time;
use fastrand::Rng;

/// How bad a link is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub round_trip: Duration,
    /// Each packet is up to this much earlier or later, and so may overtake another.
    pub jitter: Duration,
    /// The chance that a packet is lost. A lost message is sent again, and holds up those behind it.
    pub loss: f64,
    /// The chance that a datagram arrives twice.
    pub duplication: f64,
}

impl Conditions {
    /// A steady link of `milliseconds` round trip that loses `percent` of its packets.
    pub fn new(milliseconds: u64, percent: u8) -> Self {
        Self { round_trip: Duration::from_millis(milliseconds), loss: f64::from(percent) / 100.0, ..Self::default() }
    }

    /// The worst that a whole fight must stand.
    pub fn worst() -> Self {
        Self { jitter: Duration::from_millis(40), duplication: 0.05, ..Self::new(200, 10) }
    }

    /// Anything up to the worst, which comes up one time in four.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let worst = Self::worst();
        let is_worst = rng.u8(..4) == 0;
        let mut share = || if is_worst { 1.0 } else { rng.f64() };
        Self {
            round_trip: worst.round_trip.mul_f64(share()),
            jitter: worst.jitter.mul_f64(share()),
            loss: worst.loss * share(),
            duplication: worst.duplication * share(),
        }
    }

    /// Between two players, each of whom has such a way to the host.
    pub(crate) fn worse(self, other: Self) -> Self {
        Self {
            round_trip: self.round_trip.max(other.round_trip),
            jitter: self.jitter.max(other.jitter),
            loss: self.loss.max(other.loss),
            duplication: self.duplication.max(other.duplication),
        }
    }

    /// When a message that leaves at `sent` arrives, but for those ahead of it.
    pub fn message_arrival(self, sent: Time, rng: &mut Rng) -> Time {
        let mut at = sent + self.flight(rng);
        while rng.f64() < self.loss {
            at = at + self.round_trip.mul_f64(1.25) + Duration::from_millis(25);
        }
        at
    }

    /// When each copy of a datagram arrives.
    pub fn datagram_arrivals(self, sent: Time, rng: &mut Rng) -> [Option<Time>; 2] {
        [rng.f64() >= self.loss, rng.f64() < self.duplication].map(|arrives| arrives.then(|| sent + self.flight(rng)))
    }

    fn flight(self, rng: &mut Rng) -> Duration {
        (self.round_trip / 2 + self.jitter.mul_f64(2.0 * rng.f64())).saturating_sub(self.jitter)
    }
}
