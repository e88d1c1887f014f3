//! A player's whole side of co-op: their own party, a friend's, and the way between them.

mod code;
mod membership;
mod visit;

use std::collections::VecDeque;

use coop_disk::{DiskError, Writer, random};
use coop_net::{Clock, NetConfig, Network, Node, Relay, public_key};
use coop_party::seam::Report;
use coop_party::{
    ChatLine, Event, Game, Guests, HubConfig, Member, MemberConfig, Name, NameError, PartySecret, Peer, Request,
    Ruling, Seat, Shelf, Status, pick_player, read_state,
};
use coop_realm::FileKind;

use self::membership::{Membership, News, Start, new_boot};
pub use self::visit::AccountProof;
use crate::console::{self, Command};
use crate::data::Config;
use crate::hud::link_of;
use crate::recent::Recents;
use crate::reports::Reports;
use crate::{Action, DataDir, DataError, Hud};

/// If nobody polls events, the oldest are dropped beyond this.
const MAX_EVENTS: usize = 16_384;

const MAX_WAITING: usize = 256;

/// Choices for one run of the program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// In place of the name in the settings. It is cut to 24 characters.
    pub name: Option<String>,
    /// Who may be contacted.
    pub network: Network,
    /// In place of the relay in the settings, or the public ones.
    pub relay: Option<Relay>,
}

impl Options {
    /// With the name and the relay of the settings.
    pub fn new(network: Network) -> Self {
        Self { network, ..Self::default() }
    }
}

/// One player's side of co-op. It starts solo. No call waits for the network or the disk, but for opening and dropping it.
pub struct Session {
    // Fields drop in this order: goodbyes, then the threads, then the folder's lock.
    membership: Membership,
    name_file: Writer<Name>,
    reports: Reports,
    recents: Recents,
    data: DataDir,
    clock: Clock,
    /// Commands that wait for a seat in the party that they were meant for.
    waiting: VecDeque<Command>,
    events: VecDeque<Event>,
}

impl Session {
    /// Reads the settings and the player's key from `data`, and starts the network thread. It calls
    /// [`Game::observe`] once, and takes only the loadout from that report.
    pub fn open(data: DataDir, options: Options, game: &mut dyn Game) -> Result<Self, DataError> {
        let config_path = Config::path(data.path());
        let config = Config::load(&config_path)?;
        let (identity, identity_file) = data.identity()?;
        let (stored, party_file) = data.parties()?;
        let recents = data.recents()?;
        let clock = Clock::start();
        let key = public_key(&identity.secret_key);
        let secret = identity.party_secret;
        let seed = PartySecret(random());
        let hub = HubConfig { game: game.info(), rules: config.rules, key, secret, boot: new_boot(), seed };
        let net = NetConfig {
            secret_key: identity.secret_key,
            network: options.network,
            relay: options.relay.or(config.relay),
            port: identity.port,
        };
        let interrupted = stored.interrupted();
        let node = Node::start(net, clock, Peer::new(clock.now(), hub, stored), party_file);
        let node = node.map_err(DiskError::io("start the network thread for", data.path()))?;

        let mut report = Report::default();
        game.observe(&mut report);
        let name = options.name.as_deref().map_or(config.name, Name::shortened);
        let template = MemberConfig {
            game: game.info(),
            key,
            name,
            secret,
            boot: new_boot(),
            loadout: report.loadout,
            rules: config.rules,
            spectates: false,
        };
        let data_folder = data.path().to_owned();
        let start = Start { clock, node, identity, identity_file, template, interrupted, data_folder };
        Ok(Self {
            membership: Membership::new(start),
            name_file: Writer::with(config_path.clone(), false, move |name| Config::store_name(&config_path, name))?,
            reports: Reports::start(data.path())?,
            recents,
            data,
            clock,
            waiting: VecDeque::new(),
            events: config.warnings.into_iter().map(Event::notice).collect(),
        })
    }

    /// Call once a frame, on the game's thread. It calls [`Game::observe`], then [`Game::obey`], except in the
    /// few frames before the player has a seat.
    pub fn frame(&mut self, game: &mut dyn Game) {
        self.membership.frame(game);
        self.take_news();
        for command in std::mem::take(&mut self.waiting) {
            self.run(command, game);
        }
        self.membership.exchange();
        self.take_news();

        if let Some(report) = self.membership.poll_report() {
            self.reports.write(report);
        }
        if let Some(event) = self.reports.poll() {
            self.emit(event);
        }
        self.membership.note_company(&mut self.recents);
        if let Some(event) = self.recents.poll(self.clock.now()) {
            self.emit(event);
        }
        if let Some(Err(failure)) = self.name_file.poll() {
            self.emit(Event::error(failure));
        }
    }

    /// Whether the player is in a party or a realm, or on the way to one.
    pub fn is_in_party(&self) -> bool {
        self.membership.is_in_party()
    }

