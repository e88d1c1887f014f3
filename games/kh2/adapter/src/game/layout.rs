//! Offsets within the game's structures, and its constants.

use super::memory::{Field, Handle, Ptr};

/// Motion time is in these a second.
pub(crate) const FRAMES_PER_SECOND: f32 = 60.0;

pub(crate) mod actor {
    use super::{Field, Handle, Ptr};

    pub(crate) const SELF: Field<Handle> = Field::at(0x4);
    pub(crate) const DRAWN_POSITION: Field<[f32; 3]> = Field::at(0x70);
    pub(crate) const FLAGS: Field<u32> = Field::at(0x120);
    pub(crate) const GOING_AWAY: u32 = 0x1008_0000;
    pub(crate) const MOTION_CONTROL: u64 = 0x158;
    pub(crate) const MOTION: Field<i32> = Field::at(0x180);
    pub(crate) const MOTION_FLAGS: Field<u32> = Field::at(0x18C);
    pub(crate) const NO_COLLISION: u32 = 0x40;
    pub(crate) const MOTION_END: Field<f32> = Field::at(0x198);
    pub(crate) const MOTION_TIME: Field<f32> = Field::at(0x19C);
    pub(crate) const MOTION_BANK: Field<Ptr> = Field::at(0x2B8);
    pub(crate) const TEAM: Field<u32> = Field::at(0x4DC);
    pub(crate) const SCRIPT: Field<Ptr> = Field::at(0x5B0);
    pub(crate) const STATUS: Field<Ptr> = Field::at(0x5C0);
    pub(crate) const POSITION: Field<[f32; 3]> = Field::at(0x670);
    pub(crate) const FACING_SIN: Field<f32> = Field::at(0x680);
    pub(crate) const FACING_COS: Field<f32> = Field::at(0x688);
    pub(crate) const YAW: Field<f32> = Field::at(0x68C);
    pub(crate) const CARRIED: Field<[f32; 3]> = Field::at(0x690);
    pub(crate) const PARENT: Field<Handle> = Field::at(0x6A0);
    pub(crate) const AIRBORNE: Field<u32> = Field::at(0x744);
    pub(crate) const ROW: Field<Ptr> = Field::at(0x918);
    pub(crate) const LIFE_FLAGS: Field<u32> = Field::at(0x9B8);
    pub(crate) const DEAD: u32 = 0x4;
    pub(crate) const REMOVE_WHEN_FADED: u32 = 0x10;
    pub(crate) const GROUP: Field<Ptr> = Field::at(0x9E8);
    pub(crate) const RECORD: Field<Ptr> = Field::at(0x9F0);
    /// The fade, and its speed.
    pub(crate) const FADE: Field<[f32; 2]> = Field::at(0xA08);
    pub(crate) const PUSH: Field<[f32; 6]> = Field::at(0xA48);
    pub(crate) const NEXT: Field<Handle> = Field::at(0xA90);
    pub(crate) const VELOCITY: Field<[f32; 3]> = Field::at(0xB98);
    // Party members only.
    pub(crate) const FOLLOW_TIMER: Field<f32> = Field::at(0xBA8);
    pub(crate) const FRIEND_TARGET: Field<Ptr> = Field::at(0xF88);
    // Enemies only.
    pub(crate) const TARGET: Field<Handle> = Field::at(0xBF8);
    pub(crate) const TARGET_PART: Field<u32> = Field::at(0xBFC);
    pub(crate) const TARGET_MODE: Field<u32> = Field::at(0xC04);
    // Party members and the player class.
    pub(crate) const INVULNERABLE: Field<f32> = Field::at(0xD70);
    // The player class only.
    pub(crate) const PAD: Field<Ptr> = Field::at(0xDB8);
}

pub(crate) mod team {
    pub(crate) const UNTOUCHABLE: u32 = 0;
    pub(crate) const PARTY: u32 = 1;
    pub(crate) const ENEMY: u32 = 2;
}

pub(crate) mod status {
    use super::{Field, Handle};

    pub(crate) const SIZE: usize = 0x278;
    pub(crate) const POOL_RECORDS: u64 = 80;
    /// Now, and the maximum.
    pub(crate) const HP: Field<[i32; 2]> = Field::at(0);
    pub(crate) const MP: Field<[i32; 2]> = Field::at(0x180);
    /// The fill of the current bar, whole bars, and their maximum.
    pub(crate) const DRIVE: Field<[u8; 3]> = Field::at(0x1B0);
    pub(crate) const CHARACTER: Field<Handle> = Field::at(0x250);
    pub(crate) const FORM: Field<Handle> = Field::at(0x254);
    pub(crate) const KEY: Field<i32> = Field::at(0x260);
    pub(crate) const USERS: Field<i32> = Field::at(0x264);
    pub(crate) const OWNER: Field<Handle> = Field::at(0x268);
    pub(crate) const SAVED_DRIVE: Field<Handle> = Field::at(0x26C);
}

pub(crate) mod object {
    use super::Field;

