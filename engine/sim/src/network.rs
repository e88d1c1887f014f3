//! Connections between processes, as a transport would give them, over paths that can be cut.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_party::{LinkId, Packet, Time};
use fastrand::Rng;

use crate::Conditions;

/// A connection over which nothing gets through for this long ends, and so does a call that nobody answers.
const IDLE: Duration = Duration::from_secs(6);

/// A player's process by its number, or the [`SERVER`].
pub(crate) type Node = usize;
/// Its own link is perfect.
pub(crate) const SERVER: Node = Node::MAX;

/// A process, and its number for a link.
pub(crate) type End = (Node, LinkId);

pub(crate) enum Arrival {
    /// From this process.
    Caller(usize),
    Packet(Packet),
    Closed,
}

/// One direction of a connection.
struct Half {
    peer: End,
    /// When the last message sent on it arrives.
    last_message: Time,
}

/// One direction between two processes.
#[derive(Clone, Copy, Default)]
struct Outage {
    since: Time,
    until: Time,
    /// Datagrams wait too, and all come at once at its end.
    holds: bool,
}

pub(crate) struct Network {
    rng: Rng,
    /// By process.
    pub(crate) conditions: Vec<Conditions>,
    pub(crate) bytes_received: Vec<usize>,
    halves: BTreeMap<End, Half>,
    outages: BTreeMap<(usize, usize), Outage>,
    /// By time of arrival, then by order of sending.
    in_flight: BTreeMap<(Time, u64), (End, Arrival)>,
    serial: u64,
    /// From where to where packets have arrived, since that was last asked.
    paths: BTreeSet<(Node, Node)>,
}

impl Network {
    pub(crate) fn new(rng: Rng) -> Self {
        let (conditions, bytes_received, halves, outages, in_flight) = Default::default();
        Self { rng, conditions, bytes_received, halves, outages, in_flight, serial: 0, paths: BTreeSet::new() }
    }

    pub(crate) fn add(&mut self, conditions: Conditions) {
        self.conditions.push(conditions);
        self.bytes_received.push(0);
    }

    /// `to` is `None` if no such process runs.
    pub(crate) fn dial(&mut self, now: Time, from: End, to: Option<usize>) {
        let clear = |to: usize| now.max(self.outage(from.0, to).until).max(self.outage(to, from.0).until);
        let Some((to, clear)) = to.map(|to| (to, clear(to))).filter(|&(_, clear)| clear < now + IDLE) else {
            return self.put(now + IDLE, from, Arrival::Closed);
        };
        let conditions = self.between(from.0, to);
        let shaken = (0..3).fold(clear, |at, _| conditions.message_arrival(at, &mut self.rng));
        self.serial += 1;
        let to = (to, LinkId(self.serial));
        self.halves.extend([(from, to), (to, from)].map(|(end, peer)| (end, Half { peer, last_message: shaken })));
        self.put(shaken, to, Arrival::Caller(from.0));
    }

    pub(crate) fn send(&mut self, now: Time, from: End, packet: Packet) {
        let Some(to) = self.halves.get(&from).map(|half| half.peer) else {
            return;
        };
        let (Packet::Message(bytes) | Packet::Datagram(bytes)) = &packet;
        if let Some(received) = self.bytes_received.get_mut(to.0) {
            *received += bytes.len();
        }
        let outage = self.outage(from.0, to.0);
        if matches!(packet, Packet::Message(_)) {
            self.put_in_order(now, from, Arrival::Packet(packet));
        } else if now >= outage.until || outage.holds {
            let arrivals = self.between(from.0, to.0).datagram_arrivals(now.max(outage.until), &mut self.rng);
            for at in arrivals.into_iter().flatten() {
                self.put(at, to, Arrival::Packet(packet.clone()));
            }
        }
    }

    pub(crate) fn close(&mut self, now: Time, end: End) {
        self.put_in_order(now, end, Arrival::Closed);
        self.halves.remove(&end);
    }

