//! A snapshot as its surprise to one who holds its baseline, and the baseline of that. Joining and loss only mean older
//! ones, or none.

mod priors;
mod range;
mod row;

use std::sync::Arc;

pub(super) use priors::Context;
#[cfg(test)]
pub(super) use priors::TEXT as PRIORS;
pub use priors::TokenCounts;

use self::priors::Field;
use self::range::{Coder, Reader, Writer};
use self::row::Kind;
use super::WireError;
use crate::ids::{ClaimNumber, Epoch};
use crate::seam::Grip;
use crate::state::{ActorState, AvatarState, MAX_ACTORS, MAX_LOADED_ZONES, Snapshot, ZonePool, ZoneState};
use crate::time::{Stamp, TICK};
use crate::{ActorId, Blob, BootId, InstanceId, MAX_SEATS, Term};

/// What both ends hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Basis<'a> {
    pub(super) base: Option<&'a Snapshot>,
    pub(super) before: Option<&'a Snapshot>,
    /// How many snapshots back `base` is.
    pub(super) age: u8,
}

/// Replaces what `bytes` holds. A snapshot that is past a limit is cut short there, and refused by [`decode`].
pub(super) fn encode(snapshot: &Snapshot, basis: Basis, bytes: &mut Vec<u8>) {
    let mut writer = Writer::new(bytes);
    code_snapshot(&mut writer, snapshot, basis, &mut ZonePool::default()).ok();
    writer.finish();
}

pub(super) fn decode(
    bytes: &[u8],
    basis: Basis,
    pool: &mut ZonePool,
    note: impl FnMut(Context, usize),
) -> Result<Snapshot, WireError> {
    let mut reader = Reader::new(bytes, note);
    let snapshot = code_snapshot(&mut reader, &Snapshot::default(), basis, pool)?;
    reader.is_finished().then_some(snapshot).ok_or(WireError::Malformed)
}

/// One zone by itself, for a message.
pub(crate) fn encode_zone(zone: &ZoneState) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    code_zone(&mut writer, zone, [None; 2], 0, &mut ZoneState::default()).ok();
    writer.finish();
    bytes
}

pub(crate) fn decode_zone(bytes: &[u8]) -> Result<ZoneState, WireError> {
    let (mut reader, mut zone) = (Reader::new(bytes, |_, _| {}), ZoneState::default());
    code_zone(&mut reader, &ZoneState::default(), [None; 2], 0, &mut zone)?;
    reader.is_finished().then_some(zone).ok_or(WireError::Malformed)
}

// Each of these writes `given`, or else reads into what it returns or into `read`.

fn code_snapshot<C: Coder>(
    coder: &mut C,
    given: &Snapshot,
    basis: Basis,
    pool: &mut ZonePool,
) -> Result<Snapshot, WireError> {
    let (mut read, earlier) = (Snapshot::default(), [basis.base, basis.before]);
    let span = (TICK * basis.age.into()).as_millis() as i32;
    let seats =
        |it: &Snapshot| it.avatars.iter().rev().fold(0, |bits, avatar| bits << 1 | usize::from(avatar.is_some()));
    let usual = basis.base.map_or(0, seats);
    let present = coder.token(Field::Frame.given([0]), seats(given) ^ usual) ^ usual;
    for seat in (0..MAX_SEATS).filter(|seat| present >> seat & 1 == 1) {
        let earlier = earlier.map(|it| it?.avatars[seat].as_ref());
        read.avatars[seat] = Some(code_avatar(coder, &given.avatars[seat].unwrap_or_default(), earlier, span));
    }
    let usual = basis.base.map_or(0, |base| base.zones.len());
    let (empty, zones) = (ZoneState::default(), code_count(coder, Field::Frame.given([1]), given.zones.len(), usual));
    for index in 0..zones.filter(|&count| count <= MAX_LOADED_ZONES).ok_or(WireError::Oversized)? {
        let earlier = earlier.map(|it| it?.zones.get(index).map(Arc::as_ref));
        match given.zones.get(index) {
            Some(zone) => code_zone(coder, zone, earlier, span, &mut ZoneState::default())?,
            None => {
                let mut result = Ok(());
                read.zones.push(pool.fill(|zone| result = code_zone(coder, &empty, earlier, span, zone)));
                result?;
            }
        }
    }
    Ok(read)
}

