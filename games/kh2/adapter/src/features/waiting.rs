//! A player who waits for a friend's menu or cutscene has no controls, and cannot be hurt.

use super::{Feature, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::Attack;
use crate::game::functions::{AddStat, CanHit, InputCollect};
use crate::game::input::Input;
use crate::game::status::HP_STAT;

pub(super) struct NoControls;

impl Feature for NoControls {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<InputCollect>(Self::input_collect);
    }
}

impl NoControls {
    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        // A menu that is open already stays the player's.
        if hook.cx.party().is_held && !memory.has_menu() {
            input.hide(memory, u16::MAX);
            input.centre_stick(memory);
        }
        result
    }
}

/// It is in the table twice, so that it holds while either `Damage` or `Revive` is on.
pub(super) struct Shelter;

impl Feature for Shelter {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<AddStat>(Self::add_stat);
    }
}

impl Shelter {
    fn can_hit(&self, hook: &Hook, (_, victim): (Attack, Actor)) -> u64 {
        hook.proceed_unless(is_waiting(hook.cx, victim))
    }

    fn add_stat(&self, hook: &Hook, (actor, delta, stat, _): (Actor, i32, i32, i32)) -> u64 {
        if stat == HP_STAT && delta < 0 && is_waiting(hook.cx, actor) {
            return actor.hp(hook.cx.memory).now.into();
        }
        hook.proceed()
    }
}

fn is_waiting(cx: Context, actor: Actor) -> bool {
    cx.party().is_held && actor == cx.memory.player_pointer()
}
