//! The owner's state, as the host keeps it.
//!
//! State and events travel separately, so a tick can lack an enemy whose death has not arrived, and perhaps never will. A
//! tick is *whole* once every event that it shows the result of is here. Only a whole one is fit to start an owner from.

use std::sync::Arc;

use coop_wire::snapshot::ZoneState;
use coop_wire::{ActorId, Epoch};

use crate::rows::unpack_grip;
use crate::seam::Grip;

#[derive(Default)]
pub(super) struct Ticks {
    newest: Option<Arc<ZoneState>>,
    newest_whole: Option<Arc<ZoneState>>,
    /// How many events have come from the present owner.
    events: u32,
}

impl Ticks {
    pub(super) fn newest(&self) -> Option<&Arc<ZoneState>> {
        self.newest.as_ref()
    }

    pub(super) fn newest_whole(&self) -> Option<&ZoneState> {
        self.newest_whole.as_deref()
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.newest.as_ref().is_some_and(|tick| tick.head.fighting)
    }

    pub(super) fn grip(&self) -> Grip {
        self.newest.as_ref().map_or(Grip::Loose, |tick| unpack_grip(tick.head.grip))
    }

    pub(super) fn note_tick(&mut self, tick: Arc<ZoneState>) {
        self.newest = Some(tick);
        self.promote_if_whole();
    }

    /// Returns the event's number.
    pub(super) fn note_event(&mut self, epoch: Epoch) -> u32 {
        self.events = self.events.saturating_add(1);
        if self.newest.as_ref().is_some_and(|tick| tick.head.epoch == epoch) {
            self.promote_if_whole();
        }
        self.events
    }

    /// The owner from now on has told of this many events.
    pub(super) fn count_events_from(&mut self, events: u32) {
        self.events = events;
    }

    /// Whether `tick` is from a later owner than the newest whole one, or later from the same.
    pub(super) fn is_newer(&self, tick: &ZoneState) -> bool {
        self.newest_whole.as_ref().is_none_or(|old| {
            let is_later = tick.head.epoch == old.head.epoch && tick.at.milliseconds_since(old.at) > 0;
            tick.head.epoch > old.head.epoch || is_later
        })
    }

    /// Whether the present owner made `tick` after all of their events that are here.
    pub(super) fn follows_every_event(&self, tick: &ZoneState) -> bool {
        tick.head.events >= self.events
    }

    /// Takes a tick that a participant knows to be whole.
    pub(super) fn adopt(&mut self, tick: ZoneState) {
        self.newest = Some(tick.into());
        self.newest_whole.clone_from(&self.newest);
    }

    /// A tick can be older than a death, and one who joins in between is sent only the tick.
    pub(super) fn drop_enemies(&mut self, is_gone: impl Fn(ActorId) -> bool) {
        for tick in [&mut self.newest, &mut self.newest_whole].into_iter().flatten() {
            if tick.enemies.iter().any(|enemy| is_gone(enemy.id)) {
                Arc::make_mut(tick).enemies.retain(|enemy| !is_gone(enemy.id));
            }
        }
    }

    fn promote_if_whole(&mut self) {
        if self.newest.as_ref().is_some_and(|tick| tick.head.events <= self.events) {
            self.newest_whole.clone_from(&self.newest);
        }
    }
}
