//! A player's end of a realm. It talks to their game as a party's member does, over one link at a time.

mod commands;
mod plaza;

use std::collections::VecDeque;
use std::time::Duration;

use coop_party::seam::{Avatar, GameEvent, GameInfo, Location, Orders, PartyMember, RealmCharacter, Report};
use coop_party::{Event, Game, PartySecret, Seat, State, read_realm_state};
use coop_wire::{Name, Packet, PlayerKey, Time, WireError};

pub use self::commands::parse_command;
pub use self::plaza::Neighbour;
use self::plaza::PlazaView;
use crate::message::{Character, Login, Proof, Reply, ToRealm, ToVisitor};
use crate::reasons::Refusal;
use crate::words;

const LONGEST_FRAME: Duration = Duration::from_millis(250);
const MAX_EXPORT_BYTES: usize = 2 << 20;
const NO_RUNS: &str = "A realm has only its plaza so far. For a run, leave it and play in a party.";

#[derive(Clone, Debug)]
pub struct VisitorConfig {
    pub game: GameInfo,
    pub key: PlayerKey,
    /// From the realm's code.
    pub secret: PartySecret,
    /// For a new account.
    pub name: Name,
    pub proof: Option<Proof>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum VisitorStatus {
    /// The realm has not answered on this link yet.
    LoggingIn,
    LoggedIn,
    /// Nothing more will come on this link.
    Refused(Refusal),
}

/// Give it what arrives with [`handle_packet`](Self::handle_packet), call [`frame`](Self::frame) once a frame, and drain
/// [`poll_transmit`](Self::poll_transmit) and [`poll_event`](Self::poll_event).
pub struct Visitor {
    config: VisitorConfig,
    status: VisitorStatus,
    /// The account's, once it is known.
    name: Name,
    /// `None` until the first login. It stays through a lost link.
    plaza: Option<PlazaView>,
    was_in_plaza: bool,
    report: Report,
    orders: Orders,
    last_frame: Time,
    outgoing: VecDeque<Packet>,
    events: VecDeque<Event>,
    /// The account as JSON: while it arrives, and then until it is taken.
    export_so_far: Vec<u8>,
    export: Option<Vec<u8>>,
}

/// The link.
impl Visitor {
    pub const HELP: &str = commands::HELP;
    pub const NO_RUNS: &str = NO_RUNS;

    /// The login is ready to transmit.
    pub fn new(now: Time, config: VisitorConfig) -> Self {
        let mut visitor = Self {
            status: VisitorStatus::LoggingIn,
            name: config.name.clone(),
            config,
            plaza: None,
            was_in_plaza: false,
            report: Report::default(),
            orders: Orders::default(),
            last_frame: now,
            outgoing: VecDeque::new(),
            events: VecDeque::new(),
            export_so_far: Vec::new(),
            export: None,
        };
        visitor.handle_new_link();
        visitor
    }

    /// It logs in again.
    pub fn handle_new_link(&mut self) {
        let VisitorConfig { game, secret, name, proof, .. } = &self.config;
        let login = Login { secret: *secret, identity: game.identity(), name: name.clone(), proof: proof.clone() };
        self.status = VisitorStatus::LoggingIn;
        self.export_so_far.clear();
        self.outgoing.clear();
        self.outgoing.push_back(login.encode());
    }

    /// Unless the realm has said why.
    pub fn handle_link_loss(&mut self) {
        if !matches!(self.status, VisitorStatus::Refused(_)) {
            self.status = VisitorStatus::Refused(Refusal::Silent);
        }
    }

    pub fn handle_packet(&mut self, arrived: Time, packet: &Packet) {
        let handled = match (packet, &mut self.plaza, &self.status) {
            (_, _, VisitorStatus::Refused(_)) => Ok(()),
            (Packet::Message(bytes), ..) => {
                coop_wire::decode(bytes).map(|message| self.handle_message(arrived, message))
            }
            (Packet::Datagram(bytes), Some(plaza), VisitorStatus::LoggedIn) => plaza.handle_datagram(arrived, bytes),
            // It has overtaken the messages that come before it.
            (Packet::Datagram(_), ..) => Ok::<(), WireError>(()),
        };
        if let Err(error) = handled {
            self.status = VisitorStatus::Refused(Refusal::BadPacket(error));
        }
    }

    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.outgoing.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The answer to [`AccountRequest::Export`](crate::AccountRequest::Export), once.
    pub fn take_export(&mut self) -> Option<Vec<u8>> {
        self.export.take()
    }

    /// What comes of it arrives as events.
    pub fn request(&mut self, request: &ToRealm) {
        if self.status == VisitorStatus::LoggedIn {
            self.outgoing.push_back(coop_wire::encode(request));
        } else {
            self.events.push_back(Event::error("That was not sent, as the realm cannot be reached just now."));
        }
    }

