//! A range coder. Each value becomes one of 32 tokens, whose odds its context gives, and a few plain bits.

use super::priors::{self, Context, ODDS_BITS, Odds, TOKENS};

/// The token of a number beyond ±255.
const ESCAPE: usize = TOKENS - 1;
const SMALLEST_RANGE: u64 = 1 << 32;

/// One description of the format drives both directions: a writer returns what it is given, and a reader ignores that
/// and returns what it reads.
pub(super) trait Coder {
    const READS: bool;

    /// `token` is below 32, and is followed by as many bits of `rest` as `bits` gives for it, at most 16.
    fn code(&mut self, context: Context, token: usize, rest: u32, bits: impl Fn(usize) -> u32) -> (usize, u32);

    /// At most 16 bits, all equally likely.
    fn plain(&mut self, value: u32, bits: u32) -> u32;

    #[inline]
    fn token(&mut self, context: Context, token: usize) -> usize {
        self.code(context, token, 0, |_| 0).0
    }

    #[inline]
    fn flag(&mut self, context: Context, flag: bool) -> bool {
        self.token(context, flag.into()) != 0
    }

    /// A token stands for a sign and half an octave of sizes.
    #[inline]
    fn number(&mut self, context: Context, value: i32) -> i32 {
        let bits = |token: usize| if token == ESCAPE { 0 } else { (token as u32).div_ceil(2).max(2) / 2 - 1 };
        let size = value.unsigned_abs();
        let shift = (size | 2).ilog2() - 1;
        let token =
            if size > 255 { ESCAPE } else { (2 * (2 * shift + (size >> shift)) - u32::from(value > 0)) as usize };
        let (token, rest) = self.code(context, token, size & ((1 << bits(token)) - 1), bits);
        if token == ESCAPE {
            return self.large(value);
        }
        if !Self::READS {
            return value;
        }
        let size = ((token as u32).div_ceil(2) - 2 * bits(token)) << bits(token) | rest;
        if token % 2 == 1 { size as i32 } else { -(size as i32) }
    }

    /// Codes `value` as its distance from `expected`.
    #[inline]
    fn near(&mut self, context: Context, value: i32, expected: i32) -> i32 {
        expected.wrapping_add(self.number(context, value.wrapping_sub(expected)))
    }

    #[cold]
    fn large(&mut self, value: i32) -> i32 {
        let size = value.unsigned_abs().max(1);
        let negative = self.plain((value < 0).into(), 1) == 1;
        let width = self.plain(size.ilog2(), 5);
        let low_bits = width.min(16);
        let high_bits = width.saturating_sub(16);
        let low = self.plain(size & ((1 << low_bits) - 1), low_bits);
        let high = self.plain(size >> 16 & ((1 << high_bits) - 1), high_bits);
        let size = (1_u32 << width | high << 16 | low) as i32;
        if negative { size.wrapping_neg() } else { size }
    }
}

pub(super) struct Writer<'a> {
    odds: &'static [Odds],
    bytes: &'a mut Vec<u8>,
    low: u64,
    range: u64,
}

impl<'a> Writer<'a> {
    /// Replaces what `bytes` holds.
    pub(super) fn new(bytes: &'a mut Vec<u8>) -> Self {
        bytes.clear();
        Self { odds: priors::odds(), bytes, low: 0, range: u64::MAX }
    }

    /// A reader supplies zeros after the end, so one more byte is nearly always enough.
    pub(super) fn finish(mut self) {
        let spare = (self.range.ilog2() / 8 * 8).min(56);
        self.advance((1 << spare) - 1);
        self.bytes.extend_from_slice(&(self.low >> spare << spare).to_be_bytes());
        self.bytes.truncate(self.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    }

    #[inline]
    fn advance(&mut self, by: u64) {
        let carry;
        (self.low, carry) = self.low.overflowing_add(by);
        if carry {
            for byte in self.bytes.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
        }
    }

    #[inline]
    fn narrow(&mut self, start: u64, range: u64) {
        self.advance(start);
        self.range = range;
        if range < SMALLEST_RANGE {
            self.bytes.extend_from_slice(&((self.low >> 32) as u32).to_be_bytes());
            self.low <<= 32;
            self.range = range << 32;
        }
    }
}

impl Coder for Writer<'_> {
    const READS: bool = false;

    #[inline]
    fn code(&mut self, context: Context, token: usize, rest: u32, bits: impl Fn(usize) -> u32) -> (usize, u32) {
        let (start, size) = self.odds[context.index()].share(token);
        let unit = self.range >> ODDS_BITS;
        let step = (unit * size) >> bits(token);
        self.narrow(unit * start + step * u64::from(rest), step);
        (token, rest)
    }

    fn plain(&mut self, value: u32, bits: u32) -> u32 {
        let step = self.range >> bits;
        self.narrow(step * u64::from(value), step);
        value
    }
}

/// Any bytes read as something. It tells `note` of each token.
pub(super) struct Reader<'a, F> {
    odds: &'static [Odds],
    unread: &'a [u8],
    /// How far the message lies above the bottom of the range.
    offset: u64,
    range: u64,
    note: F,
}

impl<'a, F> Reader<'a, F> {
    pub(super) fn new(bytes: &'a [u8], note: F) -> Self {
        let mut reader = Self { odds: priors::odds(), unread: bytes, offset: 0, range: u64::MAX, note };
        reader.offset = (reader.word() << 32 | reader.word()).min(u64::MAX - 1);
        reader
    }

    pub(super) fn is_finished(&self) -> bool {
        self.unread.is_empty()
    }

    fn word(&mut self) -> u64 {
        let mut word = [0; 4];
        let (taken, rest) = self.unread.split_at(self.unread.len().min(4));
        word[..taken.len()].copy_from_slice(taken);
        self.unread = rest;
        u32::from_be_bytes(word).into()
    }

    /// Reads `bits` from a range that has just been narrowed to `range`.
    #[inline]
    fn narrow(&mut self, range: u64, bits: u32) -> u32 {
        let step = range >> bits;
        let value = if bits == 0 { 0 } else { (self.offset / step).min((1 << bits) - 1) };
        self.offset = (self.offset - value * step).min(step - 1);
        self.range = step;
        if step < SMALLEST_RANGE {
            self.offset = self.offset << 32 | self.word();
            self.range = step << 32;
        }
        value as u32
    }
}

impl<F: FnMut(Context, usize)> Coder for Reader<'_, F> {
    const READS: bool = true;

    #[inline]
    fn code(&mut self, context: Context, _: usize, _: u32, bits: impl Fn(usize) -> u32) -> (usize, u32) {
        let odds = &self.odds[context.index()];
        let unit = self.range >> ODDS_BITS;
        let token = odds.token_at(self.offset / unit);
        let (start, size) = odds.share(token);
        (self.note)(context, token);
        self.offset -= unit * start;
        (token, self.narrow(unit * size, bits(token)))
    }

    fn plain(&mut self, _: u32, bits: u32) -> u32 {
        self.narrow(self.range, bits)
    }
}
