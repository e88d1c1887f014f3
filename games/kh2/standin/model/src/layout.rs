//! Where things are in memory. All of it is published, but for [`scratch`].
//!
//! A structure that only one part uses has its offsets in that part's file.

use glam::Vec3;

use crate::memory::{Field, Global, at, rva};

pub(crate) mod global {
    use super::{Global, rva};

    pub(crate) const STEAM_IMPORT: Global<u64> = rva(0x57BC70);
    /// 1 while the world runs, 2 under a menu.
    pub(crate) const WORLD_MODE: Global<u32> = rva(0x716884);
    pub(crate) const FRAME_STEP: Global<f32> = rva(0x717480);
    pub(crate) const ROOM_READY: Global<u8> = rva(0x7177B8);
    pub(crate) const CAMERA_ACTOR: Global<u64> = rva(0x718CB0);
    pub(crate) const OPEN_MENU: Global<u8> = rva(0x7435D0);
    pub(crate) const RANDOM_STATE: Global<u32> = rva(0x783CA0);
    pub(crate) const SAVE_CONTAINER: Global<u64> = rva(0x79CB10);
    pub(crate) const SAVE_SLOT_SIZE: Global<i32> = rva(0x79CC2C);
    pub(crate) const SAVE_SLOTS: Global<i32> = rva(0x79CD34);
    pub(crate) const INPUT: Global<u64> = rva(0x79CF00);
    pub(crate) const IN_FIELD: Global<u8> = rva(0x9BA8D0);
    pub(crate) const LOAD_TASK: Global<u64> = rva(0x9BA928);
    pub(crate) const SOFT_RESET: Global<u8> = rva(0xABAC5A);
    pub(crate) const FADE_STATE: Global<u32> = rva(0xABB4B8);
    pub(crate) const PAUSE_BLOCK: Global<u32> = rva(0xABB878);
    pub(crate) const INFO_BAR: Global<u64> = rva(0xABE828);
    pub(crate) const CUTSCENE_TIME: Global<i32> = rva(0xB64F98);
    pub(crate) const CUTSCENE_SKIPPED: Global<u8> = rva(0xB64F9C);
    pub(crate) const CUTSCENE_STATE: Global<i32> = rva(0xB65210);
    pub(crate) const CUTSCENE_NAME: Global<[u8; 8]> = rva(0xB65578);
    pub(crate) const TREASURE_TABLE: Global<u64> = rva(0x2A0F7A0);
    pub(crate) const SPAWN_BUDGET: Global<f32> = rva(0x2A0F7DC);
    pub(crate) const SPAWN_BUDGET_USED: Global<f32> = rva(0x2A0F830);
    pub(crate) const GROUP_COUNT: Global<i32> = rva(0x2A10418);
    pub(crate) const TRIGGER_ACTOR: Global<u64> = rva(0x2A10420);
    pub(crate) const PLAYER: Global<u64> = rva(0x2A105D0);
    pub(crate) const REACTION_COMMAND: Global<u16> = rva(0x2A11162);
    pub(crate) const BATTLE_STATE: Global<u32> = rva(0x2A11404);
    pub(crate) const EVENT_CONTEXT: Global<u64> = rva(0x2A11478);
    pub(crate) const ACTOR_HEAD: Global<u64> = rva(0x2A171C8);
    pub(crate) const ACTOR_TAIL: Global<u64> = rva(0x2A171D0);
    pub(crate) const FROZEN_GROUPS: Global<u32> = rva(0x2A171E8);
    pub(crate) const STATUS_FREE: Global<i32> = rva(0x2A23810);
    pub(crate) const STATUS_FREE_COUNT: Global<i32> = rva(0x2A23950);
    pub(crate) const FRIEND_ACTORS: Global<u64> = rva(0x2A239B0);
    pub(crate) const OBJECT_TABLES: Global<u64> = rva(0x2A25030);
    pub(crate) const MEMBER_OBJECTS: Global<u16> = rva(0x2A25300);
    /// Reached by the first bytes of `limit_row` and `limit_usable`.
    pub(crate) const LIMIT_TABLE: Global<u64> = rva(0x2AE5690);
    pub(crate) const GAME_OVER: Global<u64> = rva(0x2AE8050);
    pub(crate) const HANDLE_REGIONS: Global<u64> = rva(0x2B0D720);
    pub(crate) const SCRIPT_TABLES: Global<u64> = rva(0x753490);
    pub(crate) const HUD_ACTORS: Global<u64> = rva(0xABCFE8);
    pub(crate) const TITLE_MENU: Global<u64> = rva(0xB1D5D8);
    pub(crate) const FILE_HEAD: Global<u64> = rva(0x29F33C8);
    pub(crate) const READ_IN_FLIGHT: Global<u64> = rva(0x2A0D628);
    pub(crate) const CAST_HEAD: Global<u64> = rva(0x2A23A70);
    pub(crate) const CURRENT_LIMIT: Global<u64> = rva(0x2A24CC0);
    pub(crate) const SUMMON_STATE: Global<u32> = rva(0x2A24EDC);
    pub(crate) const SUMMON_ACTOR: Global<u64> = rva(0x2A24EE8);
    pub(crate) const SCRIPT_THREAD: Global<u64> = rva(0x2A250B0);
    pub(crate) const ITEM_TABLE: Global<u64> = rva(0x2A25370);
    pub(crate) const AWAY_MEMBERS: Global<u32> = rva(0x2AE9788);
    pub(crate) const AWAY_COUNT: Global<u32> = rva(0x2AE9790);
    pub(crate) const EFFECT_POOL: Global<u64> = rva(0x2B0EC08);
    pub(crate) const MISSION: Global<u64> = rva(0x2A0FF68);
    /// While any bit is set, nobody can be hit.
    pub(crate) const MISSION_LOCK: Global<u32> = rva(0x2A10500);
    pub(crate) const VACUUM_HEAD: Global<u64> = rva(0x2AE7DC0);
    pub(crate) const ATTACK_HEAD: Global<u64> = rva(0x2A24B40);
}

