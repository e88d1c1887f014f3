//! One zone's tick: its head, its settled claims and its lists of actors.

use super::fields::{code_blob, code_count, code_each, instance_fields, instance_from};
use super::priors::{Context, Field};
use super::range::Coder;
use super::row::{self, Kind};
use crate::snapshot::{ActorState, MAX_ACTORS, ZoneHead, ZoneState};
use crate::{ActorId, BootId, ClaimNumber, Epoch, MAX_PARTICIPANTS, ParticipantId, Stamp, WireError};

const HEAD_FIELDS: usize = 7;
/// The settled claims of this many attackers have odds of their own, and the others share them.
const ATTACKER_CONTEXTS: usize = 4;
const SAME_ACTORS: usize = 1;
const THINNED: usize = 2;
/// In place of a number of actors that are gone.
const NEW_ACTOR: i32 = -1;

/// `earlier` has the baseline, which is about `span` milliseconds older, and the baseline of that.
pub(super) fn code_zone(
    coder: &mut impl Coder,
    given: &ZoneState,
    earlier: [Option<&ZoneState>; 2],
    span: i32,
    read: &mut ZoneState,
) -> Result<(), WireError> {
    let empty = ZoneState::default();
    let [base, before] = earlier.map(|zone| zone.unwrap_or(&empty));
    read.at = Stamp(coder.near(Field::Frame.given([4]), given.at.0, base.at.0.wrapping_add(span)));

    let has_news = head_fields(given.head) != head_fields(base.head) || given.settled != base.settled;
    if coder.flag(Field::Frame.given([5]), has_news) {
        read.head = head_from(code_each(coder, head_fields(given.head), head_fields(base.head)))?;
        code_settled(coder, given, base, read)?;
    } else {
        read.head = base.head;
        read.settled.clone_from(&base.settled);
    }
    read.head.checkpoint = code_blob(coder, Field::Frame.given([6]), given.head.checkpoint, base.head.checkpoint)?;

    let earlier = [base, before].map(|zone| List { actors: &zone.enemies, at: zone.at });
    code_actors(coder, Kind::Enemy, List { actors: &given.enemies, at: read.at }, earlier, &mut read.enemies)?;
    let earlier = [base, before].map(|zone| List { actors: &zone.projectiles, at: zone.at });
    let projectiles = List { actors: &given.projectiles, at: read.at };
    code_actors(coder, Kind::Projectile, projectiles, earlier, &mut read.projectiles)
}

/// All but the checkpoint.
fn head_fields(head: ZoneHead) -> [i32; HEAD_FIELDS] {
    let [counter, issuer, serial] = instance_fields(head.instance);
    [counter, issuer, serial, head.epoch.0.into(), head.fighting.into(), head.grip.into(), head.events as i32]
}

fn head_from(fields: [i32; HEAD_FIELDS]) -> Result<ZoneHead, WireError> {
    let [counter, issuer, serial, epoch, fighting, grip, events] = fields;
    let byte = |field: i32| u8::try_from(field).map_err(|_| WireError::Malformed);
    Ok(ZoneHead {
        instance: instance_from([counter, issuer, serial]),
        epoch: Epoch(byte(epoch)?),
        fighting: fighting != 0,
        grip: byte(grip)?,
        checkpoint: Default::default(),
        events: events as u32,
    })
}

fn code_settled(
    coder: &mut impl Coder,
    given: &ZoneState,
    base: &ZoneState,
    read: &mut ZoneState,
) -> Result<(), WireError> {
    let context = Field::Head.given([HEAD_FIELDS + 2 * ATTACKER_CONTEXTS]);
    let count = code_count(coder, context, given.settled.0.len(), base.settled.0.len(), MAX_PARTICIPANTS)?;
    read.settled.0.clear();
    for attacker in ParticipantId::first(count) {
        let field = HEAD_FIELDS + 2 * (attacker.index() % ATTACKER_CONTEXTS);
        let new = given.settled.get(attacker);
        let old = base.settled.get(attacker);
        let boot = coder.near(Field::Head.given([field]), new.boot.0 as i32, old.boot.0 as i32);
        let count = coder.near(Field::Head.given([field + 1]), new.count as i32, old.count as i32);
        read.settled.0.push(ClaimNumber { boot: BootId(boot as u32), count: count as u32 });
    }
    Ok(())
}

