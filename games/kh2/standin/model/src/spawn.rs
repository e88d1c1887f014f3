//! From a spawn record to an actor.

use glam::Vec3;

use crate::actors::FRIEND_SLOTS;
use crate::layout::global::{
    FRIEND_ACTORS, GAME_OVER, IN_FIELD, MEMBER_OBJECTS, SPAWN_BUDGET, SPAWN_BUDGET_USED, TRIGGER_ACTOR,
};
use crate::layout::{actor, block, record, save, scratch};
use crate::memory::at;
use crate::objects::{DONALD, GOOFY, Kind, Object, PLACEHOLDERS};
use crate::{Game, Trap, functions, motion};

const MEMBER_COUNT: u64 = 18;
/// Takes off the flags that an ally's index may carry.
const MEMBER_MASK: u8 = 0x3F;

impl Game {
    pub(crate) fn resolve_members(&self) {
        let members = [self.room().body, DONALD, GOOFY];
        for index in 0..MEMBER_COUNT {
            self.set_global(MEMBER_OBJECTS.nth(index), members.get(index as usize).map_or(0, |&id| id as u16));
        }
    }

    /// What an object id stands for in this area. An empty place in the party stands for nothing.
    pub(crate) fn resolve_object(&self, id: u32) -> Option<u32> {
        let Some(place) = PLACEHOLDERS.iter().position(|&placeholder| placeholder == id) else {
            return Some(id);
        };
        let row = self.get(self.address(block::SAVE), save::PARTY_ROWS.nth(self.now()[0].into()));
        let member = u64::from(row[place] & MEMBER_MASK);
        (member < MEMBER_COUNT).then(|| self.global(MEMBER_OBJECTS.nth(member)).into()).filter(|&id| id != 0)
    }

    /// When spawning is blocked is not published: here, whenever the room is not in ordinary play.
    pub(crate) fn spawning_blocked(&self) -> bool {
        self.global(IN_FIELD) == 0
            || self.request_pending()
            || self.global(GAME_OVER) != 0
            || self.global(TRIGGER_ACTOR) == 0
    }

    pub(crate) fn fits_budget(&self, row: u64) -> bool {
        self.global(SPAWN_BUDGET_USED) + self.weight(row) <= self.global(SPAWN_BUDGET)
    }

    pub(crate) fn spawn_record(&self, record: u64, group: u64) -> u64 {
        self.spawn(record, group, self.get(record, record::POSITION)).unwrap_or(0)
    }

    pub(crate) fn spawn_record_at(&self, record: u64, group: u64, position: u64) -> u64 {
        self.spawn(record, group, self.get(position, at(0))).unwrap_or(0)
    }

    fn spawn(&self, record: u64, group: u64, position: Vec3) -> Option<u64> {
        if group != 0 {
            self.check_group(group, "a spawn");
        }
        let (object, row) = self.object(self.resolve_object(self.get(record, record::OBJECT) & record::OBJECT_MASK)?);
        if !self.ask(functions::OBJECT_LOADED, &[object.id.into(), row]) {
            self.trap(Trap::UnloadedObject, format_args!("{} was spawned without its files", object.model));
        }
        if object.weight > 0 && !self.fits_budget(row) {
            return None;
        }
        let actor = self.allocate_actor(object)?;
        self.set_global(SPAWN_BUDGET_USED, self.global(SPAWN_BUDGET_USED) + self.weight(row));
        self.set(actor, actor::CLASS, self.handle(self.address(object.kind.class())));
        self.set(actor, actor::ROW_HANDLE, self.handle(row));
        self.set(actor, actor::ROW, row);
        self.set(actor, actor::GROUP, group);
        self.set(actor, actor::RECORD, record);
        self.set(actor, actor::POSITION, position);
        self.set(actor, actor::DRAWN_POSITION, position);
        self.set(actor, actor::POSITION_W, 1.0);
        self.set(actor, actor::FADE, 1.0);
        self.set(actor, actor::MOTION_SPEED, 1.0);
        self.set_yaw(actor, self.get(record, record::YAW));
        self.check_pose(actor);
        self.start_clip(actor, motion::IDLE, 0.0);
        self.construct(actor, object);
        self.list_actor(actor);
        Some(actor)
    }

    fn construct(&self, actor: u64, object: &Object) {
        if object.kind == Kind::SavePoint {
            return;
        }
        self.set(actor, actor::STATUS, self.acquire_status(actor, object));
        self.set(actor, actor::TEAM, if object.kind.is_party() { actor::TEAM_PARTY } else { actor::TEAM_ENEMY });
        match object.kind {
            Kind::Player => self.construct_player(actor),
            Kind::Friend => {
                let mut slots = (0..FRIEND_SLOTS).map(|slot| FRIEND_ACTORS.nth(slot));
                if let Some(slot) = slots.find(|&slot| self.global(slot) == 0) {
                    self.set_global(slot, actor);
                }
            }
            _ => {
                // No script runs here, but a plugin may test that an enemy has one before killing it.
                self.set(actor, actor::SCRIPT, self.address(scratch::ROOM_FILE));
                self.rest(actor);
            }
        }
    }
}
