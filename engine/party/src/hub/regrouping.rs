//! Members coming back on new links, and a new hub's wait for them.

use std::time::Duration;

use coop_wire::{Time, WireError};

use crate::ids::{Seat, Seats};
use crate::record::PartyRecord;

/// A new hub decides nothing for this long, unless everyone is back sooner.
const REGROUP_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Regrouping {
    until: Time,
    awaited: Seats,
    /// Those who have said what they hold, on the link that they have now.
    resumed: Seats,
}

impl Regrouping {
    /// Waits for all who were linked to the hub of `last`, but for the player who went with it.
    pub(super) fn after(now: Time, last: &PartyRecord) -> Self {
        let awaited = last.seats(|member| member.connected && member.key != last.host);
        Self { until: now + REGROUP_WAIT, awaited, resumed: Seats::default() }
    }

    pub(super) fn is_waiting(&self, now: Time) -> bool {
        now < self.until && !self.awaited.is_empty()
    }

    pub(super) fn handle_new_link(&mut self, seat: Seat) {
        self.resumed.remove(seat);
    }

    /// An honest member resumes once on a link. It is much work for the hub.
    pub(super) fn handle_resume(&mut self, seat: Seat) -> Result<(), WireError> {
        if self.resumed.contains(seat) {
            return Err(WireError::Flood);
        }
        self.resumed.insert(seat);
        self.awaited.remove(seat);
        Ok(())
    }
}
