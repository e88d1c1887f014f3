//! The game's own ways out of a room, and which of them a player may take.

use std::sync::Arc;

use coop_client::Travel;

use super::story::{Story, Trigger};
use super::warps::{Exit, Warps};
use super::{Feature, Hook, On};
use crate::context::Context;
use crate::game::build::Caller;
use crate::game::functions::RequestRoom;
use crate::game::memory::Ptr;
use crate::place::Place;

#[derive(PartialEq)]
enum Lock {
    /// The party travels together.
    Leaders,
    /// It may lead to a scene or a forced fight.
    Founders,
}

impl Lock {
    fn notice(&self) -> &'static str {
        match self {
            Self::Leaders => "The party travels together, so this door opens when the leader takes it.",
            Self::Founders => "This door may lead to a scene or a forced fight, so only the host can take it.",
        }
    }
}

pub(super) struct Doors {
    warps: Arc<Warps>,
    story: Option<Arc<Story>>,
    trigger: Trigger,
}

impl Feature for Doors {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RequestRoom>(Self::request_room);
        on.report(|this, cx, report| this.trigger.report(cx, report));
    }
}

impl Doors {
    pub(super) fn new(warps: Arc<Warps>, story: Option<Arc<Story>>) -> Self {
        Self { warps, story, trigger: Trigger::default() }
    }

    /// Only doors are held. The end of a scene or a mission, Continue and a loaded save never are: the game would wait for ever.
    fn request_room(&self, hook: &Hook, location: Ptr) -> u64 {
        let cx = hook.cx;
        let to = cx.memory.place_at(location);
        let is_in_free_play = cx.memory.gate_is_open() && cx.room.get().is_safe() && !cx.room.get().is_moved_by_story();
        let is_door = hook.is_called_by(Caller::Door) || is_in_free_play;
        let may_hold = is_door && cx.party().is_active && cx.room.get().is_playing();
        let Some(lock) = self.lock_on(cx, to).filter(|_| may_hold) else {
            return hook.proceed();
        };
        if lock == Lock::Founders {
            self.trigger.trip(cx);
        }
        let before = self.warps.hold_exit(Exit { to, call: hook.call() });
        if before.is_none_or(|exit| !exit.to.is_same_room(to)) {
            cx.tell(lock.notice());
        }
        0
    }

    fn lock_on(&self, cx: Context, to: Place) -> Option<Lock> {
        let party = cx.party();
        if !party.leads && party.travel == Travel::Together {
            return Some(Lock::Leaders);
        }
        // A leader who has taken over from a founder with no shared story plays their own.
        let destination = self.story.as_ref().and_then(|story| story.destination_of(cx, to));
        let is_ordinary = destination.map_or(party.leads, Place::looks_ordinary);
        (!party.is_founder && !is_ordinary).then_some(Lock::Founders)
    }
}
