//! All that a process needs around a [`ZoneHost`] to serve a crowd.

use coop_wire::{Channel, InstanceId, Packet, ParticipantId, ParticipantSet, Time};
use coop_zone::{Avatars, Candidate, HostOutput, Recipients, ToHost, ToParticipant, Viewer, ZoneHost, ZoneStatus};

use super::network::Network;
use super::participant::{BodilessOwner, LOAD};

/// 8 kB a second is 266 bytes a tick. A packet's headers take 63 of those, and messages need a few.
const SNAPSHOT_BYTES: usize = 190;

pub(super) struct Host {
    zone: ZoneHost,
    avatars: Avatars,
    /// One for each participant who has a body, by id.
    channels: Vec<Channel>,
    owner: ParticipantId,
    owners_mail: Vec<ToParticipant>,
}

impl Host {
    pub(super) fn new(size: usize, owner: ParticipantId) -> Self {
        Self {
            zone: ZoneHost::new(InstanceId::default(), true),
            avatars: Avatars::default(),
            channels: (0..size).map(|_| Channel::default()).collect(),
            owner,
            owners_mail: Vec::new(),
        }
    }

    pub(super) fn status(&self) -> ZoneStatus {
        self.zone.status()
    }

    pub(super) fn handle_packet(&mut self, now: Time, from: ParticipantId, packet: &Packet, network: &mut Network) {
        match packet {
            Packet::Message(bytes) => self.handle_message(now, from, coop_wire::decode(bytes).expect("all are honest")),
            Packet::Datagram(bytes) => {
                if let Some(snapshot) = self.channels[from.index()].receive(now, bytes).expect("all are honest") {
                    self.avatars.handle_snapshot(from, &snapshot);
                }
            }
        }
        self.send_output(now, network);
    }

    /// The owner is in this process, so nothing between the two is encoded or delayed.
    pub(super) fn run_owner(&mut self, now: Time, owner: &mut BodilessOwner, network: &mut Network) {
        self.zone.choose_owner(now, &[candidate(self.owner, now)]).expect("the owner never stops");
        self.send_output(now, network);
        let (messages, state) = owner.frame(now, self.zone.status(), std::mem::take(&mut self.owners_mail));
        for message in messages {
            self.handle_message(now, self.owner, message);
        }
        if let Some(state) = state {
            self.zone.handle_state(now, self.owner, &state, true);
        }
        self.send_output(now, network);
    }

    pub(super) fn tick(&mut self, now: Time, network: &mut Network) {
        for (id, channel) in ParticipantId::first(self.channels.len()).zip(&mut self.channels) {
            let mut snapshot = self.avatars.snapshot_for(Some(id));
            snapshot.zones.extend(self.zone.state());
            let eyes = self.avatars.position(id).map(|position| (id, position));
            let viewer = Viewer::new(eyes, ParticipantSet::default()).with_budget(SNAPSHOT_BYTES);
            channel.send(now, snapshot, &viewer, |packet| network.send_down(now, id, packet));
        }
    }

    fn handle_message(&mut self, now: Time, from: ParticipantId, message: ToHost) {
        let present = ParticipantId::first(self.channels.len()).collect();
        self.zone.handle_message(&candidate(from, now), message, present).expect("all are honest");
    }

    fn send_output(&mut self, now: Time, network: &mut Network) {
        while let Some(output) = self.zone.poll_output() {
            let HostOutput::Send(recipients, message) = output else {
                continue;
            };
            for id in ParticipantId::first(self.channels.len()).filter(|&id| includes(recipients, id)) {
                network.send_down(now, id, coop_wire::encode(&message));
            }
            if includes(recipients, self.owner) {
                self.owners_mail.push(message);
            }
        }
    }
}

fn candidate(id: ParticipantId, now: Time) -> Candidate {
    Candidate {
        id,
        is_connected: true,
        load: Some(LOAD),
        is_bound_here: true,
        stands_here: true,
        last_heard: Some(now),
        ..Candidate::default()
    }
}

fn includes(recipients: Recipients, id: ParticipantId) -> bool {
    match recipients {
        Recipients::One(one) => id == one,
        Recipients::Everyone => true,
        Recipients::Mirrors { owner } => id != owner,
        Recipients::Among(some) => some.contains(id),
    }
}
