//! Greys out the commands that are not safe just now.
//!
//! A Drive, a Summon, a Limit and a swap each send party members away and build them again. That is safe only while no
//! friend is in a member's place.

use super::{Feature, Handles, Hook, On};
use crate::Capability;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::command::{self, Command, CommandType};
use crate::game::field::Summon;
use crate::game::functions::{CommandRun, CommandState, LimitRow, LimitState, LimitUsable, SummonRun};
use crate::game::object;
use crate::verify::Unverified;

pub(super) struct Commands {
    limit_row: LimitRow,
}

impl Feature for Commands {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CommandState>(Self::command_state);
        on.hook::<CommandRun>(|_, hook, (actor, command)| run(hook, actor, command.command_type(hook.cx.memory)));
        on.hook::<SummonRun>(|_, hook, actor| run(hook, actor, CommandType::Summon));
        on.hook::<LimitState>(Self::limit_state);
        on.hook::<LimitUsable>(|_, hook, ()| hook.proceed_unless(is_blocked(hook.cx, CommandType::Limit)));
    }
}

impl Commands {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { limit_row: handles.get()? })
    }

    /// A Limit is greyed out by a function of its own, and how to grey out a swap is not published.
    fn command_state(&self, hook: &Hook, command: Command) -> u64 {
        let command_type = command.command_type(hook.cx.memory);
        let is_ours_to_grey = !matches!(command_type, CommandType::Limit | CommandType::PartySwap);
        if is_ours_to_grey && is_blocked(hook.cx, command_type) { command::UNAVAILABLE } else { hook.proceed() }
    }

    fn limit_state(&self, hook: &Hook, (_, command): (Actor, Command)) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let is_greyed =
            is_blocked(hook.cx, CommandType::Limit) && !self.limit_row.call(memory, command.id(memory)).is_null();
        if is_greyed { command::UNAVAILABLE } else { result }
    }
}

fn run(hook: &Hook, actor: Actor, command_type: CommandType) -> u64 {
    let is_clone = hook.cx.bodies.get().is_clone(actor);
    hook.proceed_unless(is_clone || is_blocked(hook.cx, command_type))
}

fn is_blocked(cx: Context, command_type: CommandType) -> bool {
    let memory = cx.memory;
    let bodies = cx.bodies.get();
    if !cx.party().is_active && !bodies.has_clones() {
        return false;
    }
    // Roxas has the motions for none of these.
    let is_roxas = memory.player().is_some_and(|player| player.object(memory) == object::ROXAS);
    let allows = |capability| cx.has(capability) && bodies.is_party_intact() && !is_roxas;
    // The way out of a form or a summon is never blocked.
    match command_type {
        CommandType::Spell => is_roxas,
        CommandType::Drive => !allows(Capability::Forms) && !memory.is_in_form(),
        CommandType::Summon => !allows(Capability::Summons) && memory.summon() == Summon::None,
        CommandType::Limit => !allows(Capability::Limits),
        CommandType::PartySwap => !bodies.is_party_intact(),
        CommandType::Other => false,
    }
}
