//! Players' bodies: sampled from their own games, relayed by the host, and shown to the others as puppets.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::snapshot::{AvatarState, PoseRow};
use coop_wire::{InstanceId, ParticipantId, PerParticipant, Snapshot, Stamp, Time};
use glam::Vec3;

use crate::playback::{Playback, Posed, Starvation};
use crate::rows::{pack_avatar, unpack_avatar};
use crate::seam::Avatar;

/// One who has been left out of every partial snapshot for this long has gone.
const LONGEST_ABSENCE: Duration = Duration::from_secs(5);

/// A participant's own end.
#[derive(Default)]
pub struct OwnAvatar {
    last: Option<AvatarState>,
}

impl OwnAvatar {
    /// What to send in this tick. `standing` is the body and its instance, if the game shows one.
    pub fn sample(
        &mut self,
        now: Time,
        me: ParticipantId,
        standing: Option<(Avatar, InstanceId)>,
    ) -> Option<AvatarState> {
        let at = now.into();
        self.last = standing.map(|(avatar, instance)| {
            let row = pack_avatar(&avatar, at, self.last.as_ref());
            AvatarState { participant: me, at, instance, row }
        });
        self.last
    }
}

/// The host's end: each participant's newest sample.
#[derive(Default)]
pub struct Avatars(BTreeMap<ParticipantId, AvatarState>);

impl Avatars {
    /// Nobody can move another's avatar, so only the sender's own is read.
    pub fn handle_snapshot(&mut self, from: ParticipantId, snapshot: &Snapshot) {
        match snapshot.avatar(from) {
            Some(&avatar) => _ = self.0.insert(from, avatar),
            None => self.remove(from),
        }
    }

    pub fn remove(&mut self, participant: ParticipantId) {
        self.0.remove(&participant);
    }

    pub fn newest(&self, participant: ParticipantId) -> Option<Avatar> {
        self.0.get(&participant).map(unpack_avatar)
    }

    pub(crate) fn sample(&self, participant: ParticipantId) -> Option<&AvatarState> {
        self.0.get(&participant)
    }

    pub fn position(&self, participant: ParticipantId) -> Option<Vec3> {
        self.0.get(&participant).map(|avatar| PoseRow::of(&avatar.row).position())
    }

    /// A snapshot with every avatar but that of its receiver.
    pub fn snapshot_for(&self, receiver: Option<ParticipantId>) -> Snapshot {
        let others = self.0.values().filter(|avatar| Some(avatar.participant) != receiver);
        let mut snapshot = Snapshot::default();
        snapshot.avatars.reserve_exact(self.0.len());
        snapshot.avatars.extend(others.copied());
        snapshot
    }
}

/// A viewer's end: the others' bodies, played back smoothly.
#[derive(Default)]
pub struct Puppets {
    puppets: PerParticipant<Puppet>,
    starvation: Starvation,
}

#[derive(Default)]
struct Puppet {
    playback: Playback<AvatarState>,
    last_listed: Time,
    /// The moment that was last shown, on its participant's clock.
    shown: Option<Stamp>,
}

impl Puppets {
    pub fn handle_snapshot(&mut self, arrived: Time, snapshot: &Snapshot) {
        for avatar in &snapshot.avatars {
            let puppet = self.puppets.get_mut(avatar.participant);
            puppet.playback.push(arrived, *avatar);
            puppet.last_listed = arrived;
        }
        for (participant, puppet) in self.puppets.iter_mut() {
            let may_be_waiting = snapshot.is_partial && arrived - puppet.last_listed < LONGEST_ABSENCE;
            if snapshot.avatar(participant).is_none() && !may_be_waiting {
                *puppet = Puppet::default();
            }
        }
    }

    /// The participant has gone, or has started again with another clock.
    pub fn forget(&mut self, participant: ParticipantId) {
        self.puppets.set(participant, Puppet::default());
    }

    pub fn forget_all(&mut self) {
        self.puppets = PerParticipant::default();
    }

    /// The newest word on a body, wherever it is.
    pub fn newest(&self, participant: ParticipantId) -> Option<Avatar> {
        self.puppets.find(participant)?.playback.newest().map(unpack_avatar)
    }

    /// Where each body last was.
    pub fn positions(&self) -> impl Iterator<Item = (ParticipantId, Vec3)> {
        let newest = self.puppets.iter().filter_map(|(_, puppet)| puppet.playback.newest());
        newest.map(|avatar| (avatar.participant, PoseRow::of(&avatar.row).position()))
    }

    /// Plays one body on to `now`, and returns it if it is in an instance that `is_loaded`.
    pub fn play(
        &mut self,
        now: Time,
        participant: ParticipantId,
        is_loaded: impl Fn(InstanceId) -> bool,
    ) -> Option<Avatar> {
        let puppet = self.puppets.get_mut(participant);
        puppet.shown = None;
        let is_still_here = is_loaded(puppet.playback.newest()?.instance);
        let moment = puppet.playback.advance(now)?;
        if !is_still_here || !is_loaded(moment.to.instance) {
            return None;
        }
        puppet.shown = Some(moment.at);
        self.starvation.note(&moment);
        // A step from another place is not walked.
        let from = is_loaded(moment.from.instance).then(|| PoseRow::of(&moment.from.row));
        let Posed { pose, is_from_later_sample } = moment.pose(from, PoseRow::of(&moment.to.row));
        let state = if is_from_later_sample { moment.to } else { moment.from };
        Some(Avatar { pose, ..unpack_avatar(state) })
    }

    /// The moment that [`Self::play`] last showed, on that participant's own clock.
    pub fn shown(&self, participant: ParticipantId) -> Option<Stamp> {
        self.puppets.find(participant)?.shown
    }

    pub fn starvation(&self) -> Starvation {
        self.starvation
    }
}
