//! The hub's end: passing each of these on, at a pace that nobody can abuse.

use std::time::Duration;

use coop_wire::{PerParticipant, Time};

use crate::context::HubContext;
use crate::diagnostics::Diagnostics;
use crate::ids::Seat;
use crate::message::ToMember;
use crate::reasons::{LeaderAction, Notice, Rejection};

/// Between two resyncs, and between two notices of one player's reloads.
const RELOAD_PAUSE: Duration = Duration::from_secs(10);
/// Diagnostics are passed on for this long after a player has asked, and they cannot ask again meanwhile.
const ANSWER_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Repairs {
    next_resync: Time,
    next_reload_notice: PerParticipant<Time>,
    /// By the seat that asked.
    answers_until: PerParticipant<Time>,
}

impl Repairs {
    pub(crate) fn resync(&mut self, cx: &mut HubContext, seat: Seat) -> Result<(), Rejection> {
        cx.require_leader(seat, LeaderAction::Resync)?;
        if cx.now < self.next_resync {
            return Err(Rejection::ResyncTooSoon);
        }
        self.next_resync = cx.now + RELOAD_PAUSE;
        order_resync(cx);
        Ok(())
    }

    pub(crate) fn announce_reload(&mut self, cx: &mut HubContext, seat: Seat) {
        if cx.now >= self.next_reload_notice.get(seat) {
            self.next_reload_notice.set(seat, cx.now + RELOAD_PAUSE);
            cx.announce(Notice::Reloaded(cx.member(seat).name.clone()));
        }
    }

    pub(crate) fn ask_for_diagnostics(&mut self, cx: &mut HubContext, by: Seat) {
        if cx.now >= self.answers_until.get(by) {
            self.answers_until.set(by, cx.now + ANSWER_TIME);
            cx.send_to_players(&ToMember::DiagnosticsWanted { by }, |member| member.seat != by);
        }
    }

    pub(crate) fn relay_diagnostics(&self, cx: &mut HubContext, from: Seat, to: Seat, diagnostics: Box<Diagnostics>) {
        if cx.now < self.answers_until.get(to) {
            cx.send(to, &ToMember::Diagnostics { from, diagnostics });
        }
    }
}

pub(crate) fn order_resync(cx: &mut HubContext) {
    cx.announce(Notice::Resync);
    cx.send_to_players(&ToMember::Resync, |_| true);
}
