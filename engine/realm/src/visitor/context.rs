//! What every part of a visitor may use.

use std::collections::VecDeque;

use coop_party::seam::GameInfo;
use coop_party::{Contact, Event, PartySecret};
use coop_wire::{BootId, Name, Packet, Time};
use coop_zone::ClaimCounter;

use crate::message::{Leg, Proof, ToNode, ToZone};

#[derive(Clone, Debug)]
pub struct VisitorConfig {
    pub game: GameInfo,
    /// Random for each visit.
    pub boot: BootId,
    /// From the realm's code.
    pub secret: PartySecret,
    /// Likewise. There is at least one.
    pub nodes: Vec<Contact>,
    /// For a new account. From the login on it is the account's.
    pub name: Name,
    pub proof: Option<Proof>,
}

pub(super) struct Context {
    /// The time of the latest frame or packet.
    pub(super) now: Time,
    pub(super) config: VisitorConfig,
    pub(super) claims: ClaimCounter,
    pub(super) leg: Leg,
    /// Nothing but the login is sent until the realm has said where to go.
    pub(super) is_linked: bool,
    pub(super) outgoing: VecDeque<Packet>,
    pub(super) events: VecDeque<Event>,
}

impl Context {
    pub(super) fn new(now: Time, config: VisitorConfig) -> Self {
        Self {
            now,
            claims: ClaimCounter::new(config.boot),
            config,
            leg: Leg::default(),
            is_linked: false,
            outgoing: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub(super) fn send(&mut self, message: &ToNode) {
        if self.is_linked {
            self.outgoing.push_back(coop_wire::encode(message));
        }
    }

    pub(super) fn send_to_zone(&mut self, message: ToZone) {
        self.send(&ToNode::Zone(self.leg, message));
    }

    /// For a zone's snapshots, and all that a member sends.
    pub(super) fn send_in_zone(&mut self, packet: Packet) {
        match packet {
            Packet::Message(bytes) => self.send_to_zone(ToZone::Hub(bytes)),
            Packet::Datagram(bytes) if self.is_linked => self.outgoing.push_back(self.leg.mark(bytes)),
            Packet::Datagram(_) => {}
        }
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.events.push_back(event);
    }
}
