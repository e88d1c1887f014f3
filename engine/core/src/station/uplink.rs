//! The link to another process's hub: getting a seat there, and noticing when it has gone.

use std::time::Duration;

use coop_ledger::Change;

use super::search::Search;
use super::{Delivery, Footing, Parting, Port, PortId, Route, Station, StationOutput};
use crate::handshake::Refusal;
use crate::hub::Legacy;
use crate::stored::PartyChange;
use crate::wire::{self, CHANGES_PER_MESSAGE, Greeting, Hello, ToHub, ToMember};
use crate::{Contact, LinkId, Packet, PartySecret, Time};

/// A hub sends at least four times a second, whatever its own game does.
const HUB_SILENCE: Duration = Duration::from_secs(3);
const SEAT_WAIT: Duration = Duration::from_secs(7);
const JOIN_WAIT: Duration = Duration::from_secs(9);
/// A game that takes its seat back and loses it again sooner than this has a rival.
const RIVAL_PAUSE: Duration = Duration::from_secs(5);
/// A hub that has just taken another over may need this long to learn who was of the party there.
const MERGE_TIME: Duration = Duration::from_secs(5);
/// More than a hub sends before its record.
const MAX_EARLY: usize = 256;

/// The player has asked to join a party, and plays solo until there is a seat.
pub(super) struct Visit {
    pub(super) port: Port,
    pub(super) secret: PartySecret,
    /// Whom the code names, until they have been greeted.
    pub(super) first: Option<Contact>,
    deadline: Time,
    pub(super) failure: String,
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
    pub fn server(&self) -> Option<Contact> {
        self.legacy.as_ref().filter(|legacy| legacy.record.dedicated)?;
        if let Footing::Guest { hub, .. } = &self.footing {
            Some(hub.clone())
        } else {
            self.sought().into_iter().next()
        }
    }

    /// That of the member on the port. One who has had a seat comes by the name that they have now.
    pub(super) fn greeting(&self) -> Option<Packet> {
        let first = self.port.as_ref()?.greeting.clone()?;
        let Ok(Greeting::Hello(hello)) = Greeting::decode(first.bytes()) else {
            return Some(first);
        };
        let record = self.record().filter(|record| record.open && !hello.spectates);
        let me = record.and_then(|record| record.members.iter().find(|member| member.key == self.own.key));
        let Some(me) = me.filter(|me| me.boot == hello.boot) else {
            return Some(first);
        };
        Some(Greeting::Hello(Hello { name: me.name.clone(), resumes: true, ..hello }).encode())
    }

    pub(super) fn greet(&mut self, now: Time, hub: Contact, blind: bool) {
        let greeting = match &self.visit {
            Some(visit) => visit.port.greeting.clone(),
            None => self.greeting(),
        };
        if let Some(greeting) = greeting {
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
            (Some(ToMember::Changes(changes)), _) => return self.merge(&changes),
            (Some(ToMember::Stopping), _) => return self.cast_off(now, Parting::ServerStopped),
            // A greeting from before a crash can arrive after the next one. Only a second game that runs does it twice.
            _ if refusal == Some(Refusal::Displaced)
                && self.displaced.replace(now).is_none_or(|last| now - last > RIVAL_PAUSE) =>
            {
                return self.cast_off(now, Parting::Lost);
            }
            (Some(ToMember::Goodbye(reason)), _) => return self.close_port(now, reason),
            (Some(ToMember::Elsewhere(other)), _) => {
                let former = hub.clone();
                self.cast_off(now, Parting::HandedOver);
                return self.search.doubt(now, former, other);
            }
            (Some(ToMember::Record(record)), Some(legacy)) => legacy.record = *record,
            (Some(ToMember::Story(story)), Some(legacy)) => legacy.story = Some(story),
            (Some(ToMember::Chests(chests)), Some(legacy)) => legacy.chests = chests,
            (Some(ToMember::Chest(chest)), Some(legacy)) if !legacy.chests.contains(&chest) => {
                legacy.chests.push(chest)
            }
            _ => {}
        }
        self.deliver(|route| Delivery::Packet(route, packet));
    }

