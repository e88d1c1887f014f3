//! Passing chat on. The hub keeps none: each line's sender says it again until everyone has heard it.

use super::Hub;
use crate::ids::Seats;
use crate::wire::{LineId, ToMember};
use crate::{ChatLine, Seat, Time};

impl Hub {
    /// With `only`, it is said again for those who missed it.
    pub(super) fn relay_chat(&mut self, now: Time, seat: Seat, count: u32, text: ChatLine, only: Option<Seats>) {
        let Some(speaker) = self.record.member(seat) else {
            return;
        };
        if !self.allowances.entry(speaker.key).or_default().may_show_line(now) {
            return self.send(seat, &ToMember::ChatRefused(count));
        }
        let id = LineId { boot: speaker.boot, count };
        let line = ToMember::Chat { id, name: speaker.name.clone(), text };
        match only {
            Some(seats) => self.broadcast(&line, |member| seats.has(member.seat)),
            None => self.tell_all(&line),
        }
    }

    pub(super) fn relay_heard(&mut self, seat: Seat, line: LineId) {
        if let Some(by) = self.record.member(seat).map(|member| member.key) {
            self.broadcast(&ToMember::Heard { by, count: line.count }, |member| member.boot == line.boot);
        }
    }
}
