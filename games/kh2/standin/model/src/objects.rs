//! The object table, and the classes that its rows become.

use std::sync::LazyLock;

use crate::items::{KEYBLADES, RARE_KEYBLADE};
use crate::layout::{actor, block, global, scratch};
use crate::memory::{Field, at};
use crate::motion::{self, Clip};
use crate::{Game, Trap, functions, party};

pub(crate) const AXEL: u32 = 81;
pub(crate) const SORA: u32 = 0x54;
pub(crate) const DONALD: u32 = 0x5C;
pub(crate) const GOOFY: u32 = 0x5D;

pub(crate) const SHADOW: u32 = 302;
pub(crate) const SAVE_POINT: u32 = 570;
pub(crate) const LION: u32 = 0x28A;
pub(crate) const ROXAS: u32 = 0x5A;
const NEOSHADOW: u32 = 120;
pub(crate) const SOLDIER: u32 = 301;
const LARGE_BODY: u32 = 303;
const ARMORED_KNIGHT: u32 = 305;
const DUSK: u32 = 318;
pub(crate) const RIKU: u32 = 0x819;
pub(crate) const HALLOWEEN: u32 = 0x2B5;
pub(crate) const CHRISTMAS: u32 = 0x955;
pub(crate) const SPACE_PARANOIDS: u32 = 0x656;
pub(crate) const TIMELESS_RIVER: u32 = 0x657;
pub(crate) const CARPET_RIDER: u32 = 0x4FF;
pub(crate) const RAIL_RIDER: u32 = 0x5E9;
pub(crate) const SHIP_RIDER: u32 = 0x840;
pub(crate) const CHICKEN_LITTLE: u32 = 0x6C8;
/// Valor, Wisdom, Limit, Master, Final and Anti. Here they are the same in every world.
pub(crate) const FORMS: [u32; 6] = [0x55, 0x56, 0x95D, 0x57, 0x58, 0x59];

// Stand-in ids.
pub(crate) const MULAN: u32 = 0x63;
pub(crate) const SCENE_SORA: u32 = 0x3F0;
pub(crate) const SCENE_WEAPON: u32 = 0x3F1;
/// The chapter's boss, its prop, and an NPC.
pub(crate) const WARDEN: u32 = 0x9E0;
pub(crate) const BRAZIER: u32 = 0x9E1;
pub(crate) const TOWNSMAN: u32 = 0x9E2;
pub(crate) const FIRST_KEYBLADE: u32 = 0xA00;

/// Each with the suffix of its files' names. The suffixes, and Roxas's kind, the last, are stand-in values.
pub(crate) const WEAPON_KINDS: [(u16, &str); 6] =
    [(1, ""), (7, "_LK"), (0xB, "_NM"), (0x25, "_TR"), (0x2B, "_WI"), (0x10, "_ROXAS")];

/// The player's, then the two party members'.
pub(crate) const PLACEHOLDERS: [u32; 3] = [0x236, 0x237, 0x238];

pub(crate) const TICK_METHOD: Field<u64> = at(0x10);
pub(crate) const BRAIN_METHOD: Field<u64> = at(0x20);
const REMOVE_METHOD: Field<u64> = at(0x38);
pub(crate) const DISPOSE_METHOD: Field<u64> = at(0x48);
const HIDE_METHOD: Field<u64> = at(0x80);
pub(crate) const SHOW_METHOD: Field<u64> = at(0x88);
const PROTECTED_METHOD: Field<u64> = at(0xB8);
pub(crate) const TAKE_HIT_METHOD: Field<u64> = at(0xC0);
const REACT_METHOD: Field<u64> = at(0xC8);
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
const ROW_WEAPON_KIND: Field<u16> = at(0x4E);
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
    Weapon = 5,
    SavePoint = 7,
    Prop = 8,
    Npc = 15,
    Summon = 0x13,
}

impl Kind {
    /// One for each class.
    const WITH_CLASSES: [Self; 7] =
        [Self::Player, Self::Friend, Self::Boss, Self::Enemy, Self::Weapon, Self::SavePoint, Self::Summon];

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
            Self::Boss | Self::Prop => block::BOSS_CLASS,
            Self::Enemy => block::ENEMY_CLASS,
            Self::Weapon => block::WEAPON_CLASS,
            Self::SavePoint | Self::Npc => scratch::PROP_CLASS,
            Self::Summon => scratch::SUMMON_CLASS,
        }
    }
}

pub(crate) struct Object {
    pub(crate) id: u32,
    pub(crate) kind: Kind,
    pub(crate) model: String,
    /// Its model, its effects and, but for a weapon, its motions.
    pub(crate) files: Vec<String>,
    pub(crate) status_key: u16,
    pub(crate) weight: u8,
    pub(crate) base_hp: i32,
    pub(crate) clips: &'static [&'static [Clip]],
    /// The kind of weapon that a body holds, or that a weapon is.
    pub(crate) weapon_kind: u16,
    /// The Keyblade that a weapon is the model of.
    pub(crate) item: u16,
    pub(crate) form: u8,
}

