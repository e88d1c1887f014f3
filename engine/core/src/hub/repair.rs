//! Reloads, and gathering everyone's account for a report.

use std::time::Duration;

use super::Hub;
use crate::wire::ToMember;
use crate::{MAX_SEATS, Seat, Testimony, Time};

const RESYNC_PAUSE: Duration = Duration::from_secs(10);
/// Testimony is passed on for this long after it was asked for, and nobody can ask again meanwhile.
const ENQUIRY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Repairs {
    next_resync: Time,
    /// By the seat that asked.
    enquiries_end: [Time; MAX_SEATS],
    next_notice: [Time; MAX_SEATS],
}

impl Hub {
    pub(super) fn resync(&mut self, now: Time, seat: Seat) -> Result<(), String> {
        self.require_leader(seat, "can force a resync")?;
        if now < self.repairs.next_resync {
            return Err("The last resync was only a moment ago.".into());
        }
        self.repairs.next_resync = now + RESYNC_PAUSE;
        self.order_resync();
        Ok(())
    }

    pub(super) fn note_reload(&mut self, now: Time, seat: Seat) {
        let next = &mut self.repairs.next_notice[seat.index()];
        if let Some(member) = self.record.member(seat).filter(|_| now >= *next) {
            *next = now + RESYNC_PAUSE;
            let message = format!("{}'s game was out of step, and loads its zone again.", member.name);
            self.announce(message);
        }
    }

    pub(super) fn enquire(&mut self, now: Time, seat: Seat) {
        if now >= self.repairs.enquiries_end[seat.index()] {
            self.repairs.enquiries_end[seat.index()] = now + ENQUIRY;
            self.broadcast(&ToMember::Enquiry(seat), |member| member.seat != seat);
        }
    }

    pub(super) fn pass_testimony(&mut self, now: Time, seat: Seat, to: Seat, testimony: Box<Testimony>) {
        if now < self.repairs.enquiries_end[to.index()] {
            self.send(to, &ToMember::Testimony(seat, testimony));
        }
    }
}
