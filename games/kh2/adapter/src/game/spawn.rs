//! A room's spawn groups, and their records.

use coop_client::Pose;

use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{CloneSlot, Field, Global, Memory, Ptr, own};

const TABLE: Symbol = Symbol::GroupTable;
const TABLE_COUNT: Global<i32> = Global::at(Symbol::GroupCount);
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
const HEADER_REGIONS: Field<u16> = Field::at(6);
const FIRST_RECORD: u64 = 0x2C;

const RECORD_SIZE: usize = 0x40;
const WHOLE_RECORD: Field<[u8; RECORD_SIZE]> = Field::at(0);
const OBJECT: Field<u32> = Field::at(0);
/// The top four bits are flags.
const OBJECT_MASK: u32 = 0x0FFF_FFFF;
const POSITION: Field<[f32; 3]> = Field::at(4);
const SERIAL: Field<u16> = Field::at(0x1E);
const DELAY: Field<u16> = Field::at(0x2A);
const WAVE: Field<u8> = Field::at(0x30);

pointer_type!(Group);

impl Group {
    /// The room's.
    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        let count = memory.global(TABLE_COUNT).min(MAX_ENTRIES);
        (0..count)
            .map(move |index| memory.find(TABLE).plus(index as u64 * ENTRY_SIZE))
            .filter(move |&entry| memory.get(entry, ENTRY_FLAGS) & ENTRY_UNUSED == 0)
            .map(move |entry| Self(memory.get(entry, ENTRY_GROUP)))
    }

    pub(crate) fn packs(memory: Memory) -> impl Iterator<Item = Self> {
        Self::all(memory).filter(move |group| group.is_pack(memory))
    }

    /// A group of roaming enemies.
    pub(crate) fn is_pack(self, memory: Memory) -> bool {
        memory.get(self.header(memory), HEADER_TYPE) == ENEMIES
    }

    pub(crate) fn is_story_area(self, memory: Memory) -> bool {
        memory.get(self.header(memory), HEADER_TYPE) == STORY_AREA
    }

    pub(crate) fn id(self, memory: Memory) -> u16 {
        memory.get(self.header(memory), HEADER_ID)
    }

    pub(crate) fn is_beaten(self, memory: Memory) -> bool {
        memory.get(self.0, FLAGS) & DONE != 0 || memory.get(self.0, REMAINING) <= 0
    }

    /// The record with this serial, if it spawns this object.
    pub(crate) fn record(self, memory: Memory, serial: u16, object: u32) -> Option<Record> {
        self.records(memory).find(|record| record.serial(memory) == serial && record.object(memory) == object)
    }

    pub(crate) fn records(self, memory: Memory) -> impl Iterator<Item = Record> {
        (0..memory.get(self.header(memory), HEADER_RECORDS)).map(move |index| Record(self.after_records(memory, index)))
    }

    /// The first of the boxes that set it off.
    pub(crate) fn first_region(self, memory: Memory) -> Option<Ptr> {
        let header = self.header(memory);
        (memory.get(header, HEADER_REGIONS) > 0).then(|| self.after_records(memory, memory.get(header, HEADER_RECORDS)))
    }

    fn header(self, memory: Memory) -> Ptr {
        memory.get(self.0, HEADER)
    }

    fn after_records(self, memory: Memory, count: u16) -> Ptr {
        self.header(memory).plus(FIRST_RECORD + u64::from(count) * RECORD_SIZE as u64)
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

    pub(crate) fn pose(self, memory: Memory) -> Pose {
        Pose::new(memory.get(self.0, POSITION).into(), 0.0)
    }

    /// Until the group's next enemy.
    pub(crate) fn delay_frames(self, memory: Memory) -> u16 {
        memory.get(self.0, DELAY)
    }

    pub(crate) fn wave(self, memory: Memory) -> u8 {
        memory.get(self.0, WAVE)
    }

    /// A copy that spawns `object`, in our own memory, as the actor keeps pointing at it.
    pub(crate) fn copy_for(self, memory: Memory, slot: CloneSlot, object: u32) -> Self {
        let copy = slot.part(memory, own::SPAWN_RECORD);
        memory.set(copy, WHOLE_RECORD, memory.get(self.0, WHOLE_RECORD));
        memory.update(copy, OBJECT, |old| old & !OBJECT_MASK | object);
        Self(copy)
    }
}