    /// Whether the last run ended in the middle of a party, which [`Self::rejoin`] would look for.
    pub fn was_interrupted(&self) -> bool {
        self.membership.was_interrupted()
    }

    /// Opens the player's own party to friends, in place, or rejoins it if it has gone on without them.
    /// [`Event::Invite`] or [`Event::Refused`] follows.
    pub fn host(&mut self) {
        self.membership.host();
        self.take_news();
    }

    /// Hosts a separate party, with a new code, which is the player's own from now on. Their last one may go on without
    /// them, and they can still join it by a friend's code. Its bans hold in the new one too.
    pub fn host_new_party(&mut self) {
        self.membership.host_new_party();
        self.take_news();
    }

    /// Joins a friend by their code, as pasted; a server's code opens the player's own party there.
    /// [`Event::Joined`] or [`Event::Refused`] follows within 10 seconds. A realm's code logs in, and [`Event::LoggedIn`]
    /// takes the place of the first.
    pub fn join(&mut self, code: &str) {
        self.membership.call_code(code, false);
        self.take_news();
    }

    /// Logs in to a realm, and adds this PC to an account that is there already.
    pub fn join_account(&mut self, code: &str, proof: AccountProof) {
        self.membership.join_account(code, proof);
        self.take_news();
    }

    /// Joins a party with no seat, for a game that [can spectate](crate::Game::can_spectate).
    pub fn watch(&mut self, code: &str) {
        self.membership.call_code(code, true);
        self.take_news();
    }

    /// Goes back to the party that the last run was in when it crashed.
    pub fn rejoin(&mut self) {
        self.membership.rejoin();
        self.take_news();
    }

    /// Goes back to solo play. A host hands the party over to the others.
    pub fn leave(&mut self) {
        self.membership.depart(Guests::PlayOn);
        self.take_news();
    }

    /// Runs one console line. What comes of it arrives as events.
    pub fn command(&mut self, line: &str, game: &dyn Game) -> Option<Action> {
        let command = match self.membership.visit_mut() {
            Some(visit) => visit.command(line, game),
            None => console::parse(line, game),
        };
        match command.transpose()? {
            Ok(Command::Action(action)) => return Some(action),
            Ok(command) => self.run(command, game),
            Err(error) => self.emit(Event::error(error)),
        }
        None
    }

