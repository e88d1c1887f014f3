//! The published functions that exist in the stand-in's image, and what identifies the build.

use crate::Function;
use crate::script::entries::ENTRIES;

pub const EXE_NAME: &str = "KINGDOM HEARTS II FINAL MIX.exe";
/// The PE header's `TimeDateStamp`.
pub const TIMESTAMP: u32 = 0x669E_384A;
/// The PE header's `SizeOfImage`.
pub const IMAGE_SIZE: u32 = 0x2C2_B000;

pub(crate) const FROM_FIRST_POLL: u32 = 0x1528E4;
pub(crate) const FROM_LATER_POLL: u32 = 0x1528FF;
pub(crate) const FROM_DOOR: u32 = 0x3FFD5A;
pub(crate) const FROM_CONTINUE: u32 = 0x3FCC49;
pub(crate) const FROM_PLACED_SPAWN: u32 = 0x3FF727;
pub(crate) const FROM_PLAYER_HIT: u32 = 0x3D613C;
pub(crate) const FROM_ITEM: u32 = 0x3C4C5E;
pub(crate) const FROM_BRING_BACK: u32 = 0x400551;
pub(crate) const FROM_DAMAGE_CALLBACK: u32 = 0x41102C;

// Only the ranges of the callers of `hud_entry` are published. These are stand-in places, one in each range.
pub(crate) const FROM_HUD_BUILD: u32 = 0x16C500;
pub(crate) const FROM_GAUGE_BIND: u32 = 0x182470;
pub(crate) const FROM_GAUGE_CHANGE: u32 = 0x182700;
pub(crate) const FROM_GAUGE_UPDATE: u32 = 0x182800;
/// And this one is outside them all.
pub(crate) const FROM_PLAYER_GAUGE: u32 = 0x181300;

/// The return addresses by which a plugin can tell one caller from another.
pub const CALL_SITES: &[u32] = &[
    FROM_FIRST_POLL,
    FROM_LATER_POLL,
    FROM_DOOR,
    FROM_CONTINUE,
    FROM_PLACED_SPAWN,
    FROM_PLAYER_HIT,
    FROM_ITEM,
    FROM_BRING_BACK,
    FROM_DAMAGE_CALLBACK,
    FROM_HUD_BUILD,
    FROM_GAUGE_BIND,
    FROM_GAUGE_CHANGE,
    FROM_GAUGE_UPDATE,
    FROM_PLAYER_GAUGE,
];

/// Every function that [`crate::Game::body`] implements, by rising RVA.
pub const FUNCTIONS: &[Function] = {
    const ALL: ([Function; MOST_FUNCTIONS], usize) = with_script_calls();
    ALL.0.split_at(ALL.1).0
};

const MOST_FUNCTIONS: usize = LISTED.len() + ENTRIES.len();

/// The functions below with those that the script calls have at stand-in RVAs, and how many that makes.
const fn with_script_calls() -> ([Function; MOST_FUNCTIONS], usize) {
    let mut all = [LISTED[0]; MOST_FUNCTIONS];
    all.split_at_mut(LISTED.len()).0.copy_from_slice(LISTED);
    let mut count = LISTED.len();
    let mut entry = 0;
    while entry < ENTRIES.len() {
        if let Some(function) = ENTRIES[entry].stand_in_function() {
            let mut place = count;
            while all[place - 1].rva > function.rva {
                all[place] = all[place - 1];
                place -= 1;
            }
            all[place] = function;
            count += 1;
        }
        entry += 1;
    }
    (all, count)
}

macro_rules! functions {
    ($($constant:ident $name:literal $rva:literal $signature:literal $bytes:literal)*) => {
        $(pub(crate) const $constant: u32 = $rva;)*

        const LISTED: &[Function] = &[$(Function { name: $name, rva: $constant, first_bytes: $bytes }),*];

        /// A letter for each argument that the function takes.
        pub(crate) fn signature(rva: u32) -> &'static str {
            match rva {
                $($constant => $signature,)*
                _ => "",
            }
        }
    };
}

