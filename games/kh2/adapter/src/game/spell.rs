//! Magic. A spell's particles, sound and projectile all come from a script that runs on its caster.

use super::actor::{Actor, MORE_FLAGS};
use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Handle, Memory, Ptr};

const SLOTS: Symbol = Symbol::SpellSlots;
const SLOT_COUNT: u64 = 6;
const SLOT_SIZE: u64 = 0x50;
const SLOT_DATA: Field<Ptr> = Field::at(0x48);
const DATA_ID: Field<u16> = Field::at(0x26);

const FIRST_CAST: Global<Ptr> = Global::at(Symbol::FirstCast);
const MAX_CASTS: usize = 64;
const CASTER: Field<Handle> = Field::at(4);
const NEXT_CAST: Field<Handle> = Field::at(0xC);

// In the caster.
const PENDING_CAST: Field<Ptr> = Field::at(0xDA0);
const CASTING: u32 = 1 << 18;

/// No way to load any other is published.
pub(crate) fn is_loaded(memory: Memory, spell: u16) -> bool {
    (0..SLOT_COUNT).any(|slot| {
        let data = memory.get(memory.find(SLOTS).plus(slot * SLOT_SIZE), SLOT_DATA);
        !data.is_null() && memory.get(data, DATA_ID) == spell
    })
}

pointer_type! {
    /// One casting of a spell. It is null if the game refused it.
    Cast
}

impl Cast {
    /// Those whose scripts run.
    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        memory.list(memory.global(FIRST_CAST), NEXT_CAST).take(MAX_CASTS).map(Self)
    }

    pub(crate) fn has_begun(self) -> bool {
        !self.0.is_null()
    }

    pub(crate) fn caster(self, memory: Memory) -> Actor {
        Actor(memory.decode(memory.get(self.0, CASTER)))
    }

    /// Whether its script still runs.
    pub(crate) fn is_listed(self, memory: Memory) -> bool {
        Self::all(memory).any(|cast| cast == self)
    }

    /// Has the cast motion release it.
    pub(crate) fn make_pending(self, memory: Memory, caster: Actor) {
        memory.set(caster.0, PENDING_CAST, self.0);
        memory.update(caster.0, MORE_FLAGS, |flags| flags | CASTING);
    }
}
