//! Into a party and out of it. Staying in it is the peer's work.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::mpsc::{Receiver, TryRecvError};

use coop_net::{Invite, Link, OpenError, Venue};
use coop_party::{
    Contact, Event, Game, Guests, Member, MemberConfig, Name, PartyRecord, PartySecret, Shelf, Status, Time,
};
use coop_realm::VisitorConfig;

use super::visit::Visit;
use super::{AccountProof, Session, new_boot};
use crate::recent::{Entry, Kind, Lookout};

/// A member and its way to the peer.
pub(super) struct Connection {
    pub(super) member: Member,
    link: Link,
}

impl Connection {
    pub(super) fn new(now: Time, config: MemberConfig, link: Link) -> Self {
        Self { member: Member::new(now, config), link }
    }

    pub(super) fn exchange(&mut self) {
        self.link.exchange(&mut self.member);
    }
}

pub(super) enum Mode {
    Solo,
    StartingToHost,
    /// Solo play goes on until somebody opens this party again.
    Awaiting(Box<Entry>, Lookout),
    /// Solo play goes on until the party gives a seat.
    Joining(Box<Connection>),
    Party,
    /// A realm. Solo play goes on until the first login.
    Visiting(Box<Visit>),
}

pub(super) enum Code {
    None,
    Asked(PartySecret, Receiver<Result<Invite, OpenError>>),
    Made(PartySecret, String),
    Failed(PartySecret),
}

impl Session {
    /// Whether the player is in a party or a realm, or on the way to one.
    pub fn is_in_party(&self) -> bool {
        !matches!(self.mode, Mode::Solo)
    }

