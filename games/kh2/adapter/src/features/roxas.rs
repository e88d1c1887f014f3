//! Roxas beside Sora. The loader queues only the local player's files, so those of any other body are added.

use std::sync::Arc;

use super::extra_spawn::ExtraSpawn;
use super::{Feature, Handles, Hook, On};
use crate::game::files;
use crate::game::functions::{PreloadObject, RequestObject};
use crate::game::members::{self, PLACEHOLDERS};
use crate::verify::Unverified;

pub(super) struct Roxas {
    request_object: RequestObject,
    extra_spawn: Arc<ExtraSpawn>,
}

impl Feature for Roxas {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<PreloadObject>(Self::preload_object);
    }
}

impl Roxas {
    pub(super) fn new(handles: &Handles, extra_spawn: Arc<ExtraSpawn>) -> Result<Self, Unverified> {
        Ok(Self { request_object: handles.get()?, extra_spawn })
    }

    fn preload_object(&self, hook: &Hook, object: u32) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        if object != PLACEHOLDERS[0] {
            return result;
        }
        // There are only two looks, so at most one is not the player's.
        let own = members::object(memory, members::PLAYER);
        if let Some(other) = self.extra_spawn.objects().find(|&other| other != own) {
            self.request_object.call(memory, other, files::ANY_GROUP, files::MEMBER_KIND, -1);
        }
        result
    }
}
