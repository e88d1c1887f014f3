//! Every address that the adapter uses, for Steam Global 1.0.0.10: the one build with published functions.

use super::memory::{Field, Ptr};

pub const MODULE_NAME: &str = "KINGDOM HEARTS II FINAL MIX.exe";
pub(crate) const BUILD_NAME: &str = "Steam Global 1.0.0.10";
pub(crate) const TIMESTAMP: u32 = 0x669E_384A;
pub(crate) const IMAGE_SIZE: u32 = 0x2C2_B000;
pub(crate) const SHA256: &str = "9002b2de6a1f91a790bd0673de125d1cf833f7942bfec827cdcf6ba64d5849ed";
/// The writable section, which holds the game's heaps too.
pub(crate) const DATA: std::ops::Range<u64> = 0x71_3000..0x71_3000 + 0x246_FEB8;

/// Other builds, in the order in which to test for them: a name, an address and the byte there.
pub(crate) const OTHER_BUILDS: [(&str, u64, u8); 5] = [
    ("Epic 1.0.0.9", 0x56_6A8E, 0xFF),
    ("Steam Global 1.0.0.9", 0x56_668E, 0xFF),
    ("Steam JP 1.0.0.9", 0x56_640E, 0xFF),
    ("Epic 1.0.0.10", 0x66_0E44, 0x6A),
    ("another Steam 1.0.0.10, such as the Japanese one", 0x66_0EF4, 0x6A),
];

/// The third column says how a function is known: `Live` if another project reports it from the running game, `Static`
/// if from disassembly. None has been seen by this project.
macro_rules! functions {
    ($($name:ident $rva:literal $confidence:ident $bytes:literal;)*) => {
        /// A function of the game's that is hooked or called.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Function { $($name),* }

        impl Function {
            /// In the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn rva(self) -> u32 {
                match self { $(Self::$name => $rva),* }
            }

            /// In hexadecimal, with `??` for any byte. Empty if none are published.
            pub fn first_bytes(self) -> &'static str {
                match self { $(Self::$name => $bytes),* }
            }
        }
    };
}

