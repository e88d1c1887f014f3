//! The treasure table, and the chests of the room. They have no actors, and the table's rows are stand-in values.

use crate::layout::global::{EVENT_CONTEXT, TREASURE_TABLE};
use crate::layout::{block, save, scratch};
use crate::map::{HALL, Place, START};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions};

const COUNT: Field<u16> = at(0x2);
const FIRST_ROW: u64 = 0x4;
const ROW_SIZE: u64 = 0xC;
const ITEM: Field<u16> = at(0x2);
const TYPE: Field<u8> = at(0x4);
const PLACE: Field<Place> = at(0x5);
const BIT: Field<u16> = at(0xA);

const CHEST: u8 = 0;
const GIFT: u8 = 1;
/// Item, type, room and bit. An item's id is also its slot in the bag.
const TREASURES: [(u16, u8, Place, u16); 5] =
    [(9, GIFT, START, 7), (1, CHEST, START, 1), (2, CHEST, START, 2), (3, CHEST, START, 200), (4, CHEST, HALL, 411)];

const JAM_FRAMES: f32 = 30.0;
/// How long an opened chest's window shows; a stand-in value.
const WINDOW_FRAMES: f32 = 35.0;

impl Game {
    pub(crate) fn write_treasures(&self) {
        let table = self.address(scratch::TREASURES);
        self.set_global(TREASURE_TABLE, table);
        self.set(table, COUNT, TREASURES.len() as u16);
        for (row, (item, kind, place, bit)) in self.treasure_rows().zip(TREASURES) {
            self.set(row, ITEM, item);
            self.set(row, TYPE, kind);
            self.set(row, PLACE, place);
            self.set(row, BIT, bit);
        }
    }

    fn treasure_rows(&self) -> impl Iterator<Item = u64> + use<> {
        (self.address(scratch::TREASURES) + FIRST_ROW..).step_by(ROW_SIZE as usize).take(TREASURES.len())
    }

    /// A chest looks at its bit only when its room loads.
    pub(crate) fn place_chests(&self) {
        let here = TREASURES.into_iter().filter(|&(_, kind, place, _)| kind == CHEST && place == self.room().place);
        let closed = here.map(|(.., bit)| bit).filter(|&bit| !self.saved_bit(save::CHESTS, bit)).collect();
        self.scene.borrow_mut().closed_chests = closed;
    }

    pub(crate) fn open_chest(&self, bit: u16) {
        let closed = self.scene.borrow_mut().closed_chests.extract_if(.., |it| *it == bit).count() > 0;
        if let Some(row) = self.treasure_rows().find(|&row| closed && self.get(row, BIT) == bit) {
            self.call(functions::CHEST_TAKE, &[row]);
            self.set_global(EVENT_CONTEXT, self.address(scratch::EVENT));
        }
    }

    pub(crate) fn chest_task(&self) {
        self.since_chest.update(|frames| frames + self.step());
        if self.cutscene.get().is_none() && self.since_chest.get() >= WINDOW_FRAMES {
            self.set_global(EVENT_CONTEXT, 0);
        }
    }

    /// Whether this alone queues a window is not published. Here it does.
    pub(crate) fn chest_take(&self, row: u64) {
        if self.treasure_rows().all(|it| it != row) {
            self.trap(Trap::UnknownTreasure, format_args!("{row:#x} is no row of the treasure table"));
        }
        if self.since_chest.replace(0.0) < JAM_FRAMES {
            self.trap(Trap::ChestWindowsJammed, format_args!("two items were given within half a second"));
        }
        if !self.gate_is_open() || self.request_pending() {
            self.trap(Trap::ChestOutsideField, format_args!("an item was given outside field play"));
        }
        let slot = save::INVENTORY.nth(self.get(row, ITEM).into());
        self.change(self.address(block::SAVE), slot, |count| count.saturating_add(1));
        self.set_saved_bit(save::CHESTS, self.get(row, BIT));
    }

    pub(crate) fn chests_taken(&self) -> Vec<u16> {
        TREASURES.into_iter().map(|(.., bit)| bit).filter(|&bit| self.saved_bit(save::CHESTS, bit)).collect()
    }

    pub(crate) fn items(&self) -> Vec<u16> {
        let count = |item: u16| self.get(self.address(block::SAVE), save::INVENTORY.nth(item.into()));
        TREASURES.into_iter().flat_map(|(item, ..)| std::iter::repeat_n(item, count(item).into())).collect()
    }
}
