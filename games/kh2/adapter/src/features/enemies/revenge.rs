//! Three players would fill a boss's revenge value three times as fast, so each hit adds less to it.

use coop_client::ActorId;

use crate::bodies::{Class, Mode};
use crate::context::Context;
use crate::features::{Feature, On};
use crate::game::actor::Actor;
use crate::part::Part;
use crate::room::RoomEvent;

/// Each boss's, as it was left at its last update.
#[derive(Default)]
pub(in crate::features) struct Revenge(Part<Vec<(ActorId, f32)>>);

impl Feature for Revenge {
    fn subscribe(on: &mut On<Self>) {
        on.after_update(Self::slow_down);
        on.room(|this, _, event| {
            if event == RoomEvent::Leaving {
                this.0.edit().clear();
            }
        });
    }
}

impl Revenge {
    fn slow_down(&self, cx: Context, actor: Actor) {
        let boss = cx.enemies.get().find(Mode::Owner, actor).filter(|enemy| enemy.class == Class::Boss);
        let Some(id) = boss.and_then(|boss| boss.id) else {
            return;
        };
        let mut value = actor.revenge(cx.memory);
        let mut values = self.0.edit();
        let Some((_, last)) = values.iter_mut().find(|(boss, _)| *boss == id) else {
            return values.push((id, value));
        };
        if value > *last {
            value = *last + (value - *last) * 100.0 / cx.grown(cx.choices.growth.revenge) as f32;
            actor.set_revenge(cx.memory, value);
        }
        *last = value;
    }
}
