//! Into a party and out of it. Staying in it is the peer's work.

use std::collections::VecDeque;
use std::path::PathBuf;

use coop_disk::{Writer, random};
use coop_net::{Clock, Invite, Link, Node, Venue};
use coop_party::{
    BootId, Contact, DiagnosticReport, Event, Game, Guests, Member, MemberConfig, Name, PartyRecord, PartySecret,
    Request, Shelf, Status, Time,
};
use coop_realm::VisitorConfig;

use super::code::OwnCode;
use super::visit::{AccountProof, Visit};
use crate::Standing;
use crate::data::Identity;
use crate::hud::rewrite;
use crate::recent::{Entry, Kind, Lookout, Recents};

const WAITING_FOR_FRIENDS: &str = "You will join as soon as somebody is there. You can play meanwhile. If they have \
                                   replaced the code, ask them for the new one.";

/// A member and its way to the peer.
struct Connection {
    member: Member,
    link: Link,
}

impl Connection {
    fn new(now: Time, config: MemberConfig, link: Link) -> Self {
        Self { member: Member::new(now, config), link }
    }

    fn exchange(&mut self) {
        self.link.exchange(&mut self.member);
    }
}

enum Mode {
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

pub(super) enum News {
    Event(Event),
    /// What was meant for the party must not be done in solo play instead.
    PartyIsGone,
}

/// What a membership starts with.
pub(super) struct Start {
    pub(super) clock: Clock,
    pub(super) node: Node,
    pub(super) identity: Identity,
    pub(super) identity_file: Writer<Identity>,
    /// Of each member that this process makes.
    pub(super) template: MemberConfig,
    /// The party that the last run crashed in.
    pub(super) interrupted: Option<PartySecret>,
    pub(super) data_folder: PathBuf,
}

/// After each call, drain [`poll_news`](Self::poll_news).
pub(super) struct Membership {
    // Fields drop in this order: goodbyes, then the threads.
    mode: Mode,
    current: Connection,
    node: Node,
    identity_file: Writer<Identity>,
    identity: Identity,
    /// Of the party that the player is in, or was last.
    secret: PartySecret,
    /// For a player who hosts that party, founded it, or leads it on a server.
    code: OwnCode,
    /// The party that the last run crashed in, until the player is in one again.
    interrupted: Option<PartySecret>,
    /// The last try at hosting found the player's own party, which could not take them.
    own_party_is_full: bool,
    /// A friend whom the player waits for must not take them out of what they are doing.
    is_busy: bool,
    /// For the next login to a realm.
    proof: Option<AccountProof>,
    template: MemberConfig,
    clock: Clock,
    data_folder: PathBuf,
    news: VecDeque<News>,
}

/// Starting, and what can be read.
impl Membership {
    pub(super) fn new(start: Start) -> Self {
        let Start { clock, node, identity, identity_file, template, interrupted, data_folder } = start;
        Self {
            mode: Mode::Solo,
            current: Connection::new(clock.now(), template.clone(), node.attach()),
            node,
            identity_file,
            secret: identity.party_secret,
            identity,
            code: OwnCode::default(),
            interrupted,
            own_party_is_full: false,
            is_busy: false,
            proof: None,
            template,
            clock,
            data_folder,
            news: VecDeque::new(),
        }
    }

    pub(super) fn poll_news(&mut self) -> Option<News> {
        self.news.pop_front()
    }

    pub(super) fn node(&self) -> &Node {
        &self.node
    }

    pub(super) fn member(&self) -> &Member {
        &self.current.member
    }

    pub(super) fn name(&self) -> &Name {
        &self.template.name
    }

    pub(super) fn visit(&self) -> Option<&Visit> {
        match &self.mode {
            Mode::Visiting(visit) => Some(visit),
            _ => None,
        }
    }

    pub(super) fn visit_mut(&mut self) -> Option<&mut Visit> {
        match &mut self.mode {
            Mode::Visiting(visit) => Some(visit),
            _ => None,
        }
    }