    fn run(&mut self, command: Command, game: &dyn Game) {
        let seated = *self.membership.member().status() == Status::Seated;
        let must_wait = match command {
            Command::Request(Request::Report) => !seated,
            Command::Request(_) | Command::Visit { .. } | Command::Kick(_) | Command::Ban(_) => {
                !seated || self.membership.is_under_way()
            }
            Command::State => !seated,
            _ => false,
        };
        match command {
            _ if must_wait && self.waiting.len() < MAX_WAITING => self.waiting.push_back(command),
            Command::Request(request) => self.request(request),
            Command::Visit { name, why_no_zone } => match seat_of(self.membership.member(), &name) {
                Ok(seat) => self.request(Request::Visit(seat)),
                Err(NameError::Nobody(_)) => self.emit(Event::error(why_no_zone)),
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Kick(name) => match seat_of(self.membership.member(), &name) {
                Ok(seat) => self.request(Request::Moderate(Ruling::Kick(seat))),
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Ban(name) => match seat_of(self.membership.member(), &name) {
                Ok(seat) => self.request(Request::Moderate(Ruling::Ban(seat))),
                Err(NameError::Nobody(_)) => {
                    self.request(Request::Moderate(Ruling::BanAbsent(ChatLine::shortened(&name))))
                }
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Rules => self.tell(format!("In force: {}.", self.membership.member().scaling())),
            Command::State => {
                let member = self.membership.member();
                let state = read_state(member, game, |player| link_of(player, member, self.membership.node()));
                self.emit(Event::State(state.into()));
            }
            Command::Host => self.host(),
            Command::HostNew => self.host_new_party(),
            Command::Join(code) => self.join(&code),
            Command::Prove(proof) => self.membership.prove_at_next_login(proof),
            Command::Watch(code) => self.watch(&code),
            Command::Rejoin => self.rejoin(),
            Command::Recent => self.recents.ask_for_list(self.clock.now(), self.membership.node()),
            Command::RejoinRecent(number) => self.membership.go_back_to(self.recents.get(number).cloned()),
            Command::Leave => self.leave(),
            Command::End => self.membership.end(),
            Command::Help => self.emit(Event::notice(console::help(game))),
            Command::Action(_) => {}
        }
        self.take_news();
    }

    /// Emits a notice of the game's own, such as the answer to one of its commands.
    pub fn tell(&mut self, notice: impl ToString) {
        self.emit(Event::notice(notice));
    }

    /// Emits an error of the game's own.
    pub fn tell_error(&mut self, error: impl ToString) {
        self.emit(Event::error(error));
    }

    /// Answers the open proposal, or in a realm an invitation first.
    pub fn answer(&mut self, yes: bool) {
        match self.membership.visit_mut() {
            Some(visit) => visit.answer(yes),
            None => self.request(Request::Answer(yes)),
        }
    }

    /// Whether there is a proposal or an invitation that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        match self.membership.visit() {
            Some(visit) => visit.visitor.is_invited() || visit.visitor.owes_answer(),
            None => self.membership.member().owes_answer(),
        }
    }

    /// For a game whose character in a realm is a save: has the realm keep this one. Elsewhere it does nothing.
    ///
    /// `goes_on_from` is given the save that it would replace, and says whether the two are of one game.
    pub fn store_realm_save(&mut self, save: &[u8], goes_on_from: impl FnOnce(&[u8]) -> bool) {
        if let Some(visit) = self.membership.visit_mut() {
            visit.visitor.store_save(save.into(), goes_on_from);
        }
    }

    /// Call it when the game has loaded a save or begun anew, so that its next save may be any character's.
    pub fn note_save_loaded(&mut self) {
        if let Some(visit) = self.membership.visit_mut() {
            visit.visitor.note_save_loaded();
        }
    }

    /// The number of the character that is in play in a realm.
    pub fn realm_character(&self) -> Option<u8> {
        self.membership.visit()?.visitor.character().map(|slot| slot.0)
    }

    /// The save that the realm keeps for the character, once, a moment after that is put in play.
    pub fn take_realm_save(&mut self) -> Option<Vec<u8>> {
        self.membership.visit_mut()?.visitor.take_file(FileKind::Save)
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// What to show of the party now.
    pub fn hud(&self, game: &dyn Game) -> Hud {
        self.next_hud(Hud::default(), game)
    }

    /// The same, in the memory of the `last` one. Outside a realm, a frame in which nothing has happened allocates nothing.
    pub fn next_hud(&self, mut last: Hud, game: &dyn Game) -> Hud {
        let now = self.clock.now();
        let last_standing = std::mem::take(&mut last.standing);
        if let Some(visit) = self.membership.visit().filter(|visit| visit.visitor.has_ever_logged_in()) {
            return Hud::of_visitor(last, now, &visit.visitor, game);
        }
        let standing = self.membership.standing(last_standing);
        let member = self.membership.member();
        Hud {
            can_rejoin: self.was_interrupted(),
            recent: self.recents.shown(),
            awaits_friends: self.membership.awaits_friends(),
            own_party_is_full: self.membership.own_party_is_full(),
            ..last.refreshed(now, standing, member, |player| link_of(player, member, self.membership.node()), game)
        }
    }

    /// Call it in each frame that shows [`Hud::recent`]. It asks those parties and realms whether anyone is there.
    pub fn look_for_friends(&mut self) {
        if !self.is_in_party() {
            self.recents.look(self.clock.now(), self.membership.node());
        }
    }

    /// While this is set, a player who [waits for friends](Hud::awaits_friends) does not join them yet. Set it during
    /// whatever would be lost by that.
    pub fn set_busy(&mut self, is_busy: bool) {
        self.membership.set_busy(is_busy);
    }

    /// The data folder. A game may keep files of its own there.
    pub fn folder(&self) -> &std::path::Path {
        self.data.path()
    }

    /// The name that this player goes by.
    pub fn name(&self) -> &str {
        self.membership.name().as_str()
    }

    fn request(&mut self, request: Request) {
        if let Request::Rename(name) = &request {
            self.name_file.put(name.clone());
        }
        self.membership.request(request);
    }

    fn take_news(&mut self) {
        while let Some(news) = self.membership.poll_news() {
            match news {
                News::Event(event) => self.emit(event),
                News::PartyIsGone => self.drop_waiting(),
            }
        }
    }

    /// The party that these commands were meant for has gone.
    fn drop_waiting(&mut self) {
        for command in std::mem::take(&mut self.waiting) {
            match command {
                Command::State => self.waiting.push_back(command),
                Command::Request(Request::Say(text)) => self.emit(Event::error(format!("This was not sent: {text}"))),
                _ => self.emit(Event::error("A command was not carried out, as the party could not be reached.")),
            }
        }
    }

    fn emit(&mut self, event: Event) {
        match event {
            // Codes are secrets, chat is private, and the rest are too many.
            Event::Invite { .. }
            | Event::Secret { .. }
            | Event::Chat { .. }
            | Event::Emote { .. }
            | Event::State(_)
            | Event::Report { .. } => {}
            _ if event.is_for_scripts() => {}
            _ => tracing::info!("{event}"),
        }
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}

fn seat_of(member: &Member, typed: &str) -> Result<Seat, NameError> {
    let members = member.record().map_or(&[][..], |record| &record.members);
    let key = pick_player(typed, &Vec::from_iter(members.iter().map(|member| (member.key, member.name.as_str()))))?;
    Ok(members.iter().find(|member| member.key == key).expect("the key was picked from them").seat)
}
