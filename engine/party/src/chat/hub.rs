//! The hub's end: passing lines and their answers on.

use coop_wire::ChatLine;

use crate::context::HubContext;
use crate::ids::{Seat, Seats};
use crate::message::{LineId, ToMember};

/// With `only`, it is said again for those who missed it.
pub(crate) fn relay_line(cx: &mut HubContext, seat: Seat, count: u32, text: ChatLine, only: Option<Seats>) {
    let speaker = cx.member(seat);
    let line = ToMember::Chat { id: LineId { boot: speaker.boot, count }, name: speaker.name.clone(), text };
    match only {
        Some(seats) => cx.send_to_players(&line, |member| seats.contains(member.seat)),
        None => cx.send_to_all(&line),
    }
}

pub(crate) fn relay_answer(cx: &mut HubContext, seat: Seat, line: LineId) {
    let heard = ToMember::Heard { by: cx.member(seat).key, count: line.count };
    cx.send_to_players(&heard, |member| member.boot == line.boot);
}
