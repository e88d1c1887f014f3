//! Drive Forms beside clones. A friend in a form is shown as plain Sora.
//!
//! A clone that shares the player's status record refreshes it as "no form". That leaves the player in a T-pose, and the
//! form's next level is a crash. So the player's own refresh is run again after it.

use super::{Feature, Handles, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::{RefreshStatus, RefreshStatusMethod};
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(super) struct Forms {
    refresh_status: RefreshStatus,
}

impl Feature for Forms {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RefreshStatus>(Self::refresh_status);
        on.hook::<RefreshStatusMethod>(|this, hook, (_, actor)| this.refresh_status(hook, actor));
        on.room(Self::follow_room);
        on.after_player_update(Self::end_form_if_down);
    }
}

impl Forms {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { refresh_status: handles.get()? })
    }

    fn refresh_status(&self, hook: &Hook, actor: Actor) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let is_clone = hook.cx.bodies.get().is_clone(actor);
        if is_clone && memory.player().is_some_and(|player| player.status(memory) == actor.status(memory)) {
            self.refresh_player(hook.cx);
        }
        result
    }

    /// The clones were built before the player, and before we knew them.
    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if event == RoomEvent::Loaded && cx.bodies.get().has_clones() {
            self.refresh_player(cx);
        }
    }

    fn refresh_player(&self, cx: Context) {
        let player = cx.memory.player().filter(|&player| cx.memory.is_in_form() && !cx.bodies.get().is_clone(player));
        if let Some(player) = player {
            self.refresh_status.call(cx.memory, player);
        }
    }

    fn end_form_if_down(&self, cx: Context, player: Actor) {
        if cx.player.get().is_down() && cx.memory.is_in_form() {
            player.status(cx.memory).empty_form_gauge(cx.memory);
        }
    }
}
