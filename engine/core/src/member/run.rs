//! Proposing a run, answering, and paying for it.

use super::{Member, Request};
use crate::seam::Location;
use crate::wire::ToHub;
use crate::{Event, Game, PartyRecord, Phase, RewardId, Time};

#[derive(Default)]
pub(super) struct Ballot {
    /// What the player has asked to propose since the last frame.
    pub(super) wishes: Vec<Location>,
    /// When the open proposal arrived.
    pub(super) arrived: Time,
    /// The player has yet to be told of it.
    pub(super) is_news: bool,
    /// The last proposal that the player answered, which the record shows only a round trip later.
    pub(super) answered: Option<u32>,
    /// The last fee that the hub was told of.
    pub(super) fee: Option<RewardId>,
}

impl Member {
    pub(super) fn answer(&mut self, yes: bool) {
        let record = self.record.as_ref();
        let run = record.filter(|record| yes && record.phase == Phase::Run && self.me().is_some_and(|me| !me.on_run));
        let run =
            run.and_then(|record| record.location_of(record.members.iter().find(|member| member.on_run)?.destination));
        match (record.and_then(|record| record.proposal), run) {
            (Some(proposal), _) => {
                self.ballot.answered = Some(proposal.serial);
                self.send(&ToHub::Answer { proposal: proposal.serial, yes, loadout: self.report.loadout });
            }
            (None, Some(location)) => self.request(Request::Go(location)),
            (None, None) => self.events.push_back(Event::Error { message: "There is no proposal to answer.".into() }),
        }
    }

    /// A run in a place that this game does not have gets a no.
    pub(super) fn tend_proposals(&mut self, game: &dyn Game) {
        for location in std::mem::take(&mut self.ballot.wishes) {
            match game.terms(location) {
                Ok(terms) => self.send(&ToHub::Propose { location, terms, loadout: self.report.loadout }),
                Err(message) => self.events.push_back(Event::Error { message }),
            }
        }
        let Some((record, proposal)) = self.record.as_ref().and_then(|record| Some((record, record.proposal?))) else {
            return;
        };
        if std::mem::take(&mut self.ballot.is_news) {
            let name = record.member(proposal.by).map(|member| member.name.to_string()).unwrap_or_default();
            match game.name_of(proposal.location).zip(game.title_of(proposal.location)) {
                Some((zone, title)) => self.events.push_back(Event::Proposal { name, zone, title }),
                None => self.answer(false),
            }
        }
    }

    pub(super) fn tell_of_fee(&mut self, id: RewardId, enough: bool) {
        if self.ballot.fee.replace(id) != Some(id) {
            self.send(&ToHub::Held { id, enough });
        }
    }

    pub(super) fn order_fee(&mut self, record: &PartyRecord) {
        let asked = record.proposal.filter(|proposal| proposal.by == self.seat).and_then(|proposal| proposal.fee);
        let unbilled = record.payment_by(self.config.key).map(|payment| payment.fee);
        self.orders.fee = asked.or(unbilled);
    }
}
