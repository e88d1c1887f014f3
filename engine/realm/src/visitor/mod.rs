//! A player's end of a realm. It talks to their game as a party's member does, over one link at a time.

mod account;
mod cast;
mod commands;
mod context;
mod duel;
mod fight;
mod nodes;
mod outing;
mod party;
mod saves;
mod standing;
mod zone;

use std::time::Duration;

use coop_party::seam::{Command, GameEvent, Location, Orders, Phase, Report};
use coop_party::{
    Contact, Event, Game, LONGEST_FRAME, Member, Request, Seed, Share, State, read_realm_state, read_state,
};
use coop_wire::{Name, Packet, Time, WireError};

use self::account::AccountCopy;
pub use self::account::Lists;
pub use self::commands::{UsageError, no_such_command, parse_command};
use self::context::Context;
pub use self::context::VisitorConfig;
pub use self::duel::{DuelStage, DuelStanding};
use self::nodes::Nodes;
use self::outing::Outing;
pub use self::party::OpenProposal;
use self::party::PartyCopy;
use self::saves::Saves;
pub use self::standing::{Companion, Neighbour, Standing};
use self::zone::{Journey, ZoneStay};
use crate::message::{
    Destination, DuelNews, Emote, FileKind, FromZone, Login, Mate, PartyRequest, Slot, ToNode, ToRealm, ToVisitor,
};
use crate::reasons::Refusal;
use crate::words;

const EMOTE_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq)]
pub enum VisitorStatus {
    /// The realm has not answered on this link yet.
    LoggingIn,
    LoggedIn,
    /// Nothing more will come on this link.
    Refused(Refusal),
}

/// It stays through a lost link.
enum Place {
    /// Before the first login.
    Nowhere,
    Zone(Box<ZoneStay>),
    Outing(Outing),
}

/// Give it what arrives with [`handle_packet`](Self::handle_packet), call [`frame`](Self::frame) once a frame, and drain
/// [`poll_transmit`](Self::poll_transmit) and [`poll_event`](Self::poll_event).
pub struct Visitor {
    cx: Context,
    status: VisitorStatus,
    nodes: Nodes,
    /// Since the last login, links have ended only because the player belongs on another node.
    was_sent: bool,
    account: AccountCopy,
    saves: Saves,
    /// The account as JSON, until it is taken.
    export: Option<Vec<u8>>,
    party: PartyCopy,
    waits_for_a_duel: bool,
    place: Place,
    outings: u32,
    /// Where the plaza is, once the player has been there.
    plaza: Option<Location>,
    seed: Seed,
    /// Those of the last moments, each with when it came.
    emotes: Vec<(Time, Name, Emote)>,
    /// Who dealt what in the last fight that ended.
    shares: Vec<Share>,
    report: Report,
    orders: Orders,
    last_frame: Time,
}

/// The link.
impl Visitor {
    pub const HELP: &str = commands::HELP;

    /// The login is ready to transmit.
    pub fn new(now: Time, config: VisitorConfig) -> Self {
        let mut visitor = Self {
            nodes: Nodes::new(config.nodes.clone()),
            was_sent: false,
            cx: Context::new(now, config),
            status: VisitorStatus::LoggingIn,
            account: AccountCopy::default(),
            saves: Saves::default(),
            export: None,
            party: PartyCopy::default(),
            waits_for_a_duel: false,
            place: Place::Nowhere,
            outings: 0,
            plaza: None,
            seed: Seed::default(),
            emotes: Vec::new(),
            shares: Vec::new(),
            report: Report::default(),
            orders: Orders::default(),
            last_frame: now,
        };
        visitor.handle_new_link();
        visitor
    }

