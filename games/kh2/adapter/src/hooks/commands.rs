//! Greys out Drive, Summon and Limit: each rebuilds the party, which would free the puppets' bodies.

use super::Hook;
use crate::game::layout::{command, object};
use crate::game::memory::Ptr;
use crate::kh2::State;
use crate::{Capability, Function};

impl State {
    pub(super) fn blocks_commands(&self) -> bool {
        self.can(Capability::Commands) || self.puppets.has_clones()
    }
}

impl Hook<'_> {
    pub(super) fn command_state(&self) -> u64 {
        let kind = self.command_type(0);
        let blocked = self.is_blocked(kind) && !command::OTHER_REBUILDS.contains(&kind);
        if blocked { command::UNAVAILABLE } else { self.original() }
    }

    pub(super) fn command_run(&self) -> u64 {
        let kind = if self.function.get() == Function::SummonRun { command::SUMMON } else { self.command_type(1) };
        self.unless(self.is_blocked(kind) || self.game.with(|state| state.puppets.is_clone(self.actor(0))))
    }

    pub(super) fn limit_state(&self) -> u64 {
        let result = self.original();
        let id = self.game.memory.get(Ptr::argument(self.call.int[1]), command::ID);
        let blocked =
            self.game.with(|state| state.blocks_commands()) && self.game.call(Function::LimitRow, [id.into()]) != 0;
        if blocked { command::UNAVAILABLE } else { result }
    }

    fn command_type(&self, argument: usize) -> u16 {
        self.game.memory.get(Ptr::argument(self.call.int[argument]), command::TYPE)
    }

    fn is_blocked(&self, kind: u16) -> bool {
        let memory = self.game.memory;
        self.game.with(|state| match kind {
            command::DRIVE | command::SUMMON => state.blocks_commands(),
            // Roxas has no motions for magic.
            command::SPELL => {
                state.puppets.has_clones()
                    && memory.player().is_some_and(|it| it.object(memory) == u32::from(object::ROXAS))
            }
            _ => command::OTHER_REBUILDS.contains(&kind) && state.blocks_commands(),
        })
    }
}
