//! One process's place in a party: it links the player's member to the hub of the moment, and runs that hub if need be.
//!
//! It lives on the network thread, so a party reconnects and elects even while this game is in a long load. This file is
//! the state machine that looks for the party, and decides when a peer moves from one [`Position`] to the next.

mod copies;
mod handshake;
mod joining;
mod last_hub;
mod output;
mod own_hub;
mod place;
mod port;
mod position;
mod reception;
mod search;
#[cfg(test)]
mod tests;

use std::time::Duration;

use coop_ledger::{Revision, WriteError};
use coop_wire::{Packet, PlayerKey, Time, WireError};
pub use output::{Company, PeerOutput, PortId};
pub use own_hub::Guests;

use self::handshake::{Answer, Handshake, decode_message};
use self::joining::JoinRequest;
use self::last_hub::Prospect;
use self::output::is_own_link;
use self::place::Place;
use self::port::Port;
use self::position::{DOUBT, HUB_SILENCE, Position, SHARED_SILENCE};
use self::reception::ProbeVerdict;
use self::search::{Search, SilentHub};
use crate::callers::Callers;
use crate::context::HubConfig;
use crate::hub::Hub;
use crate::ids::{LinkId, PartySecret};
use crate::member::{Delivery, LinkLoss, Route};
use crate::message::{Greeting, PeerStatus, ToMember};
use crate::reasons::{Ending, Goodbye, Notice};
use crate::record::PartyRecord;
use crate::stored::{Addresses, Contact, Parties};

const TICK: Duration = Duration::from_millis(100);
const PROBE_PAUSE: Duration = Duration::from_millis(300);
/// A hub looks for absent members less often.
const HUB_PROBE_PAUSE: Duration = Duration::from_secs(1);
/// A game that takes its seat back and loses it again sooner than this has a rival.
const RIVAL_PAUSE: Duration = Duration::from_secs(5);
/// A hub that has just taken another over may need this long to learn who was of the party there.
const MERGE_TIME: Duration = Duration::from_secs(5);

/// Drive it with the `handle_*` methods and the player's wishes, and after each drain [`poll_output`](Self::poll_output).
pub struct Peer {
    me: PlayerKey,
    place: Place,
    /// When the player asked to host. That begins unless their party, which may have gone on without them, is found.
    opening_since: Option<Time>,
    /// When another link with this player's key last took their seat.
    last_displaced: Option<Time>,
    join_request: Option<JoinRequest>,
    handshake: Option<Handshake>,

    search: Search,
    callers: Callers,
    next_tick: Time,
}

/// The player's wishes.
impl Peer {
    /// Starts solo, in the party that `config` describes.
    pub fn new(now: Time, config: HubConfig, parties: Parties) -> Self {
        Self {
            me: config.key,
            place: Place::new(now, config, parties),
            opening_since: None,
            last_displaced: None,
            join_request: None,
            handshake: None,
            search: Search::default(),
            callers: Callers::default(),
            next_tick: now,
        }
    }

    /// A new member takes the last one's place, wherever that is.
    pub fn attach(&mut self, now: Time, port: PortId) {
        self.detach(now);
        self.place.port = Some(Port::new(port));
    }

    /// The member is gone, as if its link were lost. A hub goes on without it.
    pub fn detach(&mut self, now: Time) {
        self.place.port = None;
        self.abort_handshake();
        if let Some(own) = self.place.position.own_hub() {
            own.unlink_member(now);
        }
        self.drop_uplink(now, LinkLoss::Lost);
        self.place.drain_hub();
    }

    /// Where this process listens. Give it before hosting or joining, and whenever it changes.
    pub fn set_addresses(&mut self, now: Time, addresses: Addresses) {
        self.place.set_addresses(now, addresses);
    }

    /// Opens the player's own party, or rejoins it if it has gone on without them.
    pub fn host(&mut self, now: Time) {
        if self.hub().is_some_and(|hub| !hub.record().open) {
            self.opening_since = Some(now);
            self.search = Search::default();
            self.tick(now);
        }
    }

