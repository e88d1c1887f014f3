//! Every function of the game's that is hooked or called: its published arguments, its address and its first bytes.
//!
//! Another project reports each from the running game, unless it says otherwise. A hook passes on the arguments that
//! are not listed here too. A function with no first bytes is called only in the known executable, and never hooked.

use super::actor::{Actor, Controller};
use super::attack::{Attack, AttackSet, HitRecord};
use super::command::Command;
use super::container::Container;
use super::gauge::Gauge;
use super::handle::{Argument, FunctionHandle, Register, enter};
use super::input::Input;
use super::item::{ItemRow, ItemUse};
use super::memory::{Handle, Memory, Ptr};
use super::object::ObjectRow;
use super::reaction::ReactionTarget;
use super::script::Thread;
use super::spawn::{Group, Record};
use super::spell::Cast;
use super::status::Status;
use crate::{Call, Verified};

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? = $rva:literal $bytes:literal;)*) => {
        /// A function of the game's that is hooked or called.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Function { $($name),* }

        impl Function {
            /// In the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn at(rva: u32) -> Option<Self> {
                match rva {
                    $($rva => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub fn rva(self) -> u32 {
                match self { $(Self::$name => $rva),* }
            }

            /// In hexadecimal, with `??` for any byte. Empty if none are published.
            pub fn first_bytes(self) -> &'static str {
                match self { $(Self::$name => $bytes),* }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy)]
            pub(crate) struct $name(Verified);

            #[allow(dead_code, unused, clippy::too_many_arguments, reason = "one shape serves every function")]
            impl $name {
                /// Runs the game's own function, past any hook of ours.
                pub(crate) fn call(self, memory: Memory, $($argument: $type),*) $(-> $result)? {
                    let mut call = Call::default();
                    let mut position = 0;
                    $(
                        $argument.write(&mut call, position);
                        position += 1;
                    )*
                    Register::from_register(enter(memory, self.0, call))
                }
            }

            #[allow(unused, clippy::unused_unit, reason = "one shape serves every function")]
            impl FunctionHandle for $name {
                const FUNCTION: Function = Function::$name;
                type Arguments = ($($type),*);

                fn new(proof: Verified) -> Self {
                    Self(proof)
                }

                fn arguments(call: &Call) -> Self::Arguments {
                    let mut position = 0;
                    $(
                        let $argument = <$type as Argument>::read(call, position);
                        position += 1;
                    )*
                    ($($argument),*)
                }
            }
        )*
    };
}

