//! The object table, and the classes that its rows become.

use crate::layout::{actor, block, global, scratch};
use crate::memory::{Field, at};
use crate::motion::{self, Clip};
use crate::{Game, Trap, functions};

pub(crate) const AXEL: u32 = 81;
pub(crate) const SORA: u32 = 0x54;
pub(crate) const DONALD: u32 = 0x5C;
pub(crate) const GOOFY: u32 = 0x5D;

pub(crate) const SHADOW: u32 = 302;
pub(crate) const SAVE_POINT: u32 = 570;
pub(crate) const LION: u32 = 0x28A;
const ROXAS: u32 = 0x5A;
const NEOSHADOW: u32 = 120;
pub(crate) const SOLDIER: u32 = 301;
const LARGE_BODY: u32 = 303;
const ARMORED_KNIGHT: u32 = 305;
const DUSK: u32 = 318;
const RIKU: u32 = 0x819;
/// The player's, then the two party members'.
pub(crate) const PLACEHOLDERS: [u32; 3] = [0x236, 0x237, 0x238];

pub(crate) const TICK_METHOD: Field<u64> = at(0x10);
pub(crate) const DISPOSE_METHOD: Field<u64> = at(0x48);
const METHODS: Field<u64> = at(0x0);
const METHOD_TABLE_SIZE: u64 = 0x100;

const TABLE_VERSION: Field<u32> = at(0x0);
const TABLE_COUNT: Field<u32> = at(0x4);
const TABLE_ROWS: u64 = 8;
const ROW_SIZE: u64 = 0x60;
const ROW_ID: Field<u32> = at(0x0);
const ROW_TYPE: Field<u8> = at(0x4);
const ROW_MODEL: u64 = 0x8;
const ROW_MOTION_SET: u64 = 0x28;
const ROW_STATUS_KEY: Field<u16> = at(0x4C);
const ROW_WEIGHT: Field<u8> = at(0x54);
const ROW_FORM: Field<u8> = at(0x57);
const NO_FORM: u8 = 11;

/// The values are the object table's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Player = 0,
    Friend = 1,
    Boss = 3,
    Enemy = 4,
    SavePoint = 7,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Player, Self::Friend, Self::Boss, Self::Enemy, Self::SavePoint];

    pub(crate) fn is_party(self) -> bool {
        matches!(self, Self::Player | Self::Friend)
    }

    pub(crate) fn is_enemy(self) -> bool {
        matches!(self, Self::Boss | Self::Enemy)
    }

    /// Two enemy classes are published, but not who uses which.
    pub(crate) fn class(self) -> u32 {
        match self {
            Self::Player => block::PLAYER_CLASS,
            Self::Friend => block::FRIEND_CLASS,
            Self::Boss => block::BOSS_CLASS,
            Self::Enemy => block::ENEMY_CLASS,
            Self::SavePoint => scratch::PROP_CLASS,
        }
    }
}

pub(crate) struct Object {
    pub(crate) id: u32,
    pub(crate) kind: Kind,
    pub(crate) model: &'static str,
    pub(crate) status_key: u16,
    pub(crate) weight: u8,
    pub(crate) base_hp: i32,
    pub(crate) clips: &'static [&'static [Clip]],
}