    /// A code is written in the memory of the `last`.
    pub(super) fn standing(&self, last: Standing) -> Standing {
        let last_code = match last {
            Standing::Hosting { code } => Some(code),
            _ => None,
        };
        match (&self.mode, self.code.text()) {
            (Mode::Solo, _) => Standing::Solo,
            (Mode::Awaiting(..) | Mode::Joining(..) | Mode::Visiting(_), _) => Standing::Joining,
            (Mode::Party, Some(code)) if self.invites() => Standing::Hosting { code: rewrite(last_code, code) },
            (Mode::Party, _) => Standing::Guest,
            (Mode::StartingToHost, _) => Standing::StartingToHost,
        }
    }

    pub(super) fn awaits_friends(&self) -> bool {
        matches!(self.mode, Mode::Awaiting(..))
    }

    /// Whether the member's hub is not yet the one that the player has asked for.
    pub(super) fn is_under_way(&self) -> bool {
        self.current.member.is_adrift() || matches!(self.mode, Mode::Joining(..) | Mode::StartingToHost)
    }

    pub(super) fn own_party_is_full(&self) -> bool {
        self.own_party_is_full && !self.is_in_party()
    }

    /// Remembers where the player is and with whom, for coming back.
    pub(super) fn note_company(&self, recents: &mut Recents) {
        if !self.is_in_party() || !recents.take_due_note(self.clock.now()) {
            return;
        }
        let member = &self.current.member;
        match (&self.mode, member.record()) {
            (Mode::Party, Some(record)) if member.watching().is_none() => {
                recents.note_party(record, self.template.key, &self.node);
            }
            (Mode::Visiting(visit), _) if visit.visitor.has_ever_logged_in() => recents.note_realm(visit.as_recent()),
            _ => {}
        }
    }

    pub(super) fn is_in_party(&self) -> bool {
        !matches!(self.mode, Mode::Solo)
    }

    pub(super) fn was_interrupted(&self) -> bool {
        self.interrupted.is_some() && !self.is_in_party()
    }
}

/// What the player asks for.
impl Membership {
    pub(super) fn request(&mut self, request: Request) {
        if let Request::Rename(name) = &request {
            self.template.name = name.clone();
        }
        self.current.member.request(request);
    }

    pub(super) fn set_busy(&mut self, is_busy: bool) {
        self.is_busy = is_busy;
    }

    pub(super) fn prove_at_next_login(&mut self, proof: AccountProof) {
        self.proof = Some(proof);
        self.emit(Event::notice("Now join the realm, and that is given with your login."));
    }

    pub(super) fn host(&mut self) {
        match (&self.mode, self.code.text()) {
            (Mode::Solo, _) => {
                self.node.host();
                self.secret = self.identity.party_secret;
                self.mode = Mode::StartingToHost;
                self.code = OwnCode::default();
            }
            (Mode::StartingToHost, _) => {}
            (Mode::Party, Some(code)) => self.emit(Event::invite(code.to_owned())),
            _ => self.must_leave_first(),
        }
    }

    pub(super) fn host_new_party(&mut self) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        let secret = PartySecret(random());
        self.identity.party_secret = secret;
        self.identity_file.put(self.identity.clone());
        self.current.exchange();
        self.node.found_party(secret);
        self.current = self.connect(secret, false, self.node.attach());
        self.host();
    }

    pub(super) fn join_account(&mut self, code: &str, proof: AccountProof) {
        match code.parse::<Invite>() {
            Ok(invite) if invite.venue == Venue::Realm => self.log_in(invite.secret, invite.contacts(), Some(proof)),
            Ok(_) => self.emit(Event::refused("That is a party's code. Only a realm has accounts.")),
            Err(error) => self.emit(Event::refused(error)),
        }
    }

    pub(super) fn call_code(&mut self, code: &str, spectates: bool) {
        match code.parse::<Invite>() {
            Ok(invite) if invite.venue == Venue::Realm && spectates => {
                self.emit(Event::refused("That is a realm's code, and a realm cannot be watched. Join it instead."));
            }
            Ok(invite) if invite.venue == Venue::Realm => self.log_in(invite.secret, invite.contacts(), None),
            Ok(invite) => self.call(invite.secret, Some(invite.contact()), spectates),
            Err(error) => self.emit(Event::refused(error.to_string())),
        }
    }

