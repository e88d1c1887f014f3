//! The game's own ways out of a room and into the story, and which of them a player may take.

use std::time::Duration;

use coop_client::Travel;

use super::Hook;
use super::warps::Exit;
use crate::Capability;
use crate::game::layout::group;
use crate::game::memory::{Field, Ptr};
use crate::game::table::{CONTINUE_CALLER, DOOR_CALLER};
use crate::kh2::State;
use crate::place::Place;

/// A player still counts as standing at a trigger for this long after it last tried to fire.
const TRIGGER_MEMORY: Duration = Duration::from_secs(1);

enum Lock {
    /// The party travels together.
    Leaders,
    /// It may lead to a scene or a forced fight.
    Founders,
}

impl State {
    pub(crate) fn is_at_trigger(&self) -> bool {
        self.room.is_playing() && self.room.tripped.is_some_and(|at| self.now - at < TRIGGER_MEMORY)
    }

    /// A leader who has taken over from a founder with no shared story plays their own.
    fn lock_on(&self, to: Place) -> Option<Lock> {
        let ordinary = || self.by_the_founders_story(to).map_or(self.leads, Place::looks_ordinary);
        match () {
            () if !self.can(Capability::Warps) => None,
            () if !self.leads && self.mode == Travel::Together => Some(Lock::Leaders),
            () => (!self.founder && !ordinary()).then_some(Lock::Founders),
        }
    }
}

impl Hook<'_> {
    /// Only doors are held. The end of a scene, Continue and a loaded save never are: the game would wait for ever.
    pub(super) fn request_room(&self) -> u64 {
        let memory = self.game.memory;
        let to = Place::from_packet(memory.get(Ptr::argument(self.call.int[0]), Field::at(0)));

        let refused = self.game.with(|state| {
            // A second request before the first load has begun is a crash.
            if state.room.warps.requested && memory.has_pending_request() {
                return true;
            }
            if self.returns_to(CONTINUE_CALLER) {
                state.saves.note_continue();
            }
            let is_exit = self.returns_to(DOOR_CALLER) || (memory.gate_is_open() && state.room.is_safe());
            let Some(lock) = state.lock_on(to).filter(|_| is_exit && state.room.is_playing()) else {
                state.leave_room(None);
                return false;
            };
            let before = state.room.warps.held_exit.replace(Exit { to, arguments: self.call.int });
            let notice = match lock {
                Lock::Leaders => "The party travels together, so this door opens when the leader takes it.",
                Lock::Founders => {
                    state.room.tripped = Some(state.now);
                    "This door may lead to a scene or a forced fight, so only the host can take it."
                }
            };
            state.notices.extend(before.is_none_or(|it| !it.to.is_same_room(to)).then(|| notice.into()));
            true
        });
        self.unless(refused)
    }

    /// A story area fires only in the founder's game.
    pub(super) fn group_fire(&self) -> u64 {
        let memory = self.game.memory;
        let header = memory.get(Ptr::argument(self.call.int[0]), group::HEADER);
        let held = memory.get(header, group::HEADER_TYPE) == group::STORY_AREA
            && self.game.with(|state| {
                let held = state.can(Capability::Story) && !state.founder;
                state.room.tripped = held.then_some(state.now);
                held
            });
        self.unless(held)
    }
}
