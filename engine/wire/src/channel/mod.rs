//! One end of a link's state stream: acknowledgements, and the baselines that they give.

mod congestion;
mod framing;
mod reckoning;
mod triage;

use std::time::Duration;

pub use triage::Interest;

use self::congestion::Congestion;
use self::framing::{Assembler, HEADER_BYTES, Header, MAX_AGE, NO_ACK, Sequence};
use self::reckoning::Reckoning;
use self::triage::Triage;
use crate::codec::{self, Basis, Context};
use crate::snapshot::ZonePool;
use crate::{MAX_DATAGRAM_BYTES, Packet, Snapshot, Time, WireError};

const HEARTBEAT: Duration = Duration::from_millis(250);
/// Ticks for which sending goes on after a change, so that the receiver sees the motion stop.
const LINGER: u8 = 3;
/// When acknowledgements have stopped for so long that no baseline is left, larger snapshots go only at the heartbeat.
/// They cannot be thinned, and would keep full the queue that may be the cause.
const LARGE_BODY: usize = MAX_DATAGRAM_BYTES / 4;
const SPARE_BUFFERS: usize = 4;

struct Entry {
    sequence: Sequence,
    baseline: Option<Sequence>,
    at: Time,
    snapshot: Snapshot,
}

/// The snapshots that may yet be needed, the newest last. Keeping few, in the same few places, is what keeps a server's
/// many parties in the processor's cache.
#[derive(Default)]
struct History(Vec<Entry>);

impl History {
    fn get(&self, sequence: Option<Sequence>) -> Option<&Entry> {
        self.0.iter().find(|entry| Some(entry.sequence) == sequence)
    }

    fn newest(&self) -> Option<&Entry> {
        self.0.last()
    }

    /// A sender forgets what is too old for a header to name. Its receiver goes by the same numbers, so never forgets sooner.
    fn push(&mut self, entry: Entry, oldest_needed: Option<Sequence>) {
        let age = |sequence: Sequence| entry.sequence.0.wrapping_sub(sequence.0);
        let limit = oldest_needed.map_or(u16::MAX, age).min(u16::from(MAX_AGE) - 1);
        while let Some(stale) = self.0.iter().position(|old| age(old.sequence) > limit) {
            self.0.swap_remove(stale);
        }
        self.0.push(entry);
    }
}

/// What an acknowledgement says of a snapshot's way.
#[derive(Clone, Copy)]
pub struct Echo {
    pub sent: Time,
    /// From its arrival to the peer's next tick that sent anything.
    pub held: Duration,
}

/// Of the snapshots that the other end has sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct SnapshotCounts {
    pub received: u64,
    /// Lost, or overtaken by a later one.
    pub missed: u64,
}

#[derive(Default)]
pub struct Channel {
    next: Sequence,
    sent: History,
    acked: Option<Sequence>,
    received: History,
    assembler: Assembler,
    congestion: Congestion,
    triage: Triage,
    reckoning: Reckoning,
    pool: ZonePool,
    body: Vec<u8>,
    spare_buffers: Vec<Vec<u8>>,
    linger: u8,
    /// The peer's state has changed, and it needs a fresh baseline.
    owes_ack: bool,
    round_trip: Option<Duration>,
    echo: Option<Echo>,
    counts: SnapshotCounts,
}

impl Channel {
    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    pub fn counts(&self) -> SnapshotCounts {
        self.counts
    }

    /// Whether the link cannot carry all that it is given.
    pub fn is_congested(&self) -> bool {
        self.congestion.budget().is_some()
    }

    pub fn take_echo(&mut self) -> Option<Echo> {
        self.echo.take()
    }

    /// Makes the next tick send, news or not.
    pub fn insist(&mut self) {
        self.owes_ack = true;
    }

    /// When the newest snapshot arrived.
    pub fn last_heard(&self) -> Option<Time> {
        self.received.newest().map(|entry| entry.at)
    }

    /// The newest snapshot as it travelled, in which some poses may be behind.
    pub(crate) fn last_received(&self) -> Option<&Snapshot> {
        self.received.newest().map(|entry| &entry.snapshot)
    }

    /// Takes what `blanks` has to make datagrams in, so that sending does not allocate.
    pub fn stock(&mut self, blanks: impl Iterator<Item = Vec<u8>>) {
        let wanted = SPARE_BUFFERS - self.spare_buffers.len();
        self.spare_buffers.extend(blanks.take(wanted));
    }