    pub(crate) const TABLE_ROWS: Field<i32> = Field::at(4);
    pub(crate) const FIRST_ROW: u64 = 8;
    pub(crate) const ROW_SIZE: u64 = 0x60;
    pub(crate) const ID: Field<u32> = Field::at(0);
    pub(crate) const TYPE: Field<u8> = Field::at(4);
    pub(crate) const PLAYER_CLASS: u8 = 0;
    pub(crate) const PARTY_MEMBER: u8 = 1;
    pub(crate) const ORDINARY_ENEMY: u8 = 4;
    /// Bosses, large bosses and large enemies.
    pub(crate) const BOSSES: [u8; 3] = [3, 12, 21];

    pub(crate) const SORA: u16 = 0x54;
    pub(crate) const ROXAS: u16 = 0x5A;
    /// Sora, Roxas, and Sora's costumes.
    pub(crate) const PLAIN_BODIES: [u16; 6] = [SORA, ROXAS, 0x657, 0x2B5, 0x955, 0x656];
    /// The carpet, and the last fight's ship.
    pub(crate) const VEHICLES: [u32; 2] = [0x4FF, 0x840];
    /// For the player and the two members, in the order of `MEMBER_OBJECTS`.
    pub(crate) const PLACEHOLDERS: [u32; 3] = [0x236, 0x237, 0x238];
    pub(crate) const SHADOW: u32 = 302;
}

pub(crate) mod group {
    use super::{Field, Ptr};

    pub(crate) const ENTRY_SIZE: u64 = 16;
    /// The table ends where its count begins.
    pub(crate) const MAX_ENTRIES: i32 = 64;
    pub(crate) const ENTRY_FLAGS: Field<u32> = Field::at(4);
    pub(crate) const ENTRY_UNUSED: u32 = 1;
    pub(crate) const ENTRY_GROUP: Field<Ptr> = Field::at(8);

    pub(crate) const FLAGS: Field<u32> = Field::at(4);
    pub(crate) const DONE: u32 = 1;
    pub(crate) const HEADER: Field<Ptr> = Field::at(8);
    pub(crate) const REMAINING: Field<i32> = Field::at(0x24);

    pub(crate) const HEADER_TYPE: Field<u8> = Field::at(0);
    pub(crate) const ENEMIES: u8 = 2;
    pub(crate) const STORY_AREA: u8 = 3;
    pub(crate) const HEADER_ID: Field<u16> = Field::at(2);
    pub(crate) const HEADER_RECORDS: Field<u16> = Field::at(4);
    pub(crate) const FIRST_RECORD: u64 = 0x2C;

    pub(crate) const RECORD_SIZE: u64 = 0x40;
    pub(crate) const RECORD_OBJECT: Field<u32> = Field::at(0);
    /// The top four bits are flags.
    pub(crate) const RECORD_OBJECT_MASK: u32 = 0x0FFF_FFFF;
    pub(crate) const RECORD_SERIAL: Field<u16> = Field::at(0x1E);
}

pub(crate) mod attack {
    use super::{Field, Handle, Ptr};

    /// The attacker, and a second source for projectiles.
    pub(crate) const OWNERS: Field<[Handle; 2]> = Field::at(0x10);
    pub(crate) const ROW: Field<Ptr> = Field::at(0x30);
    pub(crate) const ROW_KIND: Field<u8> = Field::at(4);
    pub(crate) const HEALS: [u8; 2] = [5, 6];
}

pub(crate) mod hit {
    use super::{Field, Handle};

    pub(crate) const FLAGS: Field<u32> = Field::at(0x18);
    pub(crate) const APPLIED: u32 = 2;
    pub(crate) const ATTACK: Field<Handle> = Field::at(0x1C);
    pub(crate) const STAT: Field<u8> = Field::at(0x25);
    pub(crate) const DAMAGE: Field<i32> = Field::at(0x28);
}

pub(crate) mod command {
    use super::Field;

    pub(crate) const ID: Field<u16> = Field::at(0);
    pub(crate) const TYPE: Field<u16> = Field::at(2);
    pub(crate) const SPELL: u16 = 2;
    pub(crate) const DRIVE: u16 = 4;
    pub(crate) const SUMMON: u16 = 0x48;
    /// Party swap, and the two kinds of Limit.
    pub(crate) const OTHER_REBUILDS: [u16; 3] = [0x49, 0x51, 0x2C3];
    pub(crate) const UNAVAILABLE: u64 = 5;

    // In the one command menu.
    pub(crate) const PENDING: Field<u16> = Field::at(0x8);
    pub(crate) const PENDING_FLAGS: Field<u8> = Field::at(0xC);
    pub(crate) const PENDING_TARGET: Field<[u32; 4]> = Field::at(0x10);
    pub(crate) const STICK: Field<[f32; 4]> = Field::at(0xB50);
}

pub(crate) mod pad {
    use super::Field;

    /// Of a processed pad, all but the buttons and sticks.
    pub(crate) const TAIL: Field<[u8; 0x28]> = Field::at(0x40);
    // In the input state, for raw slot 0.
    pub(crate) const BUTTONS: Field<u16> = Field::at(0x18);
    pub(crate) const LEFT_STICK: Field<[u8; 2]> = Field::at(0x1C);
    pub(crate) const CENTRE: u8 = 0x80;

