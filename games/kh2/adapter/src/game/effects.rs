//! Particle effects.

use super::actor::Actor;
use super::build::Symbol;
use super::functions::StartEffect;
use super::memory::{Field, Global, Handle, Memory, Ptr};

/// Each load builds it again.
const POOL: Symbol = Symbol::EffectPool;
const OWN_POOL_BYTES: u32 = 512 << 10;
/// `InitPool`'s published first bytes store it there.
const BUFFER: Global<Ptr> = Global::within(POOL, 8);
const BYTES_IN_USE: Global<u32> = Global::within(POOL, 0x18);
/// Another mod plays with a pool of this size.
pub(crate) const LARGE_POOL_BYTES: u32 = 4 << 20;
/// It has the effects of items.
const SHARED_HOLDER: Symbol = Symbol::SharedEffects;
const ITEM_PRIORITY: i32 = 0x2712;

const FLAGS: Field<u32> = Field::at(0xC);
const HAS_ENDED: u32 = 0x1_0000;
const PART: Field<Ptr> = Field::at(0x30);

/// An effect that a script has started. Its memory is soon another's, so it is known by its part too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effect {
    effect: Ptr,
    part: Ptr,
}

impl Effect {
    pub(crate) fn with_handle(memory: Memory, handle: Handle) -> Self {
        let effect = memory.decode(handle);
        Self { effect, part: memory.get(effect, PART) }
    }

    /// Acting on one that has ended is a crash.
    pub(crate) fn is_playing(self, memory: Memory) -> bool {
        let has_ended = memory.get(self.effect, FLAGS) & HAS_ENDED != 0;
        !has_ended && !self.part.is_null() && memory.get(self.effect, PART) == self.part
    }
}

pub(crate) fn is_effect_pool(memory: Memory, pool: Ptr) -> bool {
    pool == memory.find(POOL)
}

/// The game's own lies in its data.
pub(crate) fn has_our_pool(memory: Memory) -> bool {
    let buffer = memory.global(BUFFER);
    !buffer.is_null() && !memory.is_in_data(buffer.address())
}

/// What is left is for the game's own effects.
pub(crate) fn is_large_pool_half_full(memory: Memory) -> bool {
    memory.global(BYTES_IN_USE) > LARGE_POOL_BYTES / 2
}

/// By the game's own pool, which a room that was loaded before the party still has.
pub(crate) fn is_pool_crowded(memory: Memory) -> bool {
    memory.global(BYTES_IN_USE) > OWN_POOL_BYTES / 2
}

impl StartEffect {
    pub(crate) fn sparkle(self, memory: Memory, item_effect: u32, on: Actor) {
        self.call(memory, memory.find(SHARED_HOLDER), item_effect, 1, 1, ITEM_PRIORITY, on);
    }
}