    pub(super) fn rejoin(&mut self) {
        match self.interrupted {
            Some(secret) if secret == self.identity.party_secret => self.host(),
            Some(secret) => self.call(secret, None, false),
            None => self.emit(Event::error("No party was interrupted. Join one with /join CODE, or see /recent.")),
        }
    }

    pub(super) fn go_back_to(&mut self, recent: Option<Entry>) {
        if self.is_in_party() {
            return self.must_leave_first();
        }
        match recent {
            None => self.emit(Event::error("No recent party has that number. See /recent.")),
            Some(realm) if realm.kind == Kind::Realm => self.log_in(realm.code, realm.contacts, None),
            Some(party) if party.id == self.identity.party_secret => self.host(),
            Some(party) => {
                self.mode = Mode::Awaiting(party.into(), Lookout::default());
                self.emit(Event::notice(WAITING_FOR_FRIENDS));
            }
        }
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

    pub(super) fn depart(&mut self, guests: Guests) {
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
                self.news.push_back(News::PartyIsGone);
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
        match Visit::begin(self.clock.now(), &self.node, config, &self.data_folder) {
            Ok(visit) => self.mode = Mode::Visiting(visit.into()),
            Err(error) => self.emit(Event::refused(error)),
        }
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
}

/// What comes of it, frame by frame.
impl Membership {
    pub(super) fn frame(&mut self, game: &mut dyn Game) {
        self.exchange();
        self.change_mode();
        if !self.visit_realm(game) {
            self.current.member.frame(self.clock.now(), game);
        }
        self.remember_port();
    }

    /// Sends all that the member has to say, and takes all that has arrived for it.
    pub(super) fn exchange(&mut self) {
        self.current.exchange();
        self.take_events();
    }

    pub(super) fn poll_report(&mut self) -> Option<DiagnosticReport> {
        self.current.member.poll_report()
    }

    fn take_events(&mut self) {
        while let Some(event) = self.current.member.poll_event() {
            if matches!(event, Event::Refused { .. }) && matches!(self.mode, Mode::StartingToHost) {
                self.mode = Mode::Solo;
                self.own_party_is_full = true;
            }
            // A founder who finds their party on the way to hosting hears of it once, with the code.
            if event != Event::Joined || matches!(self.mode, Mode::Party) {
                self.emit(event);
            }
        }
    }

    fn emit(&mut self, event: Event) {
        if matches!(event, Event::Left { .. } | Event::Refused { .. }) && !self.is_in_party() {
            self.news.push_back(News::PartyIsGone);
        }
        self.news.push_back(News::Event(event));
    }

    /// The next run listens on the same port, so that the player's code outlives a restart.
    fn remember_port(&mut self) {
        if let Some(port) = self.node.udp_port().filter(|&port| port != self.identity.port) {
            self.identity.port = port;
            self.identity_file.put(self.identity.clone());
        }
        if let Some(Err(failure)) = self.identity_file.poll() {
            self.emit(Event::error(failure));
        }
    }

    /// A frame of the visit, if one is on. True if that has the game, so that the solo member must leave it alone.
    fn visit_realm(&mut self, game: &mut dyn Game) -> bool {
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
            Err(error) if has_game => self.go_home(error.to_string()),
            Err(error) => {
                self.mode = Mode::Solo;
                self.emit(Event::refused(error));
            }
        }
        has_game
    }

    fn change_mode(&mut self) {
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
                        self.code = OwnCode::default();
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
            Mode::StartingToHost => match self.code.text() {
                Some(code) if self.current.member.record().is_some_and(|record| record.open) => {
                    self.emit(Event::invite(code.to_owned()));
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
    fn invites(&self) -> bool {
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
        match (self.code.poll(secret, &self.node), &self.mode) {
            (Some(Ok(code)), Mode::Party) => self.emit(Event::invite(code)),
            (Some(Err(error)), Mode::StartingToHost) => {
                self.mode = Mode::Solo;
                self.emit(Event::refused(error));
            }
            _ => {}
        }
    }
}

pub(super) fn new_boot() -> BootId {
    BootId(u32::from_le_bytes(random()))
}
