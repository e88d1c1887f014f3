//! Tells the other features of each actor's update.

use super::{Feature, Hook, On};
use crate::game::actor::Actor;
use crate::game::functions::ActorUpdate;

pub(super) struct Updates;

impl Feature for Updates {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ActorUpdate>(Self::actor_update);
    }
}

impl Updates {
    fn actor_update(&self, hook: &Hook, actor: Actor) -> u64 {
        let cx = hook.cx;
        let is_first = cx.memory.first_actor() == Some(actor);
        cx.subscriptions.before_update.notify(cx, actor);
        let outer = cx.bodies.edit().set_updating(Some(actor));
        let result = hook.proceed();
        if cx.room.get().is_playing() && !actor.is_going_away(cx.memory) {
            cx.subscriptions.after_update.notify(cx, actor);
            if is_first && cx.memory.player() == Some(actor) {
                cx.subscriptions.after_player_update.notify(cx, actor);
            }
        }
        cx.bodies.edit().set_updating(outer);
        result
    }
}