    /// Gets a new member a seat in the party of `code`, through `host` or any member that is remembered. The member on
    /// the port until now is closed when that succeeds, and the new one if it fails.
    pub fn join(&mut self, now: Time, port: PortId, code: PartySecret, host: Option<Contact>) {
        self.abort_handshake();
        self.fail_join(Ending::Cancelled);
        self.join_request = Some(JoinRequest::new(now, port, code, host));
        self.search = Search::default();
    }

    /// From solo play: makes `secret` the player's own party from now on. It starts with the bans and the debts of the
    /// last. Attach a new member afterwards.
    pub fn found_party(&mut self, now: Time, secret: PartySecret) {
        self.place.found_party(now, secret);
        self.go_solo(now);
    }

    /// Goes back to solo play. The member on the port stays only if its own hub does; otherwise it is closed.
    pub fn leave(&mut self, now: Time, guests: Guests) {
        self.withdraw(now, guests, Ending::Goodbye(Goodbye::Left));
    }

    /// The process is about to end. Drain the output once more, and store what it asks for.
    pub fn shut_down(&mut self, now: Time) {
        self.leave(now, Guests::PlayOn);
        self.place.wind_up_hub(now);
    }
}

/// What can be read.
impl Peer {
    pub fn poll_output(&mut self) -> Option<PeerOutput> {
        self.place.outbox.pop()
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.hub().map_or(self.next_tick, |hub| hub.poll_timeout().min(self.next_tick))
    }

    /// The hub that this process runs, if it does.
    pub fn hub(&self) -> Option<&Hub> {
        self.place.position.hub()
    }

    /// Whether the player has asked to host, and their party is still being looked for.
    pub fn is_opening(&self) -> bool {
        self.opening_since.is_some()
    }

    /// The server that the player's party is on, if it is on one.
    pub fn server(&self) -> Option<Contact> {
        if !self.place.last_hub.is_server() {
            return None;
        }
        self.place.position.host().cloned().or_else(|| self.sought().into_iter().next())
    }

    pub fn company(&self) -> Company {
        self.place.company()
    }

    /// The party that is looked for: the one that the player wants to join, or else the one that they are in.
    fn sought_party(&self) -> PartySecret {
        self.join_request.as_ref().map_or(self.place.party(), JoinRequest::code)
    }

    /// Everyone who may know where that party is, but those who are linked to this process's hub.
    fn sought(&self) -> Vec<Contact> {
        let mut contacts = self.search.contacts(self.place.copies.parties().contacts(self.sought_party()));
        let is_linked = |key| self.hub().is_some_and(|hub| hub.record().is_connected(key));
        contacts.retain(|contact| contact.key != self.me && !is_linked(contact.key));
        contacts
    }

    /// Towards the party that is looked for.
    fn status_as_seeker(&self, now: Time) -> PeerStatus {
        if self.join_request.is_some() { PeerStatus::Absent } else { self.place.status(now) }
    }
}

/// Packets, links, writes and time.
impl Peer {
    pub fn handle_member(&mut self, now: Time, port: PortId, route: Route, packet: Packet) {
        if let Some(request) = self.join_request.as_mut().filter(|request| request.is_sender(port, route)) {
            request.take_greeting(packet);
            return self.tick(now);
        }
        let Some(port) = self.place.port.as_mut().filter(|current| current.is_sender(port, route)) else {
            return;
        };
        if port.has_greeted() {
            self.place.send_to_hub(now, packet);
        } else {
            port.take_greeting(packet);
            self.place.link_to_own_hub(now);
        }
    }

