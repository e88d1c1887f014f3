//! What is asked of an account, and answered once it is stored.

use coop_wire::{ChatLine, Name};
use serde::{Deserialize, Serialize};

use super::{BoardEntry, Ladder, Pairing};
use crate::query::Span;

/// That a new key belongs to an account which the realm has already, or may make one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Proof {
    /// Or an operator's invitation.
    LinkCode(ChatLine),
    RecoveryPhrase(ChatLine),
}

/// Which of an account's characters, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportId(pub i64);

/// How many rewards an account has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RewardCount(pub i64);

/// What only the database can answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AccountRequest {
    Characters,
    /// Of this archetype.
    NewCharacter(Name),
    PickCharacter(Slot),
    DeleteCharacter(Slot),
    /// A console line of the game's own.
    Act(ChatLine),
    Inspect(Name),
    /// That of the character in play.
    FetchSave,
    Ladder,

    Friends,
    Befriend(Name),
    Unfriend(Name),
    BlockedPlayers,
    Block(Name),
    Unblock(Name),
    Report {
        name: Name,
        reason: ChatLine,
    },

    LinkCode,
    RecoveryPhrase,
    Export,
    /// The account's own name, to show that it is meant.
    DeleteAccount(Name),

    // For moderators.
    Sanction(Name, Sanction),
    Pardon(Name),
    OpenReports,
    CloseReport(ReportId),
}

impl AccountRequest {
    /// A run is played with the character that set out on it.
    pub(crate) fn changes_the_character(&self) -> bool {
        matches!(self, Self::NewCharacter(_) | Self::PickCharacter(_) | Self::Act(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Penalty {
    Mute,
    Kick,
    Ban,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sanction {
    pub penalty: Penalty,
    /// From now.
    pub lasts: Span,
    pub reason: ChatLine,
}

/// The one that is in play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub slot: Slot,
    /// The game's few words for it.
    pub description: ChatLine,
    pub profile: String,
    pub has_save: bool,
}

/// What is too long for one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    /// The account, as JSON.
    Export,
    Save,
}

/// To a request that has been carried out, and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Characters(Vec<CharacterEntry>),
    /// In the game's own words.
    Acted(ChatLine),
    Inspected(Name, ChatLine),
    Board(Vec<BoardEntry>),
    Duels(Vec<Pairing>),
    Ladder(Ladder),
    Friends(Vec<FriendEntry>),
    BlockedPlayers(Vec<Name>),
    Befriended(FriendEntry),
    Unfriended(Name),
    Blocked(Name),
    Unblocked(Name),
    Reported(Name),
    LinkCode(ChatLine, Span),
    RecoveryPhrase(ChatLine),
    Sanctioned(Name, Sanction),
    Pardoned(Name),
    OpenReports(Vec<ReportEntry>),
    ReportClosed(ReportId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterEntry {
    pub slot: Slot,
    pub description: ChatLine,
    pub is_in_play: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FriendEntry {
    pub name: Name,
    /// They have added this player too. Until then nobody is told whether they are online.
    pub is_mutual: bool,
    pub is_online: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportEntry {
    pub id: ReportId,
    pub by: Name,
    pub about: Name,
    pub reason: ChatLine,
    /// What the reporter had last heard from them, as the server passed it on.
    pub lines: Vec<ChatLine>,
}
