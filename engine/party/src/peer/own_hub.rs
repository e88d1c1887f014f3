//! The hub that runs in this process, solo or for others too.

use coop_wire::{BootId, Packet, PlayerKey, Time};

use super::output::{Outbox, PeerOutput, is_own_link};
use super::port::Port;
use crate::context::{HubConfig, HubOutput};
use crate::hub::Hub;
use crate::ids::{LinkId, PartySecret};
use crate::message::PeerStatus;
use crate::stored::Contact;

/// What becomes of the guests of a host who leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guests {
    PlayOn,
    GoHome,
}

pub(super) struct OwnHub {
    hub: Box<Hub>,
    /// That of this process's member, once it has greeted.
    own_link: Option<LinkId>,
}

impl OwnHub {
    pub(super) fn new(hub: Hub) -> Self {
        Self { hub: hub.into(), own_link: None }
    }

    pub(super) fn hub(&self) -> &Hub {
        &self.hub
    }

    pub(super) fn hub_mut(&mut self) -> &mut Hub {
        &mut self.hub
    }

    pub(super) fn status(&self) -> PeerStatus {
        let record = self.hub.record();
        if !record.open {
            return PeerStatus::Absent;
        }
        PeerStatus::Hosting {
            connected: record.connected().count() as u8,
            is_founder: record.founder == record.host,
            seated: record.members.iter().map(|member| member.key).collect(),
        }
    }

    pub(super) fn link_member(&mut self, now: Time, link: LinkId, me: PlayerKey) {
        self.own_link = Some(link);
        self.hub.connect(now, link, me);
    }

    /// As if its link were lost.
    pub(super) fn unlink_member(&mut self, now: Time) {
        if let Some(link) = self.own_link.take() {
            self.hub.disconnect(now, link);
        }
    }

    pub(super) fn handle_member(&mut self, now: Time, packet: &Packet) {
        if let Some(link) = self.own_link {
            self.hub.handle_packet(now, link, packet);
        }
    }

    /// It is about to be dropped, and not by a crash.
    pub(super) fn wind_up(&mut self, now: Time) {
        self.hub.bill_own_player();
        self.hub.prepare_to_stop(now);
    }

    /// Sends its guests to a better hub.
    pub(super) fn give_way(&mut self, now: Time, successor: Contact) {
        self.own_link = None;
        self.hub.stand_down(now, Some(successor));
    }

    /// This process's player leaves. True if the hub is left with that player alone, and so can serve for solo play.
    pub(super) fn handle_leaving(&mut self, now: Time, guests: Guests) -> bool {
        let record = self.hub.record();
        let has_guests = record.connected().any(|member| member.key != record.host);
        if has_guests && guests == Guests::PlayOn {
            self.own_link = None;
            self.hub.dismiss_own_player(now);
            self.hub.stand_down(now, None);
            return false;
        }
        // A founder who never got to open the party has not ended it.
        if record.open {
            self.hub.stop_hosting(now, guests == Guests::GoHome);
        }
        self.hub.prepare_to_stop(now);
        true
    }

    /// Passes on all that the hub has to say.
    pub(super) fn drain(&mut self, outbox: &mut Outbox, port: Option<&Port>) {
        while let Some(output) = self.hub.poll_output() {
            match output {
                HubOutput::Send(link, packet) if Some(link) == self.own_link => {
                    if let Some(port) = port {
                        port.deliver_packet(outbox, packet);
                    }
                }
                // It is for an earlier link of this process's own member, which no transport knows.
                HubOutput::Send(link, _) | HubOutput::Close(link) if is_own_link(link) => {}
                HubOutput::Send(link, packet) => outbox.push(PeerOutput::Send(link, packet)),
                HubOutput::Close(link) => outbox.close(link),
            }
        }
    }
}

/// Gives each hub of this process a boot id of its own, and so a term of its own.
pub(super) struct HubConfigs {
    template: HubConfig,
    issued: u32,
}

impl HubConfigs {
    pub(super) fn new(template: HubConfig) -> Self {
        Self { template, issued: 0 }
    }

    pub(super) fn seat_count(&self) -> usize {
        self.template.game.seat_count()
    }

    pub(super) fn issue(&mut self, party: PartySecret) -> HubConfig {
        self.issued += 1;
        let boot = BootId(self.template.boot.0.wrapping_add(self.issued));
        HubConfig { secret: party, boot, ..self.template.clone() }
    }
}
