//! The player's request to join a party. They play solo until there is a seat, which may take several handshakes.

use std::time::Duration;

use coop_wire::{Packet, PlayerKey, Time};

use super::output::{Outbox, PortId};
use super::port::Port;
use crate::ids::PartySecret;
use crate::member::{Delivery, Route};
use crate::reasons::Ending;
use crate::stored::Contact;

/// For a seat at any hub of the party.
const JOIN_WAIT: Duration = Duration::from_secs(9);

pub(super) struct JoinRequest {
    /// Of the member that is to have the seat.
    port: Port,
    code: PartySecret,
    /// Whom the code names, until they have been greeted.
    named_host: Option<Contact>,
    deadline: Time,
    /// What the player is told if the deadline passes.
    failure: Ending,
}

impl JoinRequest {
    pub(super) fn new(now: Time, port: PortId, code: PartySecret, named_host: Option<Contact>) -> Self {
        Self { port: Port::new(port), code, named_host, deadline: now + JOIN_WAIT, failure: Ending::NobodyAnswered }
    }

    pub(super) fn code(&self) -> PartySecret {
        self.code
    }

    pub(super) fn is_sender(&self, port: PortId, route: Route) -> bool {
        self.port.is_sender(port, route)
    }

    pub(super) fn take_greeting(&mut self, packet: Packet) {
        self.port.take_greeting(packet);
    }

    pub(super) fn greeting(&self, me: PlayerKey) -> Option<Packet> {
        self.port.greeting(me, None)
    }

    /// Returns them once, when there is a greeting to give them.
    pub(super) fn take_named_host(&mut self) -> Option<Contact> {
        self.named_host.take_if(|_| self.port.has_greeted())
    }

    /// The player hears of it only if no seat is found in time.
    pub(super) fn note_failure(&mut self, reason: Ending) {
        self.failure = reason;
    }

    /// The last failure, once the time is up.
    pub(super) fn overdue_failure(&self, now: Time) -> Option<Ending> {
        (now >= self.deadline).then(|| self.failure.clone())
    }

    pub(super) fn fail(self, outbox: &mut Outbox, reason: Ending) {
        self.port.deliver(outbox, Delivery::Closed(reason));
    }

    /// Returns the port of the member, who now has a seat in `party`.
    pub(super) fn succeed(mut self, party: PartySecret) -> Port {
        self.port.greet_with(party);
        self.port
    }
}
