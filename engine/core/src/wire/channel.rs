//! One end of a link's state stream: sequence numbers, acknowledgements, baselines and splitting.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{MAX_DATAGRAM_BYTES, Packet, WireError, codec};
use crate::Time;
use crate::state::Snapshot;

const HEADER_BYTES: usize = 8;
/// Enough for the largest snapshot that the limits on zones and actors allow.
const MAX_PARTS: usize = u8::MAX as usize;
/// Snapshots that each end remembers.
const HISTORY: usize = 64;
/// Split snapshots that may be incomplete at once.
const MAX_ASSEMBLIES: usize = 3;
const HEARTBEAT: Duration = Duration::from_millis(250);
/// Ticks for which sending goes on after a change, so that the receiver sees the motion stop.
const LINGER: u8 = 3;
/// In place of a delay: nothing has been received to acknowledge.
const NO_ACK: u8 = u8::MAX;

/// Numbers snapshots. It wraps, so it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Sequence(u16);

impl Sequence {
    fn is_after(self, other: Self) -> bool {
        (self.0.wrapping_sub(other.0) as i16) > 0
    }
}

struct Header {
    sequence: Sequence,
    ack: Sequence,
    /// Milliseconds for which the acknowledged snapshot was held.
    ack_delay: u8,
    /// How many snapshots back the baseline is; 0 for none.
    baseline_age: u8,
    part: u8,
    parts: u8,
}

impl Header {
    fn write(&self) -> [u8; HEADER_BYTES] {
        let ([a, b], [c, d]) = (self.sequence.0.to_le_bytes(), self.ack.0.to_le_bytes());
        [a, b, c, d, self.ack_delay, self.baseline_age, self.part, self.parts]
    }

    fn read(&[a, b, c, d, ack_delay, baseline_age, part, parts]: &[u8; HEADER_BYTES]) -> Self {
        let (sequence, ack) = (Sequence(u16::from_le_bytes([a, b])), Sequence(u16::from_le_bytes([c, d])));
        Self { sequence, ack, ack_delay, baseline_age, part, parts }
    }
}

struct Entry {
    sequence: Sequence,
    at: Time,
    snapshot: Arc<Snapshot>,
}

struct Assembly {
    sequence: Sequence,
    parts: Vec<Option<Vec<u8>>>,
}

#[derive(Default)]
pub(crate) struct Channel {
    next: Sequence,
    sent: VecDeque<Entry>,
    acked: Option<Sequence>,
    received: VecDeque<Entry>,
    assemblies: VecDeque<Assembly>,
    linger: u8,
    /// The peer's state has changed, and it needs a fresh baseline.
    owes_ack: bool,
    round_trip: Option<Duration>,
    /// Snapshots that arrived in time, and those that did not.
    pub(crate) counts: (u64, u64),
}

impl Channel {
    pub(crate) fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// Makes the next tick send, news or not.
    pub(crate) fn insist(&mut self) {
        self.owes_ack = true;
    }

    /// When the newest snapshot arrived.
    pub(crate) fn last_heard(&self) -> Option<Time> {
        self.received.back().map(|entry| entry.at)
    }

    /// Call once a tick. While neither side has anything new, it sends only a heartbeat.
    pub(crate) fn send(&mut self, now: Time, snapshot: Snapshot, mut transmit: impl FnMut(Packet)) {
        let baseline = self.sent.iter().find(|entry| Some(entry.sequence) == self.acked);
        let differs = |entry: Option<&Entry>| entry.is_none_or(|entry| !entry.snapshot.looks_like(&snapshot));
        self.linger = if differs(self.sent.back()) { LINGER } else { self.linger.saturating_sub(1) };
        let due = self.sent.back().is_none_or(|last| now - last.at >= HEARTBEAT);
        if !(due || self.owes_ack || self.linger > 0 || differs(baseline)) {
            return;
        }
        let body = codec::encode(&snapshot, baseline.map_or(&Snapshot::default(), |entry| &entry.snapshot));
        let newest = self.received.back();
        let chunks = body.chunks(MAX_DATAGRAM_BYTES - HEADER_BYTES);
        let mut header = Header {
            sequence: self.next,
            ack: newest.map(|entry| entry.sequence).unwrap_or_default(),
            ack_delay: newest.map_or(NO_ACK, |entry| (now - entry.at).as_millis().min(u128::from(NO_ACK - 1)) as u8),
            baseline_age: baseline.map_or(0, |entry| self.next.0.wrapping_sub(entry.sequence.0) as u8),
            part: 0,
            parts: chunks.len().min(MAX_PARTS) as u8,
        };
        for chunk in chunks.take(MAX_PARTS) {
            transmit(Packet::Datagram([&header.write(), chunk].concat()));
            header.part += 1;
        }
        remember(&mut self.sent, Entry { sequence: self.next, at: now, snapshot: Arc::new(snapshot) });
        self.next.0 = self.next.0.wrapping_add(1);
        self.owes_ack = false;
    }

