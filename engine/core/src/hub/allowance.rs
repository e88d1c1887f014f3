//! How much one sender may send.

use std::time::Duration;

use crate::wire::ToHub;
use crate::{Packet, Time};

/// Each packet uses up some time, and a sender may be this far ahead of the clock.
const BURST: Duration = Duration::from_secs(10);
/// One who goes further is not let in again for this long.
const TIME_OUT: Duration = Duration::from_secs(10);
const PER_MESSAGE: Duration = Duration::from_millis(3);
const PER_DATAGRAM: Duration = Duration::from_micros(250);
const PER_BYTE: Duration = Duration::from_micros(2);
const PER_ACTOR: Duration = Duration::from_micros(1);
/// For what puts a line on other players' screens.
const PER_LINE: Duration = Duration::from_millis(333);

#[derive(Default)]
pub(super) struct Allowance {
    traffic: Time,
    lines: Time,
    /// When the time-out for its last flood ends.
    out_until: Time,
}

impl Allowance {
    /// False if its sender is flooding.
    pub(super) fn spend(&mut self, now: Time, packet: &Packet) -> bool {
        // A player who tries again too soon does not have to wait longer for it.
        if self.is_out(now) {
            return false;
        }
        let each = if matches!(packet, Packet::Message(_)) { PER_MESSAGE } else { PER_DATAGRAM };
        let allowed = spend(&mut self.traffic, now, each + PER_BYTE * packet.bytes().len() as u32);
        if !allowed {
            self.out_until = now + TIME_OUT;
            self.traffic = self.out_until;
        }
        allowed
    }

    /// The next [`Self::spend`] tells whether that was too much.
    pub(super) fn charge_for_actors(&mut self, now: Time, actors: usize) {
        self.traffic = now.max(self.traffic) + PER_ACTOR * actors as u32;
    }

    /// It has flooded a moment ago.
    pub(super) fn is_out(&self, now: Time) -> bool {
        now < self.out_until
    }

    pub(super) fn is_full(&self, now: Time) -> bool {
        now >= self.traffic.max(self.lines)
    }

    /// False if it is one line too many.
    pub(super) fn may_say(&mut self, now: Time, message: &ToHub) -> bool {
        use ToHub::*;
        let is_seen = match message {
            Town(act) => !matches!(act, crate::wire::TownAct::Judged { .. }),
            _ => matches!(message, Call | Propose { .. } | SetTravel(_) | Moderate(_)),
        };
        !is_seen || self.may_show_line(now)
    }

    pub(super) fn may_show_line(&mut self, now: Time) -> bool {
        spend(&mut self.lines, now, PER_LINE)
    }
}

fn spend(until: &mut Time, now: Time, cost: Duration) -> bool {
    let next = now.max(*until) + cost;
    let allowed = next - now <= BURST;
    if allowed {
        *until = next;
    }
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trying_again_too_soon_does_not_prolong_a_time_out() {
        let packet = Packet::Message(vec![0; 100]);
        let start = Time::default();
        let mut allowance = Allowance::default();
        while allowance.spend(start, &packet) {}

        assert!(!allowance.spend(start + Duration::from_secs(9), &packet));
        assert!(allowance.is_out(start + Duration::from_secs(9)));
        assert!(!allowance.is_out(start + TIME_OUT));
        assert!(allowance.spend(start + TIME_OUT, &packet));
    }
}
