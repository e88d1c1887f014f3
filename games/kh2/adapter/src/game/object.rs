//! The object table: what each actor is.

use std::cmp::Ordering;

use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Memory, Ptr};

const TABLES: Global<[Ptr; 3]> = Global::at(Symbol::ObjectTables);
const TABLE_ROWS: Field<i32> = Field::at(4);
const FIRST_ROW: u64 = 8;
const ROW_SIZE: u64 = 0x60;

const ID: Field<u32> = Field::at(0);
const TYPE: Field<u8> = Field::at(4);
const MODEL: Field<[u8; 32]> = Field::at(8);
const WEAPON_KIND: Field<u16> = Field::at(0x4E);

pub(crate) const SORA: u32 = 0x54;
pub(crate) const ROXAS: u32 = 0x5A;
/// He is a party member, and no player.
pub(crate) const RIKU: u32 = 0x819;
/// The bodies that work as clones: Sora, Roxas, Sora's four costumes and the lion.
pub(crate) const PLAIN_BODIES: [u32; 7] = [SORA, ROXAS, 0x657, 0x2B5, 0x955, 0x656, 0x28A];
/// The carpet, and the last fight's ship.
pub(crate) const VEHICLES: [u32; 2] = [0x4FF, 0x840];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectType {
    PlayerClass,
    PartyMember,
    OrdinaryEnemy,
    /// Large enemies too.
    Boss,
    Weapon,
    /// A townsperson or a scene's prop. Making one in the middle of a room is a crash.
    Bystander,
    Other,
}

pointer_type!(ObjectRow);

impl ObjectRow {
    /// The game's own search faults on an id that it lacks, so this one reads the tables, which are sorted by id.
    pub(crate) fn find(memory: Memory, id: u32) -> Option<Self> {
        memory.global(TABLES).into_iter().find_map(|table| {
            let mut low = 0;
            let mut high = memory.get(table, TABLE_ROWS);
            while low < high {
                let middle = low.midpoint(high);
                let row = Self(table.plus(FIRST_ROW + middle as u64 * ROW_SIZE));
                match row.id(memory).cmp(&id) {
                    Ordering::Less => low = middle + 1,
                    Ordering::Greater => high = middle,
                    Ordering::Equal => return Some(row),
                }
            }
            None
        })
    }

    /// 0 if there is no row.
    pub(crate) fn id(self, memory: Memory) -> u32 {
        memory.get(self.0, ID)
    }

    /// `None` if there is no row.
    pub(crate) fn object_type(self, memory: Memory) -> Option<ObjectType> {
        (self.id(memory) != 0).then(|| match memory.get(self.0, TYPE) {
            0 => ObjectType::PlayerClass,
            1 => ObjectType::PartyMember,
            4 => ObjectType::OrdinaryEnemy,
            3 | 12 | 21 => ObjectType::Boss,
            5 => ObjectType::Weapon,
            2 | 9 | 15 => ObjectType::Bystander,
            _ => ObjectType::Other,
        })
    }

    pub(crate) fn model(self, memory: Memory) -> String {
        super::memory::text(&memory.get(self.0, MODEL))
    }

    /// Each costume holds Keyblades of its own look.
    pub(crate) fn weapon_kind(self, memory: Memory) -> u32 {
        memory.get(self.0, WEAPON_KIND).into()
    }
}