    /// A transport has proved that the process on `link` holds `key`.
    pub fn handle_caller(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        self.callers.add(now, link, key);
    }

    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: Packet) {
        if self.callers.contains(link) {
            self.answer_caller(now, link, &packet);
        } else if self.handshake.as_ref().is_some_and(|handshake| handshake.link == link) {
            self.continue_handshake(now, packet);
        } else if self.place.position.is_uplink(link) {
            self.hear_hub(now, packet);
        } else if is_own_link(link) {
            self.hear_probe_answer(now, link, &packet);
        } else if let Some(hub) = self.place.position.hub_mut() {
            hub.handle_packet(now, link, &packet);
        }
        self.place.drain_hub();
    }

    /// The process on `link` sent something that was no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        if let Some(hub) = self.place.position.hub_mut() {
            hub.reject(now, link, error);
        }
        self.handle_closed(now, link, Ending::BadPacket(error));
    }

    /// A link has ended, or never began.
    pub fn handle_closed(&mut self, now: Time, link: LinkId, reason: Ending) {
        self.callers.remove(link);
        self.search.end_probe(now, link);
        if let Some(handshake) = self.handshake.take_if(|handshake| handshake.link == link) {
            self.handle_no_answer(&handshake, reason);
        }
        if self.place.position.is_uplink(link) {
            self.drop_uplink(now, LinkLoss::Lost);
        } else if let Some(hub) = self.place.position.hub_mut().filter(|_| !is_own_link(link)) {
            hub.disconnect(now, link);
        }
        self.place.drain_hub();
    }

    /// The write of `revision`, and so of all before it, has ended.
    pub fn handle_stored(&mut self, now: Time, revision: Revision, result: Result<(), WriteError>) {
        self.place.handle_stored(now, revision, result);
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if let Some(hub) = self.place.position.hub_mut() {
            hub.handle_timeout(now);
            self.place.drain_hub();
        }
        if now >= self.next_tick {
            self.next_tick = now + TICK;
            self.tick(now);
        }
    }

    fn tick(&mut self, now: Time) {
        // A hub whose own player has been banned hands the party over.
        let me = self.me;
        if self.place.position.open_hub().is_some_and(|hub| !hub.record().has_place(me) && hub.stored().is_banned(me)) {
            self.withdraw_unwillingly(now, Ending::Goodbye(Goodbye::Banned));
        }
        self.end_waits(now);
        self.seek(now);
        self.place.drain_hub();
    }

    fn end_waits(&mut self, now: Time) {
        for link in self.callers.take_silent(now) {
            self.place.outbox.close(link);
        }
        self.watch_hub(now);
        if let Some(handshake) = self.handshake.take_if(|handshake| handshake.is_overdue(now)) {
            self.place.outbox.close(handshake.link);
            self.handle_no_answer(&handshake, Ending::HostSilent);
        }
        if let Some(failure) = self.join_request.as_ref().and_then(|request| request.overdue_failure(now)) {
            self.fail_join(failure);
        }
    }
}

/// Being another hub's guest.
impl Peer {
    fn greet(&mut self, now: Time, hub: Contact, is_guess: bool) {
        let greeting = match &self.join_request {
            Some(request) => request.greeting(self.me),
            None => self.place.greeting(),
        };
        if let Some(greeting) = greeting {
            self.abort_handshake();
            self.handshake = Some(Handshake::start(now, &mut self.place.outbox, hub, greeting, is_guess));
        }
    }

    fn abort_handshake(&mut self) {
        if let Some(handshake) = self.handshake.take() {
            self.place.outbox.close(handshake.link);
        }
    }

    fn continue_handshake(&mut self, now: Time, packet: Packet) {
        let Some(answer) = self.handshake.as_mut().and_then(|handshake| handshake.handle_packet(packet)) else {
            return;
        };
        let handshake = self.handshake.take().expect("it has just been answered");
        match answer {
            Answer::Seated(record) => self.take_seat(now, handshake, *record),
            Answer::Refused(reason) => {
                self.place.outbox.close(handshake.link);
                self.handle_refusal(now, handshake, reason);
            }
            Answer::Elsewhere(other) => {
                self.place.outbox.close(handshake.link);
                self.search.note_no_hub(now, handshake.hub, other);
            }
        }
    }

    fn take_seat(&mut self, now: Time, handshake: Handshake, record: PartyRecord) {
        let newcomer = self.join_request.take().map(|request| request.succeed(record.id));
        self.place.become_guest(now, handshake.link, handshake.hub.clone(), record, newcomer);
        self.opening_since = None;
        self.search.stop(&mut self.place.outbox);
        for packet in handshake.into_early_packets() {
            self.hear_hub(now, packet);
        }
    }

