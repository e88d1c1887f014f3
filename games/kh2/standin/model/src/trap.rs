//! The ways in which a plugin can end the stand-in.

use serde::{Deserialize, Serialize};

/// A published hazard. The stand-in stops at the mistake itself, where the game is reported to fail later or oddly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trap {
    /// Unmapped memory was read, written or called.
    Fault,
    /// A hook dropped arguments on the way to the original. Only a real process can tell.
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
    /// A clone was built after the player, and so took their place.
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
    KeybladeChangeBesideClone,
    /// A Drive, Summon, Limit or party swap ran in a room with a clone.
    PartyCommandBesideClone,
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
}
