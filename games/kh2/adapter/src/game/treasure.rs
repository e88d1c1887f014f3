//! The treasure table's rows for chests. The others are gifts of the story.

use coop_client::ChestId;

use super::layout::treasure::*;
use super::memory::{Memory, Ptr};
use super::story::Chests;
use super::table::TREASURE_TABLE;
use crate::place::Place;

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

    pub(crate) fn find(memory: Memory, chest: ChestId) -> Option<Self> {
        let table = memory.global(TREASURE_TABLE);
        let rows = (0..memory.get(table, TABLE_ROWS)).map(|index| table.plus(FIRST_ROW + u64::from(index) * ROW_SIZE));
        rows.filter(|&row| memory.get(row, BIT) == chest.0).find_map(|row| Self::at(memory, row))
    }

    pub(crate) fn is_in(self, memory: Memory, place: Place) -> bool {
        let (world, room, _) = place.numbers();
        memory.get(self.row, ROOM) == [world, room]
    }
}
