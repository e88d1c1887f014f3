//! One party's run from its start to its end, whoever runs its zones.

mod enemies;
mod fight;
mod outing;

use std::collections::{BTreeMap, BTreeSet};

use coop_party::seam::Location;
use coop_party::{LinkId, Seat};
use coop_wire::{Blob, ChatLine, Packet, WireError};
use coop_zone::Damage;

use self::fight::Fight;
use self::outing::Outing;
use super::context::Context;
use crate::message::{News, RunView, ToVisitor, ToZone};
use crate::query::{AccountId, Entry, RunId};
use crate::reasons::Rejection;
use crate::rules::Offer;

/// What a party has agreed on.
pub(super) struct Plan {
    pub(super) offer: Offer,
    /// Those whose seats are held too.
    pub(super) players: BTreeMap<Seat, AccountId>,
    /// While the database holds a price for it.
    pub(super) fee: Option<RunId>,
}

enum Venue {
    Fight(Box<Fight>),
    Outing(Outing),
}

/// What a tick has brought.
enum Turn {
    GoesOn,
    Onward,
    /// The players have seen that they lost.
    Lost,
    Over,
}

pub(super) struct Adventure {
    /// Its terms have the portals that are left.
    plan: Plan,
    venue: Venue,
    /// Somebody has been in it.
    is_played: bool,
    /// Those who have spent a portal to come in. Each may only once, or a stranger could spend them all.
    latecomers: BTreeSet<AccountId>,
}

impl Adventure {
    pub(super) fn new(cx: &mut Context, plan: Plan) -> Self {
        let mut location = plan.offer.location;
        if plan.offer.terms.seeded {
            let seeded = [location.zone.bytes(), &cx.rng.u32(..).to_le_bytes()].concat();
            location.zone = Blob::from_slice(&seeded).unwrap_or(location.zone);
        }
        cx.unplaced.extend(plan.players.values());
        Self { venue: open(cx, location, Damage::default()), plan, is_played: false, latecomers: BTreeSet::new() }
    }

    pub(super) fn title(&self) -> &ChatLine {
        &self.plan.offer.title
    }

    pub(super) fn has(&self, account: AccountId) -> bool {
        self.plan.players.values().any(|&player| player == account)
    }

