//! All that a visitor and a node say to each other, but for the snapshots.

use coop_party::seam::{Loadout, Location};
use coop_party::{ChatChannel, GameIdentity, PartySecret};
use coop_wire::{ChatLine, InstanceId, Name, PROTOCOL, Packet, ParticipantId, WireError};
use serde::{Deserialize, Serialize};

use crate::query::Span;
use crate::reasons::{Refusal, Rejection};

/// The first message on a link. The link itself has proved the player's key, so a login cannot be replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Login {
    /// From the realm's code.
    pub(crate) secret: PartySecret,
    pub(crate) identity: GameIdentity,
    /// For a new account.
    pub(crate) name: Name,
    pub(crate) proof: Option<Proof>,
}

impl Login {
    pub(crate) fn encode(&self) -> Packet {
        coop_wire::encode(&(PROTOCOL, self))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        let malformed = Refusal::BadPacket(WireError::Malformed);
        let (protocol, rest) = postcard::take_from_bytes::<u16>(bytes).map_err(|_| malformed)?;
        if protocol != PROTOCOL {
            return Err(Refusal::OtherProtocol(PROTOCOL));
        }
        match coop_wire::decode::<Self>(rest).map_err(Refusal::BadPacket)? {
            login if login.identity.is_oversized() => Err(Refusal::BadPacket(WireError::Oversized)),
            login => Ok(login),
        }
    }
}

/// That a new key belongs to an account which the realm has already.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Proof {
    LinkCode(ChatLine),
    RecoveryPhrase(ChatLine),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToRealm {
    /// To the zone.
    Say(ChatLine),
    Whisper {
        to: Name,
        text: ChatLine,
    },
    Account(AccountRequest),
}

/// Which of an account's characters, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportId(pub i64);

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

    Friends,
    Befriend(Name),
    Unfriend(Name),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToVisitor {
    /// The link ends. It is the first in every protocol, so that another protocol can explain itself.
    Refused(Refusal),
    LoggedIn {
        name: Name,
        character: Character,
    },
    Character(Character),
    Plaza {
        instance: InstanceId,
        location: Location,
        me: ParticipantId,
        others: Vec<Presence>,
    },
    /// Someone has come, or has changed.
    Present(Presence),
    Departed(ParticipantId),
    /// The player has moved faster than anyone can, and belongs here.
    Recall([f32; 3]),
    Chat {
        channel: ChatChannel,
        name: Name,
        text: ChatLine,
    },
    Muted(Sanction),
    Reply(Reply),
    /// Of the account, as JSON.
    Export {
        part: Vec<u8>,
        is_last: bool,
    },
    Rejected(Rejection),
}

/// The one that is in play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// The game's few words for it.
    pub description: ChatLine,
    pub profile: String,
}

/// Another player in the plaza. Their key is never told, as it could be looked up for an address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) participant: ParticipantId,
    pub(crate) name: Name,
    pub(crate) loadout: Loadout,
}

/// To an [`AccountRequest`] that has been carried out, and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Characters(Vec<CharacterEntry>),
    /// In the game's own words.
    Acted(ChatLine),
    Inspected(Name, ChatLine),
    Friends(Vec<FriendEntry>),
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