fn member(id: u32, kind: Kind, model: &str, status_key: u16, clips: &'static [&'static [Clip]]) -> Object {
    let endings: &[&str] = if kind == Kind::Weapon { &["mdlx", "a.us"] } else { &["mdlx", "a.us", "mset"] };
    let files = endings.iter().map(|ending| format!("obj/{model}.{ending}")).collect();
    let model = model.into();
    Object { id, kind, model, files, status_key, weight: 0, base_hp: 0, clips, weapon_kind: 0, item: 0, form: 0 }
}

fn enemy(id: u32, model: &str, weight: u8, base_hp: i32, clips: &'static [&'static [Clip]]) -> Object {
    Object { weight, base_hp, ..member(id, Kind::Enemy, model, 0, clips) }
}

fn sora(id: u32, model: &str, weapon_kind: u16) -> Object {
    Object { weapon_kind, ..member(id, Kind::Player, model, 1, motion::SORA) }
}

fn drive_form(form: u8, model: &str) -> Object {
    Object { form, ..sora(FORMS[usize::from(form) - 1], model, 1) }
}

/// A model of each Keyblade for each weapon kind, and of the rare one for the first kind alone.
fn keyblades() -> Vec<Object> {
    let mut models = Vec::new();
    for (weapon_kind, suffix) in WEAPON_KINDS {
        let items = KEYBLADES.into_iter().chain((weapon_kind == 1).then_some(RARE_KEYBLADE));
        for (index, item) in items.enumerate() {
            let number = if index == 0 { String::new() } else { format!("_{index}0") };
            let id = FIRST_KEYBLADE + models.len() as u32;
            let model = member(id, Kind::Weapon, &format!("W_EX010{suffix}{number}"), 0, &[]);
            models.push(Object { weapon_kind, item, ..model });
        }
    }
    models
}

/// By rising id. The model names of the costumes, forms, riders, ally, summon and save point are stand-in values.
/// No room loads a Dusk.
static OBJECTS: LazyLock<Vec<Object>> = LazyLock::new(|| {
    let mut objects = vec![
        sora(SORA, "P_EX100", 1),
        sora(LION, "P_LK100", 7),
        sora(HALLOWEEN, "P_EX100_NM", 0xB),
        sora(CHRISTMAS, "P_EX100_XM", 0xB),
        sora(SPACE_PARANOIDS, "P_EX100_TR", 0x25),
        sora(TIMELESS_RIVER, "P_EX100_WI", 0x2B),
        sora(CARPET_RIDER, "P_EX100_CARPET", 1),
        sora(RAIL_RIDER, "P_EX100_RAILS", 1),
        sora(SHIP_RIDER, "P_EX100_SHIP", 1),
        sora(SCENE_SORA, "ACTOR_SORA", 1),
        drive_form(1, "P_EX100_VALOR"),
        drive_form(2, "P_EX100_WISDOM"),
        Object { clips: motion::LIMIT_FORM, ..drive_form(3, "P_EX100_LIMIT") },
        drive_form(4, "P_EX100_MASTER"),
        drive_form(5, "P_EX100_FINAL"),
        drive_form(6, "P_EX100_ANTI"),
        Object { weapon_kind: 0x10, ..member(ROXAS, Kind::Player, "P_EX110", 14, motion::ROXAS) },
        member(DONALD, Kind::Friend, "P_EX020", 2, motion::FRIEND),
        member(GOOFY, Kind::Friend, "P_EX030", 3, motion::FRIEND),
        member(MULAN, Kind::Friend, "P_MU000", 6, motion::FRIEND),
        member(RIKU, Kind::Friend, "P_EH000", 13, motion::FRIEND),
        member(CHICKEN_LITTLE, Kind::Summon, "N_SUMMON", 12, motion::PROP),
        member(SAVE_POINT, Kind::SavePoint, "F_SAVE", 0, motion::PROP),
        member(SCENE_WEAPON, Kind::Weapon, "SORA_WEAPON", 0, &[]),
        Object { kind: Kind::Boss, ..enemy(AXEL, "B_EX110", 34, 1500, motion::BRAWLER) },
        Object { kind: Kind::Boss, ..enemy(WARDEN, "B_WARDEN", 34, 1800, motion::WARDEN) },
        member(BRAZIER, Kind::Prop, "F_BRAZIER", 0, motion::PROP),
        member(TOWNSMAN, Kind::Npc, "N_TOWNSMAN", 0, motion::PROP),
        enemy(NEOSHADOW, "M_EX420", 10, 100, motion::BRAWLER),
        enemy(SOLDIER, "M_EX010", 12, 100, motion::SHOOTER),
        enemy(SHADOW, "M_EX020", 8, 50, motion::BRAWLER),
        enemy(LARGE_BODY, "M_EX050", 15, 250, motion::BRAWLER),
        enemy(ARMORED_KNIGHT, "M_EX760", 7, 50, motion::BRAWLER),
        enemy(DUSK, "M_EX990", 13, 160, motion::BRAWLER),
    ];
    objects.extend(keyblades());
    objects.sort_by_key(|object| object.id);
    objects
});

