//! One duel from its first round to its winner, with those who watch.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::{LinkId, Seat};
use coop_wire::Time;

use super::SEATS;
use super::round::{Round, send};
use crate::mail::Named;
use crate::message::{
    DuelNews, DuelStatus, Duelist, Footing, FromDuel, Pairing, ROUNDS_TO_WIN, RoundPhase, Ticket, ToVisitor,
};
use crate::node::context::Context;
use crate::query::{AccountId, DuelId, Entry};
use crate::reasons::Rejection;

/// A drawn round counts for nobody, so there may be more than three.
const MAX_ROUNDS: u8 = 5;
const PAUSE_AFTER_ROUND: Duration = Duration::from_secs(2);
/// If the other drops out within this time too, the fault was likely the server's, and nobody has forfeited.
const FORFEIT_WAIT: Duration = Duration::from_secs(2);
const MAX_SPECTATORS: usize = 30;

/// How someone has left.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::node) enum Exit {
    Chosen,
    Dropped,
}

struct Side {
    player: Named,
    profile: String,
    rounds_won: u8,
    left: Option<(Exit, Time)>,
}

enum Ending {
    /// With the side that has won, unless it is a draw.
    Decided(Option<usize>),
    Void,
}

pub(in crate::node) struct Duel {
    footing: Footing,
    sides: [Side; 2],
    /// Each with the duelist whom they follow.
    spectators: BTreeMap<AccountId, Seat>,
    round: Round,
    round_number: u8,
    published: Option<DuelStatus>,
}

/// Who is in it.
impl Duel {
    /// Both are online.
    pub(super) fn new(cx: &mut Context, duelists: [AccountId; 2], footing: Footing) -> Self {
        let sides = duelists.map(|account| {
            let player = cx.players.of(account).expect("they are online");
            Side { player: player.named(), profile: player.character.profile.clone(), rounds_won: 0, left: None }
        });
        for (account, opponent) in duelists.into_iter().zip(sides.iter().rev()) {
            cx.tell(account, &ToVisitor::Duel(DuelNews::Started(opponent.player.name.clone())));
            bring_in(cx, account);
        }
        let round = open_round(cx, &sides, footing);
        Self { footing, sides, spectators: BTreeMap::new(), round, round_number: 1, published: None }
    }

    pub(in crate::node) fn pairing(&self) -> Pairing {
        Pairing(self.sides.each_ref().map(|side| side.player.name.clone()))
    }

    pub(in crate::node) fn round(&mut self) -> &mut Round {
        &mut self.round
    }

    /// The spectators too.
    pub(in crate::node) fn accounts(&self) -> impl Iterator<Item = AccountId> {
        let duelists = self.sides.iter().filter(|side| side.left.is_none()).map(|side| side.player.id);
        duelists.chain(self.spectators.keys().copied())
    }

    pub(super) fn seat_of(&self, duelist: AccountId) -> Option<Seat> {
        self.sides.iter().zip(SEATS).find(|(side, _)| side.player.id == duelist).map(|(_, seat)| seat.into())
    }

    pub(super) fn admit_spectator(
        &mut self,
        cx: &mut Context,
        account: AccountId,
        watching: Seat,
    ) -> Result<(), Rejection> {
        let is_welcome =
            self.sides.iter().all(|it| it.player.id != account && !cx.players.are_at_odds(it.player.id, account));
        // Nobody learns that they are blocked.
        if self.spectators.len() >= MAX_SPECTATORS || !is_welcome {
            return Err(Rejection::TooManySpectators);
        }
        self.spectators.insert(account, watching);
        bring_in(cx, account);
        Ok(())
    }

    /// Into this round's zone, unless they are there.
    pub(in crate::node) fn enter(&mut self, cx: &mut Context, account: AccountId, link: LinkId) {
        let zone = self.round.zone();
        if zone.id_of(link).is_some() {
            return;
        }
        let taken = zone.ids();
        let free = Seat::first(SEATS.len() + MAX_SPECTATORS).skip(SEATS.len()).find(|&seat| !taken.contains(seat));
        let seat = self.seat_of(account).or(free).expect("there is a seat for each spectator");
        let ticket = Ticket { footing: self.footing, watching: self.spectators.get(&account).copied() };
        self.round.enter(cx, link, seat, ticket);
        self.published = None;
    }

    pub(in crate::node) fn leave(&mut self, cx: &mut Context, account: AccountId, link: LinkId, exit: Exit) {
        self.round.leave(cx, link);
        self.spectators.remove(&account);
        send_back(cx, account);
        let Some(side) = self.seat_of(account).map(Seat::index) else {
            return;
        };
        self.sides[side].left = Some((exit, cx.now));
        if let Some(Ending::Decided(winner)) = self.ending(cx.now).filter(|_| exit == Exit::Chosen) {
            cx.links.send(link, &self.news_of(winner));
        }
    }
}

