//! The link to another process's hub: getting a seat there, and noticing when it has gone.

use std::time::Duration;

use super::search::Search;
use super::{Delivery, Footing, Port, PortId, Route, Station, StationOutput};
use crate::handshake::Refusal;
use crate::hub::Legacy;
use crate::wire::{self, Greeting, Hello, ToHub, ToMember};
use crate::{Contact, LinkId, Packet, PartySecret, Time};

/// A hub sends at least four times a second, whatever its own game does.
const HUB_SILENCE: Duration = Duration::from_secs(3);
const SEAT_WAIT: Duration = Duration::from_secs(7);
const JOIN_WAIT: Duration = Duration::from_secs(9);
/// A game that takes its seat back and loses it again sooner than this has a rival.
const RIVAL_PAUSE: Duration = Duration::from_secs(5);
const DEBTS_PER_MESSAGE: usize = 256;
/// More than a hub sends before its record.
const MAX_EARLY: usize = 256;

/// The player has asked to join a party, and plays solo until there is a seat.
pub(super) struct Visit {
    pub(super) port: Port,
    pub(super) secret: PartySecret,
    /// Whom the code names, until they have been greeted.
    pub(super) first: Option<Contact>,
    deadline: Time,
    failure: String,
}

/// A greeting that has not been answered yet.
pub(super) struct Attempt {
    link: LinkId,
    pub(super) hub: Contact,
    /// Nobody has said that there is a hub.
    pub(super) blind: bool,
    since: Time,
    early: Vec<Packet>,
}

impl Station {
    /// Gets a new member a seat in the party of `secret`, through `host` or any member that is remembered. The member on
    /// the port until now is closed when that succeeds, and the new one if it fails.
    pub fn join(&mut self, now: Time, port: PortId, secret: PartySecret, host: Option<Contact>) {
        self.drop_attempt();
        self.end_visit("Joining was cancelled.".into());
        let port = Port { id: port, greeting: None, route: Route::default() };
        let failure = "Nobody from that party answered. Ask for the code of whoever hosts it now.".into();
        self.visit = Some(Visit { port, secret, first: host, deadline: now + JOIN_WAIT, failure });
        self.search = Search::default();
    }

    /// The server that the player's party is on, if it is on one.
    pub fn server(&self) -> Option<&Contact> {
        self.legacy.as_ref().filter(|legacy| legacy.record.dedicated)?;
        if let Footing::Guest { hub, .. } = &self.footing { Some(hub) } else { self.sought().next() }
    }

    pub(super) fn greet(&mut self, now: Time, hub: Contact, blind: bool) {
        let port = self.visit.as_ref().map(|visit| &visit.port).or(self.port.as_ref());
        if let Some(greeting) = port.and_then(|port| port.greeting.clone()) {
            self.drop_attempt();
            let link = self.new_link();
            self.output.extend([StationOutput::Dial(link, hub.clone()), StationOutput::Send(link, greeting)]);
            self.attempt = Some(Attempt { link, hub, blind, since: now, early: Vec::new() });
        }
    }

    pub(super) fn hear_hub(&mut self, now: Time, link: LinkId, packet: Packet) {
        let message = match &packet {
            Packet::Message(bytes) => wire::decode::<ToMember>(bytes).ok(),
            Packet::Datagram(_) => None,
        };
        let (refusal, message) = match message {
            Some(ToMember::Refused(refusal)) => (Some(refusal), Some(ToMember::Goodbye(refusal.to_string()))),
            other => (None, other),
        };
        if let Some(attempt) = self.attempt.as_mut().filter(|attempt| attempt.link == link) {
            return match message {
                Some(ToMember::Record(record)) => {
                    attempt.early.push(packet);
                    self.take_seat(now, Legacy { record: *record, story: None, chests: Vec::new() });
                }
                Some(ToMember::Goodbye(reason)) => self.refused(now, refusal, reason),
                Some(ToMember::Elsewhere(other)) => {
                    self.search.doubt(now, attempt.hub.clone(), other);
                    self.drop_attempt();
                }
                Some(_) if attempt.early.len() < MAX_EARLY => attempt.early.push(packet),
                _ => {}
            };
        }
        let Footing::Guest { link: ours, hub, heard } = &mut self.footing else {
            return;
        };
        if *ours != link {
            return;
        }
        *heard = now;
        match (message, &mut self.legacy) {
            (Some(ToMember::Charter(mut party)), legacy) => {
                if legacy.as_ref().is_some_and(|legacy| legacy.record.dedicated) {
                    party.contacts = vec![hub.clone()];
                }
                return self.store(party, true);
            }
            // A greeting from before a crash can arrive after the next one. Only a second game that runs does it twice.
            _ if refusal == Some(Refusal::Displaced)
                && self.displaced.replace(now).is_none_or(|last| now - last > RIVAL_PAUSE) =>
            {
                return self.cast_off(now);
            }
            (Some(ToMember::Goodbye(reason)), _) => {
                self.close_port(now, reason);
                return self.output.push_back(StationOutput::Store(self.parties.clone()));
            }
            (Some(ToMember::Elsewhere(other)), _) => {
                let former = hub.clone();
                self.cast_off(now);
                return self.search.doubt(now, former, other);
            }
            (Some(ToMember::Record(record)), Some(legacy)) => legacy.record = *record,
            (Some(ToMember::Story(story)), Some(legacy)) => legacy.story = Some(story),
            (Some(ToMember::Chests(chests)), Some(legacy)) => legacy.chests = chests,
            _ => {}
        }
        self.deliver(|route| Delivery::Packet(route, packet));
    }

