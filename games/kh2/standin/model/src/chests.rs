//! The treasure table, and the chests of the room. They have no actors, and the table's rows are stand-in values.

use std::cell::{Cell, RefCell};

use crate::layout::global::{EVENT_CONTEXT, TREASURE_TABLE};
use crate::layout::{block, save, scratch};
use crate::map::{HALL, Place, START};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions, story};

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

pub(crate) struct Chests {
    /// The bits of the chests that were shut at the load, and that the player has not opened since.
    closed: RefCell<Vec<u16>>,
    /// Frames since a chest's item was given.
    since_item: Cell<f32>,
}

impl Default for Chests {
    fn default() -> Self {
        Self { closed: RefCell::default(), since_item: Cell::new(f32::INFINITY) }
    }
}

impl Chests {
    pub(crate) fn write_treasures(&self, game: &Game) {
        let table = game.address(scratch::TREASURES);
        game.set_global(TREASURE_TABLE, table);
        game.set(table, COUNT, TREASURES.len() as u16);
        for (row, (item, kind, place, bit)) in self.treasure_rows(game).zip(TREASURES) {
            game.set(row, ITEM, item);
            game.set(row, TYPE, kind);
            game.set(row, PLACE, place);
            game.set(row, BIT, bit);
        }
    }

    fn treasure_rows(&self, game: &Game) -> impl Iterator<Item = u64> + use<> {
        (game.address(scratch::TREASURES) + FIRST_ROW..).step_by(ROW_SIZE as usize).take(TREASURES.len())
    }

    /// A chest looks at its bit only when its room loads.
    pub(crate) fn place_chests(&self, game: &Game) {
        let here =
            TREASURES.into_iter().filter(|&(_, kind, place, _)| kind == CHEST && place == game.rooms.current().place);
        let closed = here.map(|(.., bit)| bit).filter(|&bit| !story::saved_bit(game, save::CHESTS, bit)).collect();
        self.closed.replace(closed);
    }

    pub(crate) fn open_chest(&self, game: &Game, bit: u16) {
        let closed = self.closed.borrow_mut().extract_if(.., |it| *it == bit).count() > 0;
        if let Some(row) = self.treasure_rows(game).find(|&row| closed && game.get(row, BIT) == bit) {
            game.call(functions::CHEST_TAKE, &[row]);
            game.set_global(EVENT_CONTEXT, game.address(scratch::EVENT));
        }
    }

    pub(crate) fn task(&self, game: &Game) {
        self.since_item.update(|frames| frames + game.step());
        if !game.cutscenes.in_cutscene() && !game.shots.is_playing() && self.since_item.get() >= WINDOW_FRAMES {
            game.set_global(EVENT_CONTEXT, 0);
        }
    }

    /// Whether this alone queues a window is not published. Here it does.
    pub(crate) fn chest_take(&self, game: &Game, row: u64) {
        if self.treasure_rows(game).all(|it| it != row) {
            game.trap(Trap::UnknownTreasure, format_args!("{row:#x} is no row of the treasure table"));
        }
        if self.since_item.replace(0.0) < JAM_FRAMES {
            game.trap(Trap::ChestWindowsJammed, format_args!("two items were given within half a second"));
        }
        if !game.loader.gate_is_open(game) || game.loader.request_pending(game) {
            game.trap(Trap::ChestOutsideField, format_args!("an item was given outside field play"));
        }
        let slot = save::INVENTORY.nth(game.get(row, ITEM).into());
        game.change(game.address(block::SAVE), slot, |count| count.saturating_add(1));
        story::set_saved_bit(game, save::CHESTS, game.get(row, BIT));
    }

    pub(crate) fn chests_taken(&self, game: &Game) -> Vec<u16> {
        TREASURES.into_iter().map(|(.., bit)| bit).filter(|&bit| story::saved_bit(game, save::CHESTS, bit)).collect()
    }

    pub(crate) fn bag(&self, game: &Game) -> Vec<u16> {
        let count = |item: u16| game.get(game.address(block::SAVE), save::INVENTORY.nth(item.into()));
        TREASURES.into_iter().flat_map(|(item, ..)| std::iter::repeat_n(item, count(item).into())).collect()
    }

    pub(crate) fn closed_chests(&self) -> Vec<u16> {
        self.closed.borrow().clone()
    }

    pub(crate) fn remove_chests(&self) {
        self.closed.borrow_mut().clear();
    }
}
