//! One end of a link's state stream: acknowledgements, and the baselines that they give.

mod congestion;
mod framing;
mod reckoning;
mod triage;

use std::time::Duration;

pub(crate) use triage::Audience;

use self::congestion::Congestion;
use self::framing::{Assembler, HEADER_BYTES, Header, MAX_AGE, NO_ACK, Sequence};
use self::reckoning::Reckoning;
use self::triage::Triage;
use super::codec::{self, Basis, Context};
use super::{MAX_DATAGRAM_BYTES, Packet, WireError};
use crate::Time;
use crate::state::{Snapshot, ZonePool};

const HEARTBEAT: Duration = Duration::from_millis(250);
/// Ticks for which sending goes on after a change, so that the receiver sees the motion stop.
const LINGER: u8 = 3;
/// However tight the budget, one in this many of the poses that could wait is sent.
const LEAST_SHARE: usize = 32;
/// When acknowledgements have stopped for so long that no baseline is left, larger snapshots go only at the heartbeat.
/// They cannot be thinned, and would keep full the queue that may be the cause.
const LARGE_BODY: usize = MAX_DATAGRAM_BYTES / 4;
const THINNING_TRIES: usize = 3;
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
pub(crate) struct Echo {
    pub(crate) sent: Time,
    /// From its arrival to the peer's next tick that sent anything.
    pub(crate) held: Duration,
}

#[derive(Default)]
pub(crate) struct Channel {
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
    /// Snapshots that arrived in time, and those that did not.
    pub(crate) counts: (u64, u64),
}

impl Channel {
    pub(crate) fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    pub(crate) fn take_echo(&mut self) -> Option<Echo> {
        self.echo.take()
    }

    /// Makes the next tick send, news or not.
    pub(crate) fn insist(&mut self) {
        self.owes_ack = true;
    }

    /// When the newest snapshot arrived.
    pub(crate) fn last_heard(&self) -> Option<Time> {
        self.received.newest().map(|entry| entry.at)
    }

    /// The newest snapshot as it travelled, in which some poses may be behind.
    pub(super) fn last_received(&self) -> Option<&Snapshot> {
        self.received.newest().map(|entry| &entry.snapshot)
    }

    /// Takes what `blanks` has to make datagrams in, so that sending does not allocate.
    pub(crate) fn stock(&mut self, blanks: impl Iterator<Item = Vec<u8>>) {
        let wanted = SPARE_BUFFERS - self.spare_buffers.len();
        self.spare_buffers.extend(blanks.take(wanted));
    }

    /// Call once a tick. While neither side has anything new, it sends only a heartbeat.
    pub(crate) fn send(
        &mut self,
        now: Time,
        snapshot: Snapshot,
        audience: &Audience,
        mut transmit: impl FnMut(Packet),
    ) {
        let base = self.sent.get(self.acked);
        let differs = |entry: Option<&Entry>| entry.is_none_or(|entry| !entry.snapshot.looks_like(&snapshot));
        self.linger = if differs(self.sent.newest()) { LINGER } else { self.linger.saturating_sub(1) };
        let due = self.sent.newest().is_none_or(|last| now - last.at >= HEARTBEAT);
        let is_choked = self.acked.is_some() && base.is_none() && self.body.len() > LARGE_BODY;
        if !due && (is_choked || !(self.owes_ack || self.linger > 0 || differs(base))) {
            return;
        }
        let (before, newest) = (self.sent.get(base.and_then(|base| base.baseline)), self.received.newest());
        let header = Header {
            sequence: self.next,
            ack: newest.map(|entry| entry.sequence).unwrap_or_default(),
            ack_delay: newest.map_or(NO_ACK, |entry| (now - entry.at).as_millis().min(u128::from(NO_ACK - 1)) as u8),
            baseline_age: base.map_or(0, |entry| self.next.0.wrapping_sub(entry.sequence.0) as u8),
            uses_before: before.is_some(),
        };
        let budget = self.congestion.budget().map(|budget| budget - HEADER_BYTES);
        let snapshot = fit(snapshot, basis(&header, base, before), budget, audience, &mut self.triage, &mut self.body);
        header.write(&self.body, |head, rest| {
            let mut datagram = self.spare_buffers.pop().unwrap_or_else(|| Vec::with_capacity(head.len() + rest.len()));
            datagram.clear();
            [head, rest].into_iter().for_each(|bytes| datagram.extend_from_slice(bytes));
            transmit(Packet::Datagram(datagram));
        });
        self.congestion.note_sent(HEADER_BYTES + self.body.len());
        let [baseline, oldest] = [base, before].map(|entry| entry.map(|it| it.sequence));
        self.sent.push(Entry { sequence: self.next, baseline, at: now, snapshot }, oldest);
        self.next.0 = self.next.0.wrapping_add(1);
        self.owes_ack = false;
    }

    /// Returns the snapshot that `datagram` completes, if that is newer than any before.
    pub(crate) fn receive(&mut self, now: Time, datagram: &[u8]) -> Result<Option<Snapshot>, WireError> {
        self.receive_noting(now, datagram, |_, _| {})
    }

    /// The same, and tells `note` of each token.
    pub(super) fn receive_noting(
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
        self.counts = (self.counts.0 + 1, self.counts.1 + u64::from(missed));
        self.owes_ack |= last.is_none_or(|last| !last.snapshot.looks_like(&snapshot));
        let earlier = [before, base, last].into_iter().flatten().map(|entry| &entry.snapshot);
        let (filled, oldest) =
            (self.reckoning.fill_in(&snapshot, earlier, &mut self.pool), before.map(|it| it.sequence));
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

/// Encodes `snapshot` into `body`, thinned if that is over the budget, and returns what was encoded.
fn fit(
    snapshot: Snapshot,
    basis: Basis,
    budget: Option<usize>,
    audience: &Audience,
    triage: &mut Triage,
    body: &mut Vec<u8>,
) -> Snapshot {
    body.reserve(MAX_DATAGRAM_BYTES.saturating_sub(body.len()));
    let mut fitted = snapshot;
    codec::encode(&fitted, basis, body);
    if let Some((budget, base)) = budget.zip(basis.base).filter(|&(budget, _)| body.len() > budget) {
        let (whole, waiting) = (fitted.clone(), triage.rank(&fitted, base, audience));
        let (mut sent, least) = (waiting, waiting.div_ceil(LEAST_SHARE));
        for _ in 0..THINNING_TRIES {
            if body.len() > budget && sent > least {
                sent = (sent * budget * 9 / (body.len() * 10)).max(least);
                fitted = triage.thin(&whole, base, sent);
                codec::encode(&fitted, basis, body);
            }
        }
    }
    triage.note_sent(&fitted);
    fitted
}
