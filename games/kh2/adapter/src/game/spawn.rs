//! A room's spawn groups, and their records.

use super::handle::pointer_type;
use super::memory::{CloneSlot, Field, Memory, Ptr, own};

const TABLE: u64 = 0x2A1_0010;
const TABLE_COUNT: Field<i32> = Field::at(0x2A1_0418);
const ENTRY_SIZE: u64 = 16;
/// The table ends where its count begins.
const MAX_ENTRIES: i32 = 64;
const ENTRY_FLAGS: Field<u32> = Field::at(4);
const ENTRY_UNUSED: u32 = 1;
const ENTRY_GROUP: Field<Ptr> = Field::at(8);

const FLAGS: Field<u32> = Field::at(4);
const DONE: u32 = 1;
const HEADER: Field<Ptr> = Field::at(8);
const REMAINING: Field<i32> = Field::at(0x24);

const HEADER_TYPE: Field<u8> = Field::at(0);
const ENEMIES: u8 = 2;
const STORY_AREA: u8 = 3;
const HEADER_ID: Field<u16> = Field::at(2);
const HEADER_RECORDS: Field<u16> = Field::at(4);
const FIRST_RECORD: u64 = 0x2C;

const RECORD_SIZE: usize = 0x40;
const WHOLE_RECORD: Field<[u8; RECORD_SIZE]> = Field::at(0);
const OBJECT: Field<u32> = Field::at(0);
/// The top four bits are flags.
const OBJECT_MASK: u32 = 0x0FFF_FFFF;
const SERIAL: Field<u16> = Field::at(0x1E);

pointer_type!(Group);

impl Group {
    pub(crate) fn is_story_area(self, memory: Memory) -> bool {
        memory.get(memory.get(self.0, HEADER), HEADER_TYPE) == STORY_AREA
    }

    pub(crate) fn as_pack(self, memory: Memory) -> Option<Pack> {
        let header = memory.get(self.0, HEADER);
        (memory.get(header, HEADER_TYPE) == ENEMIES).then_some(Pack { group: self, header })
    }
}

/// A group of roaming enemies.
#[derive(Clone, Copy)]
pub(crate) struct Pack {
    pub(crate) group: Group,
    header: Ptr,
}

impl Pack {
    /// The room's.
    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        let count = memory.global(TABLE_COUNT).min(MAX_ENTRIES);
        (0..count)
            .map(move |index| memory.image.plus(TABLE + index as u64 * ENTRY_SIZE))
            .filter(move |&entry| memory.get(entry, ENTRY_FLAGS) & ENTRY_UNUSED == 0)
            .filter_map(move |entry| Group(memory.get(entry, ENTRY_GROUP)).as_pack(memory))
    }

    pub(crate) fn id(self, memory: Memory) -> u16 {
        memory.get(self.header, HEADER_ID)
    }

    pub(crate) fn is_beaten(self, memory: Memory) -> bool {
        memory.get(self.group.0, FLAGS) & DONE != 0 || memory.get(self.group.0, REMAINING) <= 0
    }

    /// The record with this serial, if it spawns this object.
    pub(crate) fn record(self, memory: Memory, serial: u16, object: u32) -> Option<Record> {
        (0..memory.get(self.header, HEADER_RECORDS))
            .map(|index| Record(self.header.plus(FIRST_RECORD + u64::from(index) * RECORD_SIZE as u64)))
            .find(|record| record.serial(memory) == serial && record.object(memory) == object)
    }
}

pointer_type! {
    /// What to spawn, and where.
    Record
}

impl Record {
    pub(crate) fn object(self, memory: Memory) -> u32 {
        memory.get(self.0, OBJECT) & OBJECT_MASK
    }

    /// It is the same on every PC.
    pub(crate) fn serial(self, memory: Memory) -> u16 {
        memory.get(self.0, SERIAL)
    }

    /// A copy that spawns `object`, in our own memory, as the actor keeps pointing at it.
    pub(crate) fn copy_for(self, memory: Memory, slot: CloneSlot, object: u32) -> Self {
        let copy = slot.part(memory, own::SPAWN_RECORD);
        memory.set(copy, WHOLE_RECORD, memory.get(self.0, WHOLE_RECORD));
        memory.update(copy, OBJECT, |old| old & !OBJECT_MASK | object);
        Self(copy)
    }
}