/// The RVAs of structures.
pub(crate) mod block {
    pub(crate) const NOW: u32 = 0x717008;
    pub(crate) const NOW_REQUESTED: u32 = 0x717018;
    pub(crate) const FRIEND_CLASS: u32 = 0x71D7C0;
    pub(crate) const ENEMY_CLASS: u32 = 0x74F258;
    pub(crate) const PLAYER_CLASS: u32 = 0x750300;
    pub(crate) const DEAD_ACTION: u32 = 0x750BA8;
    pub(crate) const BOSS_CLASS: u32 = 0x7528E8;
    pub(crate) const SAVE: u32 = 0x9A98B0;
    pub(crate) const PAD_0: u32 = 0xBF31A0;
    pub(crate) const ACTORS: u32 = 0x24E0000;
    pub(crate) const GROUP_TABLE: u32 = 0x2A10010;
    pub(crate) const FIELD_COMMAND: u32 = 0x2A10620;
    pub(crate) const STATUS_POOL: u32 = 0x2A17290;
    pub(crate) const HIT: u32 = 0x2A249F0;
    pub(crate) const OBJECT_TABLE: u32 = 0x2A254D0;
    pub(crate) const WEAPON_CLASS: u32 = 0x74E4A8;
    pub(crate) const SCRIPT_TABLE_1: u32 = 0x755370;
    pub(crate) const SCRIPT_TABLE_4: u32 = 0x757250;
    pub(crate) const SETTINGS: u32 = 0x2AE6ED0;
    pub(crate) const EFFECT_POOL: u32 = 0xB60808;
    pub(crate) const SPELL_SLOTS: u32 = 0x2A23A80;
    pub(crate) const ITEM_EFFECTS: u32 = 0x2AE7508;
}

