//! A visitor's copy of their party, and what they are told as it changes.

use std::time::Duration;

use coop_party::seam::Location;
use coop_party::seam::{Price, Scaling};
use coop_party::{Event, Game, PROPOSAL_WAIT};
use coop_wire::{Name, Time};

use super::context::Context;
use crate::message::{Footing, Mate, PartyView, Subject};
use crate::rules::INVITATION_WAIT;

/// A run that waits for answers.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenProposal {
    pub by: String,
    pub title: String,
    pub location: Location,
    pub time_left: Duration,
    pub price: Option<Price>,
    /// For those who have said yes so far.
    pub scaling: Scaling,
}

#[derive(Default)]
pub(super) struct PartyCopy {
    view: PartyView,
    /// When the open proposal arrived.
    proposed: Time,
    /// The player has yet to be told of it.
    is_news: bool,
    /// The last proposal that the player answered, which the view shows only a round trip later.
    answered: Option<u32>,
    /// From whom, to what, and until when.
    invitation: Option<(Name, Subject, Time)>,
}

impl PartyCopy {
    pub(super) fn view(&self) -> &PartyView {
        &self.view
    }

    pub(super) fn invitation(&self, now: Time) -> Option<(&Name, Subject)> {
        self.invitation.as_ref().filter(|&&(.., until)| now < until).map(|(name, subject, _)| (name, *subject))
    }

    pub(super) fn proposal(&self, cx: &Context) -> Option<OpenProposal> {
        let (proposal, title) = self.view.proposal.as_ref()?;
        Some(OpenProposal {
            by: self.view.mates.iter().find(|mate| mate.seat == proposal.by)?.name.to_string(),
            title: title.to_string(),
            location: proposal.location,
            time_left: PROPOSAL_WAIT.saturating_sub(cx.now - self.proposed),
            price: proposal.terms.price,
            scaling: Scaling::new(cx.config.game.growth, proposal.yes.len()),
        })
    }

    pub(super) fn owes_answer(&self, me: &Name) -> bool {
        let seat = self.view.mates.iter().find(|mate| mate.name == *me).map(|mate| mate.seat);
        self.view.proposal.as_ref().zip(seat).is_some_and(|((proposal, _), seat)| {
            self.answered != Some(proposal.serial) && proposal.answer_of(seat).is_none()
        })
    }

    pub(super) fn awaits_a_yes(&self) -> bool {
        self.view.proposal.is_some() || self.view.run.is_some()
    }

    pub(super) fn note_answer(&mut self) {
        self.answered = serial_of(&self.view);
    }

    pub(super) fn forget_invitation(&mut self) {
        self.invitation = None;
    }

    pub(super) fn handle_invitation(&mut self, cx: &mut Context, from: Name, subject: Subject) {
        cx.emit(Event::invited(from.as_str(), if subject == Subject::Party { "party" } else { "duel" }));
        if subject == Subject::Duel(Footing::Geared) {
            cx.emit(Event::notice("In that duel each keeps their own level and gear, and it is not rated."));
        }
        self.invitation = Some((from, subject, cx.now + INVITATION_WAIT));
    }

    pub(super) fn handle_view(&mut self, cx: &mut Context, view: PartyView) {
        let old = std::mem::replace(&mut self.view, view);
        for (mates, others, has_joined) in [(&old.mates, &self.view.mates, false), (&self.view.mates, &old.mates, true)]
        {
            let differs = |mate: &&Mate| mate.name != cx.config.name && others.iter().all(|it| it.name != mate.name);
            cx.events
                .extend(mates.iter().filter(differs).map(|mate| Event::membership(mate.name.as_str(), has_joined)));
        }
        if serial_of(&self.view) != serial_of(&old) {
            self.proposed = cx.now;
            self.is_news = true;
        }
    }

    /// Only the game knows what the proposal's zone is called.
    pub(super) fn tell_proposal(&mut self, cx: &mut Context, game: &dyn Game) {
        if std::mem::take(&mut self.is_news)
            && let Some(((proposal, _), open)) = self.view.proposal.as_ref().zip(self.proposal(cx))
        {
            cx.emit(Event::proposal(&open.by, game.name_of(proposal.location).unwrap_or_default(), &open.title));
        }
    }
}

fn serial_of(view: &PartyView) -> Option<u32> {
    view.proposal.as_ref().map(|(proposal, _)| proposal.serial)
}