fn code_avatar(
    coder: &mut impl Coder,
    given: &AvatarState,
    [base, before]: [Option<&AvatarState>; 2],
    span: i32,
) -> AvatarState {
    let old = base.copied().unwrap_or_default();
    let at = Stamp(coder.near(Field::Frame.given([2]), given.at.0, old.at.0.wrapping_add(span)));
    let [new, usual] = [given, &old].map(|it| instance_fields(it.instance));
    let instance = instance_from(code_fields(coder, Field::Frame.given([3]), new, usual));
    let row = match base {
        Some(base) => {
            let before = before.map(|it| (&it.row, it.at));
            row::changed(coder, Kind::Avatar, (&given.row, at), (&base.row, base.at), before)
        }
        None => row::fresh(coder, Kind::Avatar, &given.row, &old.row),
    };
    AvatarState { at, instance, row }
}

fn code_zone(
    coder: &mut impl Coder,
    given: &ZoneState,
    earlier: [Option<&ZoneState>; 2],
    span: i32,
    read: &mut ZoneState,
) -> Result<(), WireError> {
    let empty = ZoneState::default();
    let [base, before] = earlier.map(|it| it.unwrap_or(&empty));
    read.at = Stamp(coder.near(Field::Frame.given([4]), given.at.0, base.at.0.wrapping_add(span)));
    let [counter, hub, serial, epoch, fighting, grip, deeds, settled @ ..] =
        code_fields(coder, Field::Frame.given([5]), head_fields(given), head_fields(base));
    (read.instance, read.fighting, read.deeds) = (instance_from([counter, hub, serial]), fighting != 0, deeds as u32);
    read.epoch = Epoch(epoch.try_into().map_err(|_| WireError::Malformed)?);
    read.grip = *[Grip::Loose, Grip::PausesInMenus, Grip::Pinned].get(grip as usize).ok_or(WireError::Malformed)?;
    read.settled = std::array::from_fn(|seat| ClaimNumber {
        boot: BootId(settled[2 * seat] as u32),
        count: settled[2 * seat + 1] as u32,
    });
    read.checkpoint = code_blob(coder, Field::Frame.given([6]), given.checkpoint, base.checkpoint)?;
    let earlier = [base, before].map(|it| (&it.enemies[..], it.at));
    code_actors(coder, Kind::Enemy, (&given.enemies, read.at), earlier, &mut read.enemies)?;
    let earlier = [base, before].map(|it| (&it.projectiles[..], it.at));
    code_actors(coder, Kind::Projectile, (&given.projectiles, read.at), earlier, &mut read.projectiles)
}

/// Actors in the order of their ids, and when they were sampled.
type List<'a, const N: usize> = (&'a [ActorState<N>], Stamp);

