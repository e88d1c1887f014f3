//! The item table, and using an item. Percentages, effect ids and the ids of equipment are stand-in values.

use std::cell::Cell;

use crate::chapter::{GIFT_CONSUMABLE, GIFT_MAGIC, GIFT_MAP};
use crate::layout::global::{IN_FIELD, ITEM_TABLE};
use crate::layout::{actor, block, save, scratch, status};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions, motion, party, story};

/// Item ids. The first is equipped in a new game.
pub const KEYBLADES: [u16; 4] = [41, 42, 43, 73];
/// A Keyblade that only Sora's ordinary body has a model for.
pub(crate) const RARE_KEYBLADE: u16 = 500;
pub(crate) const POTION: u16 = 1;

const CONSUMABLE: u8 = 0;
pub(crate) const KEYBLADE: u8 = 2;
pub(crate) const ARMOUR: u8 = 0xE;
pub(crate) const ACCESSORY: u8 = 0xF;
const MAGIC: u8 = 0x12;
pub(crate) const ABILITY: u8 = 0x13;
const MAP: u8 = 0x16;

/// Each with its percentage.
const CONSUMABLES: [(u16, u16); 8] = [(1, 50), (2, 80), (3, 100), (4, 100), (5, 40), (6, 100), (7, 100), (0x83, 100)];
const GIVE_HP: [u16; 5] = [1, 2, 4, 5, 7];
const GIVE_MP: [u16; 4] = [3, 4, 6, 7];
const FOR_THE_PARTY: [u16; 4] = [5, 6, 7, 0x83];
const OTHERS: [(u8, &[u16]); 7] = [
    (MAGIC, &[GIFT_MAGIC]),
    (MAP, &[GIFT_MAP]),
    (KEYBLADE, &KEYBLADES),
    (KEYBLADE, &[RARE_KEYBLADE]),
    (ARMOUR, &[67, 68]),
    (ACCESSORY, &[8, 9]),
    (ABILITY, &[82, 94, 98, 138, 162, 415, 416, 564]),
];
/// A consumable's effect is this plus its id.
const FIRST_EFFECT: u16 = 0x200;
const SPARKLE_PRIORITY: u64 = 0x2712;
const FULL_STOCK: u32 = 99;

const COUNT: Field<u32> = at(0x4);
const FIRST_ROW: u64 = 0x8;
const ROW_SIZE: u64 = 0x18;
const ID: Field<u16> = at(0x0);
const KIND: Field<u8> = at(0x2);
const FLAGS: Field<u8> = at(0x3);
const PERCENTAGE: Field<u16> = at(0x4);
const EFFECT: Field<u16> = at(0x6);
/// An index among the save's counts or its bits. Here it is the id, wrapped round to fit.
const SLOT: Field<u16> = at(0x12);
const SLOTS: u16 = 0x140;
const IS_BIT: u8 = 1;
const MOST_OF_ONE_ITEM: u8 = 99;

// In the record of one use.
const USE_ITEM: Field<u32> = at(0x4);
const USE_USER: Field<u64> = at(0x8);
const USE_TARGET: Field<i32> = at(0x14);
const WHOLE_PARTY: i32 = 0;

#[derive(Default)]
pub(crate) struct Items {
    /// Uses that the player has left, of any consumable. They are kept apart from the bag that chests fill.
    stock: Cell<u32>,
}

impl Items {
    pub(crate) fn write_table(&self, game: &Game) {
        let table = game.address(scratch::ITEM_TABLE);
        let consumables = CONSUMABLES.map(|(id, percentage)| (id, CONSUMABLE, percentage));
        let others = OTHERS.into_iter().flat_map(|(kind, ids)| ids.iter().map(move |&id| (id, kind, 0)));
        let mut rows: Vec<_> = consumables.into_iter().chain(others).collect();
        rows.sort_unstable();
        game.set_global(ITEM_TABLE, table);
        game.set(table, COUNT, rows.len() as u32);
        for (index, (id, kind, percentage)) in (0..).zip(rows) {
            let row = table + FIRST_ROW + index * ROW_SIZE;
            game.set(row, ID, id);
            let is_renumbered = kind == MAGIC && game.has_flaw(crate::Flaw::OtherItemKinds);
            game.set(row, KIND, if is_renumbered { u8::MAX } else { kind });
            game.set(row, FLAGS, if kind == MAP { IS_BIT } else { 0 });
            game.set(row, SLOT, id % SLOTS);
            game.set(row, PERCENTAGE, percentage);
            game.set(row, EFFECT, if kind == CONSUMABLE { FIRST_EFFECT + id } else { 0 });
        }
    }

    /// Null for an unknown id.
    pub(crate) fn item_row(&self, game: &Game, id: u32) -> u64 {
        let table = game.global(ITEM_TABLE);
        let mut rows = (0..game.get(table, COUNT).into()).map(|index: u64| table + FIRST_ROW + index * ROW_SIZE);
        rows.find(|&row| u32::from(game.get(row, ID)) == id).unwrap_or(0)
    }

