//! Whether the player stands where only the founder can move the story on.

use std::time::Duration;

use coop_client::{LoadId, Report};

use crate::context::Context;
use crate::part::Part;

/// A player still counts as standing at a trigger for this long after it last tried to fire.
const MEMORY: Duration = Duration::from_secs(1);

/// When it last tried, and in which load.
#[derive(Default)]
pub(in crate::features) struct Trigger(Part<Option<(Duration, LoadId)>>);

impl Trigger {
    pub(in crate::features) fn trip(&self, cx: Context) {
        self.0.set(cx.room.get().reported().map(|(load, _)| (cx.now(), load)));
    }

    pub(in crate::features) fn report(&self, cx: Context, report: &mut Report) {
        if let Some((tripped, load)) = *self.0.get() {
            let is_there = cx.room.get().is_playing() && report.zones.first().is_some_and(|zone| zone.load == load);
            report.at_trigger |= is_there && cx.now() - tripped < MEMORY;
        }
    }
}