functions! {
    ActorUpdate 0x3BFD30 Live "40 53 48 83 EC 30 48 8B D9 0F 29 74 24 20 8B 49 04";
    ActorIsLive 0x3BA720 Live "40 53 48 83 EC 20 48 8B D9";
    RequestRoom 0x152990 Live "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 80 3D 26 7F ?? ?? 00 41 0F B6 E9";
    RoomReady 0x156770 Live "0F B6 05 41 10 5C 00 C3";
    LoadDone 0x152CD0 Live "40 53 48 83 EC 20 80 3D 2B 43 5C 00 0F 48 8B D9 75 05 E8 59 AC FA FF C6";
    LoadDoneDirect 0x152F40 Static "48 83 EC 28 80 3D BD 40 5C 00 0F 75 05 E8 EE A9 FA FF C6 05 77 79 86 00";
    CommandState 0x401D60 Live "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20";
    CommandRun 0x405440 Live "48 89 5C 24 10 56 48 83 EC 30 44 0F B7 42 02";
    SummonRun 0x405A60 Static "48 89 5C 24 08 57 48 83 EC 30 F3 0F 10 15 3A E1 21 00";
    LimitState 0x3D88E0 Live "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 48 8B E9 41 8B F8 0F B7 0A";
    LimitUsable 0x3E7800 Static "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 48 8B 05 71 DE 6F 02";
    LimitRow 0x3E7C30 Static "4C 8B 1D 59 DA 6F 02 45 33 C9 4D 63 53 04 4D 85";
    ChainMotion 0x3C88C0 Live "48 89 5C 24 08 48 89 6C 24 10";
    FindMotion 0x3C7C50 Live "48 89 5C 24 08 48 89 6C 24 10";
    SetMotion 0x3C86A0 Live "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 40 0F";
    FriendUpdate 0x1B0020 Live "48 8B CA E9 38 36 21 00";
    FriendThink 0x1B53B0 Live "40 53 48 83 EC 30 8B 81 B8 09 00 00";
    ItemTrigger 0x3F6790 Live "40 56 48 83 EC 20 44 0F B7 81 AA 0D";
    CastRelease 0x3C6150 Live "40 53 48 83 EC 20 48 8B D9 8B 49 04";
    ResolveMembers 0x3E2EB0 Live "48 89 5C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 0F B6 35 ?? ?? ?? ?? 48 8D 3D ?? ?? ?? ?? 45 33 F6 B9 12 00 00 00";
    SpawnRecord 0x3FE590 Live "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 30";
    PlayerMove 0x3A89A0 Live "40 57 48 83 EC 50 8B 81 B8 09 00 00 48 8B F9 C1 E8 02 A8 01 0F 85 42 01 00 00";
    CommandMenuTick 0x3FD690 Live "40 57 48 83 EC 20 48 83 B9 38 0C 00";
    PlayerRemoved 0x3A8F30 Live "40 53 48 83 EC 20 48 83 3D";
    PlayerRemovedMethod 0x3A7120 Live "40 53 48 83 EC 20 48 83 3D";
    InputCollect 0x105810 Live "4C 8B DC 56 48 81 EC F0 00 00 00";
    StatusInit 0x3C0010 Live "";
    StatusBuild 0x3C1D90 Live "";
    StatusRelease 0x3C07E0 Live "40 53 48 83 EC 20 48 8B D9 E8 32 19 00 00 FF 8B 64 02 00 00";
    PointerToHandle 0x4AD240 Live "";
    SpawnTask 0x3A4F90 Live "48 83 EC 38 F3 0F 10 05 E4 EA 27 00";
    GroupEmit 0x3FE6F0 Live "48 8B C4 48 89 58 08 48 89 70 10 48 89 78 18 55";
    SpawnRecordAt 0x3FE650 Live "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 F3";
    SpawningBlocked 0x3ABC80 Live "48 83 EC 28 8B 05 76 57 66 02";
    ObjectLoaded 0x3E6100 Live "48 83 EC 28 E8 57 A0 FF FF A9 F3 FF FF FF";
    EnemyBrain 0x3B4460 Live "40 53 48 83 EC 20 48 8B D9";
    StartRemoval 0x3B4700 Live "40 53 48 83 EC 20 8B 81 20 01 00 00";
    SetTarget 0x3BE2B0 Live "48 89 5C 24 10 48 89 6C 24 18 57";
    CanHit 0x3D2060 Live "48 89 5C 24 08 57 48 83 EC 20 48 8B FA 48 8B D9";
    ApplyHit 0x3D3BA0 Live "48 89 74 24 18 57 48 83 EC 20 48 8B F1 48 8B FA";
    AddStat 0x3D2EB0 Live "48 89 5C 24 10 48 89 6C 24 18 56 48 83 EC 20 48 8B D9 49 63 F0 48 8B 89 C0 05 00 00 8B EA 48 85 C9";
    RecordAttacker 0x411300 Live "48 89 5C 24 08 57 48 83 EC 20";
    HpBarLoss 0x3DCC10 Live "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05";
    HpBarGain 0x3DCBB0 Live "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05";
    SetInvulnerable 0x3D7E40 Live "F3 0F 11 89 70 0D 00 00 C3";
    CommitLocation 0x152BE0 Live "48 89 5C 24 10 56 44 0F B6 11 4C 8B C1 44 88 15 ?? ?? ?? ?? 41 8B D2 44 0F B6 59 01 BE FF FF 00 00";
    GroupFire 0x3FE320 Live "48 89 5C 24 10 57 48 83 EC 40";
    ChestTake 0x3A1B60 Live "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20";
    CutsceneSkip 0x2CFCD0 Live "C6 05 C5 52 89 00 01 E9";
    SavePut 0x100340 Live "40 53 48 83 EC 20";
    SaveFlush 0x100810 Live "48 8B C4 56 57 41 56 48 81 EC B0 05 00 00";
    SaveOpen 0xFEF80 Live "40 55 56 57 41 54 41 55 41 56 41 57";
    GameNew 0x439064 Live "40 53 48 83 EC 20 48 8B D9";
    InfoBar 0x17B710 Live "40 53 48 83 EC 20 48 8B D9 48 8B 0D ?? ?? ?? ?? E8 ?? ?? ?? ?? 48 8B 0D ?? ?? ?? ?? 48 8B D3";
}