/// Stand-in RVAs, inside the file heap, for structures whose place is not published.
pub(crate) mod scratch {
    pub(crate) const INPUT: u32 = 0x1000000;
    pub(crate) const METHOD_TABLES: u32 = 0x1002000;
    pub(crate) const PROP_CLASS: u32 = 0x1002800;
    pub(crate) const LOAD_TASK: u32 = 0x1002900;
    pub(crate) const INFO_BAR: u32 = 0x1002A00;
    pub(crate) const GAME_OVER: u32 = 0x1002B00;
    pub(crate) const LOCATION: u32 = 0x1002C00;
    pub(crate) const POSITION: u32 = 0x1002C20;
    pub(crate) const TRIGGER_POSITION: u32 = 0x1002C40;
    pub(crate) const COMMAND: u32 = 0x1002C60;
    pub(crate) const LIMIT_TABLE: u32 = 0x1002D00;
    pub(crate) const SAVE_CONTAINER: u32 = 0x1002E00;
    pub(crate) const EVENT: u32 = 0x1002F80;
    pub(crate) const ATTACKS: u32 = 0x1004000;
    pub(crate) const ROOM_FILE: u32 = 0x1010000;
    pub(crate) const TREASURES: u32 = 0x1018000;
    pub(crate) const STEAM_STATS: u32 = 0x1019000;
    pub(crate) const SAVE_STAGING: u32 = 0x1020000;
    pub(crate) const HEAP: u32 = 0x1040000;
    pub(crate) const SUMMON_CLASS: u32 = 0x1002880;
    pub(crate) const TITLE_MENU: u32 = 0x1002A80;
    pub(crate) const TARGET: u32 = 0x1002C80;
    pub(crate) const FILE_ENTRIES: u32 = 0x1100000;
    pub(crate) const ITEM_TABLE: u32 = 0x1108000;
    pub(crate) const ITEM_USE: u32 = 0x1108800;
    pub(crate) const WEAPON_NAMES: u32 = 0x1108900;
    pub(crate) const SPELL_DATA: u32 = 0x1108C00;
    pub(crate) const HOLDING_THREAD: u32 = 0x1108E00;
    pub(crate) const CASTS: u32 = 0x1109000;
    pub(crate) const LIMIT: u32 = 0x1109800;
    pub(crate) const GAUGES: u32 = 0x110A000;
    pub(crate) const SCENE_MATRIX: u32 = 0x110D000;
    pub(crate) const SCENE_TASK: u32 = 0x110D080;
    pub(crate) const SCENE_ACTORS: u32 = 0x110D100;
    pub(crate) const SCENE_SCRIPT: u32 = 0x110D800;
    pub(crate) const EFFECTS: u32 = 0x1110000;
    pub(crate) const ATTACK_ROWS: u32 = 0x1120000;
    pub(crate) const SCRIPT_TABLES: u32 = 0x1130000;
    pub(crate) const SCRIPT_FRAMES: u32 = 0x1138000;
    pub(crate) const SCRIPT_ANSWERS: u32 = 0x113A000;
    pub(crate) const LIGHTS: u32 = 0x113A100;
    pub(crate) const KNOCKBACK: u32 = 0x113A200;
    pub(crate) const REACTION_INFO: u32 = 0x113A220;
    pub(crate) const MISSION_THREAD: u32 = 0x113A280;
    pub(crate) const MISSION_HEADER: u32 = 0x113A300;
    pub(crate) const MISSION: u32 = 0x113A400;
    pub(crate) const VACUUMS: u32 = 0x113B800;
    pub(crate) const SCRIPT_EFFECTS: u32 = 0x113C000;
    pub(crate) const EFFECT_PARTS: u32 = 0x1140000;
    pub(crate) const EFFECT_BUFFER: u32 = 0x1200000;
    pub(crate) const FILE_AREAS: u32 = 0x1400000;
}

pub(crate) mod actor {
    use super::{Field, Vec3, at};

