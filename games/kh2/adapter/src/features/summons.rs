//! Summons beside clones. A friend's summon is not shown.
//!
//! A clone's tick would dismiss the summon as it arrives, which is a crash. So it only moves then.

use super::{Feature, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::command;
use crate::game::field::Summon;
use crate::game::functions::{PlayerMove, PlayerTick};
use crate::game::memory::Ptr;
use crate::verify::Unverified;

pub(super) struct Summons {
    player_move: PlayerMove,
}

impl Feature for Summons {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<PlayerTick>(Self::player_tick);
    }
}

impl Summons {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { player_move: handles.get()? })
    }

    fn player_tick(&self, hook: &Hook, (_, actor): (Ptr, Actor)) -> u64 {
        let cx = hook.cx;
        // During a load the game cannot say.
        let may_have_summon = cx.memory.summon() != Summon::None || !cx.room.get().is_playing();
        if !may_have_summon || !cx.bodies.get().is_clone(actor) {
            return hook.proceed();
        }
        command::with_idle_menu(cx.memory, || self.player_move.call(cx.memory, actor));
        0
    }
}
