//! Reading the room as a whole.

use std::cmp::Ordering;

use super::actor::Actor;
use super::layout::{actor, group, object, save, team};
use super::memory::{Memory, Ptr};
use super::table::*;

const MAX_ACTORS: usize = 1024;
const NO_MENU: u8 = 0xFF;
const LOAD_LIST: u8 = 3;
const NO_WORLD: u8 = 0xFF;
const FORCED_FIGHT: u32 = 2;

impl Memory<'_> {
    pub(crate) fn actors(self) -> impl Iterator<Item = Actor> {
        let listed = |at: Ptr| (!at.is_null()).then_some(Actor(at));
        std::iter::successors(listed(self.global(ACTOR_HEAD)), move |it| {
            listed(self.decode(self.get(it.0, actor::NEXT)))
        })
        .take(MAX_ACTORS)
    }

    /// The local player, if the pointer can be trusted: it cannot in scenes, loads and changes of body.
    pub(crate) fn player(self) -> Option<Actor> {
        let player = Actor(self.global(PLAYER));
        let sound = player.0 == self.global(ACTOR_HEAD)
            && player.object_type(self) == Some(object::PLAYER_CLASS)
            && player.has_pool_status(self);
        sound.then_some(player)
    }

    pub(crate) fn is_in_field(self) -> bool {
        self.global(IN_FIELD) != 0
    }

    pub(crate) fn has_pending_request(self) -> bool {
        !self.global(LOAD_TASK).is_null()
    }

    pub(crate) fn has_menu(self) -> bool {
        self.global(OPEN_MENU) != NO_MENU
    }

    pub(crate) fn shows_load_list(self) -> bool {
        self.global(OPEN_MENU) == LOAD_LIST
    }

    /// The title screen is published to look like this, but not always.
    pub(crate) fn is_at_title(self) -> bool {
        !self.is_in_field() && !self.has_pending_request() && self.global(NOW)[0] == NO_WORLD
    }

    pub(crate) fn is_in_cutscene(self) -> bool {
        self.global(CUTSCENE_STATE) != 0
    }

    pub(crate) fn working_save(self) -> Ptr {
        self.image.plus(SAVE)
    }

    /// Every published test of "the player is free in the field". It also passes for single frames between events.
    pub(crate) fn gate_is_open(self) -> bool {
        self.is_in_field()
            && !self.has_pending_request()
            && self.global(FROZEN_GROUPS) == 0
            && !self.has_menu()
            && !self.is_in_cutscene()
            && self.global(EVENT_CONTEXT).is_null()
            && self.global(GAME_OVER).is_null()
            && self.global(SOFT_RESET) == 0
            && self.player().is_some_and(|player| player.hp(self).now > 0)
    }

    /// A Drive Form, summon or Limit from before the party is still running. Its end rebuilds the party members.
    pub(crate) fn is_transformed(self) -> bool {
        self.get(self.working_save(), save::CURRENT_FORM) != 0
            || matches!(self.global(SUMMON_STATE), 1 | 2)
            || !self.global(CURRENT_LIMIT).is_null()
    }

    /// The list can read as empty for a moment while its actors live on.
    pub(crate) fn has_actor_list(self) -> bool {
        !self.global(ACTOR_HEAD).is_null()
    }

    pub(crate) fn is_in_battle(self) -> bool {
        self.global(BATTLE_STATE) != 0
    }

    pub(crate) fn is_in_forced_fight(self) -> bool {
        self.global(BATTLE_STATE) == FORCED_FIGHT
    }

    pub(crate) fn has_boss(self) -> bool {
        let is_boss = |it: Actor| it.object_type(self).is_some_and(|kind| object::BOSSES.contains(&kind));
        self.actors().any(|it| is_boss(it) && it.has_pool_status(self) && self.get(it.0, actor::TEAM) == team::ENEMY)
    }

    /// The lion, the carpet and the like, which no puppet can show.
    pub(crate) fn has_special_body(self) -> bool {
        // During the first load after the title screen, the table may still be empty.
        let body = self.global(MEMBER_OBJECTS)[0];
        (body != 0 && !object::PLAIN_BODIES.contains(&body))
            || self.player().is_some_and(|it| object::VEHICLES.contains(&it.object(self)))
    }

    /// By the object tables, whose rows are in the order of their ids.
    pub(crate) fn is_ordinary_enemy(self, id: u32) -> bool {
        self.global(OBJECT_TABLES).into_iter().any(|table| {
            let row = |index: i32| table.plus(object::FIRST_ROW + index as u64 * object::ROW_SIZE);
            let mut low = 0;
            let mut high = self.get(table, object::TABLE_ROWS);
            while low < high {
                let middle = low.midpoint(high);
                match self.get(row(middle), object::ID).cmp(&id) {
                    Ordering::Less => low = middle + 1,
                    Ordering::Greater => high = middle,
                    Ordering::Equal => return self.get(row(middle), object::TYPE) == object::ORDINARY_ENEMY,
                }
            }
            false
        })
    }

    /// The room's groups of roaming enemies.
    pub(crate) fn packs(self) -> impl Iterator<Item = Pack> {
        let entries = (0..self.global(GROUP_COUNT).min(group::MAX_ENTRIES))
            .map(move |index| self.image.plus(GROUP_TABLE + index as u64 * group::ENTRY_SIZE));
        let used = entries.filter(move |&entry| self.get(entry, group::ENTRY_FLAGS) & group::ENTRY_UNUSED == 0);
        used.filter_map(move |entry| Pack::at(self, self.get(entry, group::ENTRY_GROUP)))
    }
}

/// A spawn group of type 2.
#[derive(Clone, Copy)]
pub(crate) struct Pack {
    pub(crate) group: Ptr,
    header: Ptr,
}

impl Pack {
    pub(crate) fn at(memory: Memory, group: Ptr) -> Option<Self> {
        let header = memory.get(group, group::HEADER);
        (memory.get(header, group::HEADER_TYPE) == group::ENEMIES).then_some(Self { group, header })
    }

    pub(crate) fn id(self, memory: Memory) -> u16 {
        memory.get(self.header, group::HEADER_ID)
    }

    pub(crate) fn is_beaten(self, memory: Memory) -> bool {
        memory.get(self.group, group::FLAGS) & group::DONE != 0 || memory.get(self.group, group::REMAINING) <= 0
    }

    /// The record with this serial, if it spawns this object.
    pub(crate) fn record(self, memory: Memory, serial: u16, object: u32) -> Option<Ptr> {
        (0..memory.get(self.header, group::HEADER_RECORDS))
            .map(|index| self.header.plus(group::FIRST_RECORD + u64::from(index) * group::RECORD_SIZE))
            .find(|&record| memory.get(record, group::RECORD_SERIAL) == serial && object_of(memory, record) == object)
    }
}

pub(crate) fn object_of(memory: Memory, record: Ptr) -> u32 {
    memory.get(record, group::RECORD_OBJECT) & group::RECORD_OBJECT_MASK
}
