//! One round: its zone, its countdown, and each blow.
//!
//! Each duelist sees the other a moment late, and says by how much. So the server can find two moments for a blow.
//!
//! 1. Where the attacker saw the defender, at most [`LOOK_BACK`] ago. That decides whether it reaches.
//! 2. When the defender's screen showed it land. The blow waits for their body of that moment, with its guard or dodge.

use std::collections::VecDeque;
use std::time::Duration;

use coop_party::seam::{Avatar, Hit, Location};
use coop_party::{Health, LinkId, Seat};
use coop_wire::{Stamp, Time, WireError};
use coop_zone::AvatarHistory;

use super::SEATS;
use crate::message::{COUNTDOWN, Destination, FromDuel, FromZone, ROUND_TIME, RoundPhase, Ticket, ToDuel, ToVisitor};
use crate::node::context::Context;
use crate::node::zone::{Start, Zone};
use crate::rules::{Exchange, RoundRules};

const LOOK_BACK: Duration = Duration::from_millis(200);
/// A blow may come so late, and waits so long for the defender's body. A round's end waits as long for such blows.
const LONGEST_DELAY: Duration = Duration::from_millis(600);
/// A button that is pressed in the frame in which a blow lands is in time.
const FRAME: Duration = Duration::from_millis(17);
const LOAD_WAIT: Duration = Duration::from_secs(15);
/// In all of a round. Nobody could hit one who sends no body.
const LONGEST_ABSENCE: Duration = Duration::from_secs(2);
const MAX_WAITING_BLOWS: usize = 8;

#[derive(Clone, Copy)]
struct Blow {
    hit: Hit,
    arrived: Time,
    /// On the attacker's clock.
    struck: Stamp,
    /// These two are on the defender's.
    seen: Stamp,
    landed: Stamp,
}

#[derive(Default)]
struct Fighter {
    health: Health,
    has_loaded: bool,
    absence: Duration,
    history: AvatarHistory,
    /// The sample that came soonest after its stamp, and when it came.
    clocks: Option<(Stamp, Time)>,
    /// Their clock less the opponent's stamp that they show, in milliseconds.
    lag: i32,
    /// Their own, until they are judged.
    blows: VecDeque<Blow>,
    fell: Option<Stamp>,
}

impl Fighter {
    fn note_sample(&mut self, now: Time, stamp: Stamp) {
        if self.clocks.is_none_or(|(then, came)| stamp.seconds_since(then) > (now - came).as_secs_f64()) {
            self.clocks = Some((stamp, now));
        }
    }

    fn body_at(&self, moment: Stamp) -> Avatar {
        self.history.at(moment).expect("only a body that has come is looked at")
    }

    /// It stays near the present, so that a clock that is stopped or hurried gains nothing.
    fn on_our_clock(&self, now: Time, stamp: Stamp) -> Duration {
        let seconds = self.clocks.map_or(0.0, |(then, came)| came.0.as_secs_f64() + stamp.seconds_since(then));
        Duration::from_secs_f64(seconds.max(0.0)).clamp(now.0.saturating_sub(LONGEST_DELAY), now.0)
    }
}

pub(in crate::node) struct Round {
    zone: Zone,
    rules: Box<dyn RoundRules>,
    fighters: [Fighter; 2],
    phase: RoundPhase,
    phase_began: Time,
    last_tick: Time,
    first_fall: Option<Time>,
}

/// Who is in it.
impl Round {
    pub(super) fn new(cx: &mut Context, ring: Location, rules: Box<dyn RoundRules>) -> Self {
        let fighter = |seat: u8| {
            let full = rules.full_health(seat.into());
            Fighter { health: Health { now: full, max: full }, ..Fighter::default() }
        };
        let fighters = SEATS.map(fighter);
        Self {
            zone: Zone::new(cx, ring),
            rules,
            fighters,
            phase: RoundPhase::Loading,
            phase_began: cx.now,
            last_tick: cx.now,
            first_fall: None,
        }
    }

    pub(super) fn zone(&self) -> &Zone {
        &self.zone
    }

