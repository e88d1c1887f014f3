//! The peer's side of the way to one member of its process.

use coop_wire::{Packet, PlayerKey};

use super::output::{Outbox, PeerOutput, PortId};
use crate::ids::PartySecret;
use crate::member::{Delivery, Route};
use crate::message::{Greeting, Hello};
use crate::record::PartyRecord;

pub(super) struct Port {
    id: PortId,
    /// The member's first packet, which opens each of its links.
    greeting: Option<Packet>,
    route: Route,
}

impl Port {
    pub(super) fn new(id: PortId) -> Self {
        Self { id, greeting: None, route: Route::default() }
    }

    /// Whether a packet with these is from this member, and for its present link.
    pub(super) fn is_sender(&self, id: PortId, route: Route) -> bool {
        self.id == id && self.route == route
    }

    pub(super) fn has_greeted(&self) -> bool {
        self.greeting.is_some()
    }

    /// Only the first counts.
    pub(super) fn take_greeting(&mut self, packet: Packet) {
        self.greeting.get_or_insert(packet);
    }

    /// A member who has a seat in `record` comes as one who resumes, and by the name that they have now.
    pub(super) fn greeting(&self, me: PlayerKey, record: Option<&PartyRecord>) -> Option<Packet> {
        let seated = record.filter(|record| record.open).and_then(|record| record.member_with(me));
        match (self.players_hello(), seated) {
            (Some(hello), Some(seated)) if seated.boot == hello.boot => {
                Some(Greeting::Hello(Hello { name: seated.name.clone(), resumes: true, ..hello }).encode())
            }
            _ => self.greeting.clone(),
        }
    }

    /// From now on a player greets with the party's id, which no new code takes from them.
    pub(super) fn greet_with(&mut self, id: PartySecret) {
        if let Some(hello) = self.players_hello() {
            self.greeting = Some(Greeting::Hello(Hello { secret: id, ..hello }).encode());
        }
    }

    pub(super) fn deliver(&self, outbox: &mut Outbox, delivery: Delivery) {
        outbox.push(PeerOutput::Deliver(self.id, delivery));
    }

    pub(super) fn deliver_packet(&self, outbox: &mut Outbox, packet: Packet) {
        self.deliver(outbox, Delivery::Packet(self.route, packet));
    }

    /// The member has a new link.
    pub(super) fn reroute(&mut self, outbox: &mut Outbox) {
        self.route.0 += 1;
        self.deliver(outbox, Delivery::Routed(self.route));
    }

    /// `None` for a spectator.
    fn players_hello(&self) -> Option<Hello> {
        match Greeting::decode(self.greeting.as_ref()?.bytes()) {
            Ok(Greeting::Hello(hello)) if !hello.spectates => Some(hello),
            _ => None,
        }
    }
}
