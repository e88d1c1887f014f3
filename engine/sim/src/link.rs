//! One direction of a seeded, imperfect link.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_core::{Packet, Time};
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
}

pub(crate) struct Wire {
    conditions: Conditions,
    rng: Rng,
    /// By time of arrival, then by order of sending.
    in_flight: BTreeMap<(Time, u64), Packet>,
    sent: u64,
    pub(crate) bytes: usize,
    last_message: Time,
    /// Until then, datagrams are lost and messages wait.
    down_until: Time,
}

impl Wire {
    pub(crate) fn new(conditions: Conditions, rng: Rng) -> Self {
        Self {
            conditions,
            rng,
            in_flight: BTreeMap::new(),
            sent: 0,
            bytes: 0,
            last_message: Time::default(),
            down_until: Time::default(),
        }
    }

    pub(crate) fn cut(&mut self, until: Time) {
        self.down_until = self.down_until.max(until);
    }

    pub(crate) fn is_up(&self, now: Time) -> bool {
        now >= self.down_until
    }

    /// It keeps its delay, and loses nothing more.
    pub(crate) fn mend(&mut self) {
        self.conditions.loss = 0.0;
    }

    pub(crate) fn send(&mut self, now: Time, packet: Packet) {
        let Conditions { round_trip, loss, duplication, .. } = self.conditions;
        if matches!(packet, Packet::Message(_)) {
            let mut at = now.max(self.down_until) + self.flight();
            while self.rng.f64() < loss {
                at = at + round_trip.mul_f64(1.25) + Duration::from_millis(25);
            }
            self.last_message = self.last_message.max(at);
            return self.put(self.last_message, packet);
        }
        let copies = usize::from(self.rng.f64() >= loss) + usize::from(self.rng.f64() < duplication);
        for copy in std::iter::repeat_n(packet, if self.is_up(now) { copies } else { 0 }) {
            let at = now + self.flight();
            self.put(at, copy);
        }
    }

    pub(crate) fn next_arrival(&self) -> Option<Time> {
        self.in_flight.first_key_value().map(|(&(at, _), _)| at)
    }

    pub(crate) fn receive(&mut self, now: Time) -> Option<(Time, Packet)> {
        self.in_flight.first_entry().filter(|first| first.key().0 <= now).map(|first| (first.key().0, first.remove()))
    }

    fn flight(&mut self) -> Duration {
        let Conditions { round_trip, jitter, .. } = self.conditions;
        (round_trip / 2 + jitter.mul_f64(2.0 * self.rng.f64())).saturating_sub(jitter)
    }

    fn put(&mut self, at: Time, packet: Packet) {
        let (Packet::Message(bytes) | Packet::Datagram(bytes)) = &packet;
        (self.sent, self.bytes) = (self.sent + 1, self.bytes + bytes.len());
        self.in_flight.insert((at, self.sent), packet);
    }
}
