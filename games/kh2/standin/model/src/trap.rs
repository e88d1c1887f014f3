//! The ways in which a plugin can end the stand-in.

use serde::{Deserialize, Serialize};

/// A published hazard. The stand-in stops at the mistake itself, where the game is reported to fail later or oddly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trap {
    /// Unmapped memory was read, written or called.
    Fault,
    /// A hook dropped arguments on the way to the original.
    ArgumentsLost,
    /// A function was given an actor, group or status record that no longer exists.
    StalePointer,
    /// A freed actor was written to.
    StaleWrite,
    /// A room was requested while an earlier request was pending.
    TwoRoomRequests,
    /// A plugin requested a room while the field gate was shut.
    RequestWhileGateShut,
    /// A room or an entrance that does not exist was requested.
    UnknownRoom,
    /// A room was loaded with a battle program that it lacks. What the game does then is not published.
    UnknownProgram,
    /// An object id has no row in the object table.
    UnknownObject,
    /// An object was spawned without its files.
    UnloadedObject,
    /// A clone was built after the player or from a placeholder, and so took their place.
    CloneBuiltLast,
    CloneInFriendSlot,
    CloneOnSharedPad,
    CloneRanMenu,
    CloneRanCommand,
    /// A clone moved while `field_command` held the local player's input.
    CloneMovedOnCommand,
    /// A clone's stat changed on a record that it shares, or that is bound to the save.
    CloneChangedSharedStatus,
    /// Removing a clone cleared the local player's globals.
    PlayerGlobalsNulled,
    /// A clone was built in mid-room, and the player's globals were written back.
    PlayerGlobalsRestored,
    /// `object_preload` was given a player-class object that is not the player's own.
    PreloadOverrodePlayer,
    /// The last ship fight was given a second player-class body.
    SecondBodyOnShip,
    /// Companions came back while the member table held a player-class object for one.
    CompanionIsPlayerClass,
    /// The main menu opened with a player-class object in a companion's seat.
    PlayerInCompanionSeat,
    /// A third companion was sent away.
    ReturnListOverrun,
    /// A clone refreshed the record that it shares with a player who is in a form.
    FormLinkLost,
    /// A clone ran `player_tick` with a summon out.
    CloneDismissedSummon,
    /// A clone released a spell on a record that it shares, or that is bound to the save.
    CloneCastOnSharedStatus,
    /// A cast motion was set again while the spell's script ran.
    CastMotionRestarted,
    /// A Limit's attack landed that no running Limit had made.
    LimitAttackWithoutLimit,
    /// A motion made an attack for an owner that has gone.
    AttackWithoutOwner,
    /// A motion was played from a file that has been freed or moved.
    MotionFileMoved,
    /// A hook did not return the original's result, which the game needs.
    ResultDropped,
    /// A plugin asked for files in the field while the loader was at work.
    FileRequestWhileBusy,
    /// A weapon was updated after its files had been freed or moved.
    WeaponFilesGone,
    /// A weapon was ended while it pointed at places that its files no longer have.
    WeaponEndedOnOldPointers,
    /// The weapon slot of an actor that has none was used.
    WeaponOfUnarmedActor,
    /// A weapon that was ended by hand was freed while its owner's controller still listed it.
    EndedWeaponStillLinked,
    /// A weapon was ended that had been ended or unlinked already.
    WeaponUnlinkedTwice,
    /// The files of a weapon that was ended by hand went before the weapon was freed.
    WeaponFilesGoneBeforeFree,
    /// A trail or a spell's effect was placed on a weapon that is not there.
    EffectOnEmptyWeaponSlot,
    /// An effect with no particle system was faded.
    FadeWithoutParticles,
    /// An effect did not fit in the pool.
    EffectPoolFull,
    /// A friend gauge was bound to an actor while the player's had none.
    GaugeWithoutPlayer,
    /// `hud_entry` answered a made-up actor to a caller that is no friend gauge.
    MadeUpActorOutsideGauges,
    /// The file with a gauge's face was freed or moved.
    FaceFileGone,
    /// A scene command reached the original without its task.
    SceneTaskLost,
    /// A scene declared more than 64 actors.
    SceneTableFull,
    /// A scene animated an actor that was never made.
    SceneActorMissing,
    /// An item that cannot be used, or an effect that no item has, was given to a function.
    UnknownItem,
    /// A weapon kind, slot, item or object does not exist, or does not go with the others.
    UnknownWeapon,
    /// A spell that is in no slot was cast.
    UnknownSpell,
    /// A form beyond the six was asked for.
    UnknownForm,
    KillDuringPause,
    KillOutsideFrame,
    KillWhileGoingAway,
    ItemWithoutRecord,
    CastWithoutRecord,
    /// A motion was set on a body that lacks it.
    MissingMotion,
    NonFinitePose,
    DanglingFriendTarget,
    InvalidCharacterRecord,
    StatusPoolExhausted,
    /// A status record outside the pool lost its last reference, which would hand it to the pool.
    PrivateStatusFreed,
    InfoBarForbidden,
    SaveNotOpened,
    /// A save was stored that the game would refuse to load.
    SaveChecksum,
    /// The save container was swapped anywhere but at the title screen, before its load list.
    ContainerSwappedInPlay,
    /// A save took the last empty slot of a container that a plugin had swapped in.
    LastEmptySlot,
    /// A chest's item was given outside field play.
    ChestOutsideField,
    /// Two chests' items were given within half a second.
    ChestWindowsJammed,
    /// `chest_take` was given something that is no row of the treasure table.
    UnknownTreasure,
    /// A cutscene was skipped in its first frames, twice, or when none was playing.
    SkipTooEarly,
    /// `item_add` was called outside the field.
    ItemOutsideField,
    /// A script call or a gauge was given a float that is not finite.
    NonFiniteArgument,
    /// A script call was given an effect that has ended.
    EffectGone,
    /// A script call was given an attack that has been freed.
    AttackGone,
    /// An enemy with no script was killed.
    KillWithoutScript,
    /// A boss was killed while it held a player.
    KillDuringHold,
    /// An enemy whose brain had been skipped got it back while it faded away.
    BrainDuringFade,
    /// A reaction command was offered while the player's global was null.
    OfferWithoutPlayer,
    ReactionOnFreedEnemy,
    /// An attack's reaction command was used without that live attack.
    ReactionWithoutAttack,
    /// A clone with an empty target slot used a reaction command.
    ReactionWithoutTarget,
    /// A second user pressed a reaction command that was still running.
    ReactionUsedTwice,
    FinalGrabOnClone,
    FinalGrabWithoutRiku,
    /// The factory made more props than the pool of object parts holds.
    ObjectPartsExhausted,
    /// The factory was asked for an NPC.
    FactoryMadeNpc,
    /// A mission's function was called with no mission, or after a load had freed its file.
    MissionGone,
    /// A mission stayed locked, and no ending came.
    FrozenByLock,
    /// A boss waits for a flag to go that was cleared on another player.
    BossIdlesForEver,
    /// A player-class actor was held, and never let go.
    HeldForEver,
    /// A scene began while a load's screen was black.
    SceneUnderBlackScreen,
    /// A story room was loaded with programs that the story never gives it.
    WrongStoryPrograms,
}