    fn handle_refusal(&mut self, now: Time, handshake: Handshake, reason: Ending) {
        let is = |goodbye| reason == Ending::Goodbye(goodbye);
        if self.join_request.is_some() {
            self.search.shun(now, handshake.hub.key);
            // A founder who has stopped hosting may have left a party that goes on.
            let may_be_elsewhere =
                handshake.is_guess && is(Goodbye::NotHosting) && self.knows_others_than(handshake.hub.key);
            return self.note_join_failure(reason, may_be_elsewhere);
        }
        // It was this party's hub a moment ago, and has started again or left since. That is no word on this player.
        if is(Goodbye::WrongSecret) || is(Goodbye::NotHosting) {
            return self.search.note_no_hub(now, handshake.hub, None);
        }
        let is_taken_for_stranger = is(Goodbye::OldCode) || is(Goodbye::Locked);
        if let Position::Adrift { since } = self.place.position {
            if !is_taken_for_stranger || now - since >= MERGE_TIME {
                self.close_port(now, reason);
            }
        } else if self.opening_since.take().is_some() {
            self.place.deliver(Delivery::NotHosting(reason));
        } else if is_taken_for_stranger || is(Goodbye::Banned) {
            // This hub's guests may be welcome there, and go on without its player.
            self.withdraw_unwillingly(now, reason);
        } else {
            self.search.shun(now, handshake.hub.key);
        }
    }

    fn handle_no_answer(&mut self, handshake: &Handshake, reason: Ending) {
        self.search.forget_answer(handshake.hub.key);
        let may_be_elsewhere = !handshake.is_guess || self.knows_others_than(handshake.hub.key);
        self.note_join_failure(reason, may_be_elsewhere);
    }

    fn knows_others_than(&self, key: PlayerKey) -> bool {
        self.sought().iter().any(|contact| contact.key != key)
    }

    /// While the party `may_be_elsewhere`, the player hears of this failure only if nothing better comes.
    fn note_join_failure(&mut self, reason: Ending, may_be_elsewhere: bool) {
        match &mut self.join_request {
            Some(request) if may_be_elsewhere => request.note_failure(reason),
            _ => self.fail_join(reason),
        }
    }

    fn fail_join(&mut self, reason: Ending) {
        if let Some(request) = self.join_request.take() {
            request.fail(&mut self.place.outbox, reason);
            self.abort_handshake();
            self.search.stop(&mut self.place.outbox);
        }
    }

    /// Takes what is for the peer, keeps what the next hub would need, and passes the rest on to the member.
    fn hear_hub(&mut self, now: Time, packet: Packet) {
        let Position::Guest { hub, last_heard, .. } = &mut self.place.position else {
            return;
        };
        *last_heard = now;
        match decode_message(&packet) {
            Some(ToMember::Changes(changes)) => self.place.merge(&changes),
            Some(ToMember::Stopping) => self.drop_uplink(now, LinkLoss::ServerStopped),
            Some(ToMember::Elsewhere(other)) => {
                let former = hub.clone();
                self.drop_uplink(now, LinkLoss::HandedOver);
                self.search.note_no_hub(now, former, other);
            }
            Some(ToMember::Probe(member)) => self.probe(now, HUB_PROBE_PAUSE, |key| key == member),
            Some(ToMember::Goodbye(Goodbye::Displaced)) => self.handle_displacement(now),
            Some(ToMember::Goodbye(goodbye)) => self.close_port(now, Ending::Goodbye(goodbye)),
            message => {
                if let Some(message) = message {
                    self.place.last_hub.follow(message);
                }
                self.place.deliver_packet(packet);
            }
        }
    }

    /// Losing the seat once may be a late greeting from before a crash. Losing it twice means that a second game runs
    /// with this key.
    fn handle_displacement(&mut self, now: Time) {
        let has_rival = self.last_displaced.is_some_and(|last| now - last <= RIVAL_PAUSE);
        self.last_displaced = Some(now);
        if has_rival {
            self.close_port(now, Ending::Goodbye(Goodbye::Displaced));
        } else {
            self.drop_uplink(now, LinkLoss::Lost);
        }
    }