    /// Call once a tick. While neither side has anything new, it sends only a heartbeat.
    pub fn send(&mut self, now: Time, snapshot: Snapshot, interest: &impl Interest, mut transmit: impl FnMut(Packet)) {
        if !self.is_worth_sending(now, &snapshot) {
            return;
        }
        let base = self.sent.get(self.acked);
        let before = self.sent.get(base.and_then(|base| base.baseline));
        let newest = self.received.newest();
        let header = Header {
            sequence: self.next,
            ack: newest.map(|entry| entry.sequence).unwrap_or_default(),
            ack_delay: newest.map_or(NO_ACK, |entry| (now - entry.at).as_millis().min(u128::from(NO_ACK - 1)) as u8),
            baseline_age: base.map_or(0, |entry| self.next.0.wrapping_sub(entry.sequence.0) as u8),
            uses_before: before.is_some(),
        };

        let budgets = [self.congestion.budget(), interest.budget()];
        let budget = budgets.into_iter().flatten().min().map(|budget| budget.saturating_sub(HEADER_BYTES));
        self.body.reserve(MAX_DATAGRAM_BYTES.saturating_sub(self.body.len()));
        let snapshot = self.triage.fit(now, snapshot, basis(&header, base, before), budget, interest, &mut self.body);
        header.write(&self.body, |head, rest| {
            let mut datagram = self.spare_buffers.pop().unwrap_or_else(|| Vec::with_capacity(head.len() + rest.len()));
            datagram.clear();
            datagram.extend_from_slice(head);
            datagram.extend_from_slice(rest);
            transmit(Packet::Datagram(datagram));
        });

        self.congestion.note_sent(HEADER_BYTES + self.body.len());
        let baseline = base.map(|entry| entry.sequence);
        let oldest_needed = before.map(|entry| entry.sequence);
        self.sent.push(Entry { sequence: self.next, baseline, at: now, snapshot }, oldest_needed);
        self.next.0 = self.next.0.wrapping_add(1);
        self.owes_ack = false;
    }

    fn is_worth_sending(&mut self, now: Time, snapshot: &Snapshot) -> bool {
        let differs_from = |entry: Option<&Entry>| entry.is_none_or(|entry| !entry.snapshot.looks_like(snapshot));
        self.linger = if differs_from(self.sent.newest()) { LINGER } else { self.linger.saturating_sub(1) };

        let is_heartbeat_due = self.sent.newest().is_none_or(|last| now - last.at >= HEARTBEAT);
        let base = self.sent.get(self.acked);
        let is_choked = self.acked.is_some() && base.is_none() && self.body.len() > LARGE_BODY;
        let has_news = self.owes_ack || self.linger > 0 || differs_from(base);
        is_heartbeat_due || (has_news && !is_choked)
    }

    /// Returns the snapshot that `datagram` completes, if that is newer than any before.
    pub fn receive(&mut self, now: Time, datagram: &[u8]) -> Result<Option<Snapshot>, WireError> {
        self.receive_noting(now, datagram, |_, _| {})
    }

    /// The same, and tells `note` of each token.
    pub(crate) fn receive_noting(
        &mut self,
        now: Time,
        datagram: &[u8],
        note: impl FnMut(Context, usize),
    ) -> Result<Option<Snapshot>, WireError> {
        let (header, part) = Header::read(datagram)?;
        self.note_ack(now, &header);
        let last = self.received.newest();
        if last.is_some_and(|last| !header.sequence.is_after(last.sequence)) {
            return Ok(None);
        }
        let Some(body) = self.assembler.add(header.sequence, part)? else {
            return Ok(None);
        };
        let baseline =
            (header.baseline_age > 0).then(|| Sequence(header.sequence.0.wrapping_sub(header.baseline_age.into())));
        let base = self.received.get(baseline);
        let before = self.received.get(base.and_then(|base| base.baseline).filter(|_| header.uses_before));
        if (base.is_some(), before.is_some()) != (baseline.is_some(), header.uses_before) {
            return Err(WireError::Malformed);
        }
        let snapshot = codec::decode(body, basis(&header, base, before), &mut self.pool, note)?;
        // The pool's lists are as long as the last zone needed. They must not stay so for the life of the link.
        if last.is_some_and(|last| !last.snapshot.has_same_zones(&snapshot)) {
            self.pool = ZonePool::default();
        }
        let missed = last.map_or(0, |last| header.sequence.0.wrapping_sub(last.sequence.0) - 1);
        self.counts.received += 1;
        self.counts.missed += u64::from(missed);
        self.owes_ack |= last.is_none_or(|last| !last.snapshot.looks_like(&snapshot));
        let earlier = [before, base, last].into_iter().flatten().map(|entry| &entry.snapshot);
        let filled = self.reckoning.fill_in(&snapshot, earlier, &mut self.pool);
        let oldest = before.map(|entry| entry.sequence);
        self.received.push(Entry { sequence: header.sequence, baseline, at: now, snapshot }, oldest);
        Ok(Some(filled))
    }

    fn note_ack(&mut self, now: Time, header: &Header) {
        let Some(entry) = self.sent.get(Some(header.ack)).filter(|_| header.ack_delay != NO_ACK) else {
            return;
        };
        if self.sent.get(self.acked).is_some_and(|acked| !header.ack.is_after(acked.sequence)) {
            return;
        }
        self.acked = Some(header.ack);
        if header.ack_delay < NO_ACK - 1 {
            let held = Duration::from_millis(header.ack_delay.into());
            let sample = (now - entry.at).saturating_sub(held);
            self.round_trip = Some(self.round_trip.map_or(sample, |smooth| (smooth * 7 + sample) / 8));
            self.congestion.note_round_trip(now, sample);
            self.echo = Some(Echo { sent: entry.at, held });
        }
    }
}

fn basis<'a>(header: &Header, base: Option<&'a Entry>, before: Option<&'a Entry>) -> Basis<'a> {
    Basis { base: base.map(|it| &it.snapshot), before: before.map(|it| &it.snapshot), age: header.baseline_age }
}
