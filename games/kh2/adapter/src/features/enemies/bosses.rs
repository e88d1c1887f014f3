//! What sharing takes beyond a roaming pack: actors that scripts make, a mirror's callbacks, and a boss that leaves.

use super::death;
use crate::bodies::{Class, Mode};
use crate::features::{Feature, Hook, On};
use crate::game::actor::Actor;
use crate::game::build::Caller;
use crate::game::functions::{MakeActor, RunCallback};
use crate::game::handle::Register;
use crate::game::memory::Ptr;
use crate::game::script::{self, Arguments, DAMAGE_EVENT, Thread};
use crate::game::script_calls::ScriptCall;

pub(in crate::features) struct Bosses;

impl Feature for Bosses {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MakeActor>(Self::make_actor);
        on.hook::<RunCallback>(Self::run_callback);
        on.script_calls([ScriptCall::Leave], Self::leave);
    }
}

impl Bosses {
    /// It is known at once: on the owner its maker's next calls name it, and on a mirror it must not think.
    fn make_actor(&self, hook: &Hook, _: (u32, Ptr, f32)) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let mut enemies = cx.enemies.edit();
        if enemies.mode() != Mode::Native {
            let maker = enemies.find(Mode::Owner, script::running_owner(cx.memory));
            if let Some(made) = enemies.add(cx.memory, Actor::from_register(result)) {
                made.maker = maker.and_then(|maker| maker.maker.or(maker.id));
            }
            enemies.number_newcomers();
        }
        result
    }

    /// A mirror's damage callback would begin a phase of its own.
    fn run_callback(&self, hook: &Hook, (thread, event): (Thread, u32)) -> u64 {
        let is_for_a_hit = event == DAMAGE_EVENT && hook.is_called_by(Caller::Damage);
        hook.proceed_unless(is_for_a_hit && hook.cx.enemies.get().mirrors(thread.owner(hook.cx.memory)))
    }

    /// Some bosses end so, with HP left, and each player is still to be paid.
    fn leave(&self, hook: &Hook, _: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let actor = arguments.get(cx.memory, 0).as_actor(cx.memory);
        let is_boss = cx.enemies.get().find(Mode::Owner, actor).is_some_and(|enemy| enemy.class == Class::Boss);
        if is_boss && let Some(id) = cx.enemies.edit().finish(actor) {
            cx.report_in_zone(death(id));
        }
        hook.proceed()
    }
}
