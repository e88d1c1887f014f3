//! Sora's character record in the save, from which a status record is built.

use serde::{Deserialize, Serialize};

use super::item::ItemKind;
use super::memory::{CloneSlot, Field, Memory, Ptr, own};
use super::save;

const SIZE: usize = 0x114;
const IN_SAVE: Field<[u8; SIZE]> = Field::at(0x24F0);

const KEYBLADE: Field<u16> = Field::at(0);
/// Now, and the maximum.
const HP: Field<[u8; 2]> = Field::at(4);
const MP: Field<[u8; 2]> = Field::at(6);
const LEVEL: Field<u8> = Field::at(0xF);
/// How many of armour, and of accessories.
const SLOTS: Field<[u8; 2]> = Field::at(0x10);
const MAX_SLOTS: u8 = 8;
const ARMOUR: Field<[u16; 8]> = Field::at(0x14);
const ACCESSORIES: Field<[u16; 8]> = Field::at(0x24);
const ABILITIES: Field<[[u16; 20]; 4]> = Field::at(0x54);
const EQUIPPED: u16 = 0x8000;
/// Sora's record is the first.
const CHARACTERS: u64 = 13;
const WEAPONS: Field<[u16; 2]> = Field::at(0);
/// Armour, accessories and the item slots.
const GEAR: Field<[u16; 24]> = Field::at(0x14);

/// The id of each weapon, piece of gear, item and ability that any character has.
pub(super) fn all_carried(memory: Memory) -> impl Iterator<Item = u16> {
    let records = (0..CHARACTERS).map(move |index| IN_SAVE.of(save::working(memory)).plus(index * SIZE as u64));
    let items = records.flat_map(move |record| {
        let abilities = memory.get(record, ABILITIES).into_iter().flatten().map(|ability| ability & !EQUIPPED);
        memory.get(record, WEAPONS).into_iter().chain(memory.get(record, GEAR)).chain(abilities)
    });
    items.filter(|&item| item != 0)
}

/// The published fields of the record that say how much a player can take. The rest stay this PC's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Character {
    /// An item id.
    pub(crate) keyblade: u16,
    pub(crate) level: u8,
    max_hp: u8,
    max_mp: u8,
    slots: [u8; 2],
    armour: [u16; 8],
    accessories: [u16; 8],
    /// Eighty, in rows that serde can write.
    abilities: [[u16; 20]; 4],
}

impl Character {
    pub(crate) fn of_this_game(memory: Memory) -> Self {
        let record = IN_SAVE.of(save::working(memory));
        Self {
            keyblade: memory.get(record, KEYBLADE),
            level: memory.get(record, LEVEL),
            max_hp: memory.get(record, HP)[1],
            max_mp: memory.get(record, MP)[1],
            slots: memory.get(record, SLOTS),
            armour: memory.get(record, ARMOUR),
            accessories: memory.get(record, ACCESSORIES),
            abilities: memory.get(record, ABILITIES),
        }
    }

    /// With each number in its range, and without the items that this game lacks. The game's builder trusts all of it.
    pub(crate) fn checked(self, own_keyblade: u16, is_item: impl Fn(u16, ItemKind) -> bool) -> Self {
        let keep = |item: u16, kind| if is_item(item, kind) { item } else { 0 };
        let keep_ability = |entry: u16| if is_item(entry & !EQUIPPED, ItemKind::Ability) { entry } else { 0 };
        Self {
            keyblade: if is_item(self.keyblade, ItemKind::Keyblade) { self.keyblade } else { own_keyblade },
            level: self.level.clamp(1, 99),
            max_hp: self.max_hp.max(1),
            max_mp: self.max_mp,
            slots: self.slots.map(|count| count.min(MAX_SLOTS)),
            armour: self.armour.map(|item| keep(item, ItemKind::Armour)),
            accessories: self.accessories.map(|item| keep(item, ItemKind::Accessory)),
            abilities: self.abilities.map(|row| row.map(keep_ability)),
        }
    }

    /// Writes a whole record into our own memory, and returns where.
    pub(crate) fn write(&self, memory: Memory, slot: CloneSlot) -> Ptr {
        let mut bytes = memory.get(save::working(memory), IN_SAVE);
        KEYBLADE.write(&mut bytes, self.keyblade);
        LEVEL.write(&mut bytes, self.level);
        HP.write(&mut bytes, [self.max_hp; 2]);
        MP.write(&mut bytes, [self.max_mp; 2]);
        SLOTS.write(&mut bytes, self.slots);
        ARMOUR.write(&mut bytes, self.armour);
        ACCESSORIES.write(&mut bytes, self.accessories);
        ABILITIES.write(&mut bytes, self.abilities);
        let record = slot.part(memory, own::CHARACTER);
        memory.write(record, &bytes);
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_this_game_lacks_survives_the_check() {
        let wild = Character {
            keyblade: 2,
            level: 200,
            max_hp: 0,
            max_mp: 9,
            slots: [9, 3],
            armour: [1, 2, 3, 4, 5, 6, 7, 8],
            accessories: [1, 2, 3, 4, 5, 6, 7, 8],
            abilities: [std::array::from_fn(|index| EQUIPPED | index as u16); 4],
        };
        let table = [(1, ItemKind::Keyblade), (2, ItemKind::Armour), (3, ItemKind::Accessory), (4, ItemKind::Ability)];
        let checked = wild.checked(41, |item, kind| table.contains(&(item, kind)));
        assert_eq!((checked.keyblade, checked.level, checked.max_hp, checked.slots), (41, 99, 1, [8, 3]));
        assert_eq!(checked.armour, [0, 2, 0, 0, 0, 0, 0, 0]);
        assert_eq!(checked.accessories, [0, 0, 3, 0, 0, 0, 0, 0]);
        assert_eq!(checked.abilities[3][..6], [0, 0, 0, 0, EQUIPPED | 4, 0]);
    }
}
