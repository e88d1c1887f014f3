//! A larger pool for effects. The game's 512 kB run out in some fights with a second Sora, and that is a crash.

use std::sync::OnceLock;

use super::{Feature, Hook, On};
use crate::game::effects;
use crate::game::functions::InitPool;
use crate::game::memory::Ptr;

/// It is the same memory in every room.
#[derive(Default)]
pub(super) struct EffectPool(OnceLock<Ptr>);

impl Feature for EffectPool {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<InitPool>(Self::init_pool);
    }
}

impl EffectPool {
    fn init_pool(&self, hook: &Hook, (pool, _, size): (Ptr, Ptr, u32)) -> u64 {
        let memory = hook.cx.memory;
        // Another mod may have made it larger still.
        if !hook.cx.party().is_active || !effects::is_effect_pool(memory, pool) || size >= effects::LARGE_POOL_BYTES {
            return hook.proceed();
        }
        let buffer = self.0.get_or_init(|| memory.allocate(effects::LARGE_POOL_BYTES as usize));
        let mut call = hook.call();
        call.int[1] = buffer.address();
        call.int[2] = effects::LARGE_POOL_BYTES.into();
        hook.original(call)
    }
}
