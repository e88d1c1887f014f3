//! Tells the room of the game's own requests and loads.

use super::{Feature, Hook, On};
use crate::game::functions::{LoadDone, LoadDoneDirect, RequestRoom};
use crate::game::memory::Ptr;
use crate::room;

pub(super) struct Loads;

impl Feature for Loads {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RequestRoom>(Self::request_room);
        on.hook::<LoadDone>(Self::load_done);
        on.hook::<LoadDoneDirect>(Self::load_done);
    }
}

impl Loads {
    fn request_room(&self, hook: &Hook, location: Ptr) -> u64 {
        hook.cx.trail.note_request(hook.cx.memory.place_at(location));
        room::leave(hook.cx, None);
        hook.proceed()
    }

    fn load_done(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        room::finish_load(hook.cx);
        result
    }
}
