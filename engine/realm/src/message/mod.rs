//! All that a visitor and a node say to each other, but for the snapshots.

mod account;
mod duel;
mod party;
mod zone;

use coop_party::{ChatChannel, Contact, GameIdentity, PartySecret, Reward, Seed};
use coop_wire::{ChatLine, Name, PROTOCOL, Packet, WireError};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

pub use self::account::{
    AccountRequest, Character, CharacterEntry, FileKind, FriendEntry, Penalty, Proof, Reply, ReportEntry, ReportId,
    RewardCount, Sanction, Slot,
};
pub(crate) use self::duel::{
    COUNTDOWN, DuelNews, DuelStatus, FromDuel, ROUND_TIME, ROUNDS_TO_WIN, RoundPhase, Ticket, ToDuel,
};
pub use self::duel::{DuelRequest, Duelist, Footing, Ladder, Pairing, Rung};
pub use self::party::{BoardEntry, PartyRequest, Subject, Wish};
pub(crate) use self::party::{Mate, News, PartyView, RunView};
pub(crate) use self::zone::{Arrival, Destination, FightStatus, FromFight, FromZone, Leg, Presence, ToZone};
use crate::query::AccountId;
use crate::reasons::{Refusal, Rejection};
use crate::rules::Mode;

/// Only the node decides who is in an outing, so its hub's secret need be none.
pub(crate) const OUTING_SECRET: PartySecret = PartySecret([0; 12]);
/// A file travels in parts of this size.
pub(crate) const PART_BYTES: usize = coop_wire::MAX_MESSAGE_BYTES / 2;

/// The first message on a link. The link itself has proved the player's key, so a login cannot be replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Login {
    /// From the realm's code.
    pub(crate) secret: PartySecret,
    pub(crate) identity: GameIdentity,
    /// For a new account.
    pub(crate) name: Name,
    pub(crate) proof: Option<Proof>,
    /// After a lost link. Any later rewards were stored unannounced.
    pub(crate) rewards_heard: Option<RewardCount>,
    /// If another node has sent the player here.
    pub(crate) errand: Option<Errand>,
}

/// Why a player goes to another node. They carry it there themselves, so it is no proof of anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    Stay,
    /// To the party on the board that has this leader.
    Apply(Name),
    /// The invitation of this player.
    Accept(AccountId),
    /// Someone there waits for a duel too.
    QueueForDuel,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToNode {
    Request(ToRealm),
    Zone(Leg, ToZone),
    SavePart {
        of: Slot,
        part: Vec<u8>,
        is_last: bool,
    },
    /// No seat is held.
    LogOut,
}

/// What a player can ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToRealm {
    /// To the zone.
    Say(ChatLine),
    SayToParty(ChatLine),
    Whisper {
        to: Name,
        text: ChatLine,
    },
    Emote(Emote),
    Party(PartyRequest),
    Duel(DuelRequest),
    Account(AccountRequest),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Emote {
    Wave,
    Cheer,
    Bow,
    Laugh,
    Dance,
}

impl Emote {
    pub const ALL: &[Self] = Self::VARIANTS;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToVisitor {
    /// The link ends. It is the first in every protocol, so that another protocol can explain itself.
    Refused(Refusal),
    LoggedIn(Box<Welcome>),
    /// The other nodes, for when this one goes.
    Nodes(Vec<Contact>),
    Character(Character),
    /// They are stored, and are in the character that came last.
    Paid(Vec<Reward>, RewardCount),
    Go(Leg, Destination),
    Zone(FromZone),
    Party(PartyView),
    Invited(Name, Subject),
    Duel(DuelNews),
    Chat {
        channel: ChatChannel,
        name: Name,
        text: ChatLine,
    },
    Emote(Name, Emote),
    Muted(Sanction),
    News(News),
    Reply(Reply),
    File {
        kind: FileKind,
        part: Vec<u8>,
        is_last: bool,
    },
    /// Each save that is sent gets one.
    SaveAnswered(Result<(), Rejection>),
    Rejected(Rejection),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub(crate) name: Name,
    pub(crate) is_moderator: bool,
    pub(crate) character: Character,
    /// Any that the player has missed are left out, and come next.
    pub(crate) rewards: RewardCount,
    pub(crate) archetypes: Vec<Name>,
    pub(crate) modes: Vec<Mode>,
    pub(crate) has_duels: bool,
    pub(crate) seed: Seed,
    /// The operator's.
    pub(crate) greeting: Option<ChatLine>,
}

/// Each part of `file`, and whether it is the last.
pub(crate) fn parts_of(file: &[u8]) -> impl Iterator<Item = (Vec<u8>, bool)> {
    let count = file.len().div_ceil(PART_BYTES);
    (1..).zip(file.chunks(PART_BYTES)).map(move |(number, part)| (part.into(), number == count))
}
