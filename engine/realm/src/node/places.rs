//! Where each player is: at a duel, on their party's adventure, or else in a plaza. What they send goes there.
//!
//! A part that wants a player somewhere else adds them to [`Context::unplaced`].

use coop_party::LinkId;
use coop_wire::WireError;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::duels::{Duels, Exit};
use super::parties::Parties;
use super::plazas::Plazas;
use super::{chat, requests, stride};
use crate::message::{PartyRequest, ToRealm, ToZone};
use crate::query::AccountId;
use crate::reasons::Rejection;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ZoneSummary {
    pub title: String,
    pub players: Vec<String>,
}

#[derive(Default)]
pub(super) struct Places {
    plazas: Plazas,
    pub(super) parties: Parties,
    duels: Duels,
}

/// Coming and going.
impl Places {
    pub(super) fn tick(&mut self, cx: &mut Context) {
        self.parties.tick(cx);
        self.duels.tick(cx, &self.parties);
        self.place_the_unplaced(cx);
        self.plazas.tick(cx);
    }

    pub(super) fn place_the_unplaced(&mut self, cx: &mut Context) {
        while let Some(account) = cx.unplaced.pop_first() {
            let Some(link) = cx.players.link_of(account) else {
                continue;
            };
            if let Some(duel) = self.duels.duel_for(account) {
                self.plazas.leave(cx, link);
                duel.enter(cx, account, link);
            } else if let Some(adventure) = self.parties.adventure_for(account) {
                self.plazas.leave(cx, link);
                adventure.enter(cx, account, link);
            } else {
                self.plazas.place(cx, link);
            }
        }
    }

    /// Their link has ended. Their seat in their party is held.
    pub(super) fn leave(&mut self, cx: &mut Context, account: AccountId, link: LinkId, exit: Exit) {
        self.plazas.leave(cx, link);
        self.parties.hold_seat(cx, account, link);
        self.duels.leave_queue(cx, account);
        if let Some(duel) = self.duels.duel_for(account) {
            duel.leave(cx, account, link, exit);
        }
    }

    /// Before the node stops. Nobody needs to hear of each other's leaving, and nobody forfeits.
    pub(super) fn close(&mut self) {
        self.plazas = Plazas::default();
        self.duels = Duels::default();
    }

    pub(super) fn follow_character(&mut self, cx: &mut Context, account: AccountId, link: LinkId) {
        if let Some(plaza) = self.plazas.zone_of(link) {
            plaza.follow_loadout(cx, link);
        } else if let Some(adventure) = self.parties.adventure_for(account) {
            adventure.follow_character(cx, link);
        }
    }
}

/// What a player sends.
impl Places {
    pub(super) fn handle_datagram(&mut self, cx: &mut Context, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        if let Some(plaza) = self.plazas.zone_of(link) {
            plaza.handle_datagram(cx, link, bytes, stride::straight)
        } else if let Some(duel) = self.duels.duel_for(account_of(cx, link)) {
            duel.round().handle_datagram(cx, link, bytes)
        } else {
            self.parties.handle_datagram(cx, link, bytes)
        }
    }

    pub(super) fn handle_message(&mut self, cx: &mut Context, link: LinkId, message: ToZone) -> Result<(), WireError> {
        match (self.plazas.zone_of(link), self.duels.duel_for(account_of(cx, link)), message) {
            (Some(plaza), _, ToZone::Signal(signal)) => plaza.relay_signal(cx, link, signal),
            (_, Some(duel), ToZone::Duel(message)) => duel.round().handle_message(cx, link, message)?,
            // Nobody is coached by pings.
            (_, Some(_), ToZone::Signal(_)) => {}
            (None, None, message) => self.parties.handle_zone_message(cx, link, message)?,
            _ => return Err(WireError::Malformed),
        }
        Ok(())
    }

