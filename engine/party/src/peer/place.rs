//! Where this process is in its party, and what goes with that: its member, its hub or its link to another's, and its
//! stored copies. The [`Peer`](super::Peer) decides when to move, and this makes the move.

use coop_ledger::{Revision, WriteError};
use coop_wire::{Packet, PlayerKey, Time};

use super::copies::Copies;
use super::last_hub::LastHub;
use super::output::{Company, Outbox, PeerOutput};
use super::own_hub::{Guests, HubConfigs, OwnHub};
use super::port::Port;
use super::position::Position;
use super::reception::Reception;
use crate::context::HubConfig;
use crate::hub::Hub;
use crate::ids::{LinkId, PartySecret};
use crate::member::{Delivery, LinkLoss};
use crate::message::{PeerStatus, ToHub};
use crate::reasons::Ending;
use crate::record::PartyRecord;
use crate::stored::{Addresses, Contact, Parties, PartyChange, StoredParty};

pub(super) struct Place {
    me: PlayerKey,
    hub_configs: HubConfigs,
    addresses: Option<Addresses>,
    /// The id of the party that `position` is in.
    party: PartySecret,
    pub(super) position: Position,
    pub(super) port: Option<Port>,
    pub(super) last_hub: LastHub,
    pub(super) copies: Copies,
    pub(super) outbox: Outbox,
}

/// Starting, and what can be read.
impl Place {
    /// Solo, in the party that `config` describes.
    pub(super) fn new(now: Time, config: HubConfig, parties: Parties) -> Self {
        let mut place = Self {
            me: config.key,
            party: config.secret,
            copies: Copies::new(parties, config.secret),
            hub_configs: HubConfigs::new(config),
            addresses: None,
            position: Position::Adrift { since: now },
            port: None,
            last_hub: LastHub::default(),
            outbox: Outbox::default(),
        };
        place.go_solo(now);
        place
    }

    pub(super) fn party(&self) -> PartySecret {
        self.party
    }

    pub(super) fn hub(&self) -> Option<&Hub> {
        self.position.hub()
    }

    pub(super) fn addresses(&self) -> Addresses {
        self.addresses.clone().unwrap_or_default()
    }

    /// What the member opens a link with, once it has said so.
    pub(super) fn greeting(&self) -> Option<Packet> {
        self.port.as_ref()?.greeting(self.me, self.record())
    }

    /// Whether all who are linked to this process's hub would get a seat at the other.
    pub(super) fn has_room_at(&self, other: &PeerStatus) -> bool {
        self.position.has_room_at(other, self.hub_configs.seat_count())
    }

    /// The newest that this process has of the party that it is in.
    pub(super) fn record(&self) -> Option<&PartyRecord> {
        self.hub().map(Hub::record).or(self.last_hub.record())
    }

    /// Towards the party that it is in.
    pub(super) fn status(&self, now: Time) -> PeerStatus {
        self.position.status(now, self.me, self.record())
    }

    pub(super) fn company(&self) -> Company {
        let is_there = |key| self.record().is_some_and(|record| record.is_connected(key));
        let mut contacts = self.copies.parties().contacts(self.party);
        contacts.retain(|contact| contact.key != self.me && is_there(contact.key));
        if let Some(host) = self.position.host().filter(|host| contacts.iter().all(|known| known.key != host.key)) {
            contacts.push(host.clone());
        }
        let bans = self.copies.parties().get(self.party).map(StoredParty::bans).unwrap_or_default();
        Company { present: contacts, banned: bans.into_iter().map(|(key, name)| (key, name.clone())).collect() }
    }

    pub(super) fn reception(&self) -> Reception<'_> {
        Reception { party: self.party, copies: &self.copies, position: &self.position, record: self.record() }
    }
}

/// Passing things on, between the member, the hub and the disk.
impl Place {
    pub(super) fn set_addresses(&mut self, now: Time, addresses: Addresses) {
        self.addresses = Some(addresses);
        self.send_addresses(now);
    }

    pub(super) fn deliver(&mut self, delivery: Delivery) {
        if let Some(port) = &self.port {
            port.deliver(&mut self.outbox, delivery);
        }
    }

    pub(super) fn deliver_packet(&mut self, packet: Packet) {
        if let Some(port) = &self.port {
            port.deliver_packet(&mut self.outbox, packet);
        }
    }

    /// While there is no link it is dropped. The member says again on the next link whatever matters.
    pub(super) fn send_to_hub(&mut self, now: Time, packet: Packet) {
        match &mut self.position {
            Position::Hosting(own) => own.handle_member(now, &packet),
            Position::Guest { link, .. } => self.outbox.push(PeerOutput::Send(*link, packet)),
            Position::Adrift { .. } => {}
        }
        self.drain_hub();
    }

    pub(super) fn drain_hub(&mut self) {
        if let Some(own) = self.position.own_hub() {
            own.drain(&mut self.outbox, self.port.as_ref());
            self.copies.follow_hub(&mut self.outbox, own.hub_mut());
        }
    }

    /// Takes the hub's changes to the stored party.
    pub(super) fn merge(&mut self, changes: &[PartyChange]) {
        self.copies.merge(&mut self.outbox, self.party, changes);
    }

    pub(super) fn handle_stored(&mut self, now: Time, revision: Revision, result: Result<(), WriteError>) {
        let succeeded = result.is_ok();
        if let Some(error) = self.copies.handle_stored(result) {
            self.deliver(Delivery::WriteFailed(error));
        }
        if let Some(hub) = self.position.hub_mut() {
            hub.handle_stored(now, revision, succeeded);
        }
        self.drain_hub();
    }