pub(crate) fn keyblade_model(weapon_kind: u16, item: u16) -> Option<&'static Object> {
    OBJECTS
        .iter()
        .find(|object| object.kind == Kind::Weapon && object.weapon_kind == weapon_kind && object.item == item)
}

pub(crate) fn write_table(game: &Game) {
    let table = game.address(block::OBJECT_TABLE);
    game.set_global(global::OBJECT_TABLES, table);
    game.set(table, TABLE_VERSION, 3);
    game.set(table, TABLE_COUNT, OBJECTS.len() as u32);
    for object in OBJECTS.iter() {
        let (_, row) = find(game, object.id);
        game.set(row, ROW_ID, object.id);
        game.set(row, ROW_TYPE, object.kind as u8);
        game.write(row + ROW_MODEL, object.model.as_bytes());
        game.write(row + ROW_MOTION_SET, format!("{}.mset", object.model).as_bytes());
        game.set(row, ROW_STATUS_KEY, object.status_key);
        game.set(row, ROW_WEAPON_KIND, object.weapon_kind);
        game.set(row, ROW_WEIGHT, object.weight);
        game.set(row, ROW_FORM, if object.kind == Kind::Player { object.form } else { NO_FORM });
    }
    // Only the methods whose functions exist in the image are filled in.
    for (index, kind) in (0..).zip(Kind::WITH_CLASSES) {
        let methods = game.address(scratch::METHOD_TABLES) + index * METHOD_TABLE_SIZE;
        game.set(game.address(kind.class()), METHODS, methods);
        let filled: &[(Field<u64>, u32)] = match kind {
            Kind::Player => &[
                (BRAIN_METHOD, functions::PLAYER_TICK),
                (DISPOSE_METHOD, functions::PLAYER_DISPOSE),
                (PROTECTED_METHOD, functions::PLAYER_PROTECTED),
                (TAKE_HIT_METHOD, functions::PLAYER_TAKE_HIT),
                (REACT_METHOD, functions::PLAYER_REACT),
            ],
            Kind::Boss | Kind::Enemy => &[(TAKE_HIT_METHOD, functions::ENEMY_TAKE_HIT)],
            Kind::Friend => &[(TICK_METHOD, functions::FRIEND_UPDATE)],
            Kind::Weapon => &[
                (REMOVE_METHOD, functions::WEAPON_REMOVE),
                (HIDE_METHOD, functions::WEAPON_HIDE),
                (SHOW_METHOD, functions::WEAPON_SHOW),
            ],
            _ => &[],
        };
        for &(method, function) in filled {
            game.set(methods, method, game.address(function));
        }
    }
}

/// An object, and the address of its row.
pub(crate) fn find(game: &Game, id: u32) -> (&'static Object, u64) {
    let Ok(index) = OBJECTS.binary_search_by_key(&id, |object| object.id) else {
        game.trap(Trap::UnknownObject, format_args!("object {id:#x} is not in the object table"));
    };
    (&OBJECTS[index], game.address(block::OBJECT_TABLE) + TABLE_ROWS + index as u64 * ROW_SIZE)
}

pub(crate) fn weight(game: &Game, row: u64) -> f32 {
    game.get(row, ROW_WEIGHT).into()
}

/// A placeholder gives the row of whoever it stands for, or null.
pub(crate) fn object_row(game: &Game, id: u32) -> u64 {
    party::resolve_object(game, id).map_or(0, |id| find(game, id).1)
}

pub(crate) fn object_at(game: &Game, row: u64) -> &'static Object {
    find(game, game.get(row, ROW_ID)).0
}

/// Null if the class lacks it.
pub(crate) fn method_of(game: &Game, class: u64, method: Field<u64>) -> u64 {
    game.get(game.get(class, METHODS), method)
}

/// Calls a method of the actor's class, if the class has it.
pub(crate) fn call_method(game: &Game, actor: u64, method: Field<u64>) {
    let class = game.follow(actor, actor::CLASS);
    let function = method_of(game, class, method);
    if function != 0 {
        game.call(function.wrapping_sub(game.base) as u32, &[class, actor]);
    }
}
