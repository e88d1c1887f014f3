//! How much one sender may send.
//!
//! Each packet uses up some time, and a sender may be only so far ahead of the clock. So a player may send 333 messages
//! or 500 kB a second, with bursts of up to 10 seconds' worth.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::{Packet, PlayerKey, Time, WireError};
use coop_zone::{AttributeUpdate, SharingQuota, SignalMessage};

const BURST: Duration = Duration::from_secs(10);
/// One who goes further is not let in again for this long.
const TIME_OUT: Duration = Duration::from_secs(10);
const PER_MESSAGE: Duration = Duration::from_millis(3);
const PER_DATAGRAM: Duration = Duration::from_micros(250);
const PER_BYTE: Duration = Duration::from_micros(2);
/// A few bytes can stand for many actors, so a sender pays for those too.
const PER_ACTOR: Duration = Duration::from_micros(1);
/// For what a sender makes the hub send back.
const PER_REPLY_BYTE: Duration = Duration::from_micros(16);
/// It costs a transaction, and a message to everyone in a plaza.
const PER_LOGIN: Duration = Duration::from_secs(1);
/// For what puts a line on other players' screens.
const PER_LINE: Duration = Duration::from_millis(333);

/// By key, so that a new link is no fresh start.
#[derive(Default)]
pub struct Allowances(BTreeMap<PlayerKey, Allowance>);

#[derive(Default)]
struct Allowance {
    traffic_used_until: Time,
    lines_used_until: Time,
    sharing: SharingQuota,
    /// When the time-out for its last flood ends.
    out_until: Time,
}

impl Allowances {
    pub fn charge_packet(&mut self, now: Time, sender: PlayerKey, packet: &Packet) -> Result<(), WireError> {
        // A player who tries again too soon does not have to wait longer for it.
        if self.is_timed_out(now, sender) {
            return Err(WireError::Flood);
        }
        let allowance = self.of(sender);
        let each = if matches!(packet, Packet::Message(_)) { PER_MESSAGE } else { PER_DATAGRAM };
        if spend(&mut allowance.traffic_used_until, now, each + PER_BYTE * packet.bytes().len() as u32) {
            Ok(())
        } else {
            Err(allowance.time_out(now))
        }
    }

    /// The next packet tells whether that was too much.
    pub fn charge_actors(&mut self, now: Time, sender: PlayerKey, actors: usize) {
        self.of(sender).use_up(now, PER_ACTOR * actors as u32);
    }

    /// Likewise, for a login to a realm.
    pub fn charge_login(&mut self, now: Time, sender: PlayerKey) {
        self.of(sender).use_up(now, PER_LOGIN);
    }

    /// Likewise.
    pub fn charge_reply(&mut self, now: Time, sender: PlayerKey, bytes: usize) {
        self.of(sender).use_up(now, PER_REPLY_BYTE * bytes as u32);
    }

    pub fn charge_signal(&mut self, now: Time, sender: PlayerKey, signal: &SignalMessage) -> Result<(), WireError> {
        let allowance = self.of(sender);
        allowance.sharing.charge_signal(now, signal).map_err(|_| allowance.time_out(now))
    }

    pub(crate) fn charge_update(
        &mut self,
        now: Time,
        sender: PlayerKey,
        update: &AttributeUpdate,
    ) -> Result<(), WireError> {
        let allowance = self.of(sender);
        allowance.sharing.charge_update(now, update).map_err(|_| allowance.time_out(now))
    }

    /// False if it would be one line too many.
    pub(crate) fn may_show_line(&mut self, now: Time, sender: PlayerKey) -> bool {
        spend(&mut self.of(sender).lines_used_until, now, PER_LINE)
    }

    /// Whether they have flooded a moment ago.
    pub(crate) fn is_timed_out(&self, now: Time, sender: PlayerKey) -> bool {
        self.0.get(&sender).is_some_and(|allowance| now < allowance.out_until)
    }

    /// Forgets those of whom nothing counts any more.
    pub fn forget_rested(&mut self, now: Time) {
        self.0.retain(|_, allowance| !allowance.is_rested(now));
    }

    fn of(&mut self, sender: PlayerKey) -> &mut Allowance {
        self.0.entry(sender).or_default()
    }
}

impl Allowance {
    fn use_up(&mut self, now: Time, cost: Duration) {
        self.traffic_used_until = now.max(self.traffic_used_until) + cost;
    }

    fn time_out(&mut self, now: Time) -> WireError {
        self.out_until = now + TIME_OUT;
        self.traffic_used_until = self.out_until;
        WireError::Flood
    }

    fn is_rested(&self, now: Time) -> bool {
        now >= self.traffic_used_until && now >= self.lines_used_until && self.sharing.is_rested(now)
    }
}

/// False, and nothing is spent, if `cost` would go beyond the burst.
fn spend(used_until: &mut Time, now: Time, cost: Duration) -> bool {
    let next = now.max(*used_until) + cost;
    let is_allowed = next - now <= BURST;
    if is_allowed {
        *used_until = next;
    }
    is_allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trying_again_too_soon_does_not_prolong_a_time_out() {
        let packet = Packet::Message(vec![0; 100]);
        let key = PlayerKey([1; 32]);
        let start = Time::default();
        let mut allowances = Allowances::default();
        while allowances.charge_packet(start, key, &packet).is_ok() {}

        assert!(allowances.charge_packet(start + Duration::from_secs(9), key, &packet).is_err());
        assert!(allowances.is_timed_out(start + Duration::from_secs(9), key));
        assert!(!allowances.is_timed_out(start + TIME_OUT, key));
        assert!(allowances.charge_packet(start + TIME_OUT, key, &packet).is_ok());
    }
}
