//! Story cutscenes. They are watched and skipped, and never started.

use coop_client::SceneId;

use super::{Feature, FrameOrders, Handles, On};
use crate::context::Context;
use crate::game::cutscene;
use crate::game::functions::CutsceneSkip;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(super) struct Scenes {
    cutscene_skip: CutsceneSkip,
    /// The one that the party has chosen to skip, which may last longer here than on the leader's PC.
    to_skip: Part<Option<SceneId>>,
}

impl Feature for Scenes {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::skip_if_ordered);
        on.room(Self::follow_room);
        on.report(|_, cx, report| report.scene = cx.room.get().scene.unfinished());
        on.orders(Self::obey);
    }
}

impl Scenes {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { cutscene_skip: handles.get()?, to_skip: Part::default() })
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. }) {
            self.to_skip.set(None);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        if let Some(scene) = orders.all.scene.filter(|scene| scene.skip) {
            self.to_skip.set(Some(scene.id));
        } else if cx.room.get().scene.unfinished().is_none() {
            self.to_skip.set(None);
        }
    }

    /// From the frame callback, as no actor updates during a cutscene.
    fn skip_if_ordered(&self, cx: Context) {
        let Some(to_skip) = *self.to_skip.get() else {
            return;
        };
        let is_playing = cx.room.get().scene.unfinished() == Some(to_skip);
        let has_begun = cx.room.get().scene.frames() > cutscene::EARLIEST_SKIP;
        if cx.party().is_active && is_playing && has_begun && cx.memory.may_skip_cutscene() {
            tracing::info!("skipping the cutscene");
            self.cutscene_skip.call(cx.memory);
        }
    }
}
