//! One player's side of the engine.

mod cadence;
mod chat;
mod desync;
mod earnings;
mod frame;
mod inbox;
mod journal;
mod leash;
mod mirror;
mod owner;
mod ping;
mod playback;
mod resume;
mod revive;
mod roster;
mod run;
mod scene;
mod spectator;
mod story;
mod town;
mod travel;
mod view;
mod zone;

use std::collections::VecDeque;
use std::sync::Arc;

pub use ping::Ping;
pub use playback::Starvation;
pub use revive::RevivePrompt;

use self::cadence::Cadence;
use self::chat::Chat;
use self::earnings::Earnings;
use self::journal::Journal;
use self::leash::Leash;
use self::playback::Playback;
use self::resume::{Linkage, Recent};
use self::revive::Revival;
use self::roster::Roster;
use self::run::Ballot;
use self::scene::KnownScene;
use self::story::Telling;
use self::town::Editing;
use self::zone::Zone;
use crate::ids::ClaimNumber;
use crate::record::Presence;
use crate::seam::{GameInfo, Loadout, Location, Orders, Report};
use crate::state::AvatarState;
use crate::wire::{self, Channel, Greeting, Hello, Setting, ToHub, TownAct, Way};
use crate::{
    BootId, ChatLine, Event, LoadId, MAX_SEATS, MemberRecord, Name, Packet, PartyRecord, PartySecret, PlayerKey, Route,
    Rules, Ruling, Seat, Share, Time, Travel,
};

#[derive(Clone, Debug)]
pub struct MemberConfig {
    pub game: GameInfo,
    pub key: PlayerKey,
    pub name: Name,
    pub secret: PartySecret,
    pub boot: BootId,
    pub loadout: Loadout,
    /// For a party that this player founds on a server.
    pub rules: Rules,
    /// Takes no seat, and is shown what one player sees.
    pub spectates: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The hub has not answered yet.
    Joining,
    Seated,
    /// The link is over, for this reason. Nothing more will happen.
    Ended(String),
}

/// What a player asks of the party.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Say(ChatLine),
    Rename(Name),
    Propose(Location),
    /// Answers the open proposal. With none open, a yes joins the run that is on.
    Answer(bool),
    Go(Location),
    /// Goes to a friend.
    Visit(Seat),
    /// Only the leader may.
    SetTravel(Travel),
    /// Pings the map: a spot in the player's zone, or else where they stand.
    Ping(Option<glam::Vec3>),
    /// Lets a friend edit the town, or no longer. Only the founder may.
    Allow(Seat, bool),
    /// Asks to be the town's one editor.
    BeginEdit,
    /// Hands in what [`Game::town`](crate::Game::town) gave.
    SaveEdit(Vec<u8>),
    CancelEdit,
    /// Votes to skip the cutscene.
    Skip,
    /// Asks the leader to come.
    Call,
    /// Has every mirror load its zone again. Only the leader may.
    Resync,
    /// Gathers everyone's account, for [`Member::poll_report`].
    Report,
    /// Only the leader may.
    Moderate(Ruling),
}

/// Drive it with [`handle_delivery`](Self::handle_delivery) for all that has arrived, then
/// [`frame`](Self::frame), then drain [`poll_transmit`](Self::poll_transmit) and
/// [`poll_event`](Self::poll_event). It has no timers: its time passes in frames.
pub struct Member {
    config: MemberConfig,
    status: Status,
    route: Route,
    linkage: Linkage,
    last_heard: Time,
    recent: Recent,
    journal: Journal,
    /// A desync may not cause another reload before then.
    next_reload: Time,
    /// How many of `events` the journal has seen.
    noted: usize,
    /// For a spectator, that of the player whom they watch.
    seat: Seat,
    /// Shared, so that a frame can read it while it changes the rest.
    record: Option<Arc<PartyRecord>>,
    roster: Roster,
    chat: Chat,
    earnings: Earnings,
    ballot: Ballot,
    /// Each seat's map ping.
    points: [Option<Ping>; MAX_SEATS],
    /// Who dealt what in the last fight that ended.
    shares: Vec<Share>,
    /// In milliseconds.
    round_trips: [u16; MAX_SEATS],
    channel: Channel,
    puppets: [Playback<AvatarState>; MAX_SEATS],
    /// The zones of the last report.
    zones: Vec<Zone>,
    presence: Presence,
    /// The loadout that was last sent by itself, or in the greeting.
    equipped: Loadout,
    last_avatar: Option<AvatarState>,
    last_claim: ClaimNumber,
    doors: u32,
    /// The load in which the player stood at the last frame.
    first_load: Option<LoadId>,
    /// The same, if it had joined an instance.
    standing: Option<LoadId>,
    /// The player has been told of a pause, and not of its end.
    paused: bool,
    leash: Leash,
    telling: Telling,
    scene: Option<KnownScene>,
    editing: Editing,
    revival: Revival,
    /// An outcome that waits for the deaths before it to happen in this game.
    outcome: Option<Event>,
    report: Report,
    orders: Orders,
    last_frame: Time,
    cadence: Cadence,
    starvation: Starvation,
    transmit: VecDeque<Packet>,
    events: VecDeque<Event>,
}