    /// It logs in again, at the [`node`](Self::node) that it then names.
    pub fn handle_new_link(&mut self) {
        let VisitorConfig { game, secret, name, proof, .. } = self.cx.config.clone();
        let mut errand = None;
        if let VisitorStatus::Refused(refusal) = &self.status {
            self.nodes.choose(refusal);
            if let Refusal::Elsewhere(_, given) = refusal {
                errand = Some(given.clone());
            }
        }
        let rewards_heard = self.account.rewards_heard();
        let login = Login { secret, identity: game.identity(), name, proof, rewards_heard, errand };
        self.set_status(VisitorStatus::LoggingIn);
        self.party.forget_invitation();
        self.waits_for_a_duel = false;
        self.cx.outgoing.clear();
        self.cx.outgoing.push_back(login.encode());
    }

    /// Unless the realm has said why.
    pub fn handle_link_loss(&mut self) {
        if !matches!(self.status, VisitorStatus::Refused(_)) {
            self.set_status(VisitorStatus::Refused(Refusal::Silent));
        }
    }

    pub fn handle_packet(&mut self, arrived: Time, packet: &Packet) {
        if matches!(self.status, VisitorStatus::Refused(_)) {
            return;
        }
        self.cx.now = self.cx.now.max(arrived);
        let handled = match packet {
            Packet::Message(bytes) => coop_wire::decode(bytes).and_then(|message| self.handle_message(message)),
            Packet::Datagram(bytes) => self.handle_datagram(arrived, bytes),
        };
        if let Err(error) = handled {
            self.set_status(VisitorStatus::Refused(error.into()));
        }
    }

    pub fn poll_transmit(&mut self) -> Option<Packet> {
        self.cx.outgoing.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.cx.events.pop_front()
    }

    fn set_status(&mut self, status: VisitorStatus) {
        if let VisitorStatus::Refused(refusal) = &status {
            self.was_sent = matches!(refusal, Refusal::Elsewhere(..)) && (self.cx.is_linked || self.was_sent);
        }
        self.cx.is_linked = status == VisitorStatus::LoggedIn;
        self.status = status;
    }

    /// One may overtake the message that begins its leg.
    fn handle_datagram(&mut self, arrived: Time, bytes: &[u8]) -> Result<(), WireError> {
        match (self.cx.leg.unmark(bytes).filter(|_| self.cx.is_linked), &mut self.place) {
            (Some(datagram), Place::Zone(zone)) => zone.handle_datagram(arrived, datagram)?,
            (Some(datagram), Place::Outing(outing)) => outing.handle_packet(arrived, Packet::Datagram(datagram.into())),
            _ => {}
        }
        Ok(())
    }

    fn handle_message(&mut self, message: ToVisitor) -> Result<(), WireError> {
        let cx = &mut self.cx;
        match message {
            ToVisitor::Refused(refusal) => self.set_status(VisitorStatus::Refused(refusal)),
            ToVisitor::LoggedIn(mut welcome) => {
                self.seed = std::mem::take(&mut welcome.seed);
                self.saves.handle_new_login();
                self.saves.handle_character(cx.now, &welcome.character);
                // A move between nodes looks like any other load.
                if !self.was_sent {
                    cx.emit(Event::logged_in(welcome.name.as_str(), welcome.character.description.as_str()));
                }
                self.account.handle_welcome(cx, *welcome);
            }
            ToVisitor::Nodes(live) => self.nodes.follow(live, cx.config.boot.0 as usize),
            ToVisitor::Character(character) => {
                self.saves.handle_character(cx.now, &character);
                self.account.handle_character(character);
            }
            ToVisitor::Paid(rewards, count) => self.account.handle_rewards(cx, rewards, count),
            ToVisitor::Reply(reply) => self.account.handle_reply(cx, reply),
            ToVisitor::File { kind, part, is_last } => match (kind, self.account.handle_part(part, is_last)?) {
                (FileKind::Save, Some(save)) => self.saves.handle_fetched(save),
                (FileKind::Export, Some(json)) => self.export = Some(json),
                (_, None) => {}
            },
            ToVisitor::SaveAnswered(answer) => self.saves.handle_answer(cx, answer),
            ToVisitor::Rejected(rejection) => cx.emit(Event::error(rejection)),

            ToVisitor::Go(leg, destination) => {
                cx.leg = leg;
                self.set_status(VisitorStatus::LoggedIn);
                self.go_to(destination)?;
            }
            ToVisitor::Zone(message) => match (&mut self.place, message) {
                (Place::Zone(zone), message) => zone.handle_message(cx, message)?,
                (Place::Outing(outing), FromZone::Hub(bytes)) => outing.handle_packet(cx.now, Packet::Message(bytes)),
                _ => return Err(WireError::Malformed),
            },
            ToVisitor::Party(view) => self.party.handle_view(cx, view),
            ToVisitor::Invited(name, subject) => self.party.handle_invitation(cx, name, subject),
            ToVisitor::Duel(DuelNews::Queued(waits)) => {
                self.waits_for_a_duel = waits;
                cx.emit(Event::notice(if waits {
                    "You are in the queue for a duel."
                } else {
                    "You are out of the queue."
                }));
            }
            ToVisitor::Duel(DuelNews::Started(opponent)) => cx.emit(Event::duel_started(opponent.as_str())),
            ToVisitor::Duel(DuelNews::Ended(winner)) => cx.emit(Event::duel_ended(winner.as_ref().map(Name::as_str))),

            ToVisitor::Chat { channel, name, text } => {
                cx.emit(Event::realm_chat(channel, name.as_str(), text.as_str()))
            }
            ToVisitor::Emote(name, emote) => {
                cx.emit(Event::emote(name.as_str(), emote.action()));
                self.emotes.retain(|(_, other, _)| *other != name);
                self.emotes.push((cx.now, name, emote));
            }
            ToVisitor::Muted(sanction) => cx.emit(Event::notice(format!("You are {sanction}"))),
            ToVisitor::News(news) => cx.emit(Event::notice(news)),
        }
        Ok(())
    }

