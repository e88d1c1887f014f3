//! How fast one game may send signals and attributes.
//!
//! Each item uses up some time, and a sender may be only so far ahead of the clock. A game's signals, and each table of
//! attributes that it writes, have a pace of their own. So none of them can hold up another.

use std::time::Duration;

use coop_wire::{Time, WireError};

use super::{AttributeUpdate, SignalMessage};

/// A sender holds itself to this many seconds' worth at once.
const SENDER_BURST: Duration = Duration::from_secs(2);
/// A host allows more, because a link that has stalled delivers many seconds' worth together.
const HOST_BURST: Duration = Duration::from_secs(15);
/// A game writes its player's table, the party's, and those of two zones.
const MOST_TABLES: u32 = 4;

/// Items a second and bytes a second. An item is charged against whichever limit it uses more of.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    items: u32,
    bytes: u32,
}

pub(super) const SIGNALS: Rate = Rate { items: 60, bytes: 32_000 };
pub(super) const ONE_TABLE: Rate = Rate { items: 30, bytes: 16_000 };
const ALL_TABLES: Rate = Rate { items: MOST_TABLES * ONE_TABLE.items, bytes: MOST_TABLES * ONE_TABLE.bytes };

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    used_until: Time,
}

impl Pace {
    /// False if this item must wait.
    pub(super) fn try_send(&mut self, now: Time, rate: Rate, bytes: usize) -> bool {
        self.spend(now, rate, bytes, SENDER_BURST)
    }

    fn charge(&mut self, now: Time, rate: Rate, bytes: usize) -> Result<(), WireError> {
        if self.spend(now, rate, bytes, HOST_BURST) { Ok(()) } else { Err(WireError::Flood) }
    }

    fn spend(&mut self, now: Time, rate: Rate, bytes: usize, burst: Duration) -> bool {
        let second = Duration::from_secs(1);
        let cost = Duration::max(second / rate.items, second * bytes as u32 / rate.bytes);
        let used_until = now.max(self.used_until) + cost;
        let is_allowed = used_until - now <= burst;
        if is_allowed {
            self.used_until = used_until;
        }
        is_allowed
    }
}

/// A host's count of what one game has sent. No honest game gets an error from it.
#[derive(Clone, Copy, Default)]
pub struct SharingQuota {
    signals: Pace,
    attributes: Pace,
}

impl SharingQuota {
    pub fn charge_signal(&mut self, now: Time, signal: &SignalMessage) -> Result<(), WireError> {
        self.signals.charge(now, SIGNALS, signal.bytes())
    }

    pub fn charge_update(&mut self, now: Time, update: &AttributeUpdate) -> Result<(), WireError> {
        self.attributes.charge(now, ALL_TABLES, update.bytes())
    }

    /// Whether nothing that was sent counts any more.
    pub fn is_rested(self, now: Time) -> bool {
        now >= self.signals.used_until && now >= self.attributes.used_until
    }
}
