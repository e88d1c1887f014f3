//! What the working save holds of the story's rewards: its items, and the Get Bonus levels that have been paid.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::build::Symbol;
use super::item::ItemRow;
use super::memory::{Field, Global, Memory};
use super::save;

const TABLE: Global<super::memory::Ptr> = Global::at(Symbol::ItemTable);
const ROW_COUNT: Field<u32> = Field::at(4);
const MAX_ROWS: u32 = 1024;
const FIRST_ROW: u64 = 8;
const ROW_SIZE: u64 = 0x18;
const ID: Field<u16> = Field::at(0);
const KIND: Field<u8> = Field::at(2);
const FLAGS: Field<u8> = Field::at(3);
const IS_A_BIT: u8 = 1;
const SLOT: Field<u16> = Field::at(18);

const MAGIC: u8 = 18;
/// Summons, forms, maps and reports.
const STORY_KINDS: std::ops::RangeInclusive<u8> = 20..=23;
/// Fire, Fira and Firaga.
pub(crate) const MAGIC_LEVELS: u8 = 3;
/// For `AddItem`.
pub(crate) const BAG: i32 = 100;

const COUNTS: u64 = 0x3580;
const COUNT_SLOTS: u16 = 0x140;
const BITS: u64 = 0x36C0;
/// A bit for each Get Bonus, by its id, as Archipelago reads them.
const BONUSES: Field<[u8; 9]> = Field::at(0x3704);

impl ItemRow {
    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        let table = memory.global(TABLE);
        let count = memory.get(table, ROW_COUNT).min(MAX_ROWS);
        (0..count).map(move |index| Self(table.plus(FIRST_ROW + ROW_SIZE * u64::from(index))))
    }

    pub(crate) fn with_id(memory: Memory, item: u16) -> Option<Self> {
        Self::all(memory).find(|row| row.id(memory) == item)
    }

    pub(crate) fn id(self, memory: Memory) -> u16 {
        memory.get(self.0, ID)
    }

    pub(crate) fn is_magic(self, memory: Memory) -> bool {
        memory.get(self.0, KIND) == MAGIC
    }

    /// Only the story gives it, and nothing uses it up.
    pub(crate) fn is_kept_for_good(self, memory: Memory) -> bool {
        self.is_magic(memory) || (STORY_KINDS.contains(&memory.get(self.0, KIND)) && self.is_a_bit(memory))
    }

    /// How many of it the player has.
    pub(crate) fn count(self, memory: Memory) -> u8 {
        let slot = memory.get(self.0, SLOT);
        let byte = |offset: u64| memory.get(save::working(memory), Field::<u8>::at(offset));
        if self.is_a_bit(memory) {
            byte(BITS + u64::from(slot / 8)) >> (slot % 8) & 1
        } else if slot < COUNT_SLOTS {
            byte(COUNTS + u64::from(slot))
        } else {
            0
        }
    }

    fn is_a_bit(self, memory: Memory) -> bool {
        memory.get(self.0, FLAGS) & IS_A_BIT != 0
    }
}

/// A digest of all that the party owns. It stays the same when something is equipped, or moved to an item slot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Belongings(u64);

impl Belongings {
    pub(crate) fn read(memory: Memory) -> Self {
        let in_the_bag = ItemRow::all(memory).map(|row| (row.id(memory), row.count(memory)));
        let carried = super::character::all_carried(memory).map(|item| (item, 1));
        let digest = |(item, count): (u16, u8)| {
            BuildHasherDefault::<DefaultHasher>::new().hash_one(item).wrapping_mul(count.into())
        };
        Self(in_the_bag.chain(carried).map(digest).fold(0, u64::wrapping_add))
    }
}

/// A set of Get Bonus levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bonuses([u8; 9]);

impl Bonuses {
    pub(crate) fn paid(memory: Memory) -> Self {
        Self(memory.get(save::working(memory), BONUSES))
    }

    pub(crate) fn has(self, bonus: u8) -> bool {
        self.0.get(usize::from(bonus / 8)).is_some_and(|byte| byte >> (bonus % 8) & 1 == 1)
    }

    pub(crate) fn count_beyond(self, others: Self) -> u32 {
        self.0.into_iter().zip(others.0).map(|(own, other)| (own & !other).count_ones()).sum()
    }
}