    /// Whether the last run ended in the middle of a party, which [`Self::rejoin`] would look for.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted.is_some() && !self.is_in_party()
    }

    /// Opens the player's own party to friends, in place, or rejoins it if it has gone on without them.
    /// [`Event::Invite`] or [`Event::Refused`] follows.
    pub fn host(&mut self) {
        match (&self.mode, &self.code) {
            (Mode::Solo, _) => {
                self.node.host();
                self.secret = self.identity.party_secret;
                self.mode = Mode::StartingToHost;
                self.code = Code::None;
            }
            (Mode::StartingToHost, _) => {}
            (Mode::Party, Code::Made(_, code)) => self.emit(Event::invite(code.clone())),
            _ => self.must_leave_first(),
        }
    }

    /// Hosts a separate party, with a new code, which is the player's own from now on. Their last one may go on without
    /// them, and they can still join it by a friend's code. Its bans hold in the new one too.
    pub fn host_new_party(&mut self) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        let secret = PartySecret(coop_disk::random());
        self.identity.party_secret = secret;
        self.identity_file.put(self.identity.clone());
        self.current.exchange();
        self.node.found_party(secret);
        self.current = self.connect(secret, false, self.node.attach());
        self.host();
    }

    /// Joins a friend by their code, as pasted; a server's code opens the player's own party there.
    /// [`Event::Joined`] or [`Event::Refused`] follows within 10 seconds. A realm's code logs in, and [`Event::LoggedIn`]
    /// takes the place of the first.
    pub fn join(&mut self, code: &str) {
        self.call_code(code, false);
    }

    /// Logs in to a realm, and adds this PC to an account that is there already.
    pub fn join_account(&mut self, code: &str, proof: AccountProof) {
        match code.parse::<Invite>() {
            Ok(invite) if invite.venue == Venue::Realm => self.log_in(invite.secret, invite.contacts(), Some(proof)),
            Ok(_) => self.emit(Event::refused("That is a party's code. Only a realm has accounts.")),
            Err(error) => self.emit(Event::refused(error)),
        }
    }

    /// Joins a party with no seat, for a game that [can spectate](crate::Game::can_spectate).
    pub fn watch(&mut self, code: &str) {
        self.call_code(code, true);
    }

    fn call_code(&mut self, code: &str, spectates: bool) {
        match code.parse::<Invite>() {
            Ok(invite) if invite.venue == Venue::Realm && spectates => {
                self.emit(Event::refused("That is a realm's code, and a realm cannot be watched. Join it instead."));
            }
            Ok(invite) if invite.venue == Venue::Realm => self.log_in(invite.secret, invite.contacts(), None),
            Ok(invite) => self.call(invite.secret, Some(invite.contact()), spectates),
            Err(error) => self.emit(Event::refused(error.to_string())),
        }
    }

    /// Goes back to the party that the last run was in when it crashed.
    pub fn rejoin(&mut self) {
        match self.interrupted {
            Some(secret) if secret == self.identity.party_secret => self.host(),
            Some(secret) => self.call(secret, None, false),
            None => self.emit(Event::error("No party was interrupted. Join one with /join CODE, or see /recent.")),
        }
    }

    pub(super) fn rejoin_recent(&mut self, number: usize) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        match self.recents.get(number).cloned() {
            None => self.emit(Event::error("No recent party has that number. See /recent.")),
            Some(realm) if realm.kind == Kind::Realm => self.log_in(realm.code, realm.contacts, None),
            Some(party) if party.id == self.identity.party_secret => self.host(),
            Some(party) => {
                self.mode = Mode::Awaiting(party.into(), Lookout::default());
                self.emit(Event::notice("You will join as soon as somebody is there. You can play meanwhile. If they have replaced the code, ask them for the new one."));
            }
        }
    }

    /// Remembers where the player is and with whom, for coming back.
    pub(super) fn note_company(&mut self) {
        if !self.is_in_party() || !self.recents.take_due_note(self.clock.now()) {
            return;
        }
        let member = &self.current.member;
        match (&self.mode, member.record()) {
            (Mode::Party, Some(record)) if member.watching().is_none() => {
                let friends = record.members.iter().filter(|it| it.connected && it.key != self.template.key);
                let mut digest = DefaultHasher::new();
                (record.id.0, record.code.0, self.node.company_changes()).hash(&mut digest);
                for friend in friends.clone() {
                    friend.name.as_str().hash(&mut digest);
                }
                if !self.recents.is_news(digest.finish()) {
                    return;
                }
                let names: Vec<Name> = friends.map(|friend| friend.name.clone()).collect();
                let party = Entry { kind: Kind::Party, id: record.id, code: record.code, contacts: Vec::new(), names };
                self.recents.note_party(party, &self.node);
            }
            (Mode::Visiting(visit), _) if visit.visitor.has_ever_logged_in() => {
                self.recents.note_realm(visit.as_recent())
            }
            _ => {}
        }
    }

    /// Goes back to solo play. A host hands the party over to the others.
    pub fn leave(&mut self) {
        self.depart(Guests::PlayOn);
    }

    /// For the host: sends everyone home.
    pub(super) fn end(&mut self) {
        match self.mode {
            Mode::Party if !self.current.member.hosts() => {
                self.emit(Event::error("Only the host can end the party. /leave leaves it."));
            }
            _ => self.depart(Guests::GoHome),
        }
    }

    fn depart(&mut self, guests: Guests) {
        self.current.exchange();
        self.current.member.abandon();
        self.take_events();
        let member = &self.current.member;
        let own = self.secret == self.identity.party_secret;
        let alone = member.record().is_none_or(|it| it.members.iter().filter(|member| member.connected).count() < 2);
        let hosts = member.hosts();
        let ends = guests == Guests::GoHome || alone;
        let mode = std::mem::replace(&mut self.mode, Mode::Solo);
        if !matches!(mode, Mode::Solo | Mode::Awaiting(..) | Mode::Visiting(_)) {
            self.node.leave(guests);
        }
        match mode {
            Mode::Solo => self.emit(Event::error("You are in no party.")),
            Mode::Awaiting(..) | Mode::Joining(..) => {
                self.drop_waiting();
                self.emit(Event::notice("Joining was cancelled."));
            }
            Mode::StartingToHost => {}
            Mode::Visiting(_) => self.go_home("You left the realm.".into()),
            Mode::Party if hosts && ends && own => self.emit(Event::left("You stopped hosting.")),
            Mode::Party if hosts && !ends => self.go_home("You left the party, and it goes on without you.".into()),
            Mode::Party => self.go_home("You left the party.".into()),
        }
    }

    fn call(&mut self, secret: PartySecret, host: Option<Contact>, spectates: bool) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        self.mode = Mode::Joining(Box::new(self.connect(secret, spectates, self.node.join(secret, host))));
    }

    fn log_in(&mut self, secret: PartySecret, nodes: Vec<Contact>, proof: Option<AccountProof>) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        let MemberConfig { game, name, .. } = self.template.clone();
        if game.plaza_bodies.is_none() {
            return self.emit(Event::refused("That is a realm's code, and this game has no realms."));
        }
        let proof = proof.or(self.proof.take()).map(Into::into);
        let config = VisitorConfig { game, boot: new_boot(), secret, nodes, name, proof };
        match Visit::begin(self.clock.now(), &self.node, config, self.data.path()) {
            Ok(visit) => self.mode = Mode::Visiting(visit.into()),
            Err(error) => self.emit(Event::refused(error)),
        }
    }

    /// A frame of the visit, if one is on. True if that has the game, so that the solo member must leave it alone.
    pub(super) fn visit_realm(&mut self, game: &mut dyn Game) -> bool {
        let Mode::Visiting(visit) = &mut self.mode else {
            return false;
        };
        let outcome = visit.frame(self.clock.now(), &self.node, game);
        let has_game = visit.visitor.has_ever_logged_in();
        for event in visit.take_events() {
            self.emit(event);
        }
        match outcome {
            Ok(()) => {}
            Err(message) if has_game => self.go_home(message),
            Err(message) => {
                self.mode = Mode::Solo;
                self.emit(Event::refused(message));
            }
        }
        has_game
    }

    fn must_leave_first(&mut self) {
        if matches!(self.mode, Mode::Visiting(_)) {
            return self.emit(Event::error("You are in a realm, or on your way to one. Leave it first with /leave."));
        }
        self.emit(Event::error("You are in a party, or on your way to one. Leave it first with /leave."));
    }

    fn connect(&self, secret: PartySecret, spectates: bool, link: Link) -> Connection {
        let loadout = self.current.member.loadout();
        Connection::new(
            self.clock.now(),
            MemberConfig { secret, boot: new_boot(), loadout, spectates, ..self.template.clone() },
            link,
        )
    }

    fn go_home(&mut self, message: String) {
        self.mode = Mode::Solo;
        self.current = self.connect(self.identity.party_secret, false, self.node.attach());
        self.emit(Event::left(message));
    }

    pub(super) fn change_mode(&mut self) {
        self.take_code();
        match std::mem::replace(&mut self.mode, Mode::Solo) {
            Mode::Joining(mut connection) => {
                connection.exchange();
                match connection.member.status().clone() {
                    // The solo member is closed a moment before the new one hears of its seat.
                    Status::Joining => return self.mode = Mode::Joining(connection),
                    Status::Ended(ending) => self.emit(Event::refused(ending)),
                    Status::Seated => {
                        let secret = connection.member.record().map_or(self.secret, |record| record.id);
                        self.current = *connection;
                        self.secret = secret;
                        self.code = Code::None;
                        self.enter_party();
                    }
                }
            }
            Mode::Awaiting(party, mut lookout) => {
                lookout.ask(self.clock.now(), &self.node, &party);
                let were_away = !lookout.has_found_anyone();
                match lookout.poll(self.clock.now()) {
                    Some(answer) if !self.is_busy => self.call(party.code, Some(answer.from), false),
                    answer => {
                        self.mode = Mode::Awaiting(party, lookout);
                        if answer.is_some() && were_away {
                            self.emit(Event::notice(
                                "Your friends are there. You join them when you have finished here.",
                            ));
                        }
                    }
                }
            }
            Mode::StartingToHost => match &self.code {
                Code::Made(_, code) if self.current.member.record().is_some_and(|record| record.open) => {
                    self.emit(Event::invite(code.clone()));
                    self.enter_party();
                }
                _ => self.mode = Mode::StartingToHost,
            },
            mode => self.mode = mode,
        }
        let Status::Ended(ending) = self.current.member.status().clone() else {
            return;
        };
        let in_party = matches!(self.mode, Mode::Party);
        if in_party && (!self.current.link.overflowed() || self.current.member.watching().is_some()) {
            self.node.leave(Guests::PlayOn);
            self.go_home(ending.to_string());
        } else if self.current.member.record().is_some() {
            tracing::warn!("this process's member starts again: {ending}");
            self.current = self.connect(
                if in_party { self.secret } else { self.identity.party_secret },
                false,
                self.node.attach(),
            );
        }
    }

    fn enter_party(&mut self) {
        self.mode = Mode::Party;
        self.interrupted = None;
        self.own_party_is_full = false;
        self.emit(Event::Joined);
    }

    /// Whether this player has a code to give. A guest who comes to host has, for friends with no way to the founder.
    pub(super) fn invites(&self) -> bool {
        let member = &self.current.member;
        let leads_on_a_server =
            |it: &PartyRecord| it.dedicated && it.leader().is_some_and(|it| it.key == self.template.key);
        member.hosts() || member.record().is_some_and(|it| it.founder == self.template.key || leads_on_a_server(it))
    }

    fn take_code(&mut self) {
        let is_wanted = matches!(self.mode, Mode::Party | Mode::StartingToHost) && self.invites();
        let Some(secret) = self.current.member.record().map(|record| record.code).filter(|_| is_wanted) else {
            return;
        };
        let answer = match &self.code {
            Code::Asked(of, answer) if *of == secret => answer.try_recv(),
            Code::Made(of, _) | Code::Failed(of) if *of == secret => return,
            _ => return self.code = Code::Asked(secret, self.node.invite(secret)),
        };
        match answer {
            Err(TryRecvError::Empty) => {}
            Ok(Ok(invite)) => {
                self.code = Code::Made(secret, invite.to_string());
                if matches!(self.mode, Mode::Party) {
                    self.emit(Event::invite(invite.to_string()));
                }
            }
            failed => {
                let error = failed.ok().and_then(Result::err).unwrap_or(OpenError::ThreadStopped);
                self.code = Code::Failed(secret);
                if matches!(self.mode, Mode::StartingToHost) {
                    self.mode = Mode::Solo;
                    self.emit(Event::refused(error));
                }
            }
        }
    }
}
