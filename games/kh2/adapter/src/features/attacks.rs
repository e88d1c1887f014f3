//! Clones play their players' attacks, whose own triggers make the trails and the sparks.
//!
//! Those triggers make real attacks too, and the game does not check that their owner is still there.

use super::{Feature, Handles, Hook, On};
use crate::game::attack::AttackSet;
use crate::game::functions::{ActorIsLive, MotionAttack};
use crate::verify::Unverified;

pub(super) struct Attacks {
    actor_is_live: ActorIsLive,
}

impl Feature for Attacks {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MotionAttack>(Self::motion_attack);
    }
}

impl Attacks {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { actor_is_live: handles.get()? })
    }

    fn motion_attack(&self, hook: &Hook, attacks: AttackSet) -> u64 {
        let memory = hook.cx.memory;
        let is_ours = hook.cx.bodies.get().is_updating_one();
        hook.proceed_unless(is_ours && !self.actor_is_live.call(memory, attacks.owner(memory)))
    }
}
