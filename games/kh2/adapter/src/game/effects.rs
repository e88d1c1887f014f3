//! Particle effects.

use super::actor::Actor;
use super::functions::StartEffect;
use super::memory::{Field, Memory, Ptr};

/// Each load builds it again.
const POOL: u64 = 0xB6_0808;
const OWN_POOL_BYTES: u32 = 512 << 10;
const BYTES_IN_USE: Field<u32> = Field::at(POOL + 0x18);
/// Another mod plays with a pool of this size.
pub(crate) const LARGE_POOL_BYTES: u32 = 4 << 20;
/// It has the effects of items.
const SHARED_HOLDER: u64 = 0x2AE_7508;
const ITEM_PRIORITY: i32 = 0x2712;

pub(crate) fn is_effect_pool(memory: Memory, pool: Ptr) -> bool {
    pool == memory.image.plus(POOL)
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
        self.call(memory, memory.image.plus(SHARED_HOLDER), item_effect, 1, 1, ITEM_PRIORITY, on);
    }
}