    fn go_to(&mut self, destination: Destination) -> Result<(), WireError> {
        let mut journey = Journey::Unordered;
        if let Place::Zone(zone) = &self.place {
            journey = zone.journey_to_a_plaza();
            if let Some(fight) = zone.fight() {
                self.shares = fight.shares().into();
            }
        }
        self.place = match destination {
            Destination::Plaza(entry) => {
                self.plaza = Some(entry.location);
                Place::Zone(ZoneStay::plaza(&self.cx, entry, journey).into())
            }
            Destination::Fight(entry) => Place::Zone(ZoneStay::fight_of(&self.cx, entry)?.into()),
            Destination::Ring(entry, ticket) => Place::Zone(ZoneStay::ring(&self.cx, entry, ticket)?.into()),
            Destination::Outing(alias) => {
                self.outings += 1;
                Place::Outing(Outing::new(&mut self.cx, alias, self.report.loadout, self.outings))
            }
        };
        Ok(())
    }
}

/// What the player asks for. What comes of it arrives as events.
impl Visitor {
    pub fn request(&mut self, request: ToRealm) {
        if !self.cx.is_linked {
            return self.cx.emit(Event::error("That was not sent, as the realm cannot be reached just now."));
        }
        match request {
            ToRealm::Party(PartyRequest::Answer(_)) => self.party.note_answer(),
            ToRealm::Party(PartyRequest::AnswerInvitation(_)) => self.party.forget_invitation(),
            _ => {}
        }
        self.cx.send(&ToNode::Request(request));
    }

    /// One of the game's own, for its next orders.
    pub fn command(&mut self, command: Command) {
        match &mut self.place {
            Place::Outing(outing) => outing.member_mut().request(Request::Command(command)),
            _ => self.orders.commands.push(command),
        }
    }

    /// For the character in play. It is sent until the realm has stored or refused it.
    ///
    /// `goes_on_from` is given the save that it would replace, and says whether the two are of one game.
    pub fn store_save(&mut self, save: Vec<u8>, goes_on_from: impl FnOnce(&[u8]) -> bool) {
        self.saves.store(&mut self.cx, save, goes_on_from);
    }

    /// The game has loaded a save, or begun anew.
    pub fn note_save_loaded(&mut self) {
        self.saves.note_load();
    }

    pub fn character(&self) -> Option<Slot> {
        self.saves.slot()
    }

