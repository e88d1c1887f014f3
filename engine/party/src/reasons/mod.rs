//! Why something happened, as values. They cross the wire as such, and become sentences only in `words.rs`.

mod words;

use coop_wire::{ChatLine, Name, PlayerKey, WireError};
use serde::{Deserialize, Serialize};

use crate::identity::Mismatch;
use crate::seam::Travel;

/// Why a hub or a server ends a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goodbye {
    WrongSecret,
    OldCode,
    Banned,
    Locked,
    NotHosting,
    /// The caller speaks this protocol.
    OtherProtocol(u16),
    Mismatch(Mismatch),
    Full {
        seats: u8,
    },
    TooManySpectators {
        most: u8,
    },
    NoGreeting,
    BadPacket(WireError),
    /// The caller flooded a moment ago.
    FloodedRecently,

    /// Another link with the same key has taken the seat.
    Displaced,
    Left,
    StoppedWatching,
    Kicked,
    SeatGivenUp,
    PartyEnded,
    EveryoneLeft,

    // Only a server says these.
    BannedFromServer,
    UnknownCode,
    NobodyToWatch,
    ServerCodeCannotWatch,
    FoundedTooMany,
    ServerFull,
    KickedByOperator,
    ClosedByOperator,
}

/// Why a member's part in a party is over, or never began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Goodbye(Goodbye),
    /// A hub of another protocol has explained itself in these words.
    Incompatible(String),
    /// The transport could not make or keep the link, and gives this account of it.
    Unreachable(String),
    /// The hub sent this.
    BadPacket(WireError),
    Cancelled,
    JoinedAnother,
    HostSilent,
    NobodyAnswered,
    HostGone,
    ServerGone,
    /// The game has not taken its messages for too long.
    FellBehind,
}

/// Why a player's request was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Rejection {
    TooFast,
    NoLeader,
    NotLeader {
        leader: Name,
        action: LeaderAction,
    },
    IsLeader,
    IsSpectator,
    NoSuchFriend,
    NothingToWatch,
    NoScene,
    ResyncTooSoon,
    LineTooFast(ChatLine),
    LineUndelivered {
        to: Vec<Name>,
        text: ChatLine,
    },

    AlreadyLeft,
    NeverHere(ChatLine),
    NotBanned(ChatLine),
    AmbiguousName(Vec<(PlayerKey, Name)>),
    TooManyBans {
        most: u8,
    },
    CannotBeRemoved,
    /// It is in force all the same.
    RulingNotStored(RulingMade),

    NoProposal,
    ProposalIsOpen,
    RunIsOn,
    RunIsOver,
    RunNotStored,
    NoPortalsLeft,
    OthersAreOnRun,
    TravelsTogether {
        leader: Name,
    },
}

/// What only a leader may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LeaderAction {
    Moderate,
    SetTravel,
    Resync,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RulingMade {
    Kicked(Name),
    Banned(Name),
    Unbanned(Name),
    Locked,
    Unlocked,
    NewCode,
}

/// What a player did that cancels a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cancellation {
    Left,
    IsGone,
    SaidNo,
    TookItBack,
    DidNotAnswer,
    CannotPay,
    PaidTooLate,
}

/// Something that a player should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Notice {
    /// A caller was refused. `who` is `None` if it speaks another protocol, because its name cannot be read.
    CouldNotJoin {
        who: Option<Name>,
        reason: Goodbye,
    },
    Ruling(RulingMade),
    NewFounder,
    AnotherPlaythrough(Name),
    Resync,
    Reloaded(Name),
    ProposalCancelled {
        who: Option<Name>,
        why: Cancellation,
    },
    EntersRun {
        who: Name,
        portals_left: u8,
    },
    BackIntoRun {
        portals_left: u8,
    },
    TooFewPortals,
    FromOperator(ChatLine),
    Travel(Travel),
    AlreadyThere,
    Calls(Name),
    Called(Name),
    /// Two hubs have met, and their players would not fit in one party.
    Split,

    // A member tells these to its own player.
    LinkLost,
    ServerStopping,
    NewHost(Name),
    ProposalLost,
    /// The player has left before these could answer.
    LineUnconfirmed {
        by: Vec<Name>,
        text: ChatLine,
    },
    SceneUnseen {
        leader: Name,
    },
    StoryWaitsFor(Name),
    StoryStandsStill,
    RecalledFromAfar,
    RecalledAfterLeap,
}
