//! Functions that are reached through the game's own tables: a class's methods, and the calls that scripts make.

use super::actor::{self, Actor};
use super::build::CODE;
use super::handle::enter;
use super::memory::{Field, Memory, Ptr};
use crate::{Call, Verified};

const METHODS: Field<Ptr> = Field::at(0);
const HIDE_WEAPON: Field<u64> = Field::at(0x80);
const SHOW_WEAPON: Field<u64> = Field::at(0x88);

const SCRIPT_BANK_1: Field<Ptr> = Field::at(0x75_3490 + 8);
const HIDE_ACTOR: Field<u64> = Field::at(16 * 133);
const SHOW_ACTOR: Field<u64> = Field::at(16 * 134);
/// What that entry is published to hold.
const HIDE_ACTOR_RVA: u64 = 0x42_B640;
/// In the upper half of a script's argument, it says that the lower is a handle.
const HANDLE_TAG: u64 = 0x5244_4140 << 32;

/// Proof that this is the known executable, as nothing in a table has published first bytes.
#[derive(Clone, Copy)]
pub(crate) struct Tables(());

impl Tables {
    pub(crate) fn of_the_known_executable() -> Self {
        Self(())
    }

    pub(crate) fn show_weapon(self, memory: Memory, weapon: Actor, is_shown: bool) {
        let class = memory.decode(memory.get(weapon.0, actor::CLASS));
        let method = memory.get(memory.get(class, METHODS), if is_shown { SHOW_WEAPON } else { HIDE_WEAPON });
        self.call(memory, method, [class.address(), weapon.address()]);
    }

    /// Another mod may have replaced the table.
    pub(crate) fn can_hide_actors(self, memory: Memory) -> bool {
        memory.rva_of(memory.get(memory.global(SCRIPT_BANK_1), HIDE_ACTOR)) == HIDE_ACTOR_RVA
    }

    pub(crate) fn show_actor(self, memory: Memory, actor: Actor, is_shown: bool) {
        let function = memory.get(memory.global(SCRIPT_BANK_1), if is_shown { SHOW_ACTOR } else { HIDE_ACTOR });
        let arguments = memory.lend(HANDLE_TAG | u64::from(actor.handle(memory).0));
        self.call(memory, function, [arguments.address(), 0]);
    }

    /// An address outside the game's code is not called.
    fn call(self, memory: Memory, function: u64, arguments: [u64; 2]) {
        let rva = memory.rva_of(function);
        if CODE.contains(&rva) {
            let mut call = Call::default();
            call.int[..2].copy_from_slice(&arguments);
            enter(memory, Verified(rva as u32), call);
        }
    }
}