    pub(super) fn link_to_own_hub(&mut self, now: Time) {
        let Some(greeting) = self.greeting() else {
            return;
        };
        if let Some(own) = self.position.own_hub() {
            own.link_member(now, self.outbox.new_link(), self.me);
            self.send_to_hub(now, greeting);
            self.send_addresses(now);
        }
    }

    fn send_addresses(&mut self, now: Time) {
        if let Some(addresses) = self.addresses.clone() {
            self.send_to_hub(now, coop_wire::encode(&ToHub::Reachable(addresses)));
        }
    }
}

/// Moving.
impl Place {
    pub(super) fn go_solo(&mut self, now: Time) {
        self.go_adrift(now, LinkLoss::Lost);
        self.party = self.copies.own_party();
        self.last_hub = LastHub::default();
        let hub = Hub::new(now, self.hub_configs.issue(self.party), self.copies.copy_of(self.party));
        self.position = Position::Hosting(OwnHub::new(hub));
    }

    /// Makes `secret` the player's own party. Go solo afterwards.
    pub(super) fn found_party(&mut self, now: Time, secret: PartySecret) {
        self.wind_up_hub(now);
        self.port = None;
        let seed = self.new_seed();
        self.copies.found_party(secret, seed);
    }

    /// Takes the party over from the hub that has gone.
    pub(super) fn succeed(&mut self, now: Time) {
        let Some(last) = self.last_hub.state().cloned() else {
            return;
        };
        let Some(port) = self.port.as_mut().filter(|port| port.has_greeted()) else {
            return;
        };
        port.reroute(&mut self.outbox);
        let hub = Hub::succeed(now, self.hub_configs.issue(self.party), self.copies.copy_of(self.party), last);
        self.position = Position::Hosting(OwnHub::new(hub));
        self.link_to_own_hub(now);
    }

    pub(super) fn go_adrift(&mut self, now: Time, loss: LinkLoss) {
        if let Position::Guest { link, .. } = self.position {
            self.outbox.close(link);
            self.position = Position::Adrift { since: now };
            self.deliver(Delivery::Adrift(loss));
        }
    }

    /// The `hub` on `link` has given a seat: to the `newcomer` if the player is joining, or else to the present member.
    pub(super) fn become_guest(
        &mut self,
        now: Time,
        link: LinkId,
        hub: Contact,
        record: PartyRecord,
        newcomer: Option<Port>,
    ) {
        if newcomer.is_some() {
            self.wind_up_hub(now);
        }
        // A hub of this process gives way, and sends its guests after this player.
        if let Some(own) = self.position.own_hub() {
            own.give_way(now, hub.clone());
            self.drain_hub();
        }
        if newcomer.is_some() {
            self.deliver(Delivery::Closed(Ending::JoinedAnother));
            self.port = newcomer;
            self.party = record.id;
        } else if let Some(port) = &mut self.port {
            port.reroute(&mut self.outbox);
        }
        self.position = Position::Guest { link, hub: hub.clone(), last_heard: now };

        // A spectator keeps no copy.
        if record.member_with(self.me).is_some() {
            if record.dedicated {
                self.copies.note_server(self.party, hub);
            } else {
                for message in self.copies.offer(self.party) {
                    self.send_to_hub(now, coop_wire::encode(&message));
                }
            }
            self.copies.set_current(&mut self.outbox, Some(self.party));
        }
        self.last_hub = LastHub::new(record);
        self.send_addresses(now);
    }

    /// Tells the party that the player leaves. True if this process's hub goes on, for their solo play.
    pub(super) fn leave(&mut self, now: Time, guests: Guests) -> bool {
        let payment = self.record().and_then(|record| record.payment_by(self.me));
        let mut keeps_hub = false;
        match &mut self.position {
            Position::Hosting(own) => {
                keeps_hub = own.handle_leaving(now, guests) && self.party == self.copies.own_party()
            }
            Position::Guest { .. } => self.send_to_hub(now, coop_wire::encode(&ToHub::Leave)),
            Position::Adrift { .. } => {}
        }
        self.drain_hub();

        if keeps_hub {
            self.forget_current_party();
        } else if let Some(payment) = payment {
            // Walking out of a run is no way to get its price back. The party's bill would come only at the next meeting.
            let seed = self.new_seed();
            self.copies.edit_own_party(seed, |party| party.owe(payment.bill()));
        }
        keeps_hub
    }

    /// There is then no party to rejoin after a crash.
    pub(super) fn forget_current_party(&mut self) {
        self.copies.set_current(&mut self.outbox, None);
    }

    /// The player is to pay for no run that is on. [`Self::leave`] would find its price in the last hub's record.
    pub(super) fn waive_fee(&mut self) {
        self.last_hub = LastHub::default();
        if let Some(hub) = self.position.hub_mut() {
            hub.waive_own_fee();
        }
    }

    /// The player's solo hub is about to be dropped, and not by a crash.
    pub(super) fn wind_up_hub(&mut self, now: Time) {
        if let Some(own) = self.position.own_hub() {
            own.wind_up(now);
        }
        self.drain_hub();
    }

    /// For an edit of a stored party outside any hub.
    fn new_seed(&mut self) -> PartySecret {
        self.hub_configs.issue(self.party).editor_seed()
    }
}