    /// One that has arrived whole. A character's save comes by itself, when they are put in play.
    pub fn take_file(&mut self, kind: FileKind) -> Option<Vec<u8>> {
        match kind {
            FileKind::Export => self.export.take(),
            FileKind::Save => self.saves.take_fetched(),
        }
    }

    /// The player's seat is not held.
    pub fn log_out(&mut self) {
        self.cx.send(&ToNode::LogOut);
    }

    /// While the players' games run the party's adventure.
    pub fn member_mut(&mut self) -> Option<&mut Member> {
        if let Place::Outing(outing) = &mut self.place { Some(outing.member_mut()) } else { None }
    }
}

/// The game.
impl Visitor {
    /// Asks `game` what it shows and tells it what to do. It does nothing before the first login.
    pub fn frame(&mut self, now: Time, game: &mut dyn Game) {
        let cx = &mut self.cx;
        let dt = (now - std::mem::replace(&mut self.last_frame, now)).min(LONGEST_FRAME);
        cx.now = cx.now.max(now);
        self.emotes.retain(|&(came, ..)| now - came < EMOTE_TIME);
        if cx.is_linked {
            self.saves.send(cx);
        }
        self.party.tell_proposal(cx, game);
        let zone = match &mut self.place {
            Place::Nowhere => return,
            Place::Outing(outing) => return outing.frame(cx, game),
            Place::Zone(zone) => zone,
        };
        self.report.clear();
        game.observe(&mut self.report);
        for event in self.report.events.drain(..) {
            match event {
                GameEvent::Announce(announcement) => cx.emit(Event::Game(announcement)),
                GameEvent::Notice(message) => cx.emit(Event::notice(message)),
                GameEvent::Error(message) => cx.emit(Event::error(message)),
                // Every door of a fight leads out of the run.
                GameEvent::Door(_) if zone.fight().is_some() => {
                    cx.send(&ToNode::Request(ToRealm::Party(PartyRequest::Return)));
                }
                _ => {}
            }
        }
        self.orders.time = now.0;
        self.seed.order(&mut self.orders);
        self.account.order(&mut self.orders);
        zone.frame(cx, dt, self.party.view(), (&mut self.report, &mut self.orders), game);
        game.obey(&self.orders);
        self.orders.commands.clear();
    }
}

/// What can be read.
impl Visitor {
    pub fn status(&self) -> &VisitorStatus {
        &self.status
    }

    /// The one that the link is to.
    pub fn node(&self) -> &Contact {
        self.nodes.current()
    }

    /// How many it knows of.
    pub fn node_count(&self) -> usize {
        self.nodes.count()
    }

    pub fn has_ever_logged_in(&self) -> bool {
        !matches!(self.place, Place::Nowhere)
    }

    /// While the players' games run the party's adventure.
    pub fn member(&self) -> Option<&Member> {
        if let Place::Outing(outing) = &self.place { Some(outing.member()) } else { None }
    }