    /// Returns the snapshot that `datagram` completes, if that is newer than any before.
    pub(crate) fn receive(&mut self, now: Time, datagram: &[u8]) -> Result<Option<Arc<Snapshot>>, WireError> {
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return Err(WireError::Oversized);
        }
        let (header, chunk) = datagram.split_first_chunk().ok_or(WireError::Malformed)?;
        let header = Header::read(header);
        if header.part >= header.parts {
            return Err(WireError::Malformed);
        }
        self.note_ack(now, &header);
        if self.received.back().is_some_and(|newest| !header.sequence.is_after(newest.sequence)) {
            return Ok(None);
        }
        let Some(body) = self.assemble(&header, chunk)? else {
            return Ok(None);
        };
        let wanted = Sequence(header.sequence.0.wrapping_sub(header.baseline_age.into()));
        let snapshot = Arc::new(match self.received.iter().find(|entry| entry.sequence == wanted) {
            _ if header.baseline_age == 0 => codec::decode(&body, &Snapshot::default())?,
            Some(baseline) => codec::decode(&body, &baseline.snapshot)?,
            None => return Err(WireError::Malformed),
        });
        let missed = self.received.back().map_or(0, |last| header.sequence.0.wrapping_sub(last.sequence.0) - 1);
        self.counts = (self.counts.0 + 1, self.counts.1 + u64::from(missed));
        self.owes_ack |= self.received.back().is_none_or(|last| !last.snapshot.looks_like(&snapshot));
        remember(&mut self.received, Entry { sequence: header.sequence, at: now, snapshot: snapshot.clone() });
        Ok(Some(snapshot))
    }

    fn note_ack(&mut self, now: Time, header: &Header) {
        let Some(entry) = self.sent.iter().find(|entry| entry.sequence == header.ack) else {
            return;
        };
        let known = self.sent.iter().any(|entry| Some(entry.sequence) == self.acked);
        if header.ack_delay == NO_ACK || (known && self.acked.is_some_and(|acked| !header.ack.is_after(acked))) {
            return;
        }
        self.acked = Some(header.ack);
        if header.ack_delay < NO_ACK - 1 {
            let sample = (now - entry.at).saturating_sub(Duration::from_millis(header.ack_delay.into()));
            self.round_trip = Some(self.round_trip.map_or(sample, |smooth| (smooth * 7 + sample) / 8));
        }
    }

    fn assemble(&mut self, header: &Header, chunk: &[u8]) -> Result<Option<Vec<u8>>, WireError> {
        if header.parts == 1 {
            return Ok(Some(chunk.to_vec()));
        }
        let index = self.assemblies.iter().position(|it| it.sequence == header.sequence).unwrap_or_else(|| {
            if self.assemblies.len() == MAX_ASSEMBLIES {
                self.assemblies.pop_front();
            }
            self.assemblies.push_back(Assembly { sequence: header.sequence, parts: vec![None; header.parts.into()] });
            self.assemblies.len() - 1
        });
        let parts = &mut self.assemblies[index].parts;
        *parts.get_mut(usize::from(header.part)).ok_or(WireError::Malformed)? = Some(chunk.to_vec());
        if parts.iter().any(Option::is_none) {
            return Ok(None);
        }
        let body = parts.iter().flatten().flatten().copied().collect();
        // Older leftovers go too, or they could meet their number again when it wraps.
        self.assemblies.retain(|it| it.sequence.is_after(header.sequence));
        Ok(Some(body))
    }
}

fn remember(history: &mut VecDeque<Entry>, entry: Entry) {
    if history.len() == HISTORY {
        history.pop_front();
    }
    history.push_back(entry);
}