const fn member(id: u32, kind: Kind, model: &'static str, key: u16, clips: &'static [&'static [Clip]]) -> Object {
    Object { id, kind, model, status_key: key, weight: 0, base_hp: 0, clips }
}

const fn enemy(id: u32, model: &'static str, weight: u8, base_hp: i32, clips: &'static [&'static [Clip]]) -> Object {
    Object { id, kind: Kind::Enemy, model, status_key: 0, weight, base_hp, clips }
}

/// By rising id. The save point's and the lion's model names are stand-in values. No room loads a Dusk.
static OBJECTS: [Object; 14] = [
    Object { kind: Kind::Boss, ..enemy(AXEL, "B_EX110", 34, 1500, motion::BRAWLER) },
    member(SORA, Kind::Player, "P_EX100", 1, motion::SORA),
    member(ROXAS, Kind::Player, "P_EX110", 14, motion::ROXAS),
    member(DONALD, Kind::Friend, "P_EX020", 2, motion::FRIEND),
    member(GOOFY, Kind::Friend, "P_EX030", 3, motion::FRIEND),
    enemy(NEOSHADOW, "M_EX420", 10, 100, motion::BRAWLER),
    enemy(SOLDIER, "M_EX010", 12, 100, motion::SHOOTER),
    enemy(SHADOW, "M_EX020", 8, 50, motion::BRAWLER),
    enemy(LARGE_BODY, "M_EX050", 15, 250, motion::BRAWLER),
    enemy(ARMORED_KNIGHT, "M_EX760", 7, 50, motion::BRAWLER),
    enemy(DUSK, "M_EX990", 13, 160, motion::BRAWLER),
    member(SAVE_POINT, Kind::SavePoint, "F_SAVE", 0, motion::PROP),
    member(LION, Kind::Player, "P_LION", 1, motion::SORA),
    member(RIKU, Kind::Friend, "P_EH000", 13, motion::FRIEND),
];

impl Game {
    pub(crate) fn write_objects(&self) {
        let table = self.address(block::OBJECT_TABLE);
        self.set_global(global::OBJECT_TABLES, table);
        self.set(table, TABLE_VERSION, 3);
        self.set(table, TABLE_COUNT, OBJECTS.len() as u32);
        for object in &OBJECTS {
            let (_, row) = self.object(object.id);
            self.set(row, ROW_ID, object.id);
            self.set(row, ROW_TYPE, object.kind as u8);
            self.write(row + ROW_MODEL, object.model.as_bytes());
            self.write(row + ROW_MOTION_SET, format!("{}.mset", object.model).as_bytes());
            self.set(row, ROW_STATUS_KEY, object.status_key);
            self.set(row, ROW_WEIGHT, object.weight);
            self.set(row, ROW_FORM, if object.kind == Kind::Player { 0 } else { NO_FORM });
        }
        // Only the methods whose functions exist in the image are filled in.
        for (index, kind) in (0..).zip(Kind::ALL) {
            let methods = self.address(scratch::METHOD_TABLES) + index * METHOD_TABLE_SIZE;
            self.set(self.address(kind.class()), METHODS, methods);
            match kind {
                Kind::Player => self.set(methods, DISPOSE_METHOD, self.address(functions::PLAYER_DISPOSE)),
                Kind::Friend => self.set(methods, TICK_METHOD, self.address(functions::FRIEND_UPDATE)),
                _ => {}
            }
        }
    }

    /// An object, and the address of its row.
    pub(crate) fn object(&self, id: u32) -> (&'static Object, u64) {
        let Some(index) = OBJECTS.iter().position(|object| object.id == id) else {
            self.trap(Trap::UnknownObject, format_args!("object {id:#x} is not in the object table"));
        };
        (&OBJECTS[index], self.address(block::OBJECT_TABLE) + TABLE_ROWS + index as u64 * ROW_SIZE)
    }

    pub(crate) fn weight(&self, row: u64) -> f32 {
        self.get(row, ROW_WEIGHT).into()
    }

    /// Whether asking about an unknown id is safe is not published, so here it is not.
    pub(crate) fn object_loaded(&self, id: u32) -> bool {
        let (object, _) = self.object(id);
        self.scene.borrow().loaded.contains(&object.id)
    }

    /// Calls a method of the actor's class, if the class has it.
    pub(crate) fn call_method(&self, actor: u64, method: Field<u64>) {
        let class = self.follow(actor, actor::CLASS);
        let function = self.get(self.get(class, METHODS), method);
        if function != 0 {
            self.call(function.wrapping_sub(self.base) as u32, &[class, actor]);
        }
    }
}
