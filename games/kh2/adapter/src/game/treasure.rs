//! The treasure table's rows for chests. The others are gifts of the story.

use coop_client::ChestId;

use super::build::Symbol;
use super::memory::{Field, Global, Memory, Ptr};
use super::story::Chests;
use crate::place::Place;

const TREASURE_TABLE: Global<Ptr> = Global::at(Symbol::TreasureTable);
const TABLE_ROWS: Field<u16> = Field::at(2);
const FIRST_ROW: u64 = 4;
const ROW_SIZE: u64 = 0xC;
const TYPE: Field<u8> = Field::at(4);
const CHEST: u8 = 0;
/// World and room.
const ROOM: Field<[u8; 2]> = Field::at(5);
const BIT: Field<u16> = Field::at(0xA);

#[derive(Clone, Copy)]
pub(crate) struct Treasure {
    pub(crate) row: Ptr,
    pub(crate) chest: ChestId,
}

impl Treasure {
    pub(crate) fn at(memory: Memory, row: Ptr) -> Option<Self> {
        let chest = ChestId(memory.get(row, BIT));
        (memory.get(row, TYPE) == CHEST && Chests::can_hold(chest)).then_some(Self { row, chest })
    }

    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        let table = memory.global(TREASURE_TABLE);
        let rows =
            (0..memory.get(table, TABLE_ROWS)).map(move |index| table.plus(FIRST_ROW + u64::from(index) * ROW_SIZE));
        rows.filter_map(move |row| Self::at(memory, row))
    }

    pub(crate) fn find(memory: Memory, chest: ChestId) -> Option<Self> {
        Self::all(memory).find(|treasure| treasure.chest == chest)
    }

    pub(crate) fn is_in(self, memory: Memory, place: Place) -> bool {
        let (world, room, _) = place.numbers();
        memory.get(self.row, ROOM) == [world, room]
    }
}