    /// Whether there is a proposal that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        self.cx.is_linked && self.party.owes_answer(&self.cx.config.name)
    }

    /// An invitation waits while the party votes or has a run to join, so that a yes to friends is never taken for a yes
    /// to a stranger.
    pub fn is_invited(&self) -> bool {
        self.party.invitation(self.cx.now).is_some() && !self.party.awaits_a_yes()
    }

    pub fn standing(&self) -> Standing {
        let view = self.party.view();
        let zone = self.zone();
        let fight = zone.and_then(ZoneStay::fight);
        let shares = fight.map(|fight| fight.shares()).filter(|shares| !shares.is_empty()).unwrap_or(&self.shares);
        Standing {
            name: self.cx.config.name.to_string(),
            instance: zone.map(ZoneStay::instance).unwrap_or_default(),
            round_trip: zone.and_then(ZoneStay::round_trip).unwrap_or_default(),
            own_emote: self.emote_of(&self.cx.config.name),
            neighbours: self.neighbours(),
            lists: self.account.lists().clone(),
            party: self.companions(),
            invitation: self.party.invitation(self.cx.now).map(|(name, subject)| (name.to_string(), subject)),
            duel: zone.and_then(|zone| zone.duel()?.standing(self.cx.now)),
            waits_for_a_duel: self.waits_for_a_duel,
            queued_for: view.queued_for.as_ref().map(ToString::to_string),
            is_posted: view.is_posted,
            proposal: self.party.proposal(&self.cx),
            phase: if view.run.is_some() { Phase::Run } else { Phase::Hideout },
            portals: view.run.and_then(|run| run.portals),
            scaling: fight.map(|fight| fight.status().scaling(&self.cx.config.game)).unwrap_or_default(),
            is_held: self.orders.hold,
            outcome: fight.and_then(|fight| fight.status().zone.outcome),
            revive: fight.and_then(|fight| fight.revive_prompt()),
            shares: shares.into(),
        }
    }

    /// The answer to `/who`.
    pub fn who(&self) -> String {
        let mut names = Vec::from_iter(self.neighbours().into_iter().map(|neighbour| neighbour.name));
        if self.member().is_some() {
            let mates = self.party.view().mates.iter().filter(|mate| mate.on_run && mate.name != self.cx.config.name);
            names.extend(mates.map(|mate| mate.name.to_string()));
        }
        names.sort_unstable();
        let mut text = String::new();
        words::list(&mut text, "Others here", &names).expect("a string takes any text");
        text
    }

    /// The answer to `/state`.
    pub fn state(&self, game: &dyn Game) -> State {
        match self.member() {
            Some(member) => read_state(member, game, |_| None).in_a_realm(),
            None => read_realm_state(self.standing().overview(game), game),
        }
    }

    fn zone(&self) -> Option<&ZoneStay> {
        if let Place::Zone(zone) = &self.place { Some(zone) } else { None }
    }

    fn emote_of(&self, name: &Name) -> Option<&'static str> {
        self.emotes.iter().find(|(_, other, _)| other == name).map(|(.., emote)| emote.action())
    }

    fn neighbours(&self) -> Vec<Neighbour> {
        let others = self.zone().into_iter().flat_map(ZoneStay::others);
        let neighbours = others.map(|(name, seat, body)| Neighbour {
            name: name.to_string(),
            seat,
            distance: body.zip(self.report.avatar).map(|(body, me)| body.pose.position.distance(me.pose.position)),
            emote: self.emote_of(name),
        });
        neighbours.collect()
    }

    /// The player is among them even before the realm has told of their party.
    fn companions(&self) -> Vec<Companion> {
        let view = self.party.view();
        let name = self.cx.config.name.clone();
        let alone =
            [Mate { seat: Default::default(), name, loadout: self.report.loadout, is_online: true, on_run: false }];
        let mates = if view.mates.is_empty() { &alone } else { &view.mates[..] };
        mates.iter().map(|mate| self.companion(mate)).collect()
    }

    fn companion(&self, mate: &Mate) -> Companion {
        let view = self.party.view();
        let is_me = mate.name == self.cx.config.name;
        let here = self.zone().and_then(|zone| {
            let own = is_me.then(|| (&mate.name, Some(zone.own_seat()), self.report.avatar));
            let (_, seat, body) = own.or_else(|| zone.others().find(|(name, ..)| **name == mate.name))?;
            Some((zone.location(), seat, body))
        });
        let elsewhere = if mate.on_run { view.run.map(|run| run.location) } else { self.plaza };
        Companion {
            name: mate.name.to_string(),
            seat_in_party: mate.seat,
            seat: here.and_then(|(_, seat, _)| seat),
            is_me,
            leads: view.leader().is_none_or(|leader| leader.seat == mate.seat),
            is_online: mate.is_online,
            on_run: mate.on_run,
            location: here.map(|(location, ..)| location).or(elsewhere),
            loadout: mate.loadout,
            avatar: here.and_then(|(.., body)| body).unwrap_or_default(),
            answer: view.proposal.as_ref().and_then(|(proposal, _)| proposal.answer_of(mate.seat)),
        }
    }
}
