//! A plain bit coder, in which small numbers are short.

use super::WireError;

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    length: usize,
}

impl BitWriter {
    pub(super) fn bit(&mut self, bit: bool) {
        if self.length.is_multiple_of(8) {
            self.bytes.push(0);
        }
        self.bytes[self.length / 8] |= u8::from(bit) << (self.length % 8);
        self.length += 1;
    }

    /// Exponential-Golomb: 0 takes one bit, and each doubling two more.
    pub(super) fn unsigned(&mut self, value: u32) {
        let value = u64::from(value) + 1;
        let width = value.ilog2();
        (0..width).for_each(|_| self.bit(false));
        (0..=width).rev().for_each(|place| self.bit(value >> place & 1 == 1));
    }

    /// Writes `value` as its distance from `base`.
    pub(super) fn delta(&mut self, value: i32, base: i32) {
        let delta = value.wrapping_sub(base);
        self.unsigned(((delta << 1) ^ (delta >> 31)) as u32);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn bit(&mut self) -> Result<bool, WireError> {
        let byte = self.bytes.get(self.position / 8).ok_or(WireError::Malformed)?;
        let bit = byte >> (self.position % 8) & 1 == 1;
        self.position += 1;
        Ok(bit)
    }

    pub(super) fn unsigned(&mut self) -> Result<u32, WireError> {
        let mut width = 0;
        while !self.bit()? {
            width += 1;
            if width > 32 {
                return Err(WireError::Malformed);
            }
        }
        let value = (0..width).try_fold(1_u64, |value, _| Ok(value << 1 | u64::from(self.bit()?)))?;
        u32::try_from(value - 1).map_err(|_| WireError::Malformed)
    }

    /// A number of things, of which the protocol allows `limit`.
    pub(super) fn count(&mut self, limit: usize) -> Result<usize, WireError> {
        Some(self.unsigned()? as usize).filter(|&count| count <= limit).ok_or(WireError::Oversized)
    }

    pub(super) fn delta(&mut self, base: i32) -> Result<i32, WireError> {
        let zigzag = self.unsigned()?;
        Ok(base.wrapping_add((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)))
    }
}