    pub(crate) const CLASS: Field<u32> = at(0x0);
    pub(crate) const HANDLE: Field<u32> = at(0x4);
    pub(crate) const ROW_HANDLE: Field<u32> = at(0x8);
    pub(crate) const ACTION: Field<u32> = at(0xC);
    pub(crate) const DRAWN_POSITION: Field<Vec3> = at(0x70);
    pub(crate) const FLAGS: Field<u32> = at(0x120);
    pub(crate) const MOTION_CONTROLLER: u64 = 0x158;
    pub(crate) const MOTION_ID: Field<i32> = at(0x180);
    pub(crate) const MOTION_FLAGS: Field<u32> = at(0x18C);
    pub(crate) const MOTION_END: Field<f32> = at(0x198);
    pub(crate) const MOTION_TIME: Field<f32> = at(0x19C);
    pub(crate) const MOTION_SPEED: Field<f32> = at(0x2A8);
    pub(crate) const TEAM: Field<u32> = at(0x4DC);
    pub(crate) const SCRIPT: Field<u64> = at(0x5B0);
    pub(crate) const STATUS: Field<u64> = at(0x5C0);
    pub(crate) const POSITION: Field<Vec3> = at(0x670);
    pub(crate) const POSITION_W: Field<f32> = at(0x67C);
    pub(crate) const FACING_SIN: Field<f32> = at(0x680);
    pub(crate) const FACING_COS: Field<f32> = at(0x688);
    pub(crate) const YAW: Field<f32> = at(0x68C);
    pub(crate) const CARRIED: Field<Vec3> = at(0x690);
    pub(crate) const ROW: Field<u64> = at(0x918);
    pub(crate) const LIFE_FLAGS: Field<u32> = at(0x9B8);
    pub(crate) const GROUP: Field<u64> = at(0x9E8);
    pub(crate) const RECORD: Field<u64> = at(0x9F0);
    pub(crate) const FADE: Field<f32> = at(0xA08);
    pub(crate) const FADE_SPEED: Field<f32> = at(0xA0C);
    pub(crate) const PUSH: Field<Vec3> = at(0xA48);
    pub(crate) const ACCELERATION: Field<Vec3> = at(0xA58);
    pub(crate) const NEXT: Field<u32> = at(0xA90);
    pub(crate) const VELOCITY: Field<Vec3> = at(0xB98);
    pub(crate) const FOLLOW_TIMER: Field<f32> = at(0xBA8);
    pub(crate) const TARGET: Field<u32> = at(0xBF8);
    pub(crate) const LAST_ATTACKER: Field<u32> = at(0xD38);
    pub(crate) const LAST_PARTY_ATTACKER: Field<u32> = at(0xD40);
    pub(crate) const INVULNERABLE: Field<f32> = at(0xD70);
    pub(crate) const PENDING_CAST: Field<u64> = at(0xDA0);
    pub(crate) const PENDING_ITEM: Field<u16> = at(0xDA8);
    pub(crate) const PAD: Field<u64> = at(0xDB8);
    pub(crate) const COMMAND: Field<u64> = at(0xDC0);
    pub(crate) const COMMAND_MENU: Field<u64> = at(0xDD0);
    pub(crate) const FRIEND_TARGET: Field<u64> = at(0xF88);
    pub(crate) const EFFECT_HOLDER: u64 = 0x80;
    pub(crate) const STATE_FLAGS: Field<u32> = at(0x124);
    pub(crate) const MOTION_FILE: Field<u64> = at(0x158);
    pub(crate) const CONTROLLER_HANDLE: Field<u32> = at(0x188);
    pub(crate) const MOTION_BANK: Field<u64> = at(0x2B8);
    pub(crate) const TURN_ANGLE: Field<f32> = at(0x684);
    pub(crate) const KIND_FLAGS: Field<u32> = at(0x6C8);
    /// The model, then the effects and the face, then the motions.
    pub(crate) const FILES: Field<u64> = at(0x920);
    /// The set of attacks starts with its owner's handle.
    pub(crate) const ATTACK_SET: Field<u32> = at(0xC10);
    pub(crate) const HELD_BY: Field<u64> = at(0xD48);
    pub(crate) const MP_COST: Field<i32> = at(0xD58);
    pub(crate) const WEAPONS: Field<u64> = at(0xD60);
    pub(crate) const FORM: Field<u32> = at(0xDE0);
    /// An actor's states are the first two of these without the third.
    pub(crate) const STATES: Field<u32> = at(0xD10);
    pub(crate) const MOTION_STATES: Field<u32> = at(0xD14);
    pub(crate) const BARRED_STATES: Field<u32> = at(0xD18);
    /// An enemy has these where a player has `HELD_BY`.
    pub(crate) const REVENGE: Field<f32> = at(0xD48);
    pub(crate) const REVENGE_LIMIT: Field<f32> = at(0xD4C);

