//! A visitor's end of one round of a duel. Their game says whom it has hit, and the server says what that did.

use std::time::Duration;

use coop_party::seam::{DuelBlow, DuelOrders, Orders, Report, ZoneEvent};
use coop_party::{Event, Seat};
use coop_wire::{Name, Stamp, Time};

use super::context::Context;
use crate::message::{
    COUNTDOWN, DuelStatus, Duelist, Footing, FromDuel, ROUND_TIME, ROUNDS_TO_WIN, RoundPhase, Ticket, ToDuel, ToZone,
};

/// In milliseconds. The server is told again when the opponent is shown this much earlier or later.
const LAG_TOLERANCE: u32 = 5;

/// How a duel stands.
#[derive(Clone, Debug, PartialEq)]
pub struct DuelStanding {
    /// By seat.
    pub duelists: [Duelist; 2],
    /// From 1.
    pub round: u8,
    pub stage: DuelStage,
    pub footing: Footing,
    pub spectators: u8,
    /// For a spectator: whom they follow.
    pub watching: Option<Seat>,
}

impl DuelStanding {
    pub const ROUNDS_TO_WIN: u8 = ROUNDS_TO_WIN;
}

/// Each time is what is left of it.
#[derive(Clone, Debug, PartialEq)]
pub enum DuelStage {
    Loading,
    Countdown(Duration),
    Fighting(Duration),
    RoundDrawn,
    RoundWon(Name),
    DuelWon(Name),
}

pub(super) struct DuelView {
    me: Seat,
    ticket: Ticket,
    /// With when its phase began.
    status: Option<(DuelStatus, Time)>,
    /// As the server was last told.
    lag: Option<i32>,
    /// Each with when it landed, on its victim's clock.
    blows: Vec<(DuelBlow, Stamp)>,
}

impl DuelView {
    pub(super) fn new(me: Seat, ticket: Ticket) -> Self {
        Self { me, ticket, status: None, lag: None, blows: Vec::new() }
    }

    pub(super) fn watching(&self) -> Option<Seat> {
        self.ticket.watching
    }

    /// `None` for a spectator.
    pub(super) fn opponent(&self) -> Option<Seat> {
        self.watching().is_none().then(|| u8::from(self.me.index() == 0).into())
    }

    pub(super) fn standing(&self, now: Time) -> Option<DuelStanding> {
        let (DuelStatus { duelists, round, spectators, .. }, _) = self.status.clone()?;
        let Ticket { footing, watching } = self.ticket;
        Some(DuelStanding { duelists, round, stage: self.stage(now), footing, spectators, watching })
    }

    pub(super) fn handle_load(&self, cx: &mut Context) {
        if self.opponent().is_some() {
            cx.send_to_zone(ToZone::Duel(ToDuel::Loaded));
        }
    }

    pub(super) fn handle_message(&mut self, cx: &mut Context, message: FromDuel, round_trip: Duration) {
        match message {
            FromDuel::Status(status, lasted) => {
                // Its flight is counted, so that both countdowns end at one moment.
                let began = Time(cx.now.0.saturating_sub(lasted.saturating_add(round_trip / 2)));
                self.status = Some((*status, began));
            }
            FromDuel::Blow { victim, hit, landed } => {
                self.blows.push((DuelBlow::new(victim, hit, Duration::ZERO), landed))
            }
            FromDuel::Foul(foul) => cx.emit(Event::error(foul)),
        }
    }

    /// Call it first in each frame in the ring. `shown` is the opponent's moment that the game has just played with.
    pub(super) fn report(&mut self, cx: &mut Context, report: &Report, shown: Option<Stamp>) {
        let Some(shown) = shown else {
            return;
        };
        let now = Stamp::from(cx.now);
        let lag = now.milliseconds_since(shown);
        if self.lag.is_none_or(|told| told.abs_diff(lag) > LAG_TOLERANCE) {
            self.lag = Some(lag);
            cx.send_to_zone(ToZone::Duel(ToDuel::Showing { now, shown }));
        }
        for event in &report.zones[0].events {
            if let &ZoneEvent::Hit { hit, .. } = event {
                cx.send_to_zone(ToZone::Duel(ToDuel::Blow { struck: now, hit }));
            }
        }
    }

    /// The orders have their puppets.
    pub(super) fn order(&mut self, cx: &Context, is_here: bool, orders: &mut Orders) {
        orders.spectates = self.watching().is_some();
        orders.hold =
            !is_here || !cx.is_linked || matches!(self.stage(cx.now), DuelStage::Loading | DuelStage::Countdown(_));
        for puppet in &mut orders.puppets {
            if let Some(duelist) = self.status.as_ref().and_then(|(status, _)| status.duelists.get(puppet.seat.index()))
            {
                puppet.avatar.hp = duelist.health;
            }
        }
        let mut duel = DuelOrders::default();
        duel.is_even = self.ticket.footing == Footing::Even;
        for (mut blow, landed) in self.blows.drain(..).filter(|_| is_here) {
            if blow.victim == self.me {
                blow.ago = Duration::from_secs_f64(Stamp::from(cx.now).seconds_since(landed).max(0.0));
            }
            duel.blows.push(blow);
        }
        orders.duel = Some(duel);
    }

    fn stage(&self, now: Time) -> DuelStage {
        let Some((status, began)) = &self.status else {
            return DuelStage::Loading;
        };
        let lasted = now - *began;
        match status.phase {
            RoundPhase::Loading => DuelStage::Loading,
            RoundPhase::Countdown if lasted < COUNTDOWN => DuelStage::Countdown(COUNTDOWN - lasted),
            RoundPhase::Countdown => DuelStage::Fighting(ROUND_TIME),
            RoundPhase::Fighting => DuelStage::Fighting(ROUND_TIME.saturating_sub(lasted)),
            RoundPhase::Over(winner) => match winner.and_then(|seat| status.duelists.get(seat.index())) {
                Some(winner) if winner.rounds_won >= ROUNDS_TO_WIN => DuelStage::DuelWon(winner.name.clone()),
                Some(winner) => DuelStage::RoundWon(winner.name.clone()),
                None => DuelStage::RoundDrawn,
            },
        }
    }
}
