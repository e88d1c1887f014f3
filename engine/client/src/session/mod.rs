//! A player's whole side of co-op: their own party, a friend's, and the way between them.

mod membership;
mod visit;

use std::collections::VecDeque;

use coop_net::{Clock, NetConfig, Network, Node, Relay, public_key};
use coop_party::seam::Report;
use coop_party::{
    BootId, ChatLine, Event, Game, HubConfig, Member, MemberConfig, Name, NameError, PartySecret, Peer, Request,
    Ruling, Seat, Shelf, Status, pick_player, read_state,
};

use coop_realm::FileKind;

use self::membership::{Code, Connection, Mode};
pub use self::visit::AccountProof;
use crate::console::{self, Command};
use crate::data::{Config, Identity};
use crate::hud::{link_of, rewrite};
use crate::recent::Recents;
use crate::reports::Reports;
use crate::{Action, DataDir, DataError, Hud, Standing};
use coop_disk::{DiskError, Writer, random};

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
    mode: Mode,
    current: Connection,
    node: Node,
    identity_file: Writer<Identity>,
    name_file: Writer<Name>,
    reports: Reports,
    recents: Recents,
    data: DataDir,
    identity: Identity,
    /// Of the party that the player is in, or was last.
    secret: PartySecret,
    /// For a player who hosts that party, founded it, or leads it on a server.
    code: Code,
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
        Ok(Self {
            mode: Mode::Solo,
            current: Connection::new(clock.now(), template.clone(), node.attach()),
            node,
            identity_file,
            name_file: Writer::with(config_path.clone(), false, move |name| Config::store_name(&config_path, name))?,
            reports: Reports::start(data.path())?,
            recents,
            data,
            identity,
            secret,
            code: Code::None,
            interrupted,
            own_party_is_full: false,
            is_busy: false,
            proof: None,
            template,
            clock,
            waiting: VecDeque::new(),
            events: config.warnings.into_iter().map(Event::notice).collect(),
        })
    }

    /// Call once a frame, on the game's thread. It calls [`Game::observe`], then [`Game::obey`], except in the
    /// few frames before the player has a seat.
    pub fn frame(&mut self, game: &mut dyn Game) {
        self.current.exchange();
        self.take_events();
        self.change_mode();

        if !self.visit_realm(game) {
            self.current.member.frame(self.clock.now(), game);
        }
        for command in std::mem::take(&mut self.waiting) {
            self.run(command, game);
        }
        self.current.exchange();
        self.take_events();
        if let Some(report) = self.current.member.poll_report() {
            self.reports.write(report);
        }
        if let Some(event) = self.reports.poll() {
            self.emit(event);
        }
        self.note_company();
        if let Some(event) = self.recents.poll(self.clock.now()) {
            self.emit(event);
        }
        if let Some(port) = self.node.udp_port().filter(|&port| port != self.identity.port) {
            self.identity.port = port;
            self.identity_file.put(self.identity.clone());
        }
        for failure in [self.identity_file.poll(), self.name_file.poll()].into_iter().flatten().filter_map(Result::err)
        {
            self.emit(Event::error(failure));
        }
    }

    /// Runs one console line. What comes of it arrives as events.
    pub fn command(&mut self, line: &str, game: &dyn Game) -> Option<Action> {
        let command = match &mut self.mode {
            Mode::Visiting(visit) => visit.command(line, game),
            _ => console::parse(line, game),
        };
        match command.transpose()? {
            Ok(Command::Action(action)) => return Some(action),
            Ok(command) => self.run(command, game),
            Err(error) => self.emit(Event::error(error)),
        }
        None
    }

    fn run(&mut self, command: Command, game: &dyn Game) {
        let seated = *self.current.member.status() == Status::Seated;
        let must_wait = match command {
            Command::Request(Request::Report) => !seated,
            Command::Request(_) | Command::Visit { .. } | Command::Kick(_) | Command::Ban(_) => {
                !seated
                    || self.current.member.is_adrift()
                    || matches!(self.mode, Mode::Joining(..) | Mode::StartingToHost)
            }
            Command::State => !seated,
            _ => false,
        };
        match command {
            _ if must_wait && self.waiting.len() < MAX_WAITING => self.waiting.push_back(command),
            Command::Request(request) => self.request(request),
            Command::Visit { name, why_no_zone } => match seat_of(&self.current.member, &name) {
                Ok(seat) => self.request(Request::Visit(seat)),
                Err(NameError::Nobody(_)) => self.emit(Event::error(why_no_zone)),
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Kick(name) => match seat_of(&self.current.member, &name) {
                Ok(seat) => self.request(Request::Moderate(Ruling::Kick(seat))),
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Ban(name) => match seat_of(&self.current.member, &name) {
                Ok(seat) => self.request(Request::Moderate(Ruling::Ban(seat))),
                Err(NameError::Nobody(_)) => {
                    self.request(Request::Moderate(Ruling::BanAbsent(ChatLine::shortened(&name))))
                }
                Err(error) => self.emit(Event::error(error)),
            },
            Command::Rules => self.tell(Ok(format!("In force: {}.", self.current.member.scaling()))),
            Command::State => {
                let member = &self.current.member;
                let state = read_state(member, game, |player| link_of(player, member, &self.node));
                self.emit(Event::State(state.into()));
            }
            Command::Host => self.host(),
            Command::HostNew => self.host_new_party(),
            Command::Join(code) => self.join(&code),
            Command::Prove(proof) => {
                self.proof = Some(proof);
                self.emit(Event::notice("Now join the realm, and that is given with your login."));
            }
            Command::Watch(code) => self.watch(&code),
            Command::Rejoin => self.rejoin(),
            Command::Recent => self.recents.ask_for_list(self.clock.now(), &self.node),
            Command::RejoinRecent(number) => self.rejoin_recent(number),
            Command::Leave => self.leave(),
            Command::End => self.end(),
            Command::Help => self.emit(Event::notice(console::help(game))),
            Command::Action(_) => {}
        }
    }

    /// Emits the answer to a command of the game's own, as a notice or an error.
    pub fn tell(&mut self, answer: Result<String, String>) {
        self.emit(answer.map_or_else(Event::error, Event::notice));
    }

    /// Answers the open proposal, or in a realm an invitation first.
    pub fn answer(&mut self, yes: bool) {
        match &mut self.mode {
            Mode::Visiting(visit) => visit.answer(yes),
            _ => self.request(Request::Answer(yes)),
        }
    }

    /// Whether there is a proposal or an invitation that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        match &self.mode {
            Mode::Visiting(visit) => visit.visitor.is_invited() || visit.visitor.owes_answer(),
            _ => self.current.member.owes_answer(),
        }
    }

    /// For a game whose character in a realm is a save: has the realm keep this one. Elsewhere it does nothing.
    ///
    /// `goes_on_from` is given the save that it would replace, and says whether the two are of one game.
    pub fn store_realm_save(&mut self, save: &[u8], goes_on_from: impl FnOnce(&[u8]) -> bool) {
        if let Mode::Visiting(visit) = &mut self.mode {
            visit.visitor.store_save(save.into(), goes_on_from);
        }
    }

    /// Call it when the game has loaded a save or begun anew, so that its next save may be any character's.
    pub fn note_save_loaded(&mut self) {
        if let Mode::Visiting(visit) = &mut self.mode {
            visit.visitor.note_save_loaded();
        }
    }

    /// The number of the character that is in play in a realm.
    pub fn realm_character(&self) -> Option<u8> {
        let Mode::Visiting(visit) = &self.mode else {
            return None;
        };
        visit.visitor.character().map(|slot| slot.0)
    }

    /// The save that the realm keeps for the character, once, a moment after that is put in play.
    pub fn take_realm_save(&mut self) -> Option<Vec<u8>> {
        let Mode::Visiting(visit) = &mut self.mode else {
            return None;
        };
        visit.visitor.take_file(FileKind::Save)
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
        let last_code = match std::mem::take(&mut last.standing) {
            Standing::Hosting { code } => Some(code),
            _ => None,
        };
        let standing = match (&self.mode, &self.code) {
            (Mode::Solo, _) => Standing::Solo,
            (Mode::Visiting(visit), _) if visit.visitor.has_ever_logged_in() => {
                return Hud::of_visitor(last, self.clock.now(), &visit.visitor, game);
            }
            (Mode::Awaiting(..) | Mode::Joining(..) | Mode::Visiting(_), _) => Standing::Joining,
            (Mode::Party, Code::Made(_, code)) if self.invites() => {
                Standing::Hosting { code: rewrite(last_code, code) }
            }
            (Mode::Party, _) => Standing::Guest,
            (Mode::StartingToHost, _) => Standing::StartingToHost,
        };
        let member = &self.current.member;
        Hud {
            can_rejoin: self.was_interrupted(),
            recent: self.recents.shown(),
            awaits_friends: matches!(self.mode, Mode::Awaiting(..)),
            own_party_is_full: self.own_party_is_full && !self.is_in_party(),
            ..last.refreshed(self.clock.now(), standing, member, |player| link_of(player, member, &self.node), game)
        }
    }

    /// Call it in each frame that shows [`Hud::recent`]. It asks those parties and realms whether anyone is there.
    pub fn look_for_friends(&mut self) {
        if !self.is_in_party() {
            self.recents.look(self.clock.now(), &self.node);
        }
    }

    /// While this is set, a player who [waits for friends](Hud::awaits_friends) does not join them yet. Set it during
    /// whatever would be lost by that.
    pub fn set_busy(&mut self, is_busy: bool) {
        self.is_busy = is_busy;
    }

    /// The data folder. A game may keep files of its own there.
    pub fn folder(&self) -> &std::path::Path {
        self.data.path()
    }

    /// The name that this player goes by.
    pub fn name(&self) -> &str {
        self.template.name.as_str()
    }

    fn request(&mut self, request: Request) {
        if let Request::Rename(name) = &request {
            self.template.name = name.clone();
            self.name_file.put(name.clone());
        }
        self.current.member.request(request);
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
        // What was meant for a party must not be done in solo play instead.
        if matches!(event, Event::Left { .. } | Event::Refused { .. }) && !self.is_in_party() {
            self.drop_waiting();
        }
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

fn new_boot() -> BootId {
    BootId(u32::from_le_bytes(random()))
}

fn seat_of(member: &Member, typed: &str) -> Result<Seat, NameError> {
    let members = member.record().map_or(&[][..], |record| &record.members);
    let key = pick_player(typed, &Vec::from_iter(members.iter().map(|member| (member.key, member.name.as_str()))))?;
    Ok(members.iter().find(|member| member.key == key).expect("the key was picked from them").seat)
}