    /// A hub of this process gives way: its guests are sent after this player, and its copy goes with them.
    fn take_seat(&mut self, now: Time, legacy: Legacy) {
        let Some(Attempt { link, hub, early, .. }) = self.attempt.take() else {
            return;
        };
        if self.visit.is_some() {
            self.walk_out(now);
        }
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
        let is_seated = legacy.record.members.iter().any(|member| member.key == self.own.key);
        let server = legacy.record.dedicated.then(|| hub.clone());
        self.footing = Footing::Guest { link, hub, heard: now };
        (self.legacy, self.opening) = (Some(legacy), None);
        self.stop_probing();
        if is_seated {
            match server {
                Some(server) => self.parties.set_server(self.secret, self.own.secret, server),
                None => self.offer_copy(now),
            }
            self.parties.current = Some(self.secret);
            self.store();
        }
        self.addresses.clone().into_iter().for_each(|addresses| self.set_addresses(now, addresses));
        early.into_iter().for_each(|packet| self.hear_hub(now, link, packet));
    }

    /// Sends the hub this player's copy of the party, which may have what no other has.
    fn offer_copy(&mut self, now: Time) {
        let copy = self.parties.edit(self.secret, self.own.secret);
        copy.forget_converted();
        // A hub takes only a debt's own recipient's word that it is paid.
        let is_wanted = |change: &PartyChange| !matches!(change, PartyChange::Debt(Change::Remove { .. }));
        let changes = Vec::from_iter(copy.changes().filter(is_wanted));
        for batch in changes.chunks(CHANGES_PER_MESSAGE) {
            self.send_up(now, wire::encode(&ToHub::Changes(batch.to_vec())));
        }
    }

    fn merge(&mut self, changes: &[PartyChange]) {
        let copy = self.parties.edit(self.secret, self.own.secret);
        let mut is_changed = false;
        for change in changes {
            is_changed |= copy.apply(change);
        }
        if is_changed {
            self.store();
        }
    }

    fn refused(&mut self, now: Time, refusal: Option<Refusal>, reason: String) {
        let Some(Attempt { hub, blind, .. }) = self.drop_attempt() else {
            return;
        };
        if self.visit.is_some() {
            return self.visit_refused(now, &hub, blind && refusal == Some(Refusal::NotHosting), reason);
        }
        // It was this party's hub a moment ago, and has started again or left since. That is no word on this player.
        if matches!(refusal, Some(Refusal::WrongSecret | Refusal::NotHosting)) {
            return self.search.doubt(now, hub, None);
        }
        let is_stranger = matches!(refusal, Some(Refusal::OldCode | Refusal::Locked));
        match self.footing {
            Footing::Adrift(since) if is_stranger && now - since < MERGE_TIME => {}
            Footing::Adrift(_) => self.close_port(now, reason),
            _ if self.opening.take().is_some() => {
                let message = format!(
                    "Your party has gone on without you, and you could not rejoin it. {reason} \
                     To start a separate party instead, use /host new, or kh2coop host --new."
                );
                self.deliver(|_| Delivery::NotHosting(message));
            }
            // This hub's guests may be welcome there, and go on without its player.
            _ if is_stranger || refusal == Some(Refusal::Banned) => self.withdraw_unwillingly(now, reason),
            _ => self.search.shun(now, hub.key),
        }
    }

    fn visit_refused(&mut self, now: Time, hub: &Contact, has_stopped_hosting: bool, reason: String) {
        self.search.shun(now, hub.key);
        // A founder who has stopped hosting may have left a party that goes on.
        let has_others = has_stopped_hosting && self.sought().iter().any(|contact| contact.key != hub.key);
        match &mut self.visit {
            Some(visit) if has_others => visit.failure = reason,
            _ => self.end_visit(reason),
        }
    }

    pub(super) fn fail_attempt(&mut self, link: LinkId, reason: String) {
        let Some(Attempt { hub, blind, .. }) = self.attempt.take_if(|attempt| attempt.link == link) else {
            return;
        };
        self.search.forget(hub.key);
        let has_others = self.sought().iter().any(|contact| contact.key != hub.key);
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
            self.cast_off(now, Parting::Lost);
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
    pub(super) fn cast_off(&mut self, now: Time, parting: Parting) {
        if let Footing::Guest { link, hub, .. } = &self.footing {
            self.output.push_back(StationOutput::Close(*link));
            self.search = Search::starting_at(hub.clone());
            self.footing = Footing::Adrift(now);
            self.deliver(|_| Delivery::Adrift(parting));
        }
    }
}