impl Member {
    /// Starts to join: the greeting is ready to transmit.
    pub fn new(now: Time, config: MemberConfig) -> Self {
        let MemberConfig {
            secret,
            boot,
            loadout,
            rules,
            spectates,
            game: GameInfo { seats, home, retry_after, .. },
            ..
        } = config;
        let setting = Setting { seats: seats.min(MAX_SEATS) as u8, home, retry_after, rules };
        let hello = Hello {
            secret,
            identity: config.game.identity(),
            name: config.name.clone(),
            boot,
            loadout,
            setting,
            spectates,
            resumes: false,
        };
        let mut report = Report::default();
        report.loadout = loadout;
        Self {
            roster: Roster::default(),
            chat: Chat::new(config.key),
            earnings: Earnings::new((!spectates).then_some(config.key)),
            config,
            status: Status::Joining,
            route: Route::default(),
            linkage: Linkage::Linked,
            last_heard: now,
            recent: Recent::default(),
            journal: Journal::default(),
            next_reload: now,
            noted: 0,
            seat: Seat::default(),
            record: None,
            ballot: Ballot::default(),
            points: [None; MAX_SEATS],
            shares: Vec::new(),
            round_trips: [0; MAX_SEATS],
            channel: Channel::default(),
            puppets: Default::default(),
            zones: Vec::new(),
            presence: Presence::default(),
            equipped: loadout,
            last_avatar: None,
            last_claim: ClaimNumber { boot, count: 0 },
            doors: 0,
            first_load: None,
            standing: None,
            paused: false,
            leash: Leash::default(),
            telling: Telling::default(),
            scene: None,
            editing: Editing::default(),
            revival: Revival::default(),
            outcome: None,
            report,
            orders: Orders::default(),
            last_frame: now,
            cadence: Cadence::new(now),
            starvation: Starvation::default(),
            transmit: VecDeque::from([Greeting::Hello(hello).encode()]),
            events: VecDeque::new(),
        }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Whether this player's process runs the hub.
    pub fn hosts(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record.host == self.config.key)
    }

    /// A request that is turned down comes back as [`Event::Error`].
    pub fn request(&mut self, request: Request) {
        match request {
            _ if self.config.spectates => self.request_as_spectator(&request),
            Request::Moderate(ruling) => self.send(&ToHub::Moderate(ruling)),
            Request::Say(text) => {
                let line = self.chat.say(self.last_frame, self.record.as_deref(), text);
                self.send(&line);
            }
            Request::Rename(name) => {
                self.config.name = name.clone();
                self.send(&ToHub::Rename(name));
            }
            Request::Resync => self.send(&ToHub::Resync),
            Request::Report => self.journal.wanted = Some("It was asked for.".into()),
            Request::Propose(location) => self.ballot.wishes.push(location),
            Request::Ping(at) => self.point(at),
            Request::Allow(friend, allowed) => self.allow(friend, allowed),
            Request::BeginEdit => self.send(&ToHub::Town(TownAct::Begin)),
            Request::SaveEdit(bytes) => self.hand_in(bytes),
            Request::CancelEdit => self.send(&ToHub::Town(TownAct::Cancel)),
            Request::Answer(yes) => self.answer(yes),
            Request::Go(location) => self.send_door(location, Way::Asked),
            Request::Visit(friend) => self.visit(friend),
            Request::SetTravel(travel) => self.send(&ToHub::SetTravel(travel)),
            Request::Skip => self.ask_to_skip(),
            Request::Call => self.send(&ToHub::Call),
        }
    }

    /// The player is leaving the party. They are told of any chat that has not arrived.
    pub fn abandon(&mut self) {
        self.chat.give_up(self.last_frame, &mut self.events);
    }

    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.transmit.pop_front()
    }

    /// Takes what it needs of `blanks`, which have room for a datagram each. With those, steady play allocates nothing.
    pub fn stock(&mut self, blanks: impl Iterator<Item = Vec<u8>>) {
        self.channel.stock(blanks);
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.note_events();
        self.noted = self.noted.saturating_sub(1);
        self.events.pop_front()
    }

    fn note_events(&mut self) {
        let noted = std::mem::replace(&mut self.noted, self.events.len());
        self.events.range(noted..).for_each(|event| self.journal.note_event(self.last_frame, event));
    }

    fn send(&mut self, message: &ToHub) {
        self.transmit.push_back(wire::encode(message));
    }

    /// This player's entry in the record, or for a spectator that of the player whom they watch.
    pub fn me(&self) -> Option<&MemberRecord> {
        self.record.as_ref()?.member(self.seat)
    }
}