functions! {
    // Actors.
    ActorUpdate(actor: Actor)
        = 0x3BFD30 "40 53 48 83 EC 30 48 8B D9 0F 29 74 24 20 8B 49 04";
    ActorIsLive(actor: Actor) -> bool
        = 0x3BA720 "40 53 48 83 EC 20 48 8B D9";
    StartRemoval(actor: Actor)
        = 0x3B4700 "40 53 48 83 EC 20 8B 81 20 01 00 00";
    PointerToHandle(pointer: Ptr) -> Handle
        = 0x4AD240 "";
    Allocate(size: u64) -> Ptr
        = 0x152430 "";

    // Rooms.
    RequestRoom(location: Ptr)
        = 0x152990 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 80 3D 26 7F ?? ?? 00 41 0F B6 E9";
    RoomReady() -> bool
        = 0x156770 "0F B6 05 41 10 5C 00 C3";
    LoadDone()
        = 0x152CD0 "40 53 48 83 EC 20 80 3D 2B 43 5C 00 0F 48 8B D9 75 05 E8 59 AC FA FF C6";
    /// From disassembly alone.
    LoadDoneDirect()
        = 0x152F40 "48 83 EC 28 80 3D BD 40 5C 00 0F 75 05 E8 EE A9 FA FF C6 05 77 79 86 00";
    CommitLocation(location: Ptr)
        = 0x152BE0 "48 89 5C 24 10 56 44 0F B6 11 4C 8B C1 44 88 15 ?? ?? ?? ?? 41 8B D2 44 0F B6 59 01 BE FF FF 00 00";
    ResolveMembers()
        = 0x3E2EB0 "48 89 5C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 0F B6 35 ?? ?? ?? ?? 48 8D 3D ?? ?? ?? ?? 45 33 F6 B9 12 00 00 00";
    InitPool(pool: Ptr, buffer: Ptr, size: u32)
        = 0x4AF380 "48 89 5C 24 08 57 48 83 EC 20 48 89 51 08";

    // Spawning.
    SpawnTask()
        = 0x3A4F90 "48 83 EC 38 F3 0F 10 05 E4 EA 27 00";
    SpawnRecord(record: Record, group: Group) -> Actor
        = 0x3FE590 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 30";
    SpawnRecordAt(record: Record, group: Group, position: Ptr) -> Actor
        = 0x3FE650 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 F3";
    SpawningBlocked() -> bool
        = 0x3ABC80 "48 83 EC 28 8B 05 76 57 66 02";
    GroupEmit(group: Group)
        = 0x3FE6F0 "48 8B C4 48 89 58 08 48 89 70 10 48 89 78 18 55";
    GroupTick(group: Group)
        = 0x3FF000 "48 89 5C 24 10 48 89 6C 24 18 57 48 83 EC 30";
    GroupFire(group: Group, region: Ptr)
        = 0x3FE320 "48 89 5C 24 10 57 48 83 EC 40";
    /// Scripts make their actors with it. An object that the game lacks is a crash.
    MakeActor(object: u32, position: Ptr, yaw: f32) -> Actor
        = 0x3DF930 "48 89 5C 24 10 57 48 83 EC 40 0F 29 74 24 30 0F 28 F2 48 8B FA 8B D9 0F BA E1 1E";

    // Scripts.
    RunScript(thread: Thread)
        = 0x41B400 "48 8B C4 55 53 56 57 41 54";
    RunCallback(thread: Thread, event: u32)
        = 0x3E1840 "40 53 55 56 57 41 56 41 57 48 81 EC A8 00 00 00";
    RoomSignal(id: i32, argument: i32)
        = 0x3AABE0 "40 55 41 56 48 83 EC 28";

    // Missions and Game Over.
    MissionTask()
        = 0x3F4860 "48 83 EC 28 E8";
    SetCounter(value: i32, slot: i32)
        = 0x3FBAE0 "48 89 5C 24 08 57 48 83 EC 20 48 63 DA 8B F9";
    SetMissionGauge(value: f32, slot: i32)
        = 0x3FBCB0 "40 53 48 83 EC 30 0F 29 74 24 20 0F 28 F0 48 63 DA";
    GameOverChoice(choice: u32)
        = 0x3FCBE0 "48 83 EC 58 66 C7 44 24 30 FF FF";
    MissionChoice(choice: u32)
        = 0x3A3DD0 "40 53 48 83 EC 50";
    MickeyMayCome() -> bool
        = 0x3A3BD0 "48 8B 05 91 C3 66 02 48 85 C0";

    // Reaction commands.
    React(target: Actor, user: Actor, command: u32, details: ReactionTarget)
        = 0x3B5FA0 "40 53 56 57 48 83 EC 60";
    InitReactionTarget(details: ReactionTarget)
        = 0x3BDA50 "";
    SetReactionTarget(details: ReactionTarget, target: Actor, part: i32)
        = 0x3BEE60 "";
    MotionTrigger(trigger: Ptr, step: Ptr)
        = 0x40D810 "40 53 57 48 83 EC 58";

    // Objects and their files.
    ObjectLoaded(object: u32, row: Ptr) -> bool
        = 0x3E6100 "48 83 EC 28 E8 57 A0 FF FF A9 F3 FF FF FF";
    MissingFiles(object: u32, row: ObjectRow) -> u32
        = 0x3E0160 "";
    /// For a player-class object it also overrides the player, so it is only hooked.
    PreloadObject(object: u32)
        = 0x3E0460 "48 89 5C 24 10 48 89 74 24 18 57 48 83 EC 20 8B C1 41 8B F8 8B F2 8B D9";
    RequestObject(object: u32, group: i32, kind: i32, extra: i32)
        = 0x3E0660 "40 53 55 57 41 55 41 57 48 83 EC 30";
    FilePass(task: Ptr)
        = 0x39D460 "40 56 48 83 EC 20 48 89 5C 24 30";
    LoaderBusy() -> bool
        = 0x1DC340 "";
    FreeFileGroup(group: i32)
        = 0x39D010 "48 89 5C 24 10 56 48 83 EC 20";
    PlaceFiles()
        = 0x39D590 "48 89 5C 24 10 48 89 74 24 18 55 57 41 54 41 56";

    // Motions.
    ChainMotion(controller: Controller) -> bool
        = 0x3C88C0 "48 89 5C 24 08 48 89 6C 24 10";
    FindMotion(controller: Controller, motion: i32) -> i32
        = 0x3C7C50 "48 89 5C 24 08 48 89 6C 24 10";
    SetMotion(controller: Controller, motion: i32, blend_frames: f32, start_frame: f32)
        = 0x3C86A0 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 40 0F";
    MotionAttack(attacks: AttackSet)
        = 0x3D25D0 "48 89 5C 24 08 48 89 6C 24 18 48 89 74 24 20 89 54 24 10 57";
    LinkMotion(controller: Controller, owner_link: u32)
        = 0x3C8440 "";

    // Party members.
    FriendUpdate(class: Ptr, actor: Actor)
        = 0x1B0020 "48 8B CA E9 38 36 21 00";
    FriendThink()
        = 0x1B53B0 "40 53 48 83 EC 30 8B 81 B8 09 00 00";

    // The player class.
    InputCollect(input: Input)
        = 0x105810 "4C 8B DC 56 48 81 EC F0 00 00 00";
    PlayerMove(actor: Actor)
        = 0x3A89A0 "40 57 48 83 EC 50 8B 81 B8 09 00 00 48 8B F9 C1 E8 02 A8 01 0F 85 42 01 00 00";
    PlayerTick(class: Ptr, actor: Actor)
        = 0x404A40 "40 53 48 83 EC 20 48 8B CA 48 8B DA";
    PlayerRemoved(actor: Actor)
        = 0x3A8F30 "40 53 48 83 EC 20 48 83 3D";
    PlayerRemovedMethod(class: Ptr, actor: Actor)
        = 0x3A7120 "40 53 48 83 EC 20 48 83 3D";

    // Commands.
    CommandMenuTick()
        = 0x3FD690 "40 57 48 83 EC 20 48 83 B9 38 0C 00";
    CommandState(command: Command)
        = 0x401D60 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20";
    CommandRun(actor: Actor, command: Command)
        = 0x405440 "48 89 5C 24 10 56 48 83 EC 30 44 0F B7 42 02";
    /// From disassembly alone.
    SummonRun(actor: Actor)
        = 0x405A60 "48 89 5C 24 08 57 48 83 EC 30 F3 0F 10 15 3A E1 21 00";
    LimitState(actor: Actor, command: Command)
        = 0x3D88E0 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 48 83 EC 20 48 8B E9 41 8B F8 0F B7 0A";
    /// From disassembly alone.
    LimitUsable()
        = 0x3E7800 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20 48 8B 05 71 DE 6F 02";
    /// From disassembly alone.
    LimitRow(command: u32) -> Ptr
        = 0x3E7C30 "4C 8B 1D 59 DA 6F 02 45 33 C9 4D 63 53 04 4D 85";

    // Status records.
    StatusInit(status: Status)
        = 0x3C0010 "";
    StatusBuild(status: Status, character: Ptr)
        = 0x3C1D90 "";
    StatusRelease(status: Status)
        = 0x3C07E0 "40 53 48 83 EC 20 48 8B D9 E8 32 19 00 00 FF 8B 64 02 00 00";
    RefreshStatus(actor: Actor)
        = 0x3A9220 "40 53 48 83 EC 20 48 8B D9";
    RefreshStatusMethod(class: Ptr, actor: Actor)
        = 0x3A7890 "40 53 48 83 EC 20 48 8B 8A C0 05 00 00";
    AddMp(status: Status, amount: i32, flag: i32)
        = 0x3C0CD0 "";

    // Weapons.
    WeaponObject(kind: u32, item: u32) -> u32
        = 0x3EF8B0 "";
    /// By the local save.
    OwnWeaponObject(owner: ObjectRow, slot: i32) -> u32
        = 0x3E0CC0 "48 89 5C 24 08 57 48 83 EC 20";
    WeaponMotionFile(kind: u32, slot: i32, extra: i32) -> Ptr
        = 0x3EF910 "";
    RequestWeapon(kind: u32, slot: i32, object: u32, group: i32, extra: i32)
        = 0x3E0A20 "";
    BuildWeapon(memory_block: Ptr, row: ObjectRow, owner: Actor, kind: u32, slot: i32, group: i32) -> Actor
        = 0x3EF750 "";
    EndWeapon(weapon: Actor)
        = 0x3EFF20 "";
    IsHidden(actor: Actor) -> bool
        = 0x3BA840 "";

    // Spells, items and effects.
    CastSpell(caster: Actor, spell: i32, is_finisher: bool) -> Cast
        = 0x3C5170 "48 89 5C 24 10 48 89 6C 24 18 56 57";
    CastRelease(cast: Cast)
        = 0x3C6150 "40 53 48 83 EC 20 48 8B D9 8B 49 04";
    ItemTrigger(actor: Actor)
        = 0x3F6790 "40 56 48 83 EC 20 44 0F B7 81 AA 0D";
    ItemLands(item_use: ItemUse)
        = 0x3F6D00 "40 53 48 83 EC 20 83 79 04 00 48";
    FindItemRow(item: u32) -> ItemRow
        = 0x3E39A0 "48 8B 15 C9 19 64 02 45 33 C0";
    AddItem(item: i32, bag: i32, zero: i32) -> bool
        = 0x3C3F00 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 48 89 7C 24 20";
    StartEffect(holder: Ptr, effect: u32, first: i32, second: i32, priority: i32, on: Actor)
        = 0x2C6B30 "";

    // Fighting.
    EnemyBrain(enemy: Actor)
        = 0x3B4460 "40 53 48 83 EC 20 48 8B D9";
    SetTarget(slot: Ptr, mode: u32, enemy: Actor)
        = 0x3BE2B0 "48 89 5C 24 10 48 89 6C 24 18 57";
    NewAttack() -> Attack
        = 0x3CF830 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57";
    CanHit(attack: Attack, victim: Actor) -> bool
        = 0x3D2060 "48 89 5C 24 08 57 48 83 EC 20 48 8B FA 48 8B D9";
    ApplyHit(victim: Actor, hit: HitRecord)
        = 0x3D3BA0 "48 89 74 24 18 57 48 83 EC 20 48 8B F1 48 8B FA";
    AddStat(actor: Actor, delta: i32, stat: i32, reacts: i32) -> i32
        = 0x3D2EB0 "48 89 5C 24 10 48 89 6C 24 18 56 48 83 EC 20 48 8B D9 49 63 F0 48 8B 89 C0 05 00 00 8B EA 48 85 C9";
    RecordAttacker(enemy: Actor, attacker: Actor)
        = 0x411300 "48 89 5C 24 08 57 48 83 EC 20";
    /// It pays the player for a kill.
    GrantKill(enemy: Actor)
        = 0x410AF0 "40 53 57 48 83 EC 38 48 8B D9";
    SetInvulnerable(actor: Actor, frames: f32)
        = 0x3D7E40 "F3 0F 11 89 70 0D 00 00 C3";

    // The HUD.
    HpBarLoss(enemy: Actor, stat: i32, hp: u32)
        = 0x3DCC10 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05";
    HpBarGain(enemy: Actor, stat: i32, hp: u32)
        = 0x3DCBB0 "48 89 5C 24 08 48 89 74 24 10 57 48 83 EC 20 48 8B 05";
    InfoBar(text: Ptr)
        = 0x17B710 "40 53 48 83 EC 20 48 8B D9 48 8B 0D ?? ?? ?? ?? E8 ?? ?? ?? ?? 48 8B 0D ?? ?? ?? ?? 48 8B D3";
    HudActor(index: i32) -> Actor
        = 0x1689A0 "48 63 C1 48 8D 0D 3E 46 95 00 48 8B 04 C1 C3";
    GaugeUpdate(gauge: Gauge)
        = 0x182730 "40 53 48 83 EC 30 48 8B D9 E8 22 C7 FF FF";
    GaugeBind(gauge: Gauge)
        = 0x182400 "48 89 5C 24 08 57 48 83 EC 20 48 8B D9";
    GaugeRedraw(gauge: Gauge)
        = 0x17ECE0 "44 8B 41 34 41 83 C0 03 44 03 41 38";

    // Cutscenes.
    CutsceneSkip()
        = 0x2CFCD0 "C6 05 C5 52 89 00 01 E9";
    StartScene(script: Ptr)
        = 0x2CC4B0 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57";
    SceneAnimation(command: Ptr)
        = 0x2D2160 "40 56 48 83 EC 30 48 8B F1 0F B7 49 04";
    FindSceneActor(id: i32) -> Ptr
        = 0x2CB300 "";

    // Chests and saves.
    ChestTake(row: Ptr)
        = 0x3A1B60 "48 89 5C 24 08 48 89 6C 24 10 48 89 74 24 18 57 41 56 41 57 48 83 EC 20";
    SavePut(container: Ptr, block: Ptr, size: u32)
        = 0x100340 "40 53 48 83 EC 20";
    SaveFlush()
        = 0x100810 "48 8B C4 56 57 41 56 48 81 EC B0 05 00 00";
    SaveOpen(block: Ptr, slot_size: u32, slots: u32, name: Ptr) -> Container
        = 0xFEF80 "40 55 56 57 41 54 41 55 41 56 41 57";
    GameNew(size: u64) -> Ptr
        = 0x439064 "40 53 48 83 EC 20 48 8B D9";
}

impl RequestRoom {
    /// `rest` are the arguments of an earlier request, which are only partly published.
    pub(crate) fn call_like(self, memory: Memory, location: Ptr, mut rest: Call) {
        location.write(&mut rest, 0);
        enter(memory, self.0, rest);
    }
}