    /// With how long it has lasted.
    pub(super) fn phase(&self, now: Time) -> (RoundPhase, Duration) {
        (self.phase, now - self.phase_began)
    }

    pub(super) fn health(&self, side: usize) -> Health {
        self.fighters[side].health
    }

    pub(super) fn enter(&mut self, cx: &mut Context, link: LinkId, seat: Seat, ticket: Ticket) {
        let start = if ticket.watching.is_some() { Start::Bodiless } else { Start::At(self.rules.corner(seat)) };
        self.zone.enter(cx, link, seat, start, |arrival| Destination::Ring(arrival, ticket));
    }

    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        self.zone.leave(cx, link);
    }

    /// Whether they have failed to load the ring, or have had no body in it for too long.
    pub(super) fn is_missing(&self, now: Time, side: usize) -> bool {
        match self.phase {
            RoundPhase::Loading => !self.fighters[side].has_loaded && now - self.phase_began >= LOAD_WAIT,
            RoundPhase::Fighting => self.fighters[side].absence >= LONGEST_ABSENCE,
            RoundPhase::Countdown | RoundPhase::Over(_) => false,
        }
    }

    /// `None` for a spectator.
    fn side_of(&self, link: LinkId) -> Option<usize> {
        self.zone.id_of(link).map(Seat::index).filter(|&side| side < SEATS.len())
    }
}

/// What arrives.
impl Round {
    pub(in crate::node) fn handle_datagram(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        bytes: &[u8],
    ) -> Result<(), WireError> {
        self.zone.handle_datagram(cx, link, bytes, |from, to| self.rules.way(from, to))?;
        if let Some(side) = self.side_of(link)
            && let Some(stamp) = self.fighters[side].history.note(self.zone.avatars(), SEATS[side].into())?
        {
            let fighter = &mut self.fighters[side];
            fighter.note_sample(cx.now, stamp);
            self.rules.see(SEATS[side].into(), fighter.on_our_clock(cx.now, stamp), fighter.body_at(stamp));
            self.judge_blows(cx);
        }
        Ok(())
    }

    pub(in crate::node) fn handle_message(
        &mut self,
        cx: &Context,
        link: LinkId,
        message: ToDuel,
    ) -> Result<(), WireError> {
        let side = self.side_of(link).ok_or(WireError::Malformed)?;
        match message {
            ToDuel::Loaded => self.fighters[side].has_loaded = true,
            ToDuel::Showing { now, shown } => self.fighters[side].lag = now.milliseconds_since(shown),
            ToDuel::Blow { struck, hit } => {
                let blow = self.place_in_time(cx.now, side, struck, hit);
                let blows = &mut self.fighters[side].blows;
                blows.extend(blow.filter(|_| self.phase == RoundPhase::Fighting && blows.len() < MAX_WAITING_BLOWS));
            }
        }
        Ok(())
    }

    /// `None` if it is from too long ago, or has yet to happen.
    fn place_in_time(&self, now: Time, side: usize, struck: Stamp, hit: Hit) -> Option<Blow> {
        let attacker = &self.fighters[side];
        let defender = &self.fighters[1 - side];
        let lateness = attacker.history.newest()?.seconds_since(struck);
        if lateness.abs() > LONGEST_DELAY.as_secs_f64() {
            return None;
        }
        let newest = defender.history.newest()?;
        let near_newest = |stamp: Stamp, before: f64, after: Duration| {
            newest.plus_seconds(stamp.seconds_since(newest).clamp(-before, after.as_secs_f64()))
        };
        let seen = near_newest(Stamp(struck.0.wrapping_sub(attacker.lag)), LOOK_BACK.as_secs_f64(), LOOK_BACK);
        // No screen can have shown the swing before the server had it.
        let landed = near_newest(Stamp(struck.0.wrapping_add(defender.lag)), lateness.max(0.0), LONGEST_DELAY);
        Some(Blow { hit, arrived: now, struck, seen, landed })
    }
}

