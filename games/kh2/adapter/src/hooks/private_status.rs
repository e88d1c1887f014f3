//! A status record of its own for each clone, so that it can show its player's HP.
//!
//! The game gives a clone the local player's record, or one that is bound to the same save data.

use super::puppets::{CloneStatus, Kind};
use crate::game::actor::Actor;
use crate::game::layout::{actor, save, status};
use crate::game::memory::{Field, Handle, Ptr, own};
use crate::game::table::SAVE;
use crate::kh2::Context;
use crate::{Capability, Function};

/// So many that no teardown returns our record to the game's pool.
const USERS: i32 = 0x4000_0000;
const SORA_KEY: i32 = 1;

impl Context<'_> {
    /// From the frame callback, behind the field gate.
    pub(crate) fn give_clones_their_own_status(self) {
        let next = || {
            self.with(|state| {
                let allowed = state.can(Capability::PrivateHp);
                state.puppets.bodies.iter_mut().filter(|_| allowed).find_map(|body| match &mut body.kind {
                    Kind::Clone { block, status: status @ CloneStatus::Unexamined } => {
                        *status = CloneStatus::Shared;
                        Some((body.actor, *block))
                    }
                    _ => None,
                })
            })
        };
        while let Some((clone, block)) = next() {
            let built = self.build_status(clone, block);
            tracing::info!("private status for the clone at {:#x}: {built:?}", clone.address());
            self.with(|state| {
                for body in state.puppets.bodies.iter_mut().filter(|body| body.actor == clone && built.is_ok()) {
                    body.kind = Kind::Clone { block, status: CloneStatus::Private };
                }
            });
        }
    }

    fn build_status(self, clone: Actor, block: Ptr) -> Result<(), &'static str> {
        let memory = self.memory;
        let player = memory.player().ok_or("there is no player")?;
        let old = clone.status(memory);
        let character = block.plus(own::CHARACTER);
        let new = block.plus(own::STATUS);
        let shared = old == player.status(memory);
        if !clone.has_pool_status(memory) || memory.get(old, status::USERS) < 1 + i32::from(shared) {
            return Err("its record is not as published");
        }
        // The builder trusts all of it. The items are the ones that the game already plays with.
        let record = memory.get(memory.image.plus(SAVE), save::SORA);
        if record[4] == 0 || record[5] == 0 || !(1..=99).contains(&record[0xF]) || record[0x10] > 8 || record[0x11] > 8
        {
            return Err("the character in the save is not sound");
        }
        memory.set(character, Field::at(0), record);
        let handle = Handle(self.call(Function::PointerToHandle, [character.address]) as u32);
        if memory.decode(handle) != character {
            return Err("the game has no handle for our memory");
        }
        memory.set(new, Field::at(0), [0_u8; status::SIZE]);
        self.call(Function::StatusInit, [new.address]);
        memory.set(new, status::USERS, USERS);
        memory.set(new, status::KEY, SORA_KEY);
        memory.set(new, status::CHARACTER, handle);
        // With either of these set, a commit would write the local save.
        memory.set(new, status::FORM, Handle(0));
        memory.set(new, status::SAVED_DRIVE, Handle(0));
        self.call(Function::StatusBuild, [new.address, character.address]);
        memory.set(new, status::OWNER, memory.get(clone.0, actor::SELF));

        memory.set(clone.0, actor::STATUS, new);
        self.call(Function::StatusRelease, [old.address]);
        if shared {
            memory.set(old, status::OWNER, memory.get(player.0, actor::SELF));
        }
        Ok(())
    }
}