    // In `FLAGS`.
    pub(crate) const FADING: u32 = 0x8;
    pub(crate) const UNHITTABLE: u32 = 0x100;
    pub(crate) const TORN_DOWN: u32 = 0x8_0000;
    pub(crate) const REMOVAL_STARTED: u32 = 0x1000_0000;
    // In `STATE_FLAGS`.
    pub(crate) const IN_LIMIT: u32 = 1 << 16;
    pub(crate) const CASTING: u32 = 1 << 18;
    // In `KIND_FLAGS`.
    pub(crate) const PLAYER_CLASS: u32 = 0x80;
    // In `MOTION_FLAGS`.
    pub(crate) const NO_COLLISION: u32 = 0x40;
    pub(crate) const CAPTURED: u32 = 1 << 14;
    // In `LIFE_FLAGS`.
    pub(crate) const DEAD: u32 = 0x4;
    /// The three floats from `FACING_SIN` are angles, and not a direction.
    pub(crate) const TURNED_BY_ANGLES: u32 = 0x8;
    pub(crate) const REMOVE_WHEN_FADED: u32 = 0x10;

    pub(crate) const TEAM_PARTY: u32 = 1;
    pub(crate) const TEAM_ENEMY: u32 = 2;
}

pub(crate) mod status {
    use super::{Field, at};

    pub(crate) const SIZE: u64 = 0x278;
    pub(crate) const CHANNEL_SIZE: u64 = 12;
    pub(crate) const CHANNELS: i32 = 32;
    /// These three repeat for each channel. The first channel is HP.
    pub(crate) const VALUE: Field<i32> = at(0x0);
    pub(crate) const MAX: Field<i32> = at(0x4);
    pub(crate) const FLOOR: Field<i32> = at(0x8);
    pub(crate) const MP: Field<i32> = at(0x180);
    pub(crate) const MP_MAX: Field<i32> = at(0x184);
    /// The fill of the current bar, whole bars, and the most bars.
    pub(crate) const DRIVE: Field<[u8; 3]> = at(0x1B0);
    pub(crate) const CHARACTER: Field<u32> = at(0x250);
    pub(crate) const KEY: Field<i32> = at(0x260);
    pub(crate) const REFERENCES: Field<i32> = at(0x264);
    pub(crate) const OWNER: Field<u32> = at(0x268);
    pub(crate) const SAVED_DRIVE: Field<u32> = at(0x26C);
    pub(crate) const FORM_GAUGE: Field<f32> = at(0x1B4);
    pub(crate) const FORM_RECORD: Field<u32> = at(0x254);
    pub(crate) const DEFENCE: Field<u16> = at(0x18C);
    pub(crate) const SECOND_CHANCE_WORD: Field<u32> = at(0x1DC);
    pub(crate) const ONCE_MORE_WORD: Field<u32> = at(0x1E0);

    pub(crate) const SECOND_CHANCE: u32 = 1 << 31;
    pub(crate) const ONCE_MORE: u32 = 1;
}

pub(crate) mod save {
    use super::{Field, at};

    pub(crate) const SIZE: usize = 0x10FC0;
    pub(crate) const MAGIC: Field<[u8; 4]> = at(0x0);
    pub(crate) const VERSION: Field<u32> = at(0x4);
    pub(crate) const CHECKSUM: Field<u32> = at(0x8);
    pub(crate) const LOCATION: Field<[u8; 3]> = at(0xC);
    pub(crate) const ROOM_PROGRAMS: Field<u16> = at(0x10);
    pub(crate) const STORY_FLAGS: Field<u8> = at(0x1C90);
    pub(crate) const CHESTS: Field<u8> = at(0x23AC);
    pub(crate) const PLAY_TIME: Field<u32> = at(0x2444);
    /// The first of one for each world.
    pub(crate) const WORLD_TIMES: Field<u32> = at(0x244C);
    pub(crate) const DIFFICULTY: Field<u8> = at(0x2498);
    pub(crate) const CHARACTERS: u64 = 0x24F0;
    pub(crate) const DRIVE: Field<[u8; 3]> = at(0x3528);
    pub(crate) const PARTY_ROWS: Field<[u8; 4]> = at(0x3534);
    pub(crate) const INVENTORY: Field<u8> = at(0x3580);
    pub(crate) const BIT_ITEMS: Field<u8> = at(0x36C0);
    pub(crate) const EXPERIENCE: Field<u32> = at(0x36E0);
    pub(crate) const WORLDS: u64 = 19;
    pub(crate) const FORMS: u64 = 0x32F4;
    pub(crate) const FORM_SIZE: u64 = 0x38;
    pub(crate) const CURRENT_FORM: Field<u8> = at(0x3524);
    pub(crate) const BATTLE_LEVEL: Field<u32> = at(0x3724);
}