    pub(crate) const L3: u16 = 0x2;
    pub(crate) const R3: u16 = 0x4;
    pub(crate) const START: u16 = 0x8;
    pub(crate) const UP: u16 = 0x10;
    pub(crate) const DOWN: u16 = 0x40;
    pub(crate) const TRIANGLE: u16 = 0x1000;
    pub(crate) const CIRCLE: u16 = 0x2000;
    pub(crate) const CROSS: u16 = 0x4000;
}

pub(crate) mod save {
    use super::Field;

    pub(crate) const SIZE: usize = 0x1_0FC0;
    pub(crate) const MAGIC: Field<[u8; 4]> = Field::at(0);
    /// World, room and door.
    pub(crate) const LOCATION: Field<[u8; 3]> = Field::at(0xC);
    pub(crate) const ROOM_PROGRAMS: u64 = 0x10;
    pub(crate) const STORY_FLAGS: u64 = 0x1C90;
    pub(crate) const CHESTS: u64 = 0x23AC;
    /// In sixtieths of a second.
    pub(crate) const PLAY_TIME: Field<u32> = Field::at(0x2444);
    /// The offset and size of each range that belongs to the story, and not to the player.
    pub(crate) const STORY: [(u64, usize); 8] = [
        (ROOM_PROGRAMS, 0x1C80),
        (STORY_FLAGS, 0x260),
        (0x1EF0, 0xE0),
        (0x22F8, 0x98),
        (0x2390, 0x1C),
        (CHESTS, 0x34),
        (0x23EC, 0x13),
        (0x3FEC, 0x4C),
    ];
    /// Who is in the party in each world. Rooms rewrite it.
    pub(crate) const PARTY_ROWS: Field<[u8; 0x4C]> = Field::at(0x3534);
    pub(crate) const SORA: Field<[u8; 0x114]> = Field::at(0x24F0);
    pub(crate) const SORA_WEAPON: Field<u16> = Field::at(0x24F0);
    pub(crate) const SORA_LEVEL: Field<u8> = Field::at(0x24F0 + 0xF);
    pub(crate) const CURRENT_FORM: Field<u8> = Field::at(0x3524);
    /// Hollow Bastion's: the player, two members and the bench.
    pub(crate) const GARDEN_PARTY_ROW: Field<[u8; 4]> = Field::at(0x3534 + 4 * 4);
    pub(crate) const SORA_DONALD_GOOFY: [u8; 4] = [0, 1, 2, 0x12];
}

pub(crate) mod container {
    use super::{Field, Ptr};

    pub(crate) const SIZE: u64 = 0x178;
    /// It depends on the account.
    pub(crate) const KEY_CHECK: Field<[u8; 16]> = Field::at(0);
    pub(crate) const DATA: Field<Ptr> = Field::at(0x10);
    pub(crate) const STATUS: Field<i32> = Field::at(0x3C);
    /// These two are in the system's code page, and end in zero.
    pub(crate) const FOLDER: Field<[u8; 0x104]> = Field::at(0x40);
    pub(crate) const FILE_NAME: Field<[u8; 0x20]> = Field::at(0x144);
}

pub(crate) mod treasure {
    use super::Field;

    pub(crate) const TABLE_ROWS: Field<u16> = Field::at(2);
    pub(crate) const FIRST_ROW: u64 = 4;
    pub(crate) const ROW_SIZE: u64 = 0xC;
    pub(crate) const TYPE: Field<u8> = Field::at(4);
    pub(crate) const CHEST: u8 = 0;
    /// World and room.
    pub(crate) const ROOM: Field<[u8; 2]> = Field::at(5);
    pub(crate) const BIT: Field<u16> = Field::at(0xA);
}

pub(crate) mod steam {
    use super::Field;

    pub(crate) const STATS_VERSION: &std::ffi::CStr = c"STEAMUSERSTATS_INTERFACE_VERSION012";
    pub(crate) const METHODS: Field<u64> = Field::at(0);
    /// The two that set a stat, the one that unlocks, and the one that shows progress.
    pub(crate) const WRITERS: [u64; 4] = [0x18, 0x20, 0x38, 0x68];
}

pub(crate) mod motion {
    pub(crate) const IDLE: u16 = 0;
    pub(crate) const RUN: u16 = 2;
    pub(crate) const FALL: u16 = 4;
    /// Up to here, a party member can show the player's.
    pub(crate) const LAST_LOCOMOTION: u16 = 8;
    pub(crate) const DAMAGE: std::ops::RangeInclusive<u16> = 10..=40;
    pub(crate) const COLLAPSE: u16 = 54;
    /// The collapse loops; at this frame the body lies still.
    pub(crate) const LYING_FRAME: f32 = 18.0;
    /// From here an id means something else for each character.
    pub(crate) const FIRST_PERSONAL: u16 = 96;
    /// From here they belong to Limits and reaction commands.
    pub(crate) const FIRST_FOREIGN: u16 = 252;
}
