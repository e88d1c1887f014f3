//! Codes a snapshot as what is new to a receiver who holds its baseline, and the baseline of that.
//!
//! Joining and loss need no special case: they only mean older baselines, or none.
//!
//! One function describes each part of the format for both directions. A writer codes the value that it is `given`. A
//! reader ignores that, and returns what it reads.

mod avatars;
mod fields;
mod priors;
mod range;
mod row;
mod zone;

use std::sync::Arc;

pub(crate) use priors::Context;
#[cfg(test)]
pub(crate) use priors::TEXT as PRIORS;
pub use priors::TokenCounts;

use self::avatars::code_avatars;
use self::fields::code_count;
use self::priors::Field;
use self::range::{Coder, Reader, Writer};
use self::zone::code_zone;
use crate::snapshot::{MAX_LOADED_ZONES, ZonePool, ZoneState};
use crate::{Snapshot, TICK, WireError};

/// What both ends hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Basis<'a> {
    pub(crate) base: Option<&'a Snapshot>,
    /// The baseline of `base`.
    pub(crate) before: Option<&'a Snapshot>,
    /// How many snapshots back `base` is.
    pub(crate) age: u8,
}

impl Basis<'_> {
    /// The milliseconds that have probably passed since `base`.
    fn span(self) -> i32 {
        (TICK * self.age.into()).as_millis() as i32
    }
}

/// Replaces what `bytes` holds. A snapshot that is past a limit is cut short there, and refused by [`decode`].
pub(crate) fn encode(snapshot: &Snapshot, basis: Basis, bytes: &mut Vec<u8>) {
    let mut writer = Writer::new(bytes);
    code_snapshot(&mut writer, snapshot, basis, &mut ZonePool::default()).ok();
    writer.finish();
}

/// `note` is told of each token, for training.
pub(crate) fn decode(
    bytes: &[u8],
    basis: Basis,
    pool: &mut ZonePool,
    note: impl FnMut(Context, usize),
) -> Result<Snapshot, WireError> {
    let mut reader = Reader::new(bytes, note);
    let snapshot = code_snapshot(&mut reader, &Snapshot::default(), basis, pool)?;
    if reader.is_finished() { Ok(snapshot) } else { Err(WireError::Malformed) }
}

/// One zone by itself, for a message.
pub fn encode_zone(zone: &ZoneState) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    code_zone(&mut writer, zone, [None; 2], 0, &mut ZoneState::default()).ok();
    writer.finish();
    bytes
}

pub fn decode_zone(bytes: &[u8]) -> Result<ZoneState, WireError> {
    let mut reader = Reader::new(bytes, |_, _| {});
    let mut zone = ZoneState::default();
    code_zone(&mut reader, &ZoneState::default(), [None; 2], 0, &mut zone)?;
    if reader.is_finished() { Ok(zone) } else { Err(WireError::Malformed) }
}

fn code_snapshot<C: Coder>(
    coder: &mut C,
    given: &Snapshot,
    basis: Basis,
    pool: &mut ZonePool,
) -> Result<Snapshot, WireError> {
    let mut read = Snapshot::default();
    code_avatars(coder, given, basis, &mut read)?;

    let usual = basis.base.map_or(0, |base| base.zones.len());
    let count = code_count(coder, Field::Frame.given([1]), given.zones.len(), usual, MAX_LOADED_ZONES)?;
    for index in 0..count {
        let earlier = [basis.base, basis.before].map(|snapshot| snapshot?.zones.get(index).map(Arc::as_ref));
        if C::READS {
            let mut result = Ok(());
            let zone = pool.fill(|zone| result = code_zone(coder, &ZoneState::default(), earlier, basis.span(), zone));
            result?;
            read.zones.push(zone);
        } else {
            code_zone(coder, &given.zones[index], earlier, basis.span(), &mut ZoneState::default())?;
        }
    }
    Ok(read)
}