    /// A silent hub is given up sooner if its other guests do not hear it either.
    fn watch_hub(&mut self, now: Time) {
        let silence = self.place.position.silence(now);
        let Some(hub) = self.place.position.host().filter(|_| silence >= DOUBT).cloned() else {
            return;
        };
        let silent = SilentHub { key: hub.key, fellows: self.place.last_hub.fellows(self.me) };
        let is_shared = silence >= SHARED_SILENCE && self.search.have_all_lost(&silent);
        if is_shared || silence >= HUB_SILENCE {
            self.search.note_silent_hub(hub, silent);
            self.place.go_adrift(now, LinkLoss::Lost);
        } else if !silent.fellows.is_empty() {
            // A new call may reach a hub whose old links are dead.
            self.probe(now, PROBE_PAUSE, |key| key == silent.key || silent.fellows.contains(&key));
        }
    }

    /// Lets go of another's hub, if it has one, and begins a new search.
    fn drop_uplink(&mut self, now: Time, loss: LinkLoss) {
        if let Some(hub) = self.place.position.host() {
            self.search = Search::starting_at(hub.clone());
            self.place.go_adrift(now, loss);
        }
    }
}

/// Leaving.
impl Peer {
    /// As [`Self::leave`]. A member that is closed is given `reason`.
    fn withdraw(&mut self, now: Time, guests: Guests, reason: Ending) {
        self.opening_since = None;
        self.abort_handshake();
        self.fail_join(Ending::Cancelled);
        let keeps_hub = self.place.leave(now, guests);
        if !keeps_hub {
            self.close_port(now, reason);
        }
    }

    /// The party will not have this player, who therefore pays for no run that is on.
    fn withdraw_unwillingly(&mut self, now: Time, reason: Ending) {
        self.place.waive_fee();
        self.withdraw(now, Guests::PlayOn, reason);
    }

    /// Ends the member's part in the party, for good.
    fn close_port(&mut self, now: Time, reason: Ending) {
        self.place.deliver(Delivery::Closed(reason));
        self.place.port = None;
        self.abort_handshake();
        self.go_solo(now);
        self.place.forget_current_party();
    }

    fn go_solo(&mut self, now: Time) {
        self.place.go_solo(now);
        self.search = Search::default();
    }
}

/// Looking for the party.
impl Peer {
    fn seek(&mut self, now: Time) {
        if let Some(host) = self.join_request.as_mut().and_then(JoinRequest::take_named_host) {
            self.greet(now, host, true);
        }
        self.search.end_overdue_probes(now, &mut self.place.outbox);
        self.act_on_answers(now);
        self.search.note_absent(now, self.hub().map_or(0, |hub| hub.absentees().len()));

        let has_lost_hub = matches!(self.place.position, Position::Adrift { .. }) && self.place.port.is_some();
        let pause = if has_lost_hub || self.join_request.is_some() || self.is_opening() {
            PROBE_PAUSE
        } else if self.place.position.open_hub().is_some() && !self.search.has_hub_given_up(now) {
            self.search.forget_old_leads();
            HUB_PROBE_PAUSE
        } else {
            if self.place.position.host().is_some() {
                self.search.forget_old_leads();
            }
            return;
        };
        let greeted = self.handshake.as_ref().map(|handshake| handshake.hub.key);
        self.probe(now, pause, |key| Some(key) != greeted);
    }

    fn probe(&mut self, now: Time, pause: Duration, which: impl Fn(PlayerKey) -> bool) {
        let mut contacts = self.sought();
        contacts.retain(|contact| which(contact.key));
        let addresses = self.place.addresses();
        let probe = Greeting::Probe { secret: self.sought_party(), addresses, status: self.status_as_seeker(now) };
        self.search.probe(now, &mut self.place.outbox, contacts, pause, &probe);
    }

    fn hear_probe_answer(&mut self, now: Time, link: LinkId, packet: &Packet) {
        if matches!(packet, Packet::Datagram(_)) {
            return;
        }
        let Some(contact) = self.search.end_probe(now, link) else {
            return;
        };
        self.place.outbox.close(link);
        let status = match decode_message(packet) {
            Some(ToMember::Status(status)) => status,
            Some(ToMember::Changes(bans)) if self.place.copies.is_banned_by(self.sought_party(), self.me, &bans) => {
                return self.accept_ban(now);
            }
            // That ban has been lifted, but a guest may have one that has not.
            Some(ToMember::Changes(_)) => {
                if let Some(hub) = self.place.position.hub_mut() {
                    hub.ask_guests_to_probe(contact.key);
                }
                PeerStatus::Absent
            }
            _ => PeerStatus::Absent,
        };
        self.search.note_answer(now, contact, status);
        self.act_on_answers(now);
    }