pub(crate) mod character {
    use super::{Field, at};

    pub(crate) const SIZE: u64 = 0x114;
    pub(crate) const WEAPON: Field<u16> = at(0x0);
    pub(crate) const HP: Field<u8> = at(0x4);
    pub(crate) const HP_MAX: Field<u8> = at(0x5);
    pub(crate) const MP: Field<u8> = at(0x6);
    pub(crate) const MP_MAX: Field<u8> = at(0x7);
    pub(crate) const DEFENCE_BOOSTS: Field<u8> = at(0xB);
    pub(crate) const LEVEL: Field<u8> = at(0xF);
    pub(crate) const SLOT_COUNTS: Field<[u8; 2]> = at(0x10);
    pub(crate) const ABILITIES: Field<u16> = at(0x54);
    pub(crate) const SECOND_WEAPON: Field<u16> = at(0x2);
    pub(crate) const ARMOUR: Field<u16> = at(0x14);
    pub(crate) const ACCESSORIES: Field<u16> = at(0x24);
}

pub(crate) mod group {
    use super::{Field, at};

    pub(crate) const SIZE: u64 = 0x58;
    pub(crate) const NAME: Field<[u8; 4]> = at(0x0);
    pub(crate) const FLAGS: Field<u32> = at(0x4);
    pub(crate) const HEADER: Field<u64> = at(0x8);
    pub(crate) const COOLDOWN: Field<f32> = at(0x20);
    pub(crate) const REMAINING: Field<i32> = at(0x24);
    pub(crate) const AT_START: Field<i32> = at(0x28);
    pub(crate) const RECORDS: Field<u64> = at(0x30);

    pub(crate) const DONE: u32 = 1;
    pub(crate) const ACTIVE: u32 = 2;
    pub(crate) const ENTERED: u32 = 8;

    pub(crate) const ENTRY_SIZE: u64 = 16;
    pub(crate) const ENTRY_GROUP: Field<u64> = at(0x8);
    /// In a table entry's flags, which are where a group's are.
    pub(crate) const ENTRY_UNUSED: u32 = 1;
}

pub(crate) mod header {
    use super::{Field, at};

    pub(crate) const SIZE: u64 = 0x2C;
    pub(crate) const TYPE: Field<u8> = at(0x0);
    pub(crate) const ID: Field<u16> = at(0x2);
    pub(crate) const RECORD_COUNT: Field<u16> = at(0x4);
    pub(crate) const REGION_COUNT: Field<u16> = at(0x6);
    /// Room, door, world.
    pub(crate) const TELEPORT: Field<[u8; 3]> = at(0x1C);

    pub(crate) const PLACED: u8 = 1;
    pub(crate) const ENEMIES: u8 = 2;
    pub(crate) const STORY: u8 = 3;
}

/// A spawn record. A region has the same size, and its position in the same place.
pub(crate) mod record {
    use super::{Field, Vec3, at};

    pub(crate) const SIZE: u64 = 0x40;
    pub(crate) const OBJECT: Field<u32> = at(0x0);
    pub(crate) const POSITION: Field<Vec3> = at(0x4);
    pub(crate) const REGION_SCALE: Field<Vec3> = at(0x10);
    pub(crate) const YAW: Field<f32> = at(0x14);
    pub(crate) const MODE: Field<u8> = at(0x1C);
    pub(crate) const ARGUMENT: Field<u8> = at(0x1D);
    pub(crate) const SERIAL: Field<u16> = at(0x1E);
    pub(crate) const DELAY: Field<u16> = at(0x2A);

    pub(crate) const OBJECT_MASK: u32 = 0x0FFF_FFFF;
    /// In `ARGUMENT`, for an enemy.
    pub(crate) const GENERATED_POSITION: u8 = 1;
}

