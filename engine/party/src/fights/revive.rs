//! Reviving an ally: hold the button beside them.

use std::time::Duration;

use crate::context::MemberContext;
use crate::ids::Seat;
use crate::message::ToHub;
use crate::record::{MemberRecord, PartyRecord};
use crate::seam::{Puppet, Report};

const HOLD: Duration = Duration::from_millis(1500);

/// A fallen ally is within reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RevivePrompt {
    pub seat: Seat,
    /// From 0 to 1.
    pub progress: f32,
}

#[derive(Default)]
pub(crate) struct Revival {
    ally: Option<Seat>,
    held: Duration,
}

impl Revival {
    pub(crate) fn frame(
        &mut self,
        cx: &mut MemberContext,
        record: &PartyRecord,
        dt: Duration,
        report: &Report,
        puppets: &[Puppet],
    ) {
        let ally = fallen_ally(record, report, puppets, cx.config.game.revive_range);
        let last_ally = self.ally;
        self.ally = ally.map(|ally| ally.seat);
        let Some(ally) = ally.filter(|ally| report.reviving && Some(ally.seat) == last_ally) else {
            self.held = Duration::ZERO;
            return;
        };
        let was_done = self.held >= HOLD;
        self.held += dt;
        if self.held >= HOLD && !was_done {
            cx.send(&ToHub::Revive { seat: ally.seat, fall: ally.presence.falls });
        }
    }

    pub(crate) fn prompt(&self) -> Option<RevivePrompt> {
        self.ally.map(|seat| RevivePrompt { seat, progress: self.held.div_duration_f32(HOLD).min(1.0) })
    }
}

/// One who is within `range` of a player who stands.
fn fallen_ally<'a>(
    record: &'a PartyRecord,
    report: &Report,
    puppets: &[Puppet],
    range: f32,
) -> Option<&'a MemberRecord> {
    let me = report.avatar.filter(|me| !me.flags.down)?;
    let in_reach = puppets.iter().filter(|puppet| me.pose.position.distance(puppet.avatar.pose.position) <= range);
    in_reach.filter_map(|puppet| record.member(puppet.seat)).find(|member| member.is_down())
}