    fn accept_ban(&mut self, now: Time) {
        let reason = Ending::Goodbye(Goodbye::Banned);
        match &mut self.join_request {
            // A hub that knows better may yet be found.
            Some(request) => request.note_failure(reason),
            None => self.withdraw_unwillingly(now, reason),
        }
    }

    fn act_on_answers(&mut self, now: Time) {
        self.search.forget_old_answers(now);
        let is_looking = match self.place.position {
            Position::Guest { .. } => false,
            Position::Adrift { .. } => true,
            Position::Hosting(_) => {
                self.place.position.open_hub().is_some() || self.join_request.is_some() || self.is_opening()
            }
        };
        let has_found_a_hub = self.handshake.as_ref().is_some_and(|handshake| !handshake.is_guess);
        if !is_looking || has_found_a_hub {
            return;
        }
        let mine = self.status_as_seeker(now);
        match self.search.better_hub(now, self.me, &mine) {
            Some((_, theirs)) if !self.place.has_room_at(theirs) => {
                if self.search.note_split() {
                    self.place.deliver_packet(coop_wire::encode(&ToMember::Notice(Notice::Split)));
                }
            }
            Some((Some(hub), _)) => self.greet(now, hub, false),
            Some((None, _)) => {}
            None => self.handle_no_hub_found(now, &mine),
        }
    }

    fn handle_no_hub_found(&mut self, now: Time, mine: &PeerStatus) {
        let me = self.me;
        let is_turn_to_host = |since: Time| self.search.should_start_hub(now - since, me, mine, &self.sought());
        if let Position::Adrift { since } = self.place.position {
            match self.place.last_hub.prospect(me) {
                Prospect::Waits(limit, ending) if now - since >= limit => self.close_port(now, ending),
                Prospect::MaySucceed if is_turn_to_host(since) => self.place.succeed(now),
                _ => {}
            }
        } else if self.opening_since.is_some_and(is_turn_to_host) {
            self.opening_since = None;
            self.place.position.hub_mut().expect("only a player who has a solo hub can ask to host").admit_guests(now);
        }
    }
}

/// Links that others open. A probe is answered, and a greeting goes to the hub, wherever that is.
impl Peer {
    fn answer_caller(&mut self, now: Time, link: LinkId, packet: &Packet) {
        let Packet::Message(bytes) = packet else {
            return;
        };
        let key = self.callers.remove(link).expect("it is a caller's link");
        let greeting = Greeting::decode(bytes);
        let is_opening = self.is_opening();
        let answer = match (greeting, self.place.position.hub_mut()) {
            (Ok(Greeting::Probe { secret, addresses, status }), _) => {
                self.answer_probe(now, Contact { key, addresses }, secret, status)
            }
            (Ok(Greeting::Headcount(code)), _) => self.place.reception().count_heads(key, code),
            (_, Some(hub)) if !is_opening => {
                hub.connect(now, link, key);
                return hub.handle_packet(now, link, packet);
            }
            (Ok(Greeting::Hello(hello)), _) => self.place.reception().redirect(key, &hello),
            (Ok(Greeting::OtherProtocol(theirs)), _) => Goodbye::OtherProtocol(theirs).into(),
            (Err(_), _) => Goodbye::WrongSecret.into(),
        };
        self.place.outbox.answer_and_close(link, &answer);
    }

    fn answer_probe(&mut self, now: Time, from: Contact, secret: PartySecret, theirs: PeerStatus) -> ToMember {
        let verdict = self.place.reception().judge_probe(from.key, secret, &theirs);
        if let ProbeVerdict::TurnedAway(answer) = verdict {
            return answer;
        }
        // Our hub's process has started again. Were we to say that we follow it, it would open a party afresh.
        if theirs == PeerStatus::Absent && self.place.position.host().is_some_and(|host| host.key == from.key) {
            self.drop_uplink(now, LinkLoss::Lost);
        }
        if matches!(verdict, ProbeVerdict::OfTheParty) && self.join_request.is_none() {
            self.search.note_answer(now, from, theirs);
        }
        ToMember::Status(self.place.status(now))
    }
}
