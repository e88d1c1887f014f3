//! A snapshot as its difference from a baseline. Joining and loss only mean an older one, or an empty one.

use std::sync::Arc;

use super::WireError;
use super::bits::{BitReader, BitWriter};
use crate::ids::{ClaimNumber, Epoch};
use crate::seam::Grip;
use crate::state::{ActorState, AvatarState, MAX_ACTORS, MAX_LOADED_ZONES, Snapshot, ZoneState};
use crate::time::Stamp;
use crate::{ActorId, Blob, BootId, InstanceId, Term};

pub(super) fn encode(snapshot: &Snapshot, baseline: &Snapshot) -> Vec<u8> {
    let mut out = BitWriter::default();
    for (avatar, base) in snapshot.avatars.iter().zip(&baseline.avatars) {
        out.bit(avatar.is_some());
        if let Some(avatar) = avatar {
            let base = base.unwrap_or_default();
            out.delta(avatar.at.0, base.at.0);
            write_row(&mut out, &instance_row(avatar.instance), &instance_row(base.instance));
            write_row(&mut out, &avatar.row, &base.row);
        }
    }
    out.unsigned(snapshot.zones.len() as u32);
    let empty = Arc::default();
    for (index, zone) in snapshot.zones.iter().enumerate() {
        write_zone(&mut out, zone, baseline.zones.get(index).unwrap_or(&empty));
    }
    out.finish()
}

pub(super) fn decode(bytes: &[u8], baseline: &Snapshot) -> Result<Snapshot, WireError> {
    let mut input = BitReader::new(bytes);
    let mut snapshot = Snapshot::default();
    for (avatar, base) in snapshot.avatars.iter_mut().zip(&baseline.avatars) {
        if input.bit()? {
            let base = base.unwrap_or_default();
            *avatar = Some(AvatarState {
                at: Stamp(input.delta(base.at.0)?),
                instance: instance_from(read_row(&mut input, &instance_row(base.instance))?),
                row: read_row(&mut input, &base.row)?,
            });
        }
    }
    let empty = Arc::default();
    for index in 0..input.count(MAX_LOADED_ZONES)? {
        snapshot.zones.push(Arc::new(read_zone(&mut input, baseline.zones.get(index).unwrap_or(&empty))?));
    }
    Ok(snapshot)
}

/// One zone by itself, for a message.
pub(crate) fn encode_zone(zone: &ZoneState) -> Vec<u8> {
    let mut out = BitWriter::default();
    write_zone(&mut out, zone, &ZoneState::default());
    out.finish()
}

pub(crate) fn decode_zone(bytes: &[u8]) -> Result<ZoneState, WireError> {
    read_zone(&mut BitReader::new(bytes), &ZoneState::default())
}

fn write_zone(out: &mut BitWriter, zone: &ZoneState, base: &ZoneState) {
    out.delta(zone.at.0, base.at.0);
    write_row(out, &instance_row(zone.instance), &instance_row(base.instance));
    out.delta(zone.epoch.0.into(), base.epoch.0.into());
    out.bit(zone.fighting);
    out.unsigned(zone.grip as u32);
    out.delta(zone.deeds as i32, base.deeds as i32);
    write_blob(out, zone.checkpoint, base.checkpoint);
    for (&number, &base) in zone.settled.iter().zip(&base.settled) {
        write_row(out, &claim_row(number), &claim_row(base));
    }
    write_actors(out, &zone.enemies, &base.enemies);
    write_actors(out, &zone.projectiles, &base.projectiles);
}