    pub(super) fn handle_request(&mut self, cx: &mut Context, link: LinkId, request: ToRealm) -> Result<(), Rejection> {
        let account = account_of(cx, link);
        match request {
            ToRealm::Say(text) => match self.plazas.zone_of(link) {
                Some(plaza) => chat::say_aloud(cx, link, plaza.links().collect(), text),
                None => chat::say_on_run(cx, link, self.company_of(account), text),
            },
            ToRealm::Emote(emote) => {
                let zone = match self.plazas.zone_of(link) {
                    Some(plaza) => plaza.links().collect(),
                    None => cx.players.links_of(&self.company_of(account)),
                };
                chat::emote(cx, link, zone, emote)
            }
            ToRealm::SayToParty(text) => chat::say_to_party(cx, link, self.parties.accounts_with(account), text),
            ToRealm::Whisper { to, text } => chat::whisper(cx, link, &to, text),
            ToRealm::Party(request) => self.handle_party_request(cx, link, request),
            ToRealm::Duel(request) => self.duels.handle_request(cx, &mut self.parties, link, request),
            ToRealm::Account(request) if !request.changes_the_character() => requests::ask(cx, link, request),
            ToRealm::Account(_) if self.parties.is_on_run(account) => Err(Rejection::OnARun),
            ToRealm::Account(_) if self.duels.duel_for(account).is_some() => Err(Rejection::InADuel),
            ToRealm::Account(request) => requests::ask(cx, link, request),
        }
    }

    /// A duel is left, answered and unqueued for with the same words as a party's run.
    fn handle_party_request(&mut self, cx: &mut Context, link: LinkId, request: PartyRequest) -> Result<(), Rejection> {
        use PartyRequest::*;
        let account = account_of(cx, link);
        match (self.duels.duel_for(account), &request) {
            (Some(duel), Return) => {
                duel.leave(cx, account, link, Exit::Chosen);
                Ok(())
            }
            (Some(_), Answer(true) | AnswerInvitation(true) | Apply(_) | Propose(_) | Queue(_)) => {
                Err(Rejection::InADuel)
            }
            (None, AnswerInvitation(true)) => match self.parties.take_challenge(account) {
                Some((challenger, footing)) => self.duels.accept(cx, &self.parties, challenger, account, footing),
                None => self.parties.handle_request(cx, link, request),
            },
            (None, Queue(None)) => {
                let was_for_a_duel = self.duels.leave_queue(cx, account);
                if was_for_a_duel { Ok(()) } else { self.parties.handle_request(cx, link, request) }
            }
            _ => self.parties.handle_request(cx, link, request),
        }
    }

    /// Of one who is in no plaza.
    fn company_of(&mut self, account: AccountId) -> Vec<AccountId> {
        match self.duels.duel_for(account) {
            Some(duel) => duel.accounts().collect(),
            None => self.parties.accounts_on_run_with(account),
        }
    }
}

/// What can be read.
impl Places {
    pub(super) fn wants_a_duelist(&self) -> bool {
        self.duels.has_anyone_waiting()
    }

    pub(super) fn plazas(&self, cx: &Context) -> Vec<ZoneSummary> {
        self.plazas.zones().filter(|zone| zone.len() > 0).map(|zone| summary(cx, "Plaza", zone.links())).collect()
    }

    pub(super) fn adventures(&self, cx: &Context) -> Vec<ZoneSummary> {
        self.parties.adventures().map(|adventure| summary(cx, adventure.title(), adventure.links(cx))).collect()
    }

    pub(super) fn duels(&self, cx: &Context) -> Vec<ZoneSummary> {
        self.duels
            .all()
            .map(|duel| summary(cx, "Duel", duel.accounts().filter_map(|it| cx.players.link_of(it))))
            .collect()
    }
}

fn summary(cx: &Context, title: impl ToString, links: impl Iterator<Item = LinkId>) -> ZoneSummary {
    let players = links.filter_map(|link| cx.players.get(link)).map(|player| player.name.to_string());
    ZoneSummary { title: title.to_string(), players: players.collect() }
}

fn account_of(cx: &Context, link: LinkId) -> AccountId {
    cx.players.get(link).expect("only players send").lease.account
}