// The rest are all `Live`.

/// Where `RoomReady` returns to when the load task asks.
pub(crate) const LOAD_TASK_CALLERS: [u64; 2] = [0x15_28E4, 0x15_28FF];
/// Where `RequestRoom` returns to when a door asks.
pub(crate) const DOOR_CALLER: u64 = 0x3F_FD5A;
/// And when Continue does.
pub(crate) const CONTINUE_CALLER: u64 = 0x3F_CC49;

pub(crate) const ACTOR_HEAD: Field<Ptr> = Field::at(0x2A1_71C8);
pub(crate) const PLAYER: Field<Ptr> = Field::at(0x2A1_05D0);
pub(crate) const FRIENDS: Field<[Ptr; 2]> = Field::at(0x2A2_39B0);
/// The first of 64.
pub(crate) const HANDLE_REGIONS: Field<u64> = Field::at(0x2B0_D720);
pub(crate) const STATUS_POOL: u64 = 0x2A1_7290;
pub(crate) const STATUS_FREE_COUNT: Field<i32> = Field::at(0x2A2_3950);
pub(crate) const OBJECT_TABLES: Field<[Ptr; 3]> = Field::at(0x2A2_5030);
pub(crate) const MEMBER_OBJECTS: Field<[u16; 3]> = Field::at(0x2A2_5300);
pub(crate) const FIELD_COMMAND: u64 = 0x2A1_0620;
pub(crate) const PAD_0: u64 = 0xBF_31A0;
pub(crate) const GROUP_TABLE: u64 = 0x2A1_0010;
pub(crate) const GROUP_COUNT: Field<i32> = Field::at(0x2A1_0418);
pub(crate) const NOW: Field<[u8; 10]> = Field::at(0x71_7008);
pub(crate) const IN_FIELD: Field<u8> = Field::at(0x9B_A8D0);
pub(crate) const LOAD_TASK: Field<Ptr> = Field::at(0x9B_A928);
pub(crate) const FROZEN_GROUPS: Field<u32> = Field::at(0x2A1_71E8);
pub(crate) const OPEN_MENU: Field<u8> = Field::at(0x74_35D0);
pub(crate) const CUTSCENE_STATE: Field<i32> = Field::at(0xB6_5210);
pub(crate) const CUTSCENE_TIME: Field<i32> = Field::at(0xB6_4F98);
pub(crate) const CUTSCENE_SKIPPED: Field<u8> = Field::at(0xB6_4F9C);
/// Its length is not published. This much only has to tell two scenes apart.
pub(crate) const CUTSCENE_NAME: Field<[u8; 16]> = Field::at(0xB6_5578);
pub(crate) const EVENT_CONTEXT: Field<Ptr> = Field::at(0x2A1_1478);
pub(crate) const BATTLE_STATE: Field<u32> = Field::at(0x2A1_1404);
pub(crate) const GAME_OVER: Field<Ptr> = Field::at(0x2AE_8050);
pub(crate) const SUMMON_STATE: Field<u32> = Field::at(0x2A2_4EDC);
pub(crate) const CURRENT_LIMIT: Field<Ptr> = Field::at(0x2A2_4CC0);
pub(crate) const SOFT_RESET: Field<u8> = Field::at(0xAB_AC5A);
pub(crate) const INFO_BAR_READY: Field<Ptr> = Field::at(0xAB_E828);
pub(crate) const SAVE: u64 = 0x9A_98B0;
pub(crate) const SAVE_CONTAINER: Field<Ptr> = Field::at(0x79_CB10);
pub(crate) const SAVE_SLOT_SIZE: Field<u32> = Field::at(0x79_CC2C);
pub(crate) const SAVE_SLOTS: Field<u32> = Field::at(0x79_CD34);
pub(crate) const TREASURE_TABLE: Field<Ptr> = Field::at(0x2A0_F7A0);
/// The import of `SteamInternal_FindOrCreateUserInterface`.
pub(crate) const STEAM_IMPORT: Field<u64> = Field::at(0x57_BC70);
