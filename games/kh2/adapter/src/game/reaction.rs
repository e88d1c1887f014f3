//! Reaction commands: what a press is aimed at, and the motion triggers that offer one.

use super::actor::Actor;
use super::attack::Attack;
use super::functions::{InitReactionTarget, PointerToHandle, SetReactionTarget};
use super::handle::pointer_type;
use super::memory::{CloneSlot, Field, Handle, Memory, Ptr, own};

const PART: Field<i32> = Field::at(4);
const ATTACK: Field<Handle> = Field::at(8);

const TRIGGER_KIND: Field<u8> = Field::at(4);
const OFFERS_A_REACTION: u8 = 0x14;
const STEP_ACTOR: Field<Ptr> = Field::at(0x10);

pointer_type! {
    /// The actor, the part and the attack that a reaction command is used on.
    ReactionTarget
}

impl ReactionTarget {
    pub(crate) fn part(self, memory: Memory) -> i32 {
        memory.get(self.0, PART)
    }

    pub(crate) fn is_an_attack(self, memory: Memory) -> bool {
        memory.get(self.0, ATTACK) != Handle::NULL
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ReactionTargets {
    pub(crate) init: InitReactionTarget,
    pub(crate) set: SetReactionTarget,
    pub(crate) pointer_to_handle: PointerToHandle,
}

impl ReactionTargets {
    /// The script keeps pointing at it, so each clone has one in our own memory.
    pub(crate) fn build(
        self,
        memory: Memory,
        slot: CloneSlot,
        (actor, part): (Actor, u8),
        attack: Option<Attack>,
    ) -> ReactionTarget {
        let target = ReactionTarget(slot.part(memory, own::REACTION_TARGET));
        self.init.call(memory, target);
        self.set.call(memory, target, actor, part.into());
        if let Some(attack) = attack {
            memory.set(target.0, ATTACK, self.pointer_to_handle.call(memory, attack.0));
        }
        target
    }
}

/// The actor whose motion has reached `trigger`, if that offers a reaction command.
pub(crate) fn offered_to(memory: Memory, trigger: Ptr, step: Ptr) -> Option<Actor> {
    (memory.get(trigger, TRIGGER_KIND) == OFFERS_A_REACTION).then(|| Actor(memory.get(step, STEP_ACTOR)))
}