    /// A hub of this process gives way: its guests are sent after this player, and its debts go with them.
    fn take_seat(&mut self, now: Time, legacy: Legacy) {
        let Some(Attempt { link, hub, early, .. }) = self.attempt.take() else {
            return;
        };
        if let Footing::Hub(ours, own_link) = &mut self.footing {
            *own_link = None;
            ours.stand_down(now, Some(hub.clone()));
            self.drain_hub();
        }
        match self.visit.take() {
            Some(Visit { mut port, .. }) => {
                // From now on a member greets with the party's id, which no new code takes from them.
                let secret = legacy.record.id;
                if let Some(Ok(Greeting::Hello(hello))) = port.greeting.as_ref().map(|it| Greeting::decode(it.bytes()))
                    && !hello.spectates
                {
                    port.greeting = Some(Greeting::Hello(Hello { secret, ..hello }).encode());
                }
                self.deliver(|_| Delivery::Closed("You joined another party.".into()));
                (self.port, self.secret) = (Some(port), secret);
            }
            None => self.reroute(),
        }
        self.footing = Footing::Guest { link, hub, heard: now };
        (self.legacy, self.opening) = (Some(legacy), None);
        self.stop_probing();
        let stored = self.parties.get(self.secret).cloned().unwrap_or_default();
        for debts in stored.owed.chunks(DEBTS_PER_MESSAGE).chain([&[][..]]) {
            self.send_up(now, wire::encode(&ToHub::Debts { term: stored.term, debts: debts.into() }));
        }
        self.addresses.clone().into_iter().for_each(|addresses| self.set_addresses(now, addresses));
        early.into_iter().for_each(|packet| self.hear_hub(now, link, packet));
    }

    fn refused(&mut self, now: Time, refusal: Option<Refusal>, reason: String) {
        let Some(Attempt { hub, blind, .. }) = self.drop_attempt() else {
            return;
        };
        // It was this party's hub a moment ago, and has started again or left since. That is no word on this player.
        if self.visit.is_none() && matches!(refusal, Some(Refusal::WrongSecret | Refusal::NotHosting)) {
            return self.search.doubt(now, hub, None);
        }
        self.search.shun(now, hub.key);
        // A founder who has stopped hosting may have left a party that goes on.
        let has_others = blind && refusal == Some(Refusal::NotHosting) && self.sought().any(|it| it.key != hub.key);
        match (&mut self.visit, &self.footing) {
            (Some(visit), _) if has_others => visit.failure = reason,
            (Some(_), _) => self.end_visit(reason),
            (None, Footing::Adrift(_)) => self.close_port(now, reason),
            (None, _) => {}
        }
    }

    pub(super) fn fail_attempt(&mut self, link: LinkId, reason: String) {
        let Some(Attempt { hub, blind, .. }) = self.attempt.take_if(|attempt| attempt.link == link) else {
            return;
        };
        self.search.forget(hub.key);
        let has_others = self.sought().any(|contact| contact.key != hub.key);
        match &mut self.visit {
            Some(visit) if has_others || !blind => visit.failure = reason,
            _ => self.end_visit(reason),
        }
    }

    pub(super) fn drop_attempt(&mut self) -> Option<Attempt> {
        self.attempt.take().inspect(|attempt| self.output.push_back(StationOutput::Close(attempt.link)))
    }

    pub(super) fn end_visit(&mut self, reason: String) {
        if let Some(visit) = self.visit.take() {
            self.output.push_back(StationOutput::Deliver(visit.port.id, Delivery::Closed(reason)));
            self.drop_attempt();
            self.stop_probing();
        }
    }

    pub(super) fn watch_uplink(&mut self, now: Time) {
        if matches!(self.footing, Footing::Guest { heard, .. } if now - heard >= HUB_SILENCE) {
            self.cast_off(now);
        }
        if let Some(link) = self.attempt.as_ref().filter(|it| now - it.since >= SEAT_WAIT).map(|it| it.link) {
            self.output.push_back(StationOutput::Close(link));
            self.fail_attempt(link, "The host gave no answer. Check that they are hosting now.".into());
        }
        if let Some(failure) = self.visit.as_ref().filter(|it| now >= it.deadline).map(|it| it.failure.clone()) {
            self.end_visit(failure);
        }
    }

    /// Lets go of another's hub.
    pub(super) fn cast_off(&mut self, now: Time) {
        if let Footing::Guest { link, hub, .. } = &self.footing {
            self.output.push_back(StationOutput::Close(*link));
            self.search = Search::starting_at(hub.clone());
            self.footing = Footing::Adrift(now);
            self.deliver(|_| Delivery::Adrift);
        }
    }
}