pub(crate) mod attack {
    use super::{Field, at};

    pub(crate) const OWNER: Field<u32> = at(0x10);
    pub(crate) const SOURCE: Field<u32> = at(0x14);
    pub(crate) const LIMIT: Field<u64> = at(0x28);
    pub(crate) const ROW: Field<u64> = at(0x30);
    pub(crate) const TEAM: Field<u8> = at(0x38);
    pub(crate) const HIT_MASK: Field<u8> = at(0x39);
    pub(crate) const NEXT: Field<u32> = at(0xC4);
    pub(crate) const REACTION_SOURCE: Field<u32> = at(0x118);
    pub(crate) const REACTION_COMMAND: Field<u16> = at(0x11C);

    pub(crate) const ROW_SIZE: u64 = 0x30;
    pub(crate) const ROW_ID: Field<u16> = at(0x2);
    pub(crate) const ROW_POWER: Field<u16> = at(0x6);
    pub(crate) const ROW_KIND: Field<u8> = at(0x4);
    pub(crate) const ROW_FLAGS: Field<u8> = at(0x12);
    pub(crate) const ROW_REVENGE: Field<u8> = at(0x2A);

    pub(crate) const GUARD_KIND: u8 = 2;
    pub(crate) const REFLECT_KIND: u8 = 3;
    pub(crate) const HEALING_KINDS: [u8; 2] = [5, 6];
    // In `ROW_FLAGS`.
    pub(crate) const NEEDS_LIMIT: u8 = 0x2;
    pub(crate) const MAY_KILL_BOSS: u8 = 1 << 5;
}

pub(crate) mod hit {
    use super::{Field, Vec3, at};

    pub(crate) const DIRECTION: Field<Vec3> = at(0x0);
    pub(crate) const ATTACKER: Field<u32> = at(0x10);
    pub(crate) const VICTIM: Field<u32> = at(0x14);
    pub(crate) const FLAGS: Field<u32> = at(0x18);
    pub(crate) const ATTACK: Field<u32> = at(0x1C);
    pub(crate) const ROW: Field<u32> = at(0x20);
    pub(crate) const STAT: Field<u8> = at(0x25);
    pub(crate) const REACTION: Field<u8> = at(0x26);
    pub(crate) const KIND: Field<u8> = at(0x27);
    pub(crate) const DAMAGE: Field<i32> = at(0x28);

    pub(crate) const NO_REACTION: u32 = 1;
    pub(crate) const APPLIED: u32 = 2;
}

pub(crate) mod pad {
    use super::{Field, at};

    // In the input state.
    pub(crate) const COUNT: Field<u32> = at(0x14);
    pub(crate) const RAW_BUTTONS: Field<u16> = at(0x18);
    /// Right x, right y, left x, left y.
    pub(crate) const RAW_STICKS: Field<[u8; 4]> = at(0x1A);

    // In a processed pad.
    pub(crate) const HELD: Field<u64> = at(0x0);
    pub(crate) const PRESSED: Field<u64> = at(0x8);
    pub(crate) const RELEASED: Field<u64> = at(0x10);
    pub(crate) const CAMERA_STICK: Field<glam::Vec3> = at(0x20);
    pub(crate) const MOVE_STICK: Field<glam::Vec3> = at(0x30);

    pub(crate) const START: u16 = 0x8;
    pub(crate) const L1: u16 = 0x400;
    pub const TRIANGLE: u16 = 0x1000;
    pub const CIRCLE: u16 = 0x2000;
    pub const CROSS: u16 = 0x4000;
    pub(crate) const SQUARE: u16 = 0x8000;
}

pub(crate) mod field_command {
    use super::{Field, Vec3, at};

    pub(crate) const ID: Field<u16> = at(0x8);
    pub(crate) const FLAGS: Field<u8> = at(0xC);
    pub(crate) const TARGET: Field<[u8; 16]> = at(0x10);
    pub(crate) const STICK: Field<Vec3> = at(0xB50);

    pub(crate) const NEUTRAL_FLAGS: u8 = 0xE0;
    pub(crate) const NO_TARGET: [u8; 16] = (0xFFFF_FFFF_u128 << 96).to_le_bytes();
}
