//! Why a realm says no. These travel as values, and `words.rs` has the sentences.

use coop_party::Mismatch;
use coop_wire::{ChatLine, Name, WireError};
use serde::{Deserialize, Serialize};

use crate::message::{Sanction, Slot};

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
}

impl Refusal {
    /// Whether the same login may work in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::DatabaseAway | Self::Stopping | Self::Silent | Self::Full)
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
    /// In the game's own words.
    ByTheGame(ChatLine),
    NotYourName,
    DeletionWhileSanctioned,
    NotAModerator,
    IsAModerator(Name),
    NoSuchReport,
    DatabaseAway,
}
