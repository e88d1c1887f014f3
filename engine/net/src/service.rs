//! What a [`Server`](crate::Server) can run: many parties, or a realm.

use std::net::IpAddr;

use coop_party::{LinkId, Packet, PartyServer, PlayerKey, ServerNote, ServerOutput, Time, WireError};
use coop_realm::{NodeNote, RealmNode};

use crate::Venue;

/// Each method is the one of the same name on [`PartyServer`] or [`RealmNode`].
pub trait Service: Send + 'static {
    /// What its codes lead to.
    const VENUE: Venue;
    type Note;

    /// A caller who comes through a relay has no address.
    fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, address: Option<IpAddr>);
    fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet);
    fn reject(&mut self, now: Time, link: LinkId, error: WireError);
    fn disconnect(&mut self, now: Time, link: LinkId);
    fn poll_timeout(&self) -> Time;
    fn handle_timeout(&mut self, now: Time);
    fn shut_down(&mut self, now: Time);
    fn poll_output(&mut self) -> Option<ServerOutput<Self::Note>>;
}

impl Service for PartyServer {
    const VENUE: Venue = Venue::Party;
    type Note = ServerNote;

    fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, _address: Option<IpAddr>) {
        self.connect(now, link, key);
    }

    fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        self.handle_packet(now, link, packet);
    }

    fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.reject(now, link, error);
    }

    fn disconnect(&mut self, now: Time, link: LinkId) {
        self.disconnect(now, link);
    }

    fn poll_timeout(&self) -> Time {
        self.poll_timeout()
    }

    fn handle_timeout(&mut self, now: Time) {
        self.handle_timeout(now);
    }

    fn shut_down(&mut self, now: Time) {
        self.shut_down(now);
    }

    fn poll_output(&mut self) -> Option<ServerOutput<Self::Note>> {
        self.poll_output()
    }
}

impl Service for RealmNode {
    const VENUE: Venue = Venue::Realm;
    type Note = NodeNote;

    fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, address: Option<IpAddr>) {
        self.connect(now, link, key, address);
    }

    fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        self.handle_packet(now, link, packet);
    }

    fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.reject(now, link, error);
    }

    fn disconnect(&mut self, now: Time, link: LinkId) {
        self.disconnect(now, link);
    }

    fn poll_timeout(&self) -> Time {
        self.poll_timeout()
    }

    fn handle_timeout(&mut self, now: Time) {
        self.handle_timeout(now);
    }

    fn shut_down(&mut self, now: Time) {
        self.shut_down(now);
    }

    fn poll_output(&mut self) -> Option<ServerOutput<Self::Note>> {
        self.poll_output()
    }
}