fn code_actors<C: Coder, const N: usize>(
    coder: &mut C,
    kind: Kind,
    (given, at): List<N>,
    [(mut bases, base_at), (mut befores, before_at)]: [List<N>; 2],
    read: &mut Vec<ActorState<N>>,
) -> Result<(), WireError> {
    let context = |part| Field::List.given([part, usize::from(matches!(kind, Kind::Enemy))]);
    let same = given.len() == bases.len() && given.iter().zip(bases).all(|(a, b)| a.id == b.id && a.key == b.key);
    let traits = coder.token(context(0), usize::from(same) | usize::from(given.iter().any(|it| it.behind != 0)) << 1);
    let (same, thinned) = (traits & 1 != 0, traits & 2 != 0);
    if thinned && !matches!(kind, Kind::Enemy) {
        return Err(WireError::Malformed);
    }
    let count = if same { Some(bases.len()) } else { code_count(coder, context(1), given.len(), bases.len()) };
    let (blank, mut last, mut least) = (ActorState::default(), ActorState::default(), 0_u64);
    read.clear();
    for index in 0..count.filter(|&count| count <= MAX_ACTORS).ok_or(WireError::Oversized)? {
        let actor = given.get(index).unwrap_or(&blank);
        // How many of the baseline's are gone before this one, or -1 if it is new.
        let place = || bases.binary_search_by_key(&actor.id, |it| it.id).ok().filter(|&it| bases[it].key == actor.key);
        let gone = if same { 0 } else { coder.number(context(2), place().map_or(-1, |place| place as i32)) };
        if let Ok(gone) = usize::try_from(gone) {
            let base;
            (base, bases) = bases.get(gone..).and_then(<[_]>::split_first).ok_or(WireError::Malformed)?;
            let sampled = base.sampled(base_at);
            last = if thinned && coder.flag(context(3), actor.behind != 0) {
                let row = row::held(coder, kind, &actor.row, &base.row);
                ActorState { row, behind: at.milliseconds_since(sampled), ..*base }
            } else {
                let before = ActorState::seek(&mut befores, base.id).map(|it| (&it.row, it.sampled(before_at)));
                let row = row::changed(coder, kind, (&actor.row, at), (&base.row, sampled), before);
                ActorState { row, behind: 0, ..*base }
            };
        } else {
            let id = ActorId(coder.near(context(4), actor.id.0 as i32, least as i32) as u32);
            let key = code_blob(coder, context(6), actor.key, last.key)?;
            last = ActorState { id, key, row: row::fresh(coder, kind, &actor.row, &last.row), behind: 0 };
        }
        if std::mem::replace(&mut least, u64::from(last.id.0) + 1) > last.id.0.into() {
            return Err(WireError::Malformed);
        }
        if C::READS {
            read.push(last);
        }
    }
    Ok(())
}

fn code_count(coder: &mut impl Coder, context: Context, given: usize, usual: usize) -> Option<usize> {
    coder.near(context, given as i32, usual as i32).try_into().ok()
}

/// For values that seldom change.
fn code_fields<const N: usize>(coder: &mut impl Coder, any: Context, given: [i32; N], usual: [i32; N]) -> [i32; N] {
    match coder.flag(any, given != usual) {
        true => std::array::from_fn(|field| coder.near(Field::Head.given([field]), given[field], usual[field])),
        false => usual,
    }
}

fn code_blob<const N: usize>(
    coder: &mut impl Coder,
    any: Context,
    given: Blob<N>,
    usual: Blob<N>,
) -> Result<Blob<N>, WireError> {
    if !coder.flag(any, given != usual) {
        return Ok(usual);
    }
    let (mut buffer, length) = ([0; N], coder.plain(given.bytes().len() as u32, 6));
    let bytes = buffer.get_mut(..length as usize).ok_or(WireError::Oversized)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = coder.plain(given.bytes().get(index).map_or(0, |&byte| byte.into()), 8) as u8;
    }
    Blob::from_slice(bytes).ok_or(WireError::Oversized)
}

fn head_fields(zone: &ZoneState) -> [i32; 7 + 2 * MAX_SEATS] {
    let [counter, hub, serial] = instance_fields(zone.instance);
    let own = [counter, hub, serial, zone.epoch.0.into(), zone.fighting.into(), zone.grip as i32, zone.deeds as i32];
    let settled = zone.settled.map(|number| [number.boot.0 as i32, number.count as i32]);
    std::array::from_fn(|field| own.get(field).copied().unwrap_or_else(|| settled.as_flattened()[field - own.len()]))
}

fn instance_fields(instance: InstanceId) -> [i32; 3] {
    [instance.term.counter, instance.term.hub, instance.serial].map(|field| field as i32)
}

fn instance_from(fields: [i32; 3]) -> InstanceId {
    let [counter, hub, serial] = fields.map(|field| field as u32);
    InstanceId { term: Term { counter, hub }, serial }
}