// Unpublished displacements are worked out from the global that the instruction is known to reach. Those in
// `info_bar`, and the upper half of the one in `request_room`, are stand-in values. So are the call in
// `mission_task`, the last byte of `capture_motion`, and the jumps of the counters' and gauges' thunks.
//
// After the RVA come the arguments: `p` is a pointer, `i` has 32 bits, `b` has 8, and `f` is a float.
functions! {
    SAVE_OPEN "save_open" 0xFEF80 "piip" "40 55 56 57 41 54 41 55 41 56 41 57"
    SAVE_PUT "save_put" 0x100340 "ipi" "40 53 48 83 EC 20"
    SAVE_FLUSH "save_flush" 0x100810 "p" "48 8B C4 56 57 41 56 48 81 EC B0 05 00 00"
    INPUT_COLLECT "input_collect" 0x105810 "p" "4C 8B DC 56 48 81 EC F0 00 00 00"
    ACTOR_ALLOCATE "actor_allocate" 0x152430 "i" ""
    REQUEST_ROOM "request_room" 0x152990 "piibi"
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 80 3D 26 7F 86 00 00 41 0F B6 E9"
    COMMIT_LOCATION "commit_location" 0x152BE0 "p"
        "48 89 5C 24 10 56 44 0F B6 11 4C 8B C1 44 88 15 14 44 5C 00 41 8B D2 44 0F B6 59 01 BE FF FF 00 00"
    LOAD_DONE "load_done" 0x152CD0 "p" "40 53 48 83 EC 20 80 3D 2B 43 5C 00 0F 48 8B D9 75 05 E8 59 AC FA FF C6"
    LOAD_DONE_DIRECT "load_done_direct" 0x152F40 ""
        "48 83 EC 28 80 3D BD 40 5C 00 0F 75 05 E8 EE A9 FA FF C6 05 77 79 86 00"
    ROOM_READY "room_ready" 0x156770 "" "0F B6 05 41 10 5C 00 C3"
    HUD_ENTRY "hud_entry" 0x1689A0 "i" "48 63 C1 48 8D 0D 3E 46 95 00 48 8B 04 C1 C3"
    HUD_BUILD "hud_build" 0x16C3A0 "" "48 89 5C 24 18 48 89 7C 24 20 41 56"
    INFO_BAR "info_bar" 0x17B710 "p"
        "40 53 48 83 EC 20 48 8B D9 48 8B 0D 08 31 94 00 E8 DB F8 FF FF 48 8B 0D FC 30 94 00 48 8B D3"
    GAUGE_LAY_OUT "gauge_lay_out" 0x17ECE0 "p" "44 8B 41 34 41 83 C0 03 44 03 41 38"
    GAUGE_BIND "gauge_bind" 0x182400 "p" "48 89 5C 24 08 57 48 83 EC 20 48 8B D9"
    GAUGE_UPDATE "gauge_update" 0x182730 "p" "40 53 48 83 EC 30 48 8B D9 E8 22 C7 FF FF"
    FRIEND_UPDATE "friend_update" 0x1B0020 "pp" "48 8B CA E9 38 36 21 00"
    FRIEND_THINK "friend_think" 0x1B53B0 "p" "40 53 48 83 EC 30 8B 81 B8 09 00 00"
    LOADER_BUSY "loader_busy" 0x1DC340 "" ""
    EFFECTS_STOP "effects_stop" 0x2BE8A0 "p" ""
    EFFECT_FADE "effect_fade" 0x2BE8E0 "p" ""
    EFFECT_FROM_BANK "effect_from_bank" 0x2C6B30 "piiiip" ""
    SCENE_ACTOR "scene_actor" 0x2CB300 "i" ""
    CUTSCENE_START "cutscene_start" 0x2CC4B0 "ppiiiii" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57"
    CUTSCENE_SKIP "cutscene_skip" 0x2CFCD0 "" "C6 05 C5 52 89 00 01 E9"
    SCENE_ANIMATE "scene_animate" 0x2D2160 "pp" "40 56 48 83 EC 30 48 8B F1 0F B7 49 04"
    FILE_FREE_GROUP "file_free_group" 0x39D010 "i" "48 89 5C 24 10 56 48 83 EC 20"
    FILE_PASS "file_pass" 0x39D460 "p" "40 56 48 83 EC 20 48 89 5C 24 30"
    FILE_PLACE "file_place" 0x39D590 "" "48 89 5C 24 10 48 89 74 24 18 55 57 41 54 41 56"
    CHEST_TAKE "chest_take" 0x3A1B60 "p" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20"
    MISSION_COMPLETE "mission_complete" 0x3A33C0 "i" ""
    MISSION_BOSS_DEAD "mission_boss_dead" 0x3A3440 "i" ""
    MISSION_EXIT "mission_exit" 0x3A37A0 "i" ""
    MISSION_FAIL "mission_fail" 0x3A3800 "" ""
    MICKEY_ALLOWED "mickey_allowed" 0x3A3BD0 "" "48 8B 05 91 C3 66 02 48 85 C0"
    MISSION_CHOICE "mission_choice" 0x3A3DD0 "i" "40 53 48 83 EC 50"
    SPAWN_TASK "spawn_task" 0x3A4F90 "" "48 83 EC 38 F3 0F 10 05 E4 EA 27 00"
    PLAYER_DISPOSE "player_dispose" 0x3A7120 "pp" "40 53 48 83 EC 20 48 83 3D"
    PLAYER_PROTECTED "player_protected" 0x3A7360 "pp" ""
    PLAYER_REACT "player_react" 0x3A73D0 "ppp" ""
    PLAYER_REFRESH_METHOD "player_refresh_method" 0x3A7890 "pp" "40 53 48 83 EC 20 48 8B 8A C0 05 00 00"
    PLAYER_MOVE "player_move" 0x3A89A0 "p"
        "40 57 48 83 EC 50 8B 81 B8 09 00 00 48 8B F9 C1 E8 02 A8 01 0F 85 42 01 00 00"
    PLAYER_TAKE_HIT "player_take_hit" 0x3A8DB0 "ppp" ""
    PLAYER_REMOVED "player_removed" 0x3A8F30 "p" "40 53 48 83 EC 20 48 83 3D"
    PLAYER_REFRESH "player_refresh" 0x3A9220 "p" "40 53 48 83 EC 20 48 8B D9"
    SIGNAL "signal" 0x3AABE0 "ii" "40 55 41 56 48 83 EC 28"
    SET_BATTLE_STATE "set_battle_state" 0x3AB6B0 "i" "40 53 48 83 EC 20 8B D9 85 C9"
    SPAWNING_BLOCKED "spawning_blocked" 0x3ABC80 "" "48 83 EC 28 8B 05 76 57 66 02"
    COMMAND_EXECUTE "command_execute" 0x3B22D0 "ppp" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B DA"
    ENEMY_BRAIN "enemy_brain" 0x3B4460 "p" "40 53 48 83 EC 20 48 8B D9"
    START_REMOVAL "start_removal" 0x3B4700 "p" "40 53 48 83 EC 20 8B 81 20 01 00 00"
    REACTION_EVENT "reaction_event" 0x3B5FA0 "ppip" "40 53 56 57 48 83 EC 60"
    ACTOR_PLACE "actor_place" 0x3B64D0 "pp" ""
    EFFECT_START "effect_start" 0x3B6670 "pibip" "48 83 EC 38 4C 8D 91 80 00 00 00"
    ACTOR_IS_LIVE "actor_is_live" 0x3BA720 "p" "40 53 48 83 EC 20 48 8B D9"
    ACTOR_IS_HIDDEN "actor_is_hidden" 0x3BA840 "p" ""
    TARGET_CLEAR "target_clear" 0x3BDA50 "p" ""
    SET_TARGET "set_target" 0x3BE2B0 "pip" "48 89 5C 24 10 48 89 6C 24 18 57"
    TARGET_SET "target_set" 0x3BEE60 "ppi" ""
    ACTOR_UPDATE "actor_update" 0x3BFD30 "p" "40 53 48 83 EC 30 48 8B D9 0F 29 74 24 20 8B 49 04"
    STATUS_INIT "status_init" 0x3C0010 "p" ""
    STATUS_RELEASE "status_release" 0x3C07E0 "p" "40 53 48 83 EC 20 48 8B D9 E8 32 19 00 00 FF 8B 64 02 00 00"
    ADD_MP "add_mp" 0x3C0CD0 "pii" ""
    STATUS_BUILD "status_build" 0x3C1D90 "pp" ""
    STATUS_REFRESH "status_refresh" 0x3C26C0 "pi" ""
    MEMBER_BUILD "member_build" 0x3C2FC0 "ip" "48 8B C4 48 89 58 10 55 48 8D 68 A9"
    ITEM_ADD "item_add" 0x3C3F00 "iii" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20"
    CAST_SPELL "cast_spell" 0x3C5170 "pib" "48 89 5C 24 10 48 89 6C 24 18 56 57"
    CAST_RELEASE "cast_release" 0x3C6150 "p" "40 53 48 83 EC 20 48 8B D9 8B 49 04"
    LIMIT_MOTION "limit_motion" 0x3C63E0 "ppppiii"
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20 41 56 48 83 EC 30 33 DB 49 8B F9"
    CAPTURE_MOTION "capture_motion" 0x3C6CC0 "ppif"
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20 41 56 48 83 EC 40 33 ED 0F 29 74 24 30"
    FIND_MOTION "find_motion" 0x3C7C50 "pi" "48 89 5C 24 08 48 89 6C 24 10"
    CONTROLLER_LINK "controller_link" 0x3C8440 "pi" ""
    SET_MOTION "set_motion" 0x3C86A0 "piff" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 40 0F"
    CHAIN_MOTION "chain_motion" 0x3C88C0 "piff" "48 89 5C 24 08 48 89 6C 24 10"
    HIT_LAUNCH "hit_launch" 0x3CEA00 "ppp" "48 89 5C 24 08 48 89 74 24 10"
    HIT_KNOCKBACK "hit_knockback" 0x3CEAB0 "p" "48 8B C4 48 81 EC 98 00 00 00"
    ATTACK_NEW "attack_new" 0x3CF830 "pp" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57"
    CAN_HIT "can_hit" 0x3D2060 "pp" "48 89 5C 24 08 57 48 83 EC 20 48 8B FA 48 8B D9"
    MOTION_ATTACK "motion_attack" 0x3D25D0 "piipi" "48 89 5C 24 08 48 89 6C 24 18 48 89 74 24 20 89 54 24 10 57"
    ADD_STAT "add_stat" 0x3D2EB0 "piii"
        "48 89 5C 24 10 48 89 6C 24 18 56 48 83 EC 20 48 8B D9 49 63 F0 48 8B 89 C0 05 00 00 8B EA 48 85 C9"
    APPLY_HIT "apply_hit" 0x3D3BA0 "pp" "48 89 74 24 18 57 48 83 EC 20 48 8B F1 48 8B FA"
    IN_HIT_REACTION "in_hit_reaction" 0x3D4880 "p" ""
    WEAPON_SWAP "weapon_swap" 0x3D59C0 "pi" "44 89 4C 24 20 48 89 4C 24 08 53"
    TAKE_DAMAGE "take_damage" 0x3D5E50 "piib" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57"
    HELD_STEP "held_step" 0x3D7280 "p" "40 53 48 83 EC 20 48 8B D9 48 8B 89 48 0D 00 00"
    EFFECT_ON_WEAPON "effect_on_weapon" 0x3D7600 "pip" "48 8B C1 48 63 CA 49 8B D0"
    SET_INVULNERABLE "set_invulnerable" 0x3D7E40 "pf" "F3 0F 11 89 70 0D 00 00 C3"
    LIMIT_STATE "limit_state" 0x3D88E0 "ppi"
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 48 8B E9 41 8B F8 0F B7 0A"
    CAMERA_START "camera_start" 0x3DB2F0 "ppp" "48 89 5C 24 18 56 48 83 EC 20 4C 8B 91 28 09 00 00"
    HP_BAR_GAIN "hp_bar_gain" 0x3DCBB0 "pii" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05"
    HP_BAR_LOSS "hp_bar_loss" 0x3DCC10 "pii" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05"
    ACTOR_FACTORY "actor_factory" 0x3DF930 "ipf"
        "48 89 5C 24 10 57 48 83 EC 40 0F 29 74 24 30 0F 28 F2 48 8B FA 8B D9 0F BA E1 1E"
    OBJECT_ROW "object_row" 0x3DFEB0 "i" ""
    OBJECT_MISSING "object_missing" 0x3E0160 "ip" ""
    OBJECT_PRELOAD "object_preload" 0x3E0460 "iii"
        "48 89 5C 24 10 48 89 74 24 18 57 48 83 EC 20 8B C1 41 8B F8 8B F2 8B D9"
    OBJECT_REQUEST "object_request" 0x3E0660 "iiii" "40 53 55 57 41 55 41 57 48 83 EC 30"
    WEAPON_REQUEST "weapon_request" 0x3E0A20 "iiiii" ""
    WEAPON_PICK "weapon_pick" 0x3E0CC0 "pi" "48 89 5C 24 08 57 48 83 EC 20"
    SCRIPT_CALLBACK "script_callback" 0x3E1840 "pipip" "40 53 55 56 57 41 56 41 57 48 81 EC A8 00 00 00"
    RESOLVE_MEMBERS "resolve_members" 0x3E2EB0 ""
        "48 89 5C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 0F B6 35 3E 41 33 00 \
         48 8D 3D 2F 24 64 02 45 33 F6 B9 12 00 00 00"
    ITEM_ROW "item_row" 0x3E39A0 "i" "48 8B 15 C9 19 64 02 45 33 C0"
    OBJECT_LOADED "object_loaded" 0x3E6100 "ip" "48 83 EC 28 E8 57 A0 FF FF A9 F3 FF FF FF"
    LIMIT_PRELOAD "limit_preload" 0x3E7650 "" "40 55 56 41 56 48 83 EC 30"
    LIMIT_USABLE "limit_usable" 0x3E7800 "i"
        "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 48 8B 05 71 DE 6F 02"
    LIMIT_ROW "limit_row" 0x3E7C30 "i" "4C 8B 1D 59 DA 6F 02 45 33 C9 4D 63 53 04 4D 85"
    HIT_PREPARE "hit_prepare" 0x3EE9B0 "ppp" ""
    WEAPON_BUILD "weapon_build" 0x3EF750 "pppiii" ""
    WEAPON_OBJECT "weapon_object" 0x3EF8B0 "ii" ""
    WEAPON_MOTION_NAME "weapon_motion_name" 0x3EF910 "iii" ""
    WEAPON_END "weapon_end" 0x3EFF20 "p" ""
    MISSION_TASK "mission_task" 0x3F4860 "" "48 83 EC 28 E8 97 FE FF FF"
    ITEM_TRIGGER "item_trigger" 0x3F6790 "p" "40 56 48 83 EC 20 44 0F B7 81 AA 0D"
    ITEM_LAND "item_land" 0x3F6D00 "p" "40 53 48 83 EC 20 83 79 04 00 48"
    COUNTER_SET "counter_set" 0x3FBAE0 "ii" "48 89 5C 24 08 57 48 83 EC 20 48 63 DA 8B F9"
    GAUGE_SET "gauge_set" 0x3FBCB0 "fi" "40 53 48 83 EC 30 0F 29 74 24 20 0F 28 F0 48 63 DA"
    GAME_OVER_CHOICE "game_over_choice" 0x3FCBE0 "i" "48 83 EC 58 66 C7 44 24 30 FF FF"
    COMMAND_MENU_TICK "command_menu_tick" 0x3FD690 "p" "40 57 48 83 EC 20 48 83 B9 38 0C 00"
    GROUP_FIRE "group_fire" 0x3FE320 "pp" "48 89 5C 24 10 57 48 83 EC 40"
    SPAWN_RECORD "spawn_record" 0x3FE590 "pp" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 30"
    SPAWN_RECORD_AT "spawn_record_at" 0x3FE650 "ppp" "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 F3"
    GROUP_EMIT "group_emit" 0x3FE6F0 "p" "48 8B C4 48 89 58 08 48 89 70 10 48 89 78 18 55"
    GROUP_TICK "group_tick" 0x3FF000 "pp" "48 89 5C 24 10 48 89 6C 24 18 57 48 83 EC 30"
    MEMBERS_BRING_BACK "members_bring_back" 0x400440 "" "48 89 5C 24 10 48 89 6C 24 18"
    MEMBER_SEND_AWAY "member_send_away" 0x400990 "if" "48 89 5C 24 08 57 48 83 EC 30"
    COMMAND_STATE "command_state" 0x401D60 "pp" "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20"
    PLAYER_TICK "player_tick" 0x404A40 "pp" "40 53 48 83 EC 20 48 8B CA 48 8B DA"
    FORM_OBJECT "form_object" 0x405190 "i" ""
    COMMAND_RUN "command_run" 0x405440 "pp" "48 89 5C 24 10 56 48 83 EC 30 44 0F B7 42 02"
    SUMMON_RUN "summon_run" 0x405A60 "pp" "48 89 5C 24 08 57 48 83 EC 30 F3 0F 10 15 3A E1 21 00"
    FORM_CHANGE "form_change" 0x40CE60 "pi" "48 89 5C 24 10 57 48 83 EC 20"
    MOTION_TRIGGER "motion_trigger" 0x40D810 "pp" "40 53 57 48 83 EC 58"
    KILL_GRANT "kill_grant" 0x410AF0 "p" "40 53 57 48 83 EC 38 48 8B D9"
    ENEMY_TAKE_HIT "enemy_take_hit" 0x410D60 "ppp" ""
    RECORD_ATTACKER "record_attacker" 0x411300 "pp" "48 89 5C 24 08 57 48 83 EC 20"
    INTERPRETER "interpreter" 0x41B400 "pp" "48 8B C4 55 53 56 57 41 54"
    SCRIPT_PLAYER "1/3" 0x42B230 "p" ""
    SCRIPT_HIDE "script_hide" 0x42B640 "p" ""
    SCRIPT_COMPLETE "4/3" 0x4334C0 "p" "8B 09 E9 F9 FE F6 FF"
    SCRIPT_BOSS_DEAD "4/16" 0x4334D0 "p" "8B 09 E9 69 FF F6 FF"
    SCRIPT_FAIL "4/11" 0x4334E0 "p" "E9 1B 03 F7 FF"
    SCRIPT_EXIT "4/22" 0x4334F0 "p" "8B 09 E9 A9 02 F7 FF"
    SCRIPT_LOCK "4/54" 0x433560 "p" ""
    SCRIPT_SET_COUNTER "4/5" 0x433670 "p" "8B 51 08 8B 09 E9 66 84 FC FF"
    SCRIPT_COUNT_UP "4/6" 0x433680 "p" "8B 11 B9 01 00 00 00 E9 74 AE 07 00"
    SCRIPT_COUNT_DOWN "4/20" 0x433690 "p" "8B 11 B9 FF FF FF FF E9 64 AE 07 00"
    SCRIPT_ADD_TO_COUNTER "4/41" 0x4336E0 "p" "8B 51 08 8B 09 E9 16 AE 07 00"
    SCRIPT_SET_GAUGE "4/8" 0x433740 "p" "8B 51 08 F3 0F 10 01 E9 64 85 FC FF"
    SCRIPT_ADD_TO_GAUGE "4/9" 0x433750 "p" "8B 51 08 F3 0F 10 01 E9 A4 AE 07 00"
    SCRIPT_SET_GAUGE_RATIO "4/10" 0x433760 "p" "8B 51 08 F3 0F 10 01 E9 94 AF 07 00"
    GAME_NEW "game_new" 0x439064 "p" "40 53 48 83 EC 20 48 8B D9"
    PTR_TO_HANDLE "ptr_to_handle" 0x4AD240 "p" ""
    // The next eight are at stand-in RVAs. A plugin reaches them only through the tables and thunks that name them.
    STEAM_WRITE "steam_write" 0x4AE000 "p" ""
    SCRIPT_SHOW "script_show" 0x4AE100 "p" ""
    WEAPON_HIDE "weapon_hide" 0x4AE200 "pp" ""
    WEAPON_SHOW "weapon_show" 0x4AE300 "pp" ""
    WEAPON_REMOVE "weapon_remove" 0x4AE400 "pp" ""
    COUNTER_ADD "counter_add" 0x4AE500 "ii" ""
    GAUGE_ADD "gauge_add" 0x4AE600 "fi" ""
    GAUGE_SET_RATIO "gauge_set_ratio" 0x4AE700 "fi" ""
    // Published again.
    EFFECT_POOL_INIT "effect_pool_init" 0x4AF380 "ppi" "48 89 5C 24 08 57 48 83 EC 20 48 89 51 08"
}
