//! Asking another process's hub for a seat.

use std::time::Duration;

use coop_wire::{Packet, Time};

use super::output::Outbox;
use crate::ids::LinkId;
use crate::message::ToMember;
use crate::reasons::Ending;
use crate::record::PartyRecord;
use crate::stored::Contact;

/// For one hub's answer.
const SEAT_WAIT: Duration = Duration::from_secs(7);
/// More than a hub sends before its record.
const MAX_EARLY_PACKETS: usize = 256;

/// A greeting that has not been answered yet.
pub(super) struct Handshake {
    pub(super) link: LinkId,
    pub(super) hub: Contact,
    /// A code names this process, and nobody has said that it runs a hub now.
    pub(super) is_guess: bool,
    since: Time,
    /// All that has come so far, for the member if it gets the seat.
    early: Vec<Packet>,
}

pub(super) enum Answer {
    Seated(Box<PartyRecord>),
    Refused(Ending),
    /// That process runs no hub, and may know who does.
    Elsewhere(Option<Contact>),
}

impl Handshake {
    pub(super) fn start(now: Time, outbox: &mut Outbox, hub: Contact, greeting: Packet, is_guess: bool) -> Self {
        Self { link: outbox.dial(hub.clone(), greeting), hub, is_guess, since: now, early: Vec::new() }
    }

    pub(super) fn is_overdue(&self, now: Time) -> bool {
        now - self.since >= SEAT_WAIT
    }

    /// Returns the answer, once there is one.
    pub(super) fn handle_packet(&mut self, packet: Packet) -> Option<Answer> {
        let answer = match decode_message(&packet)? {
            ToMember::Record(record) if record.is_sound() => Some(Answer::Seated(record)),
            ToMember::Goodbye(goodbye) => Some(Answer::Refused(Ending::Goodbye(goodbye))),
            ToMember::Incompatible(words) => Some(Answer::Refused(Ending::Incompatible(words))),
            ToMember::Elsewhere(other) => Some(Answer::Elsewhere(other)),
            _ => None,
        };
        if answer.is_some() || self.early.len() < MAX_EARLY_PACKETS {
            self.early.push(packet);
        }
        answer
    }

    pub(super) fn into_early_packets(self) -> Vec<Packet> {
        self.early
    }
}

/// `None` for a datagram, and for bytes that are no message. The member finds those out for itself.
pub(super) fn decode_message(packet: &Packet) -> Option<ToMember> {
    match packet {
        Packet::Message(bytes) => coop_wire::decode(bytes).ok(),
        Packet::Datagram(_) => None,
    }
}