fn read_zone(input: &mut BitReader, base: &ZoneState) -> Result<ZoneState, WireError> {
    let at = Stamp(input.delta(base.at.0)?);
    let instance = instance_from(read_row(input, &instance_row(base.instance))?);
    let epoch = Epoch(u8::try_from(input.delta(base.epoch.0.into())?).map_err(|_| WireError::Malformed)?);
    let (fighting, grip) = (input.bit()?, [Grip::Loose, Grip::PausesInMenus, Grip::Pinned][input.count(2)?]);
    let (deeds, checkpoint) = (input.delta(base.deeds as i32)? as u32, read_blob(input, base.checkpoint)?);
    let mut settled = base.settled;
    for number in &mut settled {
        let [boot, count] = read_row(input, &claim_row(*number))?;
        *number = ClaimNumber { boot: BootId(boot as u32), count: count as u32 };
    }
    let enemies = read_actors(input, &base.enemies)?;
    let projectiles = read_actors(input, &base.projectiles)?;
    Ok(ZoneState { at, instance, epoch, fighting, grip, checkpoint, deeds, settled, enemies, projectiles })
}

/// Ids rise, so each is written as the gap from the one before.
fn write_actors<const N: usize>(out: &mut BitWriter, actors: &[ActorState<N>], baseline: &[ActorState<N>]) {
    out.unsigned(actors.len() as u32);
    let mut least = 0;
    for actor in actors {
        out.unsigned(actor.id.0 - least);
        least = actor.id.0.saturating_add(1);
        let base = ActorState::find(baseline, actor.id).copied().unwrap_or_default();
        write_blob(out, actor.key, base.key);
        write_row(out, &actor.row, &base.row);
    }
}

fn read_actors<const N: usize>(
    input: &mut BitReader,
    baseline: &[ActorState<N>],
) -> Result<Vec<ActorState<N>>, WireError> {
    let mut least = 0_u64;
    let mut actors = Vec::new();
    for _ in 0..input.count(MAX_ACTORS)? {
        let id = ActorId(u32::try_from(least + u64::from(input.unsigned()?)).map_err(|_| WireError::Malformed)?);
        least = u64::from(id.0) + 1;
        let base = ActorState::find(baseline, id).copied().unwrap_or_default();
        actors.push(ActorState { id, key: read_blob(input, base.key)?, row: read_row(input, &base.row)? });
    }
    Ok(actors)
}

fn write_row<const N: usize>(out: &mut BitWriter, row: &[i32; N], base: &[i32; N]) {
    out.bit(row != base);
    if row != base {
        row.iter().zip(base).for_each(|(&value, &base)| out.delta(value, base));
    }
}

fn read_row<const N: usize>(input: &mut BitReader, base: &[i32; N]) -> Result<[i32; N], WireError> {
    let mut row = *base;
    if input.bit()? {
        for value in &mut row {
            *value = input.delta(*value)?;
        }
    }
    Ok(row)
}

fn write_blob<const N: usize>(out: &mut BitWriter, blob: Blob<N>, base: Blob<N>) {
    out.bit(blob != base);
    if blob != base {
        out.unsigned(blob.bytes().len() as u32);
        blob.bytes().iter().for_each(|&byte| out.unsigned(byte.into()));
    }
}

fn read_blob<const N: usize>(input: &mut BitReader, base: Blob<N>) -> Result<Blob<N>, WireError> {
    if !input.bit()? {
        return Ok(base);
    }
    let mut buffer = [0; N];
    let bytes = &mut buffer[..input.count(N)?];
    for byte in bytes.iter_mut() {
        *byte = u8::try_from(input.unsigned()?).map_err(|_| WireError::Malformed)?;
    }
    Blob::from_slice(bytes).ok_or(WireError::Oversized)
}

fn instance_row(instance: InstanceId) -> [i32; 3] {
    [instance.term.counter, instance.term.hub, instance.serial].map(|field| field as i32)
}

fn instance_from(row: [i32; 3]) -> InstanceId {
    let [counter, hub, serial] = row.map(|field| field as u32);
    InstanceId { term: Term { counter, hub }, serial }
}

fn claim_row(number: ClaimNumber) -> [i32; 2] {
    [number.boot.0 as i32, number.count as i32]
}
