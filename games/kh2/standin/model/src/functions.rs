//! The published functions that exist in the stand-in's image, and what identifies the build.

use crate::Function;

pub const EXE_NAME: &str = "KINGDOM HEARTS II FINAL MIX.exe";
/// The PE header's `TimeDateStamp`.
pub const TIMESTAMP: u32 = 0x669E_384A;
/// The PE header's `SizeOfImage`.
pub const IMAGE_SIZE: u32 = 0x2C2_B000;

pub(crate) const FROM_FIRST_POLL: u32 = 0x1528E4;
pub(crate) const FROM_LATER_POLL: u32 = 0x1528FF;
pub(crate) const FROM_DOOR: u32 = 0x3FFD5A;
pub(crate) const FROM_CONTINUE: u32 = 0x3FCC49;

/// The published return addresses: two for `room_ready`, then a door's and Continue's for `request_room`.
pub const CALL_SITES: &[u32] = &[FROM_FIRST_POLL, FROM_LATER_POLL, FROM_DOOR, FROM_CONTINUE];

macro_rules! functions {
    ($($constant:ident $name:literal $rva:literal $bytes:literal)*) => {
        $(pub(crate) const $constant: u32 = $rva;)*

        /// Every function that [`crate::Game::body`] implements.
        pub const FUNCTIONS: &[Function] = &[$(Function { name: $name, rva: $constant, first_bytes: $bytes }),*];
    };
}

