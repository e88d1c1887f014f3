//! A star of equal links, and the one queue of all that happens on it.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::{Packet, ParticipantId, TICK, Time};
use fastrand::Rng;

use crate::Conditions;

pub(super) const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// What IP, UDP and QUIC add to a packet, with an acknowledgement riding along.
const PACKET_OVERHEAD: usize = 63;

pub(super) enum Happening {
    /// The host's.
    Tick,
    /// A participant's.
    Frame(ParticipantId),
    ToHost(ParticipantId, Packet),
    ToParticipant(ParticipantId, Packet),
}

#[derive(Clone, Default)]
struct Link {
    bytes_down: usize,
    /// When the last message each way arrives. None overtakes another.
    last_message_down: Time,
    last_message_up: Time,
}

pub(super) struct Network {
    conditions: Conditions,
    links: Vec<Link>,
    /// By when, and then by the order in which they were queued.
    queue: BTreeMap<(Time, u64), Happening>,
    queued: u64,
    rng: Rng,
}

impl Network {
    pub(super) fn new(size: usize, conditions: Conditions, rng: Rng) -> Self {
        let mut network =
            Self { conditions, links: vec![Link::default(); size], queue: BTreeMap::new(), queued: 0, rng };
        network.schedule(Time::default(), Happening::Tick);
        for id in ParticipantId::first(size) {
            let phase = FRAME.mul_f64(network.rng.f64());
            network.schedule(Time(phase), Happening::Frame(id));
        }
        network
    }

    pub(super) fn next_before(&mut self, end: Time) -> Option<(Time, Happening)> {
        let ((now, _), happening) = self.queue.pop_first().filter(|((at, _), _)| *at < end)?;
        match happening {
            Happening::Tick => self.schedule(now + TICK, Happening::Tick),
            Happening::Frame(id) => self.schedule(now + FRAME, Happening::Frame(id)),
            _ => {}
        }
        Some((now, happening))
    }

    pub(super) fn send_up(&mut self, now: Time, from: ParticipantId, packet: Packet) {
        let last_message = &mut self.links[from.index()].last_message_up;
        for at in arrivals(self.conditions, now, &packet, last_message, &mut self.rng) {
            self.schedule(at, Happening::ToHost(from, packet.clone()));
        }
    }

    pub(super) fn send_down(&mut self, now: Time, to: ParticipantId, packet: Packet) {
        let link = &mut self.links[to.index()];
        link.bytes_down += packet.bytes().len() + PACKET_OVERHEAD;
        for at in arrivals(self.conditions, now, &packet, &mut link.last_message_down, &mut self.rng) {
            self.schedule(at, Happening::ToParticipant(to, packet.clone()));
        }
    }

    /// The most that one participant has been sent.
    pub(super) fn most_bytes(&self) -> usize {
        self.links.iter().map(|link| link.bytes_down).max().unwrap_or(0)
    }

    pub(super) fn forget_bytes(&mut self) {
        for link in &mut self.links {
            link.bytes_down = 0;
        }
    }

    fn schedule(&mut self, at: Time, happening: Happening) {
        self.queued += 1;
        self.queue.insert((at, self.queued), happening);
    }
}

fn arrivals(conditions: Conditions, now: Time, packet: &Packet, last_message: &mut Time, rng: &mut Rng) -> Vec<Time> {
    match packet {
        Packet::Datagram(_) => conditions.datagram_arrivals(now, rng).into_iter().flatten().collect(),
        Packet::Message(_) => {
            *last_message = conditions.message_arrival(now, rng).max(*last_message);
            vec![*last_message]
        }
    }
}
