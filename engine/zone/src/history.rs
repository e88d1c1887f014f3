//! One body over the last moments, for a host that has to look back.

use std::collections::VecDeque;

use coop_wire::snapshot::{AvatarState, PoseRow};
use coop_wire::{ParticipantId, Stamp, WireError};

use crate::Avatars;
use crate::rows::{unpack_avatar, unpack_pose};
use crate::seam::{Avatar, Pose};

/// A second and a half of a body that moves.
const KEPT_SAMPLES: usize = 45;

/// Its stamps are on that participant's own clock.
#[derive(Default)]
pub struct AvatarHistory(VecDeque<AvatarState>);

impl AvatarHistory {
    /// Returns the newest sample's stamp, if that is news. A clock that goes back would hide the body from then on.
    pub fn note(&mut self, avatars: &Avatars, participant: ParticipantId) -> Result<Option<Stamp>, WireError> {
        let Some(&sample) = avatars.sample(participant).filter(|&sample| Some(sample) != self.0.back()) else {
            return Ok(None);
        };
        if self.newest().is_some_and(|last| sample.at.milliseconds_since(last) < 0) {
            return Err(WireError::Malformed);
        }
        if self.0.len() == KEPT_SAMPLES {
            self.0.pop_front();
        }
        self.0.push_back(sample);
        Ok(Some(sample.at))
    }

    pub fn newest(&self) -> Option<Stamp> {
        self.0.back().map(|sample| sample.at)
    }

    /// Outside what is kept, it stands where it did at the nearer end.
    pub fn at(&self, moment: Stamp) -> Option<Avatar> {
        let is_past = |sample: &&AvatarState| moment.milliseconds_since(sample.at) >= 0;
        let before = self.0.iter().rfind(is_past).or(self.0.front())?;
        let after = self.0.iter().find(|sample| !is_past(sample)).unwrap_or(before);
        let [from, to] = [before, after].map(|sample| PoseRow::of(&sample.row));
        let has_next_motion = moment.milliseconds_since(to.motion_start()) >= 0;
        let playing = if has_next_motion { after } else { before };
        let gap = after.at.milliseconds_since(before.at).max(1);
        let share = (moment.milliseconds_since(before.at) as f32 / gap as f32).clamp(0.0, 1.0);
        let position = from.position().lerp(to.position(), share);
        Some(Avatar {
            pose: Pose { position, ..unpack_pose(PoseRow::of(&playing.row), moment) },
            ..unpack_avatar(playing)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use coop_wire::{InstanceId, Snapshot, Time};
    use glam::Vec3;

    use super::*;
    use crate::OwnAvatar;

    #[test]
    fn a_body_cannot_hide_behind_a_clock_that_stops_or_goes_back() {
        let me = ParticipantId::from(0_u8);
        let mut history = AvatarHistory::default();
        let mut place = |second, x| {
            let body = Avatar { pose: Pose { position: Vec3::X * x, ..Pose::default() }, ..Avatar::default() };
            let mut snapshot = Snapshot::default();
            let now = Time(Duration::from_secs(second));
            snapshot.avatars.extend(OwnAvatar::default().sample(now, me, Some((body, InstanceId::default()))));
            let mut avatars = Avatars::default();
            avatars.handle_snapshot(me, &snapshot);
            history.note(&avatars, me).map(|stamp| history.at(stamp.unwrap()).unwrap().pose.position.x)
        };
        assert_eq!([place(9, 0.0), place(9, 100.0), place(8, 200.0)], [Ok(0.0), Ok(100.0), Err(WireError::Malformed)]);
    }
}
