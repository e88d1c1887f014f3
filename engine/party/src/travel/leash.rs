//! Bringing the player to a friend: on request, or when they stray while the party travels together.
//!
//! It is the member's own work, as only it sees each of its game's frames. It is for accidents, not for cheats.

use std::time::Duration;

use coop_wire::{LoadId, Time};
use glam::Vec3;

use crate::context::MemberContext;
use crate::ids::Seat;
use crate::reasons::Notice;
use crate::seam::{GameInfo, Puppet, Report};

/// A player this near has been brought.
const ARRIVED: f32 = 300.0;
/// A step may be this much longer than the game's top speed allows.
const STEP_SLACK: f32 = 500.0;
/// A game that has not moved its player by now cannot, and is left in peace for as long.
const RECALL_WAIT: Duration = Duration::from_secs(2);
/// Long enough for a load.
const VISIT_WAIT: Duration = Duration::from_secs(15);

/// The player is being brought to a friend.
#[derive(Clone, Copy)]
struct Recall {
    to: Seat,
    until: Time,
}

/// Where the player stood in one frame.
#[derive(Clone, Copy)]
struct Sighting {
    load: LoadId,
    position: Vec3,
    at: Time,
}

#[derive(Default)]
pub(super) struct Leash {
    recall: Option<Recall>,
    last_seen: Option<Sighting>,
    rests_until: Time,
}

impl Leash {
    pub(super) fn visit(&mut self, now: Time, friend: Seat) {
        self.recall = Some(Recall { to: friend, until: now + VISIT_WAIT });
    }

    /// Where to put the player, if anywhere. `leader` is whom they must stay near.
    pub(super) fn frame(
        &mut self,
        cx: &mut MemberContext,
        report: &Report,
        puppets: &[Puppet],
        leader: Option<Seat>,
    ) -> Option<Vec3> {
        let now = cx.now;
        let before = self.last_seen;
        self.last_seen = sight_player(now, report);
        let me = self.last_seen?;
        let position_of =
            |seat| puppets.iter().find(|puppet| puppet.seat == seat).map(|puppet| puppet.avatar.pose.position);

        if self.recall.is_some_and(|recall| now >= recall.until) {
            self.recall = None;
            self.rests_until = now + RECALL_WAIT;
        }
        if self.recall.is_none()
            && now >= self.rests_until
            && let Some(leader) = leader
            && let Some(reason) = reason_to_recall(&cx.config.game, before, me, position_of(leader)?)
        {
            self.recall = Some(Recall { to: leader, until: now + RECALL_WAIT });
            cx.notify(reason);
        }

        let target = position_of(self.recall?.to)?;
        if me.position.distance(target) < ARRIVED {
            self.recall = None;
            return None;
        }
        Some(target)
    }
}

/// `None` while the player cannot be moved.
fn sight_player(now: Time, report: &Report) -> Option<Sighting> {
    let avatar = report.avatar.filter(|avatar| report.safe && !avatar.flags.down)?;
    Some(Sighting { load: report.zones.first()?.load, position: avatar.pose.position, at: now })
}

fn reason_to_recall(game: &GameInfo, before: Option<Sighting>, me: Sighting, leader: Vec3) -> Option<Notice> {
    let has_leapt = before.is_some_and(|before| {
        let longest_step = game.top_speed * (me.at - before.at).as_secs_f32() + STEP_SLACK;
        before.load == me.load && me.position.distance(before.position) > longest_step
    });
    let gap = me.position.distance(leader);
    if gap < ARRIVED {
        None
    } else if has_leapt || !gap.is_finite() {
        Some(Notice::RecalledAfterLeap)
    } else if gap > game.leash {
        Some(Notice::RecalledFromAfar)
    } else {
        None
    }
}