    /// Cuts the way from one process to another.
    pub(crate) fn cut(&mut self, now: Time, (from, to): (usize, usize), span: Duration, holds: bool) {
        self.outages.retain(|_, outage| now < outage.until);
        let old = self.outage(from, to);
        let outage =
            Outage { since: if now < old.until { old.since } else { now }, until: old.until.max(now + span), holds };
        self.outages.insert((from, to), outage);
        if outage.until - outage.since >= IDLE {
            self.time_out(outage.since + IDLE, |a, b| [(a, b), (b, a)].contains(&(from, to)));
        }
    }

    /// A process has gone. Its peers find out when their transport would, or with `at_once` now.
    pub(crate) fn remove(&mut self, now: Time, process: usize, at_once: bool) {
        self.time_out(if at_once { now } else { now + IDLE }, |a, b| a == process || b == process);
        self.halves.retain(|end, _| end.0 != process);
    }

    /// A new process is on the machine of an `old` one, and is cut off as that is.
    pub(crate) fn inherit_cuts(&mut self, old: Node, new: Node) {
        let renamed = |node| if node == old { new } else { node };
        let cuts = self.outages.iter().filter(|((from, to), _)| *from == old || *to == old);
        let cuts: Vec<_> = cuts.map(|(&(from, to), &outage)| ((renamed(from), renamed(to)), outage)).collect();
        self.outages.extend(cuts);
    }

    /// Whether they have a connection that is open at both ends, and is not cut.
    pub(crate) fn are_linked(&self, now: Time, a: Node, b: Node) -> bool {
        let is_clear = now >= self.outage(a, b).until && now >= self.outage(b, a).until;
        let mut halves = self.halves.iter().filter(|(end, half)| end.0 == a && half.peer.0 == b);
        is_clear && halves.any(|(_, half)| self.halves.contains_key(&half.peer))
    }

    pub(crate) fn take_paths(&mut self) -> BTreeSet<(Node, Node)> {
        std::mem::take(&mut self.paths)
    }

    pub(crate) fn is_cut_off(&self, now: Time, process: usize) -> bool {
        self.outages.iter().any(|(&(from, to), outage)| (from == process || to == process) && now < outage.until)
    }

    pub(crate) fn next_arrival(&self) -> Option<Time> {
        self.in_flight.first_key_value().map(|(&(at, _), _)| at)
    }

    /// What arrives at an end that has been closed is dropped.
    pub(crate) fn receive(&mut self, now: Time) -> Option<(End, Arrival)> {
        loop {
            let (end, arrival) = self.in_flight.first_entry().filter(|first| first.key().0 <= now)?.remove();
            match (&arrival, self.halves.get(&end)) {
                (Arrival::Closed, _) => drop(self.halves.remove(&end)),
                (Arrival::Packet(Packet::Message(_)), Some(half)) => drop(self.paths.insert((half.peer.0, end.0))),
                (_, Some(_)) => {}
                (_, None) => continue,
            }
            return Some((end, arrival));
        }
    }

    fn time_out(&mut self, at: Time, between: impl Fn(usize, usize) -> bool) {
        let ends: Vec<_> =
            self.halves.iter().filter(|(end, half)| between(end.0, half.peer.0)).map(|(&end, _)| end).collect();
        for end in ends {
            self.put(at, end, Arrival::Closed);
        }
    }

    fn put_in_order(&mut self, now: Time, from: End, arrival: Arrival) {
        if let Some(&Half { peer, last_message }) = self.halves.get(&from) {
            let sent = now.max(self.outage(from.0, peer.0).until);
            let last_message = last_message.max(self.between(from.0, peer.0).message_arrival(sent, &mut self.rng));
            self.halves.insert(from, Half { peer, last_message });
            self.put(last_message, peer, arrival);
        }
    }

    fn put(&mut self, at: Time, end: End, arrival: Arrival) {
        self.serial += 1;
        self.in_flight.insert((at, self.serial), (end, arrival));
    }

    fn outage(&self, from: usize, to: usize) -> Outage {
        self.outages.get(&(from, to)).copied().unwrap_or_default()
    }

    fn between(&self, a: usize, b: usize) -> Conditions {
        let of = |node: Node| self.conditions.get(node).copied().unwrap_or_default();
        of(a).worse(of(b))
    }
}
