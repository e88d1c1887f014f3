//! Functions that are reached through a class's table of methods.

use super::actor::{self, Actor};
use super::handle::enter;
use super::memory::{Field, Memory, Ptr};
use crate::{Call, Verified};

const METHODS: Field<Ptr> = Field::at(0);
const HIDE_WEAPON: Field<u64> = Field::at(0x80);
const SHOW_WEAPON: Field<u64> = Field::at(0x88);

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

    /// An address outside the game's code is not called.
    fn call(self, memory: Memory, function: u64, arguments: [u64; 2]) {
        let rva = memory.rva_of(function);
        if memory.addresses.code.contains(&rva) {
            let mut call = Call::default();
            call.int[..2].copy_from_slice(&arguments);
            enter(memory, Verified::unlisted(rva), call);
        }
    }
}
