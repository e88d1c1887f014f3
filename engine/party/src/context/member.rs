//! What every topic may use at a member.

use std::collections::VecDeque;

use coop_wire::{BootId, Name, Packet, PlayerKey, Time};
use coop_zone::ShareError;

use crate::diagnostics::EventLog;
use crate::event::Event;
use crate::ids::{PartySecret, Seat};
use crate::message::ToHub;
use crate::reasons::{Notice, Rejection};
use crate::record::Rules;
use crate::seam::{GameInfo, Loadout};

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

pub(crate) struct MemberContext {
    /// The time of the latest frame or packet.
    pub(crate) now: Time,
    pub(crate) config: MemberConfig,
    /// For a spectator, that of the player whom they watch.
    pub(crate) seat: Seat,
    pub(crate) log: EventLog,
    /// The mistakes of the game's that the player has been told of.
    reported: Vec<ShareError>,
    transmit: VecDeque<Packet>,
    events: VecDeque<Event>,
}

impl MemberContext {
    pub(crate) fn new(now: Time, config: MemberConfig) -> Self {
        Self {
            now,
            config,
            seat: Seat::default(),
            log: EventLog::default(),
            reported: Vec::new(),
            transmit: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    /// Whether this player sits in `seat`. A spectator sits in none.
    pub(crate) fn is_me(&self, seat: Seat) -> bool {
        seat == self.seat && !self.config.spectates
    }

    pub(crate) fn send(&mut self, message: &ToHub) {
        self.transmit(coop_wire::encode(message));
    }

    pub(crate) fn transmit(&mut self, packet: Packet) {
        self.transmit.push_back(packet);
    }

    /// They were for a link that has ended.
    pub(crate) fn drop_unsent(&mut self) {
        self.transmit.clear();
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.log.note_event(self.now, &event);
        self.events.push_back(event);
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.emit(Event::notice(notice));
    }

    pub(crate) fn reject(&mut self, rejection: Rejection) {
        self.emit(Event::error(rejection));
    }

    /// A game that shares too much usually does so in every frame.
    pub(crate) fn report_once(&mut self, error: ShareError) {
        if !self.reported.contains(&error) {
            self.reported.push(error);
            self.emit(Event::error(error));
        }
    }

    pub(crate) fn poll_transmit(&mut self) -> Option<Packet> {
        self.transmit.pop_front()
    }

    pub(crate) fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}
