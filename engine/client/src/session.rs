//! A player's whole side of co-op: their own party, a friend's, and the way between them.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, SystemTime};

use coop_core::seam::Report;
use coop_core::{
    BootId, Event, Game, Hub, HubConfig, Member, MemberConfig, Name, PartySecret, Request, Shelf, Status, Time,
    UnixTime,
};
use coop_net::{Arrival, Clock, Hosting, Invite, Link, NetConfig, Network, Node, Relay, public_key};

use crate::console::{self, Command};
use crate::data::{Config, Identity, PARTY, Writer, random};
use crate::{Action, DataDir, DataError, Hud, Standing};

/// A host who is reached but gives no seat is given up on after this long.
const JOIN_WAIT: Duration = Duration::from_secs(9);
/// If nobody polls events, the oldest are dropped beyond this.
const MAX_EVENTS: usize = 16_384;

const MAX_WAITING: usize = 256;

/// Choices for one run of the program.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In place of the name in the settings.
    pub name: Option<Name>,
    pub network: Network,
    /// In place of the public relays.
    pub relay: Option<Relay>,
}

/// A member and its way to a hub.
struct Connection {
    member: Member,
    link: Link,
}

impl Connection {
    fn exchange(&mut self) {
        while let Some(arrival) = self.link.receive() {
            match arrival {
                Arrival::Packet(at, packet) => self.member.handle_packet(at, &packet),
                Arrival::Closed(reason) => self.member.handle_closed(&reason),
            }
        }
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(packet) = self.member.poll_transmit() {
            self.link.send(packet);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.member.request(Request::Leave);
        self.flush();
    }
}

enum Mode {
    Solo,
    StartingToHost(Receiver<Result<Hosting, String>>),
    Hosting(String),
    /// Solo play goes on until the other hub gives a seat.
    Joining(Box<Connection>, Time),
    Guest,
}

/// Starts solo. No call waits for the network or the disk, but for opening and dropping it.
pub struct Session {
    // Fields drop in this order: goodbyes, then the threads, then the folder's lock.
    mode: Mode,
    current: Connection,
    node: Node,
    identity_file: Writer<Identity>,
    name_file: Writer<Name>,
    _data: DataDir,
    identity: Identity,
    template: MemberConfig,
    clock: Clock,
    /// Commands that wait for a seat in the party that they were meant for.
    waiting: VecDeque<Command>,
    events: VecDeque<Event>,
}

impl Session {
    /// Reads the settings and the player's key from `data`, and starts the network thread.
    pub fn open(data: DataDir, options: Options, game: &mut dyn Game) -> Result<Self, DataError> {
        let config_path = Config::path(data.path());
        let config = Config::load(&config_path)?;
        let (identity, stored) = (data.identity()?, data.party()?);
        let (clock, key, secret) = (Clock::start(), public_key(&identity.secret_key), identity.party_secret);
        let date = UnixTime(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
        let hub = HubConfig { game: game.info(), rules: config.rules, founder: key, secret, boot: new_boot(), date };
        let net = NetConfig {
            secret_key: identity.secret_key,
            network: options.network,
            relay: options.relay,
            port: identity.port,
        };
        let mut party_file = Writer::insisting(data.path().join(PARTY))?;
        let node = Node::start(net, clock, Hub::new(clock.now(), hub, stored), move |party| party_file.put(party));
        let node = node.map_err(DataError::io("start the network thread for", data.path()))?;

        let mut report = Report::default();
        game.observe(&mut report);
        let name = options.name.unwrap_or(config.name);
        let template = MemberConfig { game: game.info(), key, name, secret, boot: new_boot(), loadout: report.loadout };
        Ok(Self {
            mode: Mode::Solo,
            current: Connection { member: Member::new(clock.now(), template.clone()), link: node.attach() },
            node,
            identity_file: Writer::insisting(data.identity_path())?,
            name_file: Writer::with(config_path.clone(), false, move |name| Config::store_name(&config_path, name))?,
            _data: data,
            identity,
            template,
            clock,
            waiting: VecDeque::new(),
            events: config.warnings.into_iter().map(|message| Event::Notice { message }).collect(),
        })
    }

    /// Call once a frame, on the game's thread. It calls [`Game::observe`], then [`Game::obey`].
    pub fn frame(&mut self, game: &mut dyn Game) {
        self.current.exchange();
        self.take_events();
        self.change_mode();
        self.current.member.set_solo(!matches!(self.mode, Mode::Hosting(_) | Mode::Guest));
        self.current.member.frame(self.clock.now(), game);
        std::mem::take(&mut self.waiting).into_iter().for_each(|command| self.run(command, game));
        self.current.flush();
        self.take_events();
        for failure in [self.identity_file.poll(), self.name_file.poll()].into_iter().flatten().filter_map(Result::err)
        {
            self.emit(Event::Error { message: failure });
        }
    }

    /// Runs one console line. What comes of it arrives as events.
    pub fn command(&mut self, line: &str, game: &dyn Game) -> Option<Action> {
        match console::parse(line, game).transpose()? {
            Ok(Command::Action(action)) => return Some(action),
            Ok(command) => self.run(command, game),
            Err(message) => self.emit(Event::Error { message }),
        }
        None
    }

    fn run(&mut self, command: Command, game: &dyn Game) {
        let seated = *self.current.member.status() == Status::Seated;
        let must_wait = match command {
            Command::Request(_) | Command::Visit(..) => !seated || matches!(self.mode, Mode::Joining(..)),
            Command::State => !seated,
            _ => false,
        };
        match command {
            _ if must_wait && self.waiting.len() < MAX_WAITING => self.waiting.push_back(command),
            Command::Request(request) => self.request(request),
            Command::Visit(name, why) => self.visit(&name, why),
            Command::State => self.emit(Event::State(Box::new(self.current.member.state(game)))),
            Command::Host => self.host(),
            Command::Join(code) => self.join(&code),
            Command::Leave => self.leave(),
            Command::Help(help) => self.emit(Event::Notice { message: help.into() }),
            Command::Action(_) => {}
        }
    }

    /// Whether the player is in a party, or on the way to one.
    pub fn is_in_party(&self) -> bool {
        !matches!(self.mode, Mode::Solo)
    }

    /// Opens the player's own party to friends, in place. [`Event::Invite`] or [`Event::Refused`] follows.
    pub fn host(&mut self) {
        match &self.mode {
            Mode::Solo => self.mode = Mode::StartingToHost(self.node.host(self.identity.party_secret)),
            Mode::StartingToHost(_) => {}
            Mode::Hosting(code) => self.emit(Event::Invite { code: code.clone() }),
            Mode::Joining(..) | Mode::Guest => self.must_leave_first(),
        }
    }

    /// Joins a friend by their code, as pasted. [`Event::Joined`] or [`Event::Refused`] follows within 10 seconds.
    pub fn join(&mut self, code: &str) {
        match code.parse() {
            Ok(invite) => self.call(invite),
            Err(error) => self.emit(Event::Refused { message: error.to_string() }),
        }
    }

    /// Goes back to solo play. A host's guests are sent home.
    pub fn leave(&mut self) {
        match std::mem::replace(&mut self.mode, Mode::Solo) {
            Mode::Solo => self.emit(Event::Error { message: "You are in no party.".into() }),
            Mode::Joining(..) => self.emit(Event::Notice { message: "Joining was cancelled.".into() }),
            Mode::StartingToHost(_) => self.node.stop_hosting(),
            Mode::Hosting(_) => {
                self.node.stop_hosting();
                self.emit(Event::Left { message: "You stopped hosting.".into() });
            }
            Mode::Guest => self.go_home("You left the party.".into()),
        }
    }

    /// Answers the open proposal.
    pub fn answer(&mut self, yes: bool) {
        self.request(Request::Answer(yes));
    }

    /// Whether there is a proposal that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        self.current.member.owes_answer()
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// What to show of the party now.
    pub fn hud(&self, game: &dyn Game) -> Hud {
        let standing = match &self.mode {
            Mode::Solo => Standing::Solo,
            Mode::StartingToHost(_) => Standing::StartingToHost,
            Mode::Hosting(code) => Standing::Hosting { code: code.clone() },
            Mode::Joining(..) => Standing::Joining,
            Mode::Guest => Standing::Guest,
        };
        Hud::read(self.clock.now(), standing, &self.current.member, game)
    }

    /// The name that this player goes by.
    pub fn name(&self) -> &Name {
        &self.template.name
    }

    fn request(&mut self, request: Request) {
        if let Request::Rename(name) = &request {
            self.template.name = name.clone();
            self.name_file.put(name.clone());
        }
        self.current.member.request(request);
    }

    /// An `@` before the name tells a friend from a zone that is called the same.
    fn visit(&mut self, name: &str, no_such_zone: String) {
        let members = || self.current.member.record().into_iter().flat_map(|record| &record.members);
        let names = [name, name.strip_prefix('@').unwrap_or(name)];
        let exact = members().find(|member| names.contains(&member.name.as_str()));
        let alike = || members().find(|it| names.map(str::to_lowercase).contains(&it.name.as_str().to_lowercase()));
        match exact.or_else(alike).map(|member| member.seat) {
            Some(seat) => self.request(Request::Visit(seat)),
            None => self.emit(Event::Error { message: no_such_zone }),
        }
    }

    fn call(&mut self, invite: Invite) {
        if !matches!(self.mode, Mode::Solo) {
            return self.must_leave_first();
        }
        let connection = self.connect(invite.secret, self.node.join(invite));
        self.mode = Mode::Joining(Box::new(connection), self.clock.now() + JOIN_WAIT);
    }

    fn must_leave_first(&mut self) {
        self.emit(Event::Error {
            message: "You are in a party, or on your way to one. Leave it first with /leave.".into(),
        });
    }

    fn connect(&self, secret: PartySecret, link: Link) -> Connection {
        let loadout = self.current.member.loadout();
        Connection {
            member: Member::new(
                self.clock.now(),
                MemberConfig { secret, boot: new_boot(), loadout, ..self.template.clone() },
            ),
            link,
        }
    }

    fn go_home(&mut self, message: String) {
        self.mode = Mode::Solo;
        self.current = self.connect(self.identity.party_secret, self.node.attach());
        self.emit(Event::Left { message });
    }

    fn change_mode(&mut self) {
        match std::mem::replace(&mut self.mode, Mode::Solo) {
            Mode::StartingToHost(answer) => match answer.try_recv() {
                Ok(Ok(hosting)) => self.begin_hosting(hosting),
                Ok(Err(message)) => self.emit(Event::Refused { message }),
                Err(TryRecvError::Empty) => self.mode = Mode::StartingToHost(answer),
                Err(TryRecvError::Disconnected) => {
                    self.emit(Event::Refused { message: "Hosting failed. Restart the game.".into() })
                }
            },
            Mode::Joining(mut connection, deadline) => {
                connection.exchange();
                if self.clock.now() >= deadline && *connection.member.status() == Status::Joining {
                    connection
                        .member
                        .handle_closed("The host was reached but gave no answer. Ask them to restart their game.");
                }
                match connection.member.status().clone() {
                    Status::Joining => self.mode = Mode::Joining(connection, deadline),
                    Status::Ended(message) => self.emit(Event::Refused { message }),
                    Status::Seated => {
                        (self.mode, self.current) = (Mode::Guest, *connection);
                        self.emit(Event::Joined);
                    }
                }
            }
            mode => self.mode = mode,
        }
        match (&self.mode, self.current.member.status().clone()) {
            (Mode::Guest, Status::Ended(message)) => self.go_home(message),
            // The player's own hub is still there, with any guests.
            (_, Status::Ended(message)) if self.current.member.record().is_some() => {
                tracing::warn!("the link to this process's own hub ended: {message}");
                self.current = self.connect(self.identity.party_secret, self.node.attach());
                self.emit(Event::Notice {
                    message: "The game fell too far behind its party, and has rejoined it.".into(),
                });
            }
            _ => {}
        }
    }

    fn begin_hosting(&mut self, hosting: Hosting) {
        if std::mem::replace(&mut self.identity.port, hosting.port) != hosting.port {
            self.identity_file.put(self.identity.clone());
        }
        let code = hosting.invite.to_string();
        self.mode = Mode::Hosting(code.clone());
        self.emit(Event::Invite { code });
        self.emit(Event::Joined);
    }

    fn take_events(&mut self) {
        while let Some(event) = self.current.member.poll_event() {
            self.emit(event);
        }
    }

    fn emit(&mut self, event: Event) {
        match event {
            // A code is a secret, chat is private, and the rest are too many.
            Event::Invite { .. }
            | Event::Chat { .. }
            | Event::State(_)
            | Event::EnemyDied { .. }
            | Event::Reward { .. } => {}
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
