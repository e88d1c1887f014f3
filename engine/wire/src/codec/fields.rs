//! Small values that several parts of a snapshot have.

use super::priors::{Context, Field};
use super::range::Coder;
use crate::{Blob, InstanceId, Term, WireError};

pub(super) fn code_count(
    coder: &mut impl Coder,
    context: Context,
    given: usize,
    usual: usize,
    limit: usize,
) -> Result<usize, WireError> {
    let count = coder.near(context, given as i32, usual as i32);
    usize::try_from(count).ok().filter(|&count| count <= limit).ok_or(WireError::Oversized)
}

/// Each as its distance from the usual one.
pub(super) fn code_each<const N: usize>(coder: &mut impl Coder, given: [i32; N], usual: [i32; N]) -> [i32; N] {
    std::array::from_fn(|field| coder.near(Field::Head.given([field]), given[field], usual[field]))
}

pub(super) fn code_blob<const N: usize>(
    coder: &mut impl Coder,
    is_new: Context,
    given: Blob<N>,
    usual: Blob<N>,
) -> Result<Blob<N>, WireError> {
    if !coder.flag(is_new, given != usual) {
        return Ok(usual);
    }
    let length = coder.plain(given.bytes().len() as u32, 6);
    let mut buffer = [0; N];
    let bytes = buffer.get_mut(..length as usize).ok_or(WireError::Oversized)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        let given = given.bytes().get(index).copied().unwrap_or_default();
        *byte = coder.plain(given.into(), 8) as u8;
    }
    Blob::from_slice(bytes).ok_or(WireError::Oversized)
}

pub(super) fn instance_fields(instance: InstanceId) -> [i32; 3] {
    [instance.term.counter, instance.term.issuer, instance.serial].map(|field| field as i32)
}

pub(super) fn instance_from(fields: [i32; 3]) -> InstanceId {
    let [counter, issuer, serial] = fields.map(|field| field as u32);
    InstanceId { term: Term { counter, issuer }, serial }
}
