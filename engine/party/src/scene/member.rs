//! A member's end: ordering the scene, and telling the player of it.

use std::time::Duration;

use coop_wire::{InstanceId, Time};

use crate::context::MemberContext;
use crate::event::Event;
use crate::message::ToHub;
use crate::reasons::{Notice, Rejection};
use crate::record::PartyRecord;
use crate::seam::{Report, SceneOrders};

/// A game that has not begun the leader's scene by now cannot.
const START_WAIT: Duration = Duration::from_millis(1500);

/// The scene that the player has been told of.
struct KnownScene {
    serial: u32,
    since: Time,
    /// They have seen it, or been told why not.
    is_explained: bool,
}

#[derive(Default)]
pub(crate) struct SceneWatcher(Option<KnownScene>);

impl SceneWatcher {
    pub(crate) fn vote_to_skip(&self, cx: &mut MemberContext) -> Result<(), Rejection> {
        let known = self.0.as_ref().ok_or(Rejection::NoScene)?;
        cx.send(&ToHub::Skip { scene: known.serial });
        Ok(())
    }

    /// The player stands in `instance`.
    pub(crate) fn frame(
        &mut self,
        cx: &mut MemberContext,
        record: &PartyRecord,
        instance: Option<InstanceId>,
        report: &Report,
    ) -> Option<SceneOrders> {
        let is_in_audience = record.audience().any(|member| member.seat == cx.seat);
        let scene = record.scene.filter(|_| is_in_audience);
        if self.0.as_ref().is_some_and(|known| scene.is_none_or(|scene| scene.serial != known.serial)) {
            self.0 = None;
            cx.emit(Event::SceneEnded);
        }
        let scene = scene?;
        let leader = record.leader()?;
        if self.0.is_none() {
            cx.emit(Event::SceneStarted);
        }
        let known = self.0.get_or_insert(KnownScene { serial: scene.serial, since: cx.now, is_explained: false });

        let here = instance == Some(leader.destination);
        known.is_explained |= report.scene.is_some() || scene.by == cx.seat;
        if !known.is_explained && (!here || cx.now - known.since >= START_WAIT) {
            known.is_explained = true;
            cx.notify(Notice::SceneUnseen { leader: leader.name.clone() });
        }
        Some(SceneOrders { id: scene.id, here, skip: scene.skipped })
    }
}
