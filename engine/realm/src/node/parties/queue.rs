//! Parties that wait for others who want the same adventure.

use std::time::Duration;

use coop_wire::Time;

use super::roster::Roster;
use crate::mail::NodeId;
use crate::node::context::Context;
use crate::query::{AccountId, PartyId};
use crate::rules::Offer;

/// A party that has found company and is not full waits this long for more.
const GATHERING: Duration = Duration::from_secs(10);

const PUBLISHED: usize = 100;

pub(super) struct Ticket {
    pub(super) party: PartyId,
    pub(super) offer: Offer,
    /// Those who have asked for it themselves, the first of them first.
    pub(super) askers: Vec<AccountId>,
    /// When others last joined it from the queue.
    matched: Option<Time>,
}

/// The oldest comes first.
#[derive(Default)]
pub(super) struct Queue(Vec<Ticket>);

impl Queue {
    pub(super) fn offer_of(&self, party: PartyId) -> Option<&Offer> {
        self.0.iter().find(|ticket| ticket.party == party).map(|ticket| &ticket.offer)
    }

    pub(super) fn leave(&mut self, party: PartyId) {
        self.0.retain(|ticket| ticket.party != party);
    }

    /// Returns a waiting party that `newcomers` are to join. With `None` their own waits.
    pub(super) fn enter(
        &mut self,
        cx: &Context,
        roster: &Roster,
        (party, asker): (PartyId, AccountId),
        newcomers: &[AccountId],
        offer: Offer,
    ) -> Option<PartyId> {
        self.leave(party);
        let fits = |ticket: &&mut Ticket| ticket.offer == offer && roster.has_room_for(cx, ticket.party, newcomers);
        if let Some(ticket) = self.0.iter_mut().find(fits) {
            ticket.askers.push(asker);
            ticket.matched = Some(cx.now);
            return Some(ticket.party);
        }
        self.0.push(Ticket { party, offer, askers: vec![asker], matched: None });
        None
    }

    /// For the other nodes: the oldest, each with its free seats.
    pub(super) fn tickets(&self, cx: &Context, roster: &Roster) -> Vec<(Offer, usize)> {
        let free_seats = |ticket: &Ticket| cx.info.seat_count() - roster.members(ticket.party).len();
        self.0.iter().take(PUBLISHED).map(|ticket| (ticket.offer.clone(), free_seats(ticket))).collect()
    }

    /// Those that have no company here, and would have on another node. Only one with a lower id counts, so that two
    /// parties do not change places.
    pub(super) fn take_those_with_company_elsewhere(&mut self, cx: &Context, roster: &Roster) -> Vec<(NodeId, Ticket)> {
        let node_for = |ticket: &Ticket| {
            let size = roster.members(ticket.party).len();
            let fits = |(offer, free): &(Offer, usize)| *offer == ticket.offer && *free >= size;
            let mut lower = cx.peers.with_room_for(size).filter(|peer| peer.id < cx.config.id());
            let may_go = ticket.matched.is_none() && roster.can_move(cx, ticket.party);
            lower.find(|peer| may_go && peer.bulletin.queue.iter().any(fits)).map(|peer| peer.id)
        };
        let leaving = self.0.extract_if(.., |ticket| node_for(ticket).is_some());
        leaving.filter_map(|ticket| Some((node_for(&ticket)?, ticket))).collect()
    }

    pub(super) fn take(&mut self, party: PartyId) -> Option<Ticket> {
        self.0.extract_if(.., |ticket| ticket.party == party).next()
    }

    /// Those that are to set out now.
    pub(super) fn take_ready(&mut self, cx: &Context, roster: &Roster) -> Vec<Ticket> {
        for ticket in &mut self.0 {
            let party = ticket.party;
            ticket.askers.retain(|&it| roster.find(it).is_some_and(|(theirs, it)| theirs == party && it.is_online()));
            // Its company has gone again.
            ticket.matched.take_if(|_| ticket.askers.len() < 2);
        }
        self.0.retain(|ticket| !ticket.askers.is_empty());
        let is_ready = |ticket: &mut Ticket| {
            let is_full = roster.members(ticket.party).len() >= cx.info.seat_count();
            is_full || ticket.matched.is_some_and(|matched| cx.now - matched >= GATHERING)
        };
        self.0.extract_if(.., is_ready).collect()
    }
}