/// Its course.
impl Duel {
    /// False once it is over.
    pub(super) fn tick(&mut self, cx: &mut Context) -> bool {
        let (before, _) = self.round.phase(cx.now);
        self.round.tick(cx);
        let (phase, lasted) = self.round.phase(cx.now);
        if let RoundPhase::Over(Some(winner)) = phase
            && phase != before
        {
            self.sides[winner.index()].rounds_won += 1;
        }
        self.put_out_the_missing(cx);
        self.publish(cx);
        let is_over = matches!(phase, RoundPhase::Over(_));
        let is_showing_its_end = is_over && lasted < PAUSE_AFTER_ROUND;
        match self.ending(cx.now) {
            _ if is_showing_its_end => {}
            Some(ending) => {
                self.finish(cx, ending);
                return false;
            }
            None if is_over => {
                self.round = open_round(cx, &self.sides, self.footing);
                self.round_number += 1;
                cx.unplaced.extend(self.accounts());
            }
            None => {}
        }
        true
    }

    fn put_out_the_missing(&mut self, cx: &mut Context) {
        let is_missing = |&side: &usize| self.sides[side].left.is_none() && self.round.is_missing(cx.now, side);
        let missing = Vec::from_iter((0..SEATS.len()).filter(is_missing));
        let winner = (0..SEATS.len()).find(|side| !missing.contains(side));
        for side in missing {
            let account = self.sides[side].player.id;
            if let Some(link) = cx.players.link_of(account) {
                self.leave(cx, account, link, Exit::Dropped);
                cx.links.send(link, &self.news_of(winner));
            }
        }
    }

    fn ending(&self, now: Time) -> Option<Ending> {
        let [first, second] = self.sides.each_ref().map(|side| side.rounds_won);
        let is_last_over = self.round_number == MAX_ROUNDS && matches!(self.round.phase(now), (RoundPhase::Over(_), _));
        if first.max(second) == ROUNDS_TO_WIN || is_last_over {
            return Some(Ending::Decided((first != second).then_some(usize::from(second > first))));
        }
        match self.sides.each_ref().map(|side| side.left) {
            [None, None] => None,
            [Some((Exit::Dropped, _)), Some((Exit::Dropped, _))] => Some(Ending::Void),
            [Some((_, first_left)), Some((_, second_left))] => {
                let stayed_longer = if first_left > second_left { 0 } else { 1 };
                Some(Ending::Decided(Some(stayed_longer)))
            }
            [Some((exit, since)), None] | [None, Some((exit, since))] => {
                let stayer = self.sides.iter().position(|side| side.left.is_none());
                (exit == Exit::Chosen || now - since >= FORFEIT_WAIT).then_some(Ending::Decided(stayer))
            }
        }
    }

    fn finish(&self, cx: &mut Context, ending: Ending) {
        let winner = if let Ending::Decided(winner) = ending { winner } else { None };
        if self.footing == Footing::Even && !matches!(ending, Ending::Void) {
            let duelists = self.sides.each_ref().map(|side| side.player.id);
            let id = DuelId(cx.next_id());
            cx.payroll.push(Entry::Duel { id, duelists, winner: winner.map(|side| duelists[side]) });
        }
        for account in self.accounts() {
            cx.tell(account, &self.news_of(winner));
            send_back(cx, account);
        }
    }

    fn news_of(&self, winner: Option<usize>) -> ToVisitor {
        ToVisitor::Duel(DuelNews::Ended(winner.map(|side| self.sides[side].player.name.clone())))
    }

    fn publish(&mut self, cx: &mut Context) {
        let (phase, lasted) = self.round.phase(cx.now);
        let duelists = std::array::from_fn(|index| {
            let Side { player, rounds_won, .. } = &self.sides[index];
            Duelist { name: player.name.clone(), health: self.round.health(index), rounds_won: *rounds_won }
        });
        let status = DuelStatus { duelists, round: self.round_number, phase, spectators: self.spectators.len() as u8 };
        if self.published.as_ref() != Some(&status) {
            send(cx, self.round.zone().links(), FromDuel::Status(status.clone().into(), lasted));
            self.published = Some(status);
        }
    }
}

fn open_round(cx: &mut Context, sides: &[Side; 2], footing: Footing) -> Round {
    let ring = cx.game.ring().expect("no duel is agreed on in a game without a ring");
    let rules = cx.game.open_round(sides.each_ref().map(|side| side.profile.as_str()), footing);
    Round::new(cx, ring, rules)
}

fn bring_in(cx: &mut Context, account: AccountId) {
    cx.players.of_mut(account).expect("they are online").is_at_a_duel = true;
    cx.unplaced.insert(account);
}

fn send_back(cx: &mut Context, account: AccountId) {
    if let Some(player) = cx.players.of_mut(account) {
        player.is_at_a_duel = false;
        cx.unplaced.insert(account);
    }
}