/// Actors in the order of their ids, and when they were sampled.
#[derive(Clone, Copy)]
struct List<'a, const N: usize> {
    actors: &'a [ActorState<N>],
    at: Stamp,
}

/// It walks the new list and the baseline's together. `base` and `before` lose the actors that have been passed.
fn code_actors<C: Coder, const N: usize>(
    coder: &mut C,
    kind: Kind,
    given: List<N>,
    [mut base, mut before]: [List<N>; 2],
    read: &mut Vec<ActorState<N>>,
) -> Result<(), WireError> {
    let has_same_actors = given.actors.iter().map(identity).eq(base.actors.iter().map(identity));
    let is_thinned = given.actors.iter().any(|actor| actor.behind != 0);
    let traits = usize::from(has_same_actors) * SAME_ACTORS + usize::from(is_thinned) * THINNED;
    let traits = coder.token(list_context(kind, 0), traits);
    let has_same_actors = traits & SAME_ACTORS != 0;
    let is_thinned = traits & THINNED != 0;
    if is_thinned && !matches!(kind, Kind::Enemy) {
        return Err(WireError::Malformed);
    }
    let count = if has_same_actors {
        base.actors.len()
    } else {
        code_count(coder, list_context(kind, 1), given.actors.len(), base.actors.len(), MAX_ACTORS)?
    };

    let blank = ActorState::default();
    let mut previous = ActorState::default();
    let mut lowest_id = 0_u64;
    read.clear();
    for index in 0..count {
        let actor = given.actors.get(index).unwrap_or(&blank);
        let gone =
            if has_same_actors { 0 } else { coder.number(list_context(kind, 2), gone_before(actor, base.actors)) };
        previous = match usize::try_from(gone) {
            Ok(gone) => {
                let (old, rest) = base.actors.get(gone..).and_then(<[_]>::split_first).ok_or(WireError::Malformed)?;
                base.actors = rest;
                let sampled = old.sampled(base.at);
                if is_thinned && coder.flag(list_context(kind, 3), actor.behind != 0) {
                    let row = row::held(coder, kind, &actor.row, &old.row);
                    ActorState { row, behind: given.at.milliseconds_since(sampled), ..*old }
                } else {
                    let older = ActorState::seek(&mut before.actors, old.id);
                    let older = older.map(|older| (&older.row, older.sampled(before.at)));
                    let row = row::changed(coder, kind, (&actor.row, given.at), (&old.row, sampled), older);
                    ActorState { row, behind: 0, ..*old }
                }
            }
            Err(_) => code_new_actor(coder, kind, actor, &previous, lowest_id)?,
        };
        if u64::from(previous.id.0) < lowest_id {
            return Err(WireError::Malformed);
        }
        lowest_id = u64::from(previous.id.0) + 1;
        if C::READS {
            read.push(previous);
        }
    }
    Ok(())
}

fn code_new_actor<const N: usize>(
    coder: &mut impl Coder,
    kind: Kind,
    given: &ActorState<N>,
    like: &ActorState<N>,
    expected_id: u64,
) -> Result<ActorState<N>, WireError> {
    let id = ActorId(coder.near(list_context(kind, 4), given.id.0 as i32, expected_id as i32) as u32);
    let key = code_blob(coder, list_context(kind, 6), given.key, like.key)?;
    Ok(ActorState { id, key, row: row::fresh(coder, kind, &given.row, &like.row), behind: 0 })
}

fn identity<const N: usize>(actor: &ActorState<N>) -> (ActorId, &[u8]) {
    (actor.id, actor.key.bytes())
}

/// How many of `base` come before `actor`, and so are gone.
fn gone_before<const N: usize>(actor: &ActorState<N>, base: &[ActorState<N>]) -> i32 {
    match base.binary_search_by_key(&actor.id, |old| old.id) {
        Ok(place) if base[place].key == actor.key => place as i32,
        _ => NEW_ACTOR,
    }
}

fn list_context(kind: Kind, part: usize) -> Context {
    Field::List.given([part, usize::from(matches!(kind, Kind::Enemy))])
}
