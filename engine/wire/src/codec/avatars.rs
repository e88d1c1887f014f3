//! A snapshot's avatars: who is listed, and then each one's row.

use super::Basis;
use super::fields::{code_each, instance_fields, instance_from};
use super::priors::Field;
use super::range::Coder;
use super::row::{self, Kind};
use crate::snapshot::AvatarState;
use crate::{MAX_PARTICIPANTS, ParticipantId, ParticipantSet, Snapshot, Stamp, WireError};

const OTHERS_LISTED: usize = 1;
const PARTIAL: usize = 2;
/// A run's length is coded as this many low bits, after the rest in unary.
const RUN_BITS: u32 = 3;

pub(super) fn code_avatars<C: Coder>(
    coder: &mut C,
    given: &Snapshot,
    basis: Basis,
    read: &mut Snapshot,
) -> Result<(), WireError> {
    let usual = basis.base.map(participants_of).unwrap_or_default();
    let mut toggled = participants_of(given).symmetric_difference(usual);
    let traits = usize::from(!toggled.is_empty()) * OTHERS_LISTED + usize::from(given.is_partial) * PARTIAL;
    let traits = coder.token(Field::Frame.given([0]), traits);
    toggled = if traits & OTHERS_LISTED != 0 { code_set(coder, toggled) } else { ParticipantSet::default() };
    read.is_partial = traits & PARTIAL != 0;

    let mut previous = AvatarState::default();
    // In a partial snapshot: how many more are exactly as in the baseline. `None` between two runs.
    let mut unchanged = None;
    for (index, participant) in usual.symmetric_difference(toggled).iter().enumerate() {
        let base = basis.base.and_then(|base| base.avatar(participant));
        let rest = given.avatars.get(index..).unwrap_or_default();
        if read.is_partial && unchanged.is_none() {
            unchanged = Some(code_run(coder, count_unchanged(rest, basis))?);
        }
        let is_unchanged = unchanged.is_some_and(|count| count > 0);
        unchanged = unchanged.and_then(|count: usize| count.checked_sub(1));

        let given = rest.first().copied().unwrap_or_default();
        previous = match base {
            Some(base) if is_unchanged => *base,
            Some(base) => code_known(coder, &given, base, basis),
            None if is_unchanged => return Err(WireError::Malformed),
            None => code_new(coder, &given, participant, &previous),
        };
        if C::READS {
            read.avatars.push(previous);
        }
    }
    Ok(())
}

fn participants_of(snapshot: &Snapshot) -> ParticipantSet {
    snapshot.avatars.iter().map(|avatar| avatar.participant).collect()
}

fn count_unchanged(avatars: &[AvatarState], basis: Basis) -> usize {
    let is_unchanged =
        |avatar: &&AvatarState| basis.base.and_then(|base| base.avatar(avatar.participant)) == Some(avatar);
    avatars.iter().take_while(is_unchanged).count()
}

/// For a set that is not empty.
fn code_set(coder: &mut impl Coder, given: ParticipantSet) -> ParticipantSet {
    let count = 1 + coder.plain(given.len().saturating_sub(1) as u32, 8);
    let mut members = given.iter();
    let mut read = ParticipantSet::default();
    for _ in 0..count {
        let member = members.next().unwrap_or_default();
        read.insert(ParticipantId(coder.plain(member.0.into(), 8) as u8));
    }
    read
}

fn code_run(coder: &mut impl Coder, given: usize) -> Result<usize, WireError> {
    let mut high = 0;
    while coder.plain((high < given >> RUN_BITS).into(), 1) == 1 {
        high += 1;
        if high << RUN_BITS > MAX_PARTICIPANTS {
            return Err(WireError::Oversized);
        }
    }
    let low = coder.plain(given as u32 % (1 << RUN_BITS), RUN_BITS);
    Ok((high << RUN_BITS) + low as usize)
}

fn code_known(coder: &mut impl Coder, given: &AvatarState, base: &AvatarState, basis: Basis) -> AvatarState {
    let mut read = code_head(coder, given, base, basis.span());
    let before = basis.before.and_then(|before| before.avatar(base.participant));
    let before = before.map(|before| (&before.row, before.at));
    read.row = row::changed(coder, Kind::Avatar, (&given.row, read.at), (&base.row, base.at), before);
    read
}

/// `like` is any other that both ends hold.
fn code_new(
    coder: &mut impl Coder,
    given: &AvatarState,
    participant: ParticipantId,
    like: &AvatarState,
) -> AvatarState {
    let head = code_head(coder, given, like, 0);
    AvatarState { participant, row: row::fresh(coder, Kind::Avatar, &given.row, &like.row), ..head }
}

/// Its time and its instance. The rest is as in `usual`, which is about `span` milliseconds older.
fn code_head(coder: &mut impl Coder, given: &AvatarState, usual: &AvatarState, span: i32) -> AvatarState {
    let mut read = *usual;
    read.at = Stamp(coder.near(Field::Frame.given([2]), given.at.0, usual.at.0.wrapping_add(span)));
    if coder.flag(Field::Frame.given([3]), given.instance != usual.instance) {
        read.instance =
            instance_from(code_each(coder, instance_fields(given.instance), instance_fields(usual.instance)));
    }
    read
}
