//! Reviving an ally: hold the button beside them.

use std::time::Duration;

use crate::ids::Seat;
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
pub struct Revival {
    ally: Option<Seat>,
    held: Duration,
}

impl Revival {
    /// Returns one of the `fallen`, once, when the button has been held for long enough within `range` of them.
    pub fn frame<'a>(
        &mut self,
        dt: Duration,
        report: &Report,
        mut fallen: impl Iterator<Item = &'a Puppet>,
        range: f32,
    ) -> Option<Seat> {
        let me = report.avatar.filter(|me| !me.flags.down);
        let ally = me.and_then(|me| fallen.find(|ally| me.pose.position.distance(ally.avatar.pose.position) <= range));
        let last_ally = self.ally;
        self.ally = ally.map(|ally| ally.seat);
        if !report.reviving || self.ally.is_none() || self.ally != last_ally {
            self.held = Duration::ZERO;
            return None;
        }
        let was_done = self.held >= HOLD;
        self.held += dt;
        self.ally.filter(|_| self.held >= HOLD && !was_done)
    }

    pub fn prompt(&self) -> Option<RevivePrompt> {
        self.ally.map(|seat| RevivePrompt { seat, progress: self.held.div_duration_f32(HOLD).min(1.0) })
    }
}