    fn handle_message(&mut self, now: Time, message: ToVisitor) {
        match (message, &mut self.plaza) {
            (ToVisitor::Refused(refusal), _) => self.status = VisitorStatus::Refused(refusal),
            (ToVisitor::LoggedIn { name, character }, _) => {
                // A link code works only once.
                self.config.proof = None;
                self.events.push_back(Event::logged_in(name.as_str(), character.description.as_str()));
                self.name = name;
                self.take_character(character);
            }
            (ToVisitor::Character(character), _) => self.take_character(character),
            (ToVisitor::Plaza { instance, location, me, others }, plaza) => {
                *plaza = Some(PlazaView::new(now, instance, location, me, others));
                self.status = VisitorStatus::LoggedIn;
            }
            (ToVisitor::Present(presence), Some(plaza)) => plaza.handle_presence(presence),
            (ToVisitor::Departed(participant), Some(plaza)) => plaza.handle_departure(participant),
            (ToVisitor::Recall(spot), Some(plaza)) => plaza.handle_recall(spot.into()),
            (ToVisitor::Present(_) | ToVisitor::Departed(_) | ToVisitor::Recall(_), None) => {}
            (ToVisitor::Chat { channel, name, text }, _) => {
                self.events.push_back(Event::realm_chat(channel, name.as_str(), text.as_str()));
            }
            (ToVisitor::Muted(sanction), _) => self.events.push_back(Event::notice(format!("You are {sanction}"))),
            (ToVisitor::Export { .. }, _) if self.export_so_far.len() > MAX_EXPORT_BYTES => {
                self.status = VisitorStatus::Refused(Refusal::BadPacket(WireError::Oversized));
            }
            (ToVisitor::Export { part, is_last }, _) => {
                self.export_so_far.extend(part);
                if is_last {
                    self.export = Some(std::mem::take(&mut self.export_so_far));
                }
            }
            (ToVisitor::Reply(reply @ (Reply::LinkCode(..) | Reply::RecoveryPhrase(_))), _) => {
                self.events.push_back(Event::secret(reply));
            }
            (ToVisitor::Reply(reply), _) => self.events.push_back(Event::notice(reply)),
            (ToVisitor::Rejected(rejection), _) => self.events.push_back(Event::error(rejection)),
        }
    }

    fn take_character(&mut self, character: Character) {
        self.orders.character = Some(RealmCharacter::new(character.profile));
    }
}

/// The game.
impl Visitor {
    /// Asks `game` what it shows and tells it what to do. It does nothing before the first login.
    pub fn frame(&mut self, now: Time, game: &mut dyn Game) {
        let Some(plaza) = &mut self.plaza else {
            return;
        };
        let dt = (now - std::mem::replace(&mut self.last_frame, now)).min(LONGEST_FRAME);
        self.report.clear();
        game.observe(&mut self.report);
        self.events.extend(self.report.events.drain(..).filter_map(news_of));
        let is_in_plaza = plaza.is_loaded_in(&self.report);
        if !std::mem::replace(&mut self.was_in_plaza, is_in_plaza) && is_in_plaza {
            self.events.push_back(Event::zone_entered(game.name_of(plaza.location()).unwrap_or_default()));
        }

        let orders = &mut self.orders;
        orders.time = now.0;
        orders.leads = true;
        orders.founder = true;
        orders.zones.clear();
        orders.puppets.clear();
        orders.companions.clear();
        orders.members.clear();
        orders.members.push(PartyMember::alone(plaza.me(), self.config.key, self.name.as_str(), plaza.location()));
        plaza.order(now, &self.report, orders);
        if self.status == VisitorStatus::LoggedIn {
            plaza.send(now, dt, &self.report, |packet| self.outgoing.push_back(packet));
        }
        game.obey(orders);
    }
}

/// What can be read.
impl Visitor {
    pub fn status(&self) -> &VisitorStatus {
        &self.status
    }

    pub fn has_ever_logged_in(&self) -> bool {
        self.plaza.is_some()
    }

    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// This player's seat in the plaza, where that is, and their body as last reported.
    pub fn me(&self) -> Option<(Seat, Location, Avatar)> {
        let plaza = self.plaza.as_ref()?;
        Some((plaza.me(), plaza.location(), self.report.avatar.unwrap_or_default()))
    }

    pub fn round_trip(&self) -> Duration {
        self.plaza.as_ref().and_then(PlazaView::round_trip).unwrap_or_default()
    }

    pub fn neighbours(&self) -> Vec<Neighbour> {
        self.plaza.iter().flat_map(PlazaView::neighbours).collect()
    }

    /// The answer to `/who`.
    pub fn who(&self) -> String {
        let mut names = Vec::from_iter(self.neighbours().into_iter().map(|neighbour| neighbour.name));
        names.sort_unstable();
        let mut text = String::new();
        words::list(&mut text, "Others in this plaza", &names).expect("a string takes any text");
        text
    }

    /// The answer to `/state`.
    pub fn state(&self, game: &dyn Game) -> State {
        let others = Vec::from_iter(self.neighbours().into_iter().map(|neighbour| (neighbour.seat, neighbour.name)));
        read_realm_state((self.orders.seat, self.name()), &others, game)
    }
}

fn news_of(event: GameEvent) -> Option<Event> {
    match event {
        GameEvent::Announce(announcement) => Some(Event::Game(announcement)),
        GameEvent::Notice(message) => Some(Event::notice(message)),
        GameEvent::Error(message) => Some(Event::error(message)),
        GameEvent::Door(_) | GameEvent::Propose(_) => Some(Event::error(NO_RUNS)),
        _ => None,
    }
}