    pub(crate) fn item_is(&self, game: &Game, id: u32, kind: u8) -> bool {
        let row = self.item_row(game, id);
        row != 0 && game.get(row, KIND) == kind
    }

    pub(crate) fn is_keyblade(&self, game: &Game, id: u32) -> bool {
        self.item_is(game, id, KEYBLADE)
    }

    pub(crate) fn is_item_effect(&self, game: &Game, effect: u32) -> bool {
        self.item_is(game, effect.wrapping_sub(FIRST_EFFECT.into()), CONSUMABLE)
    }

    /// False if it did not fit.
    pub(crate) fn item_add(&self, game: &Game, id: u32) -> bool {
        if game.global(IN_FIELD) == 0 {
            game.trap(Trap::ItemOutsideField, format_args!("item {id} was given outside the field"));
        }
        let row = self.item_row(game, id);
        if row == 0 {
            game.trap(Trap::UnknownItem, format_args!("there is no item {id}"));
        }
        let slot = game.get(row, SLOT);
        if game.get(row, FLAGS) & IS_BIT != 0 {
            story::set_saved_bit(game, save::BIT_ITEMS, slot);
            return true;
        }
        let fits = self.owned(game, row) < MOST_OF_ONE_ITEM;
        game.change(game.address(block::SAVE), save::INVENTORY.nth(slot.into()), |count| count + u8::from(fits));
        fits
    }

    fn owned(&self, game: &Game, row: u64) -> u8 {
        let slot = game.get(row, SLOT);
        if game.get(row, FLAGS) & IS_BIT != 0 {
            return story::saved_bit(game, save::BIT_ITEMS, slot).into();
        }
        game.get(game.address(block::SAVE), save::INVENTORY.nth(slot.into()))
    }

    pub(crate) fn gifts(&self, game: &Game) -> Vec<u16> {
        let count = |item: u16| self.owned(game, self.item_row(game, item.into())).into();
        let gifts = [GIFT_MAGIC, GIFT_CONSUMABLE, GIFT_MAP];
        gifts.into_iter().flat_map(|item| std::iter::repeat_n(item, count(item))).collect()
    }

    pub(crate) fn restock(&self) {
        self.stock.set(FULL_STOCK);
    }

    pub(crate) fn has_stock(&self) -> bool {
        self.stock.get() > 0
    }

    pub(crate) fn buy(&self, game: &Game) {
        self.stock.update(|stock| stock + 1);
        game.tally.count(|tally| tally.purchases += 1);
    }

    pub(crate) fn run_item_command(&self, game: &Game, player: u64, item: u16) {
        self.stock.update(|stock| stock.saturating_sub(1));
        self.start_using(game, player, item);
    }

    pub(crate) fn start_using(&self, game: &Game, user: u64, item: u16) {
        game.set(user, actor::PENDING_ITEM, item);
        motion::act(game, user, motion::ITEM);
    }

    /// An item that is not for the whole party goes to its user.
    pub(crate) fn item_trigger(&self, game: &Game, user: u64) {
        let key = game.actors.object_of(game, user, "item_trigger").status_key;
        let item = game.get(user, actor::PENDING_ITEM);
        if item == 0 {
            game.trap(Trap::ItemWithoutRecord, format_args!("{user:#x} used an item, with none pending"));
        }
        game.set(user, actor::PENDING_ITEM, 0);
        let record = game.address(scratch::ITEM_USE);
        game.set(record, USE_ITEM, item.into());
        game.set(record, USE_USER, user);
        game.set(record, USE_TARGET, if FOR_THE_PARTY.contains(&item) { WHOLE_PARTY } else { key.into() });
        game.call(functions::ITEM_LAND, &[record]);
    }

    /// It finds its target by character, and so never a clone.
    pub(crate) fn item_land(&self, game: &Game, record: u64) {
        let item = game.get(record, USE_ITEM);
        if item == 0 {
            return;
        }
        if !self.item_is(game, item, CONSUMABLE) {
            game.trap(Trap::UnknownItem, format_args!("item {item} cannot be used"));
        }
        let target = game.get(record, USE_TARGET);
        for member in party::party_actors(game) {
            if target == WHOLE_PARTY || target == game.actors.mind(game, member).object.status_key.into() {
                self.give(game, member, self.item_row(game, item));
            }
        }
    }

    fn give(&self, game: &Game, member: u64, row: u64) {
        let item = game.get(row, ID);
        let record = game.get(member, actor::STATUS);
        let share_of = |maximum| (game.get(record, maximum) * i32::from(game.get(row, PERCENTAGE)) / 100) as u64;
        if GIVE_HP.contains(&item) {
            game.call_from(functions::FROM_ITEM, functions::ADD_STAT, &[member, share_of(status::MAX), 0, 0]);
        }
        if GIVE_MP.contains(&item) {
            game.call(functions::ADD_MP, &[record, share_of(status::MP_MAX), 0]);
        }
        let bank = game.address(block::ITEM_EFFECTS);
        game.call(functions::EFFECT_FROM_BANK, &[bank, game.get(row, EFFECT).into(), 1, 1, SPARKLE_PRIORITY, member]);
    }
}