/// Deciding.
impl Round {
    pub(super) fn tick(&mut self, cx: &mut Context) {
        let passed = cx.now - std::mem::replace(&mut self.last_tick, cx.now);
        for (fighter, seat) in self.fighters.iter_mut().zip(SEATS) {
            if self.phase == RoundPhase::Fighting && self.zone.body(seat.into()).is_none() {
                fighter.absence += passed;
            }
        }
        self.judge_blows(cx);
        let lasted = cx.now - self.phase_began;
        let has_fall = self.first_fall.is_some_and(|fall| cx.now - fall >= LONGEST_DELAY);
        let next = match self.phase {
            RoundPhase::Loading if self.fighters.iter().all(|fighter| fighter.has_loaded) => RoundPhase::Countdown,
            RoundPhase::Countdown if lasted >= COUNTDOWN => RoundPhase::Fighting,
            RoundPhase::Fighting if has_fall || lasted >= ROUND_TIME + LONGEST_DELAY => RoundPhase::Over(self.leader()),
            phase => phase,
        };
        if std::mem::replace(&mut self.phase, next) != next {
            self.phase_began = cx.now;
        }
        self.zone.send_snapshots(cx, coop_wire::MAX_DATAGRAM_BYTES, |_| None);
    }

    /// By their shares of their health.
    fn leader(&self) -> Option<Seat> {
        let [first, second] =
            [0, 1].map(|side| u64::from(self.health(side).now) * u64::from(self.health(1 - side).max));
        (first != second).then(|| SEATS[usize::from(second > first)].into())
    }

    fn judge_blows(&mut self, cx: &mut Context) {
        while let Some(side) = (0..SEATS.len()).find(|&side| self.has_due_blow(cx.now, side)) {
            let blow = self.fighters[side].blows.pop_front().expect("one is due");
            let was_down = self.fighters[side].fell.is_some_and(|fell| blow.struck.milliseconds_since(fell) >= 0);
            if self.phase == RoundPhase::Fighting && !was_down && self.fighters[1 - side].fell.is_none() {
                self.judge(cx, side, blow);
            }
        }
    }

    fn has_due_blow(&self, now: Time, side: usize) -> bool {
        let Some(blow) = self.fighters[side].blows.front() else {
            return false;
        };
        let defender = &self.fighters[1 - side];
        let has_defence =
            defender.history.newest().is_some_and(|it| it.seconds_since(blow.landed) >= FRAME.as_secs_f64());
        // A blow that had already landed on the attacker is judged first, as it may have cut this one short.
        let follows_another = defender.blows.iter().any(|other| blow.struck.milliseconds_since(other.landed) >= 0);
        (has_defence && !follows_another) || now - blow.arrived >= LONGEST_DELAY
    }

    fn judge(&mut self, cx: &mut Context, side: usize, Blow { mut hit, struck, seen, landed, .. }: Blow) {
        let attacker = &self.fighters[side];
        let defender = &self.fighters[1 - side];
        let exchange = Exchange {
            attacker: SEATS[side].into(),
            hit,
            struck: attacker.on_our_clock(cx.now, struck),
            attackers_body: attacker.body_at(struck),
            seen_at: defender.body_at(seen).pose.position,
            landed: defender.on_our_clock(cx.now, landed),
            defenders_body: defender.body_at(landed.plus_seconds(FRAME.as_secs_f64())),
        };
        match self.rules.judge(exchange) {
            Ok(None) => {}
            Ok(Some(damage)) => {
                let defender = &mut self.fighters[1 - side];
                hit.damage = damage;
                defender.health.now = defender.health.now.saturating_sub(damage);
                if defender.health.now == 0 {
                    defender.fell = Some(landed);
                    self.first_fall.get_or_insert(cx.now);
                }
                send(cx, self.zone.links(), FromDuel::Blow { victim: SEATS[1 - side].into(), hit, landed });
            }
            Err(foul) => send(cx, self.zone.links().filter(|&it| self.side_of(it) == Some(side)), FromDuel::Foul(foul)),
        }
    }
}

pub(super) fn send(cx: &mut Context, links: impl Iterator<Item = LinkId>, message: FromDuel) {
    cx.links.send_to_all(links, &ToVisitor::Zone(FromZone::Duel(message)));
}
