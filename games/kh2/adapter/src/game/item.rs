//! The item table, and what the healing items do.

use super::handle::pointer_type;
use super::memory::{Field, Memory};

const KIND: Field<u8> = Field::at(2);
const PERCENTAGE: Field<u16> = Field::at(4);
const EFFECT: Field<u16> = Field::at(6);

const USED_ITEM: Field<u32> = Field::at(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Keyblade = 2,
    Armour = 0xE,
    Accessory = 0xF,
    Ability = 0x13,
}

pointer_type! {
    /// It is null for an item that the table lacks.
    ItemRow
}

impl ItemRow {
    pub(crate) fn exists(self) -> bool {
        !self.0.is_null()
    }

    pub(crate) fn is(self, memory: Memory, kind: ItemKind) -> bool {
        self.exists() && memory.get(self.0, KIND) == kind as u8
    }

    /// Of the maximum, for a healing item.
    pub(crate) fn percentage(self, memory: Memory) -> u32 {
        memory.get(self.0, PERCENTAGE).into()
    }

    /// The sparkle of a healing item.
    pub(crate) fn effect(self, memory: Memory) -> u32 {
        memory.get(self.0, EFFECT).into()
    }
}

pointer_type! {
    /// An item that is about to take effect.
    ItemUse
}

impl ItemUse {
    pub(crate) fn item(self, memory: Memory) -> u32 {
        memory.get(self.0, USED_ITEM)
    }
}

/// An item that heals the whole party.
#[derive(Clone, Copy)]
pub(crate) struct PartyItem {
    pub(crate) gives_hp: bool,
    pub(crate) gives_mp: bool,
}

impl PartyItem {
    pub(crate) fn of(item: u32) -> Option<Self> {
        match item {
            5 => Some(Self { gives_hp: true, gives_mp: false }),
            6 => Some(Self { gives_hp: false, gives_mp: true }),
            // That 0x83 gives both is inferred.
            7 | 0x83 => Some(Self { gives_hp: true, gives_mp: true }),
            _ => None,
        }
    }
}