// Unpublished displacements are worked out from the global that the instruction is known to reach. Those in
// `info_bar`, and the upper half of the one in `request_room`, are stand-in values.
functions! {
    SAVE_OPEN "save_open" 0xFEF80 "40 55 56 57 41 54 41 55 41 56 41 57"
    SAVE_PUT "save_put" 0x100340 "40 53 48 83 EC 20"
    SAVE_FLUSH "save_flush" 0x100810 "48 8B C4 56 57 41 56 48 81 EC B0 05 00 00"
    INPUT_COLLECT "input_collect" 0x105810 "4C 8B DC 56 48 81 EC F0 00 00 00"
    REQUEST_ROOM "request_room" 0x152990
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 80 3D 26 7F 86 00 00 41 0F B6 E9"
    COMMIT_LOCATION "commit_location" 0x152BE0
        "48 89 5C 24 10 56 44 0F B6 11 4C 8B C1 44 88 15 14 44 5C 00 41 8B D2 44 0F B6 59 01 BE FF FF 00 00"
    LOAD_DONE "load_done" 0x152CD0 "40 53 48 83 EC 20 80 3D 2B 43 5C 00 0F 48 8B D9 75 05 E8 59 AC FA FF C6"
    LOAD_DONE_DIRECT "load_done_direct" 0x152F40
        "48 83 EC 28 80 3D BD 40 5C 00 0F 75 05 E8 EE A9 FA FF C6 05 77 79 86 00"
    ROOM_READY "room_ready" 0x156770 "0F B6 05 41 10 5C 00 C3"
    INFO_BAR "info_bar" 0x17B710
        "40 53 48 83 EC 20 48 8B D9 48 8B 0D 08 31 94 00 E8 DB F8 FF FF 48 8B 0D FC 30 94 00 48 8B D3"
    FRIEND_UPDATE "friend_update" 0x1B0020 "48 8B CA E9 38 36 21 00"
    FRIEND_THINK "friend_think" 0x1B53B0 "40 53 48 83 EC 30 8B 81 B8 09 00 00"
    CUTSCENE_SKIP "cutscene_skip" 0x2CFCD0 "C6 05 C5 52 89 00 01 E9"
    CHEST_TAKE "chest_take" 0x3A1B60 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20"
    SPAWN_TASK "spawn_task" 0x3A4F90 "48 83 EC 38 F3 0F 10 05 E4 EA 27 00"
    PLAYER_DISPOSE "player_dispose" 0x3A7120 "40 53 48 83 EC 20 48 83 3D"
    PLAYER_MOVE "player_move" 0x3A89A0
        "40 57 48 83 EC 50 8B 81 B8 09 00 00 48 8B F9 C1 E8 02 A8 01 0F 85 42 01 00 00"
    PLAYER_REMOVED "player_removed" 0x3A8F30 "40 53 48 83 EC 20 48 83 3D"
    SPAWNING_BLOCKED "spawning_blocked" 0x3ABC80 "48 83 EC 28 8B 05 76 57 66 02"
    ENEMY_BRAIN "enemy_brain" 0x3B4460 "40 53 48 83 EC 20 48 8B D9"
    START_REMOVAL "start_removal" 0x3B4700 "40 53 48 83 EC 20 8B 81 20 01 00 00"
    ACTOR_IS_LIVE "actor_is_live" 0x3BA720 "40 53 48 83 EC 20 48 8B D9"
    SET_TARGET "set_target" 0x3BE2B0 "48 89 5C 24 10 48 89 6C 24 18 57"
    ACTOR_UPDATE "actor_update" 0x3BFD30 "40 53 48 83 EC 30 48 8B D9 0F 29 74 24 20 8B 49 04"
    STATUS_INIT "status_init" 0x3C0010 ""
    STATUS_RELEASE "status_release" 0x3C07E0 "40 53 48 83 EC 20 48 8B D9 E8 32 19 00 00 FF 8B 64 02 00 00"
    STATUS_BUILD "status_build" 0x3C1D90 ""
    CAST_RELEASE "cast_release" 0x3C6150 "40 53 48 83 EC 20 48 8B D9 8B 49 04"
    FIND_MOTION "find_motion" 0x3C7C50 "48 89 5C 24 08 48 89 6C 24 10"
    SET_MOTION "set_motion" 0x3C86A0 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 40 0F"
    CHAIN_MOTION "chain_motion" 0x3C88C0 "48 89 5C 24 08 48 89 6C 24 10"
    CAN_HIT "can_hit" 0x3D2060 "48 89 5C 24 08 57 48 83 EC 20 48 8B FA 48 8B D9"
    ADD_STAT "add_stat" 0x3D2EB0
        "48 89 5C 24 10 48 89 6C 24 18 56 48 83 EC 20 48 8B D9 49 63 F0 48 8B 89 C0 05 00 00 8B EA 48 85 C9"
    APPLY_HIT "apply_hit" 0x3D3BA0 "48 89 74 24 18 57 48 83 EC 20 48 8B F1 48 8B FA"
    TAKE_DAMAGE "take_damage" 0x3D5E50 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57"
    SET_INVULNERABLE "set_invulnerable" 0x3D7E40 "F3 0F 11 89 70 0D 00 00 C3"
    LIMIT_STATE "limit_state" 0x3D88E0
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 48 8B E9 41 8B F8 0F B7 0A"
    HP_BAR_GAIN "hp_bar_gain" 0x3DCBB0 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05"
    HP_BAR_LOSS "hp_bar_loss" 0x3DCC10 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05"
    RESOLVE_MEMBERS "resolve_members" 0x3E2EB0
        "48 89 5C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 0F B6 35 3E 41 33 00 \
         48 8D 3D 2F 24 64 02 45 33 F6 B9 12 00 00 00"
    OBJECT_LOADED "object_loaded" 0x3E6100 "48 83 EC 28 E8 57 A0 FF FF A9 F3 FF FF FF"
    LIMIT_USABLE "limit_usable" 0x3E7800
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 48 8B 05 71 DE 6F 02"
    LIMIT_ROW "limit_row" 0x3E7C30 "4C 8B 1D 59 DA 6F 02 45 33 C9 4D 63 53 04 4D 85"
    ITEM_TRIGGER "item_trigger" 0x3F6790 "40 56 48 83 EC 20 44 0F B7 81 AA 0D"
    COMMAND_MENU_TICK "command_menu_tick" 0x3FD690 "40 57 48 83 EC 20 48 83 B9 38 0C 00"
    GROUP_FIRE "group_fire" 0x3FE320 "48 89 5C 24 10 57 48 83 EC 40"
    SPAWN_RECORD "spawn_record" 0x3FE590 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 30"
    SPAWN_RECORD_AT "spawn_record_at" 0x3FE650 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 F3"
    GROUP_EMIT "group_emit" 0x3FE6F0 "48 8B C4 48 89 58 08 48 89 70 10 48 89 78 18 55"
    GROUP_TICK "group_tick" 0x3FF000 "48 89 5C 24 10 48 89 6C 24 18 57 48 83 EC 30"
    COMMAND_STATE "command_state" 0x401D60 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20"
    COMMAND_RUN "command_run" 0x405440 "48 89 5C 24 10 56 48 83 EC 30 44 0F B7 42 02"
    SUMMON_RUN "summon_run" 0x405A60 "48 89 5C 24 08 57 48 83 EC 30 F3 0F 10 15 3A E1 21 00"
    RECORD_ATTACKER "record_attacker" 0x411300 "48 89 5C 24 08 57 48 83 EC 20"
    GAME_NEW "game_new" 0x439064 "40 53 48 83 EC 20 48 8B D9"
    PTR_TO_HANDLE "ptr_to_handle" 0x4AD240 ""
    // Steam's own, and so at a stand-in place.
    STEAM_WRITE "steam_write" 0x4AE000 ""
}
