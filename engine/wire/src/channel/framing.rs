//! A datagram's header, and the parts of a snapshot that is too large for one.

use std::collections::VecDeque;

use crate::{MAX_DATAGRAM_BYTES, WireError};

pub(super) const HEADER_BYTES: usize = 6;
/// The oldest baseline that a header can name.
pub(super) const MAX_AGE: u8 = 0x3F;
/// In place of a delay: nothing has been received to acknowledge.
pub(super) const NO_ACK: u8 = u8::MAX;
const USES_BEFORE: u8 = 0x40;
/// The header goes on with this part's number, and the count of parts.
const SPLIT: u8 = 0x80;
/// Enough for the largest snapshot that the limits on zones and actors allow.
const MAX_PARTS: usize = u8::MAX as usize;
/// Split snapshots that may be incomplete at once.
const MAX_ASSEMBLIES: usize = 3;

/// Numbers snapshots. It wraps, so it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sequence(pub(super) u16);

impl Sequence {
    pub(super) fn is_after(self, other: Self) -> bool {
        (self.0.wrapping_sub(other.0) as i16) > 0
    }
}

pub(super) struct Header {
    pub(super) sequence: Sequence,
    pub(super) ack: Sequence,
    /// Milliseconds for which the acknowledged snapshot was held.
    pub(super) ack_delay: u8,
    /// How many snapshots back the baseline is; 0 for none.
    pub(super) baseline_age: u8,
    /// The baseline's own baseline is used too, and no older snapshot ever will be.
    pub(super) uses_before: bool,
}

/// One datagram's share of a snapshot.
pub(super) struct Part<'a> {
    number: u8,
    of: u8,
    bytes: &'a [u8],
}

impl Header {
    /// Gives `transmit` each datagram, as its header and the rest.
    pub(super) fn write(&self, body: &[u8], mut transmit: impl FnMut(&[u8], &[u8])) {
        let [a, b] = self.sequence.0.to_le_bytes();
        let [c, d] = self.ack.0.to_le_bytes();
        let baseline = self.baseline_age | if self.uses_before { USES_BEFORE } else { 0 };
        if body.len() <= MAX_DATAGRAM_BYTES - HEADER_BYTES {
            return transmit(&[a, b, c, d, self.ack_delay, baseline], body);
        }
        let chunks = body.chunks(MAX_DATAGRAM_BYTES - HEADER_BYTES - 2).take(MAX_PARTS);
        let parts = chunks.len() as u8;
        for (part, chunk) in chunks.enumerate() {
            transmit(&[a, b, c, d, self.ack_delay, baseline | SPLIT, part as u8, parts], chunk);
        }
    }

    pub(super) fn read(datagram: &[u8]) -> Result<(Self, Part<'_>), WireError> {
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return Err(WireError::Oversized);
        }
        let (&[a, b, c, d, ack_delay, baseline], rest) = datagram.split_first_chunk().ok_or(WireError::Malformed)?;
        let part = match *rest {
            _ if baseline & SPLIT == 0 => Part { number: 0, of: 1, bytes: rest },
            [number, of, ref bytes @ ..] if number < of => Part { number, of, bytes },
            _ => return Err(WireError::Malformed),
        };
        let sequence = Sequence(u16::from_le_bytes([a, b]));
        let ack = Sequence(u16::from_le_bytes([c, d]));
        let baseline_age = baseline & MAX_AGE;
        let uses_before = baseline & USES_BEFORE != 0;
        Ok((Self { sequence, ack, ack_delay, baseline_age, uses_before }, part))
    }
}

#[derive(Default)]
pub(super) struct Assembler {
    open: VecDeque<(Sequence, Vec<Option<Vec<u8>>>)>,
    whole: Vec<u8>,
}

impl Assembler {
    /// The body that `part` completes.
    pub(super) fn add<'a>(&'a mut self, sequence: Sequence, part: Part<'a>) -> Result<Option<&'a [u8]>, WireError> {
        // Older leftovers go, or they could meet their number again when it wraps.
        if part.of == 1 {
            self.open.retain(|(it, _)| it.is_after(sequence));
            return Ok(Some(part.bytes));
        }
        let index = self.open.iter().position(|&(it, _)| it == sequence).unwrap_or_else(|| {
            if self.open.len() == MAX_ASSEMBLIES {
                self.open.pop_front();
            }
            self.open.push_back((sequence, vec![None; part.of.into()]));
            self.open.len() - 1
        });
        let parts = &mut self.open[index].1;
        *parts.get_mut(usize::from(part.number)).ok_or(WireError::Malformed)? = Some(part.bytes.to_vec());
        if parts.iter().any(Option::is_none) {
            return Ok(None);
        }
        self.whole.clear();
        for bytes in parts.iter().flatten() {
            self.whole.extend_from_slice(bytes);
        }
        self.open.retain(|(it, _)| it.is_after(sequence));
        Ok(Some(&self.whole))
    }
}
