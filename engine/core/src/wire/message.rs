//! Reliable messages.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{MAX_MESSAGE_BYTES, Packet, WireError};
use crate::handshake::PROTOCOL;
use crate::record::Presence;
use crate::seam::{Bounty, Claim, Loadout, Location};
use crate::state::{EnemyState, Tally};
use crate::{
    ActorId, BootId, ChatLine, GameIdentity, InstanceId, MAX_SEATS, Name, Outcome, PartyRecord, PartySecret, Reward,
    RewardId, Seat,
};

/// Follows the protocol number in a member's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) secret: PartySecret,
    pub(crate) identity: GameIdentity,
    pub(crate) name: Name,
    pub(crate) boot: BootId,
    pub(crate) loadout: Loadout,
}

/// A member's first message. Its first field is the same in every protocol.
pub(crate) enum Greeting {
    Hello(Hello),
    OtherProtocol(u16),
}

impl Greeting {
    pub(crate) fn encode(hello: &Hello) -> Packet {
        encode(&(PROTOCOL, hello))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, WireError> {
        match postcard::take_from_bytes(bytes).map_err(|_| WireError::Malformed)? {
            (PROTOCOL, rest) => decode(rest).map(Self::Hello),
            (other, _) => Ok(Self::OtherProtocol(other)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHub {
    Leave,
    Presence(Presence),
    Rename(Name),
    /// Sent when it changes outside a run.
    Equip(Loadout),
    Chat(ChatLine),
    Door {
        location: Location,
        serial: u32,
        taken: bool,
    },
    Propose {
        location: Location,
        loadout: Loadout,
    },
    Answer {
        proposal: u32,
        yes: bool,
        loadout: Loadout,
    },
    Claim {
        instance: InstanceId,
        claim: Claim,
    },
    Revive {
        seat: Seat,
        fall: u32,
    },
    Stored(RewardId),
    // Only a zone's owner may say the rest.
    Died {
        instance: InstanceId,
        enemy: EnemyState,
        bounty: Option<Bounty>,
    },
    Despawned {
        instance: InstanceId,
        enemy: ActorId,
    },
    ChestOpened {
        instance: InstanceId,
        chest: ActorId,
        bounty: Bounty,
    },
    Cleared {
        instance: InstanceId,
        damage: Tally,
    },
    HitPlayer {
        instance: InstanceId,
        victim: Seat,
        damage: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToMember {
    /// Why the link ends. It stays first, so that every protocol can read it.
    Goodbye(String),
    /// The member is seated once the record lists it.
    Record(Box<PartyRecord>),
    Notice(String),
    /// Why a request was turned down.
    Rejected(String),
    Chat {
        name: Name,
        text: ChatLine,
    },
    /// Round trips to the hub in milliseconds, by seat.
    Pings([u16; MAX_SEATS]),
    Claim {
        instance: InstanceId,
        claim: Claim,
    },
    Died {
        instance: InstanceId,
        enemy: EnemyState,
    },
    Despawned {
        instance: InstanceId,
        enemy: ActorId,
    },
    Ended {
        outcome: Outcome,
        damage: Tally,
    },
    Owed(Vec<Reward>),
    Wounded {
        instance: InstanceId,
        damage: u32,
    },
}

pub(crate) fn encode(message: &impl Serialize) -> Packet {
    Packet::Message(postcard::to_stdvec(message).expect("messages hold nothing that postcard cannot write"))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    if bytes.len() > MAX_MESSAGE_BYTES {
        return Err(WireError::Oversized);
    }
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(WireError::Malformed),
    }
}
