//! A member's end: proposing a run, answering, and setting its fee aside.

use std::time::Duration;

use coop_ledger::{Fee, RewardId};
use coop_wire::Time;
use coop_zone::seam::Location;

use super::PROPOSAL_WAIT;
use crate::context::MemberContext;
use crate::event::Event;
use crate::message::ToHub;
use crate::record::{PartyRecord, Proposal};
use crate::seam::{Game, Loadout};

pub(crate) struct Ballot {
    /// What the player has asked to propose since the last frame.
    wishes: Vec<Location>,
    /// When the open proposal arrived.
    arrived: Time,
    /// The player has yet to be told of it.
    is_news: bool,
    /// The last proposal that the player answered, which the record shows only a round trip later.
    answered: Option<u32>,
    /// The last fee that the hub was told of.
    fee_told: Option<RewardId>,
    /// The loadout that was last sent by itself, or in the greeting.
    equipped: Loadout,
}

impl Ballot {
    pub(crate) fn new(equipped: Loadout) -> Self {
        Self { wishes: Vec::new(), arrived: Time::default(), is_news: false, answered: None, fee_told: None, equipped }
    }

    /// How much longer the open proposal waits for answers.
    pub(crate) fn time_left(&self, now: Time) -> Duration {
        PROPOSAL_WAIT.saturating_sub(now - self.arrived)
    }

    pub(crate) fn owes_answer(&self, cx: &MemberContext, proposal: &Proposal) -> bool {
        let has_answered = self.answered == Some(proposal.serial) || proposal.answer_of(cx.seat).is_some();
        !has_answered && !cx.config.spectates
    }

    /// It is sent in the next frame, when the game can be asked for its terms.
    pub(crate) fn propose(&mut self, location: Location) {
        self.wishes.push(location);
    }

    pub(crate) fn answer(&mut self, cx: &mut MemberContext, proposal: &Proposal, yes: bool, loadout: Loadout) {
        self.answered = Some(proposal.serial);
        cx.send(&ToHub::Answer { proposal: proposal.serial, yes, loadout });
    }

    pub(crate) fn handle_record(&mut self, now: Time, old: Option<&PartyRecord>, new: &PartyRecord) {
        let serial = |record: &PartyRecord| record.proposal.map(|proposal| proposal.serial);
        if serial(new) != old.and_then(serial) {
            self.arrived = now;
            self.is_news = true;
        }
    }

    pub(crate) fn handle_new_link(&mut self, cx: &mut MemberContext) {
        self.answered = None;
        self.fee_told = None;
        cx.send(&ToHub::Equip(self.equipped));
    }

    /// The game reports this in every frame, and the hub hears it once.
    pub(crate) fn note_fee(&mut self, cx: &mut MemberContext, id: RewardId, enough: bool) {
        if self.fee_told != Some(id) {
            self.fee_told = Some(id);
            cx.send(&ToHub::Held { id, enough });
        }
    }

    pub(crate) fn frame(&mut self, cx: &mut MemberContext, record: &PartyRecord, loadout: Loadout, game: &dyn Game) {
        for location in self.wishes.drain(..) {
            match game.terms(location) {
                Ok(terms) => cx.send(&ToHub::Propose { location, terms, loadout }),
                Err(message) => cx.emit(Event::error(message)),
            }
        }
        if let Some(proposal) = record.proposal.filter(|_| self.is_news) {
            self.is_news = false;
            let name = record.member(proposal.by).map(|member| member.name.to_string()).unwrap_or_default();
            match game.name_of(proposal.location).zip(game.title_of(proposal.location)) {
                Some((zone, title)) => cx.emit(Event::Proposal { name, zone, title }),
                // This game has no such place.
                None => self.answer(cx, &proposal, false, loadout),
            }
        }
        // A run is played with the loadout that was sent with the yes.
        let is_off_run = record.member(cx.seat).is_some_and(|me| !me.on_run);
        if is_off_run && self.equipped != loadout {
            self.equipped = loadout;
            cx.send(&ToHub::Equip(loadout));
        }
    }

    /// What this player's game is to hold: for their proposal, or for their run until it is billed.
    pub(crate) fn fee(&self, cx: &MemberContext, record: &PartyRecord) -> Option<Fee> {
        let asked = record.proposal.filter(|proposal| proposal.by == cx.seat).and_then(|proposal| proposal.fee);
        asked.or(record.payment_by(cx.config.key).map(|payment| payment.fee))
    }
}