    pub(super) fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.plan.players.values().copied()
    }

    /// Of those who are online.
    pub(super) fn links(&self, cx: &Context) -> impl Iterator<Item = LinkId> {
        self.accounts().filter_map(|account| cx.players.link_of(account))
    }

    pub(super) fn view(&self) -> RunView {
        let location = match &self.venue {
            Venue::Fight(fight) => fight.location(),
            Venue::Outing(_) => self.plan.offer.location,
        };
        RunView { location, portals: self.plan.offer.terms.portals }
    }

    pub(super) fn admit_latecomer(
        &mut self,
        cx: &mut Context,
        seat: Seat,
        account: AccountId,
    ) -> Result<(), Rejection> {
        if self.plan.offer.terms.portals.is_some() && self.latecomers.contains(&account) {
            return Err(Rejection::EnteredBefore);
        }
        if !self.spend_portals(1) {
            return Err(Rejection::NoPortalsLeft);
        }
        self.latecomers.insert(account);
        self.plan.players.insert(seat, account);
        cx.unplaced.insert(account);
        Ok(())
    }

    /// For one of its players, who may be back from a lost link.
    pub(super) fn enter(&mut self, cx: &mut Context, account: AccountId, link: LinkId) {
        let (&seat, _) = self.plan.players.iter().find(|&(_, &it)| it == account).expect("they are on this run");
        match &mut self.venue {
            Venue::Fight(fight) => fight.enter(cx, seat, link),
            Venue::Outing(outing) => outing.enter(cx, link),
        }
    }

    /// They stay one of its players.
    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        match &mut self.venue {
            Venue::Fight(fight) => fight.leave(cx, link),
            Venue::Outing(outing) => outing.leave(cx, link),
        }
    }

    /// They go back to the plaza.
    pub(super) fn dismiss(&mut self, cx: &mut Context, seat: Seat) {
        let Some(account) = self.plan.players.remove(&seat) else {
            return;
        };
        if let Some(link) = cx.players.link_of(account) {
            self.leave(cx, link);
        }
        cx.unplaced.insert(account);
    }

    pub(super) fn follow_character(&mut self, cx: &mut Context, link: LinkId) {
        if let Venue::Fight(fight) = &mut self.venue {
            fight.follow_character(cx, link);
        }
    }

    pub(super) fn handle_datagram(&mut self, cx: &mut Context, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        match &mut self.venue {
            Venue::Fight(fight) => fight.handle_datagram(cx, link, bytes),
            Venue::Outing(outing) => outing.handle_packet(cx, link, &Packet::Datagram(bytes.into())),
        }
    }

    pub(super) fn handle_message(&mut self, cx: &mut Context, link: LinkId, message: ToZone) -> Result<(), WireError> {
        self.is_played = true;
        match (&mut self.venue, message) {
            (Venue::Fight(fight), message) => fight.handle_message(cx, link, message),
            (Venue::Outing(outing), ToZone::Hub(bytes)) => outing.handle_packet(cx, link, &Packet::Message(bytes)),
            (Venue::Outing(_), _) => Err(WireError::Malformed),
        }
    }

    /// False once it is over.
    pub(super) fn tick(&mut self, cx: &mut Context) -> bool {
        let turn = match &mut self.venue {
            Venue::Fight(fight) => fight.tick(cx),
            Venue::Outing(outing) => outing.tick(cx),
        };
        // In the same write as its last rewards, so that no crash gives both those and the price.
        if matches!(&self.venue, Venue::Fight(fight) if fight.is_won()) {
            self.settle_fee(cx);
        }
        let goes_on = match turn {
            _ if self.plan.players.is_empty() => false,
            _ if cx.payroll.is_full() => {
                self.tell(cx, News::RunEndedUnstored);
                false
            }
            Turn::GoesOn => true,
            Turn::Onward => {
                self.go_onward(cx);
                true
            }
            Turn::Lost => self.retry(cx),
            Turn::Over => false,
        };
        if !goes_on {
            self.settle_fee(cx);
            for seat in Vec::from_iter(self.plan.players.keys().copied()) {
                self.dismiss(cx, seat);
            }
        }
        goes_on
    }

    fn go_onward(&mut self, cx: &mut Context) {
        if let (Some(finale), Venue::Fight(fight)) = (self.plan.offer.terms.finale.take(), &self.venue) {
            self.move_to(cx, finale, fight.damage());
        }
    }

    /// After a wipe: false if the terms allow no other try.
    fn retry(&mut self, cx: &mut Context) -> bool {
        if self.plan.offer.terms.ends_at_wipe {
            return false;
        }
        // One who has dropped out comes back into the new try too.
        if !self.spend_portals(self.plan.players.len() as u8) {
            self.tell(cx, News::TooFewPortals);
            return false;
        }
        if let Some(portals_left) = self.plan.offer.terms.portals {
            self.tell(cx, News::BackIntoRun { portals_left });
        }
        self.move_to(cx, self.view().location, Damage::default());
        true
    }

    fn move_to(&mut self, cx: &mut Context, location: Location, dealt: Damage) {
        self.venue = open(cx, location, dealt);
        cx.unplaced.extend(self.plan.players.values());
    }

    /// False if there are too few. A run that does not count them always has enough.
    fn spend_portals(&mut self, count: u8) -> bool {
        match &mut self.plan.offer.terms.portals {
            Some(portals) if *portals < count => return false,
            Some(portals) => *portals -= count,
            None => {}
        }
        true
    }

    fn settle_fee(&mut self, cx: &mut Context) {
        if let Some(run) = self.plan.fee.take() {
            cx.payroll.push(if !self.is_played {
                Entry::FeeReturned(run)
            } else if self.plan.players.is_empty() {
                Entry::FeeForfeited(run)
            } else {
                Entry::FeeSpent(run)
            });
        }
    }

    fn tell(&self, cx: &mut Context, news: News) {
        let links = Vec::from_iter(self.links(cx));
        cx.links.send_to_all(links, &ToVisitor::News(news));
    }
}

fn open(cx: &mut Context, location: Location, dealt: Damage) -> Venue {
    match cx.game.open(location, cx.rng.u64(..)) {
        Some(game) => Venue::Fight(Fight::new(cx, location, game, dealt).into()),
        None => Venue::Outing(Outing::new(cx, location)),
    }
}
