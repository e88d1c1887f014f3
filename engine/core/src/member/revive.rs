//! Reviving an ally: hold the button beside them.

use std::time::Duration;

use crate::seam::{Puppet, Report};
use crate::wire::ToHub;
use crate::{PartyRecord, Seat};

const HOLD: Duration = Duration::from_millis(1500);

/// A fallen ally is within reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RevivePrompt {
    pub seat: Seat,
    /// From 0 to 1.
    pub progress: f32,
}

#[derive(Default)]
pub(super) struct Revival {
    ally: Option<Seat>,
    held: Duration,
}

impl Revival {
    /// Returns the message that revives, at the moment when the button has been held for long enough.
    pub(super) fn update(
        &mut self,
        dt: Duration,
        report: &Report,
        puppets: &[Puppet],
        record: &PartyRecord,
        range: f32,
    ) -> Option<ToHub> {
        let me = report.avatar.filter(|me| !me.flags.down);
        let in_reach =
            |puppet: &&Puppet| me.is_some_and(|me| me.pose.position.distance(puppet.avatar.pose.position) <= range);
        let ally =
            puppets.iter().filter(in_reach).filter_map(|puppet| record.member(puppet.seat)).find(|it| it.is_down());
        let same = std::mem::replace(&mut self.ally, ally.map(|it| it.seat)) == self.ally;
        let before = self.held;
        self.held = if same && ally.is_some() && report.reviving { before + dt } else { Duration::ZERO };
        ally.filter(|_| before < HOLD && self.held >= HOLD)
            .map(|it| ToHub::Revive { seat: it.seat, fall: it.presence.falls })
    }

    pub(super) fn prompt(&self) -> Option<RevivePrompt> {
        self.ally.map(|seat| RevivePrompt { seat, progress: self.held.div_duration_f32(HOLD).min(1.0) })
    }
}
