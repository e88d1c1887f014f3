//! Why a realm says no. These travel as values, and `words.rs` has the sentences.

use coop_party::{Contact, Mismatch};
use coop_wire::{ChatLine, Name, WireError};
use serde::{Deserialize, Serialize};

use crate::message::{Errand, Sanction, Slot};

/// Why a link ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The realm's own. It is the first in every protocol.
    OtherProtocol(u16),
    BadPacket(WireError),
    WrongCode,
    Mismatch(Mismatch),
    Full,
    NameTaken(Name),
    BlankName,
    TooManyNewAccounts,
    NeedsInvitation,
    WrongLinkCode,
    WrongRecoveryPhrase,
    /// A proof came with a key that belongs to this other account.
    KeyInUse(Name),
    Sanctioned(Sanction),
    TakenOver,
    AccountDeleted,
    DatabaseAway,
    Stopping,
    Silent,
    LoggedOut,
    /// The player belongs on that node.
    Elsewhere(Contact, Errand),
    /// Their party is on a node that has fallen silent, and whose lease has yet to end.
    Unsettled,
}

impl From<WireError> for Refusal {
    fn from(error: WireError) -> Self {
        Self::BadPacket(error)
    }
}

impl Refusal {
    /// Whether the same login may work in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::DatabaseAway | Self::Stopping | Self::Silent | Self::Full | Self::Elsewhere(..) | Self::Unsettled
        )
    }
}

/// Why a request was not carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rejection {
    TooFast,
    Muted(Sanction),
    NotOnline(Name),
    NoSuchPlayer(Name),
    Yourself,
    ListIsFull,
    AlreadyReported(Name),
    TooManyReports,
    NoSuchCharacter(Slot),
    TooManyCharacters,
    CharacterInPlay,
    ByTheGame(Objection),
    Save(SaveRejection),
    NoSave,
    NotYourName,
    DeletionWhileSanctioned,
    NotAModerator,
    IsAModerator(Name),
    NoSuchReport,
    DatabaseAway,

    NotTheLeader,
    NotInAParty,
    NotInYourParty(Name),
    InYourParty(Name),
    PartyIsFull,
    /// It is full or gone, or one of it and the player have blocked each other.
    NoRoomFor,
    HasAnInvitation(Name),
    NoInvitation,
    NotOnTheBoard(Name),
    NoProposal,
    ProposalIsOpen,
    RunIsOn,
    NoPortalsLeft,
    EnteredBefore,
    OnARun,
    InThePlaza,

    NoDuels,
    InADuel,
    /// They are on a run or in a duel, or their party is about to set out.
    NotFree(Name),
    YouAreNotFree,
    NotDuelling(Name),
    TooManySpectators,
}

/// Why a game's rules say no. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objection {
    UnreadableCharacter,
    /// These are the kinds that there are.
    NoSuchArchetype(Vec<Name>),
    /// A rule that only the game knows, in its words.
    OwnRule(ChatLine),
}

impl Objection {
    pub fn own_rule(why: impl ToString) -> Self {
        Self::OwnRule(ChatLine::shortened(&why.to_string()))
    }
}

/// Why a save is not taken. The last one stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SaveRejection {
    NoSavesHere,
    /// The game says what is wrong with it.
    Damaged(ChatLine),
    /// It is older than the realm's, or of another playthrough.
    DoesNotContinue,
}

/// Why a hit does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Foul {
    NoSuchAttack,
    TooStrong,
    TooFast,
    OutOfReach,
}
