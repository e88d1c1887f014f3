//! Every function of the game's that is hooked or called, with its published arguments. Where each is, and its first
//! bytes, are in the build's data file.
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
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// A function of the game's that is hooked or called.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
        pub enum Function { $($name),* }

        impl Function {
            /// In the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$name),*];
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
    ActorUpdate(actor: Actor);
    ActorIsLive(actor: Actor) -> bool;
    StartRemoval(actor: Actor);
    PointerToHandle(pointer: Ptr) -> Handle;
    Allocate(size: u64) -> Ptr;

    // Rooms.
    RequestRoom(location: Ptr);
    RoomReady() -> bool;
    LoadDone();
    /// From disassembly alone.
    LoadDoneDirect();
    CommitLocation(location: Ptr);
    ResolveMembers();
    InitPool(pool: Ptr, buffer: Ptr, size: u32);

    // Spawning.
    SpawnTask();
    SpawnRecord(record: Record, group: Group) -> Actor;
    SpawnRecordAt(record: Record, group: Group, position: Ptr) -> Actor;
    SpawningBlocked() -> bool;
    GroupEmit(group: Group);
    GroupTick(group: Group);
    GroupFire(group: Group, region: Ptr);
    /// Scripts make their actors with it. An object that the game lacks is a crash.
    MakeActor(object: u32, position: Ptr, yaw: f32) -> Actor;

    // Scripts.
    RunScript(thread: Thread);
    RunCallback(thread: Thread, event: u32);
    RoomSignal(id: i32, argument: i32);

    // Missions and Game Over.
    MissionTask();
    SetCounter(value: i32, slot: i32);
    SetMissionGauge(value: f32, slot: i32);
    GameOverChoice(choice: u32);
    MissionChoice(choice: u32);
    MickeyMayCome() -> bool;

    // Reaction commands.
    React(target: Actor, user: Actor, command: u32, details: ReactionTarget);
    InitReactionTarget(details: ReactionTarget);
    SetReactionTarget(details: ReactionTarget, target: Actor, part: i32);
    MotionTrigger(trigger: Ptr, step: Ptr);

    // Objects and their files.
    ObjectLoaded(object: u32, row: Ptr) -> bool;
    MissingFiles(object: u32, row: ObjectRow) -> u32;
    /// For a player-class object it also overrides the player, so it is only hooked.
    PreloadObject(object: u32);
    RequestObject(object: u32, group: i32, kind: i32, extra: i32);
    FilePass(task: Ptr);
    LoaderBusy() -> bool;
    FreeFileGroup(group: i32);
    PlaceFiles();

    // Motions.
    ChainMotion(controller: Controller) -> bool;
    FindMotion(controller: Controller, motion: i32) -> i32;
    SetMotion(controller: Controller, motion: i32, blend_frames: f32, start_frame: f32);
    MotionAttack(attacks: AttackSet);
    LinkMotion(controller: Controller, owner_link: u32);

    // Party members.
    FriendUpdate(class: Ptr, actor: Actor);
    FriendThink();

    // The player class.
    InputCollect(input: Input);
    PlayerMove(actor: Actor);
    PlayerTick(class: Ptr, actor: Actor);
    PlayerRemoved(actor: Actor);
    PlayerRemovedMethod(class: Ptr, actor: Actor);

    // Commands.
    CommandMenuTick();
    CommandState(command: Command);
    CommandRun(actor: Actor, command: Command);
    /// From disassembly alone.
    SummonRun(actor: Actor);
    LimitState(actor: Actor, command: Command);
    /// From disassembly alone.
    LimitUsable();
    /// From disassembly alone.
    LimitRow(command: u32) -> Ptr;

    // Status records.
    StatusInit(status: Status);
    StatusBuild(status: Status, character: Ptr);
    StatusRelease(status: Status);
    RefreshStatus(actor: Actor);
    RefreshStatusMethod(class: Ptr, actor: Actor);
    AddMp(status: Status, amount: i32, flag: i32);

    // Weapons.
    WeaponObject(kind: u32, item: u32) -> u32;
    /// By the local save.
    OwnWeaponObject(owner: ObjectRow, slot: i32) -> u32;
    WeaponMotionFile(kind: u32, slot: i32, extra: i32) -> Ptr;
    RequestWeapon(kind: u32, slot: i32, object: u32, group: i32, extra: i32);
    BuildWeapon(memory_block: Ptr, row: ObjectRow, owner: Actor, kind: u32, slot: i32, group: i32) -> Actor;
    EndWeapon(weapon: Actor);
    IsHidden(actor: Actor) -> bool;

    // Spells, items and effects.
    CastSpell(caster: Actor, spell: i32, is_finisher: bool) -> Cast;
    CastRelease(cast: Cast);
    ItemTrigger(actor: Actor);
    ItemLands(item_use: ItemUse);
    FindItemRow(item: u32) -> ItemRow;
    AddItem(item: i32, bag: i32, zero: i32) -> bool;
    StartEffect(holder: Ptr, effect: u32, first: i32, second: i32, priority: i32, on: Actor);

    // Fighting.
    EnemyBrain(enemy: Actor);
    SetTarget(slot: Ptr, mode: u32, enemy: Actor);
    NewAttack() -> Attack;
    CanHit(attack: Attack, victim: Actor) -> bool;
    ApplyHit(victim: Actor, hit: HitRecord);
    AddStat(actor: Actor, delta: i32, stat: i32, reacts: i32) -> i32;
    RecordAttacker(enemy: Actor, attacker: Actor);
    /// It pays the player for a kill.
    GrantKill(enemy: Actor);
    SetInvulnerable(actor: Actor, frames: f32);

    // The HUD.
    HpBarLoss(enemy: Actor, stat: i32, hp: u32);
    HpBarGain(enemy: Actor, stat: i32, hp: u32);
    InfoBar(text: Ptr);
    HudActor(index: i32) -> Actor;
    GaugeUpdate(gauge: Gauge);
    GaugeBind(gauge: Gauge);
    GaugeRedraw(gauge: Gauge);

    // Cutscenes.
    CutsceneSkip();
    StartScene(script: Ptr);
    SceneAnimation(command: Ptr);
    FindSceneActor(id: i32) -> Ptr;

    // Chests and saves.
    ChestTake(row: Ptr);
    SavePut(container: Ptr, block: Ptr, size: u32);
    SaveFlush();
    SaveOpen(block: Ptr, slot_size: u32, slots: u32, name: Ptr) -> Container;
    GameNew(size: u64) -> Ptr;
}

impl RequestRoom {
    /// `rest` are the arguments of an earlier request, which are only partly published.
    pub(crate) fn call_like(self, memory: Memory, location: Ptr, mut rest: Call) {
        location.write(&mut rest, 0);
        enter(memory, self.0, rest);
    }
}
