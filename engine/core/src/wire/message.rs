//! Reliable messages.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{MAX_MESSAGE_BYTES, Packet, WireError};

use crate::handshake::PROTOCOL;
use crate::ids::{ClaimNumber, Epoch, Seats};
use crate::record::Presence;
use crate::seam::{Bounty, ChestId, Claim, Layout, Loadout, Location, OwnStory, Story, Terms};
use crate::state::{EnemyState, Tally};
use crate::stored::PartyChange;
use crate::{
    ActorId, Addresses, BootId, ChatLine, Contact, GameIdentity, InstanceId, LoadId, MAX_SEATS, Name, Outcome,
    PartyRecord, PartySecret, PlayerKey, PlaythroughId, Reward, RewardId, Rules, Seat, Testimony, Travel,
};

/// Asks for a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) secret: PartySecret,
    pub(crate) identity: GameIdentity,
    pub(crate) name: Name,
    pub(crate) boot: BootId,
    pub(crate) loadout: Loadout,
    pub(crate) setting: Setting,
    /// Asks to watch, with no seat.
    pub(crate) spectates: bool,
    /// This game has been playing in the party all along, and has lost its hub.
    pub(crate) resumes: bool,
}

/// What a hub needs to know of a game. A server has no game, and takes it from whoever comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub(crate) seats: u8,
    pub(crate) home: Option<Location>,
    pub(crate) retry_after: std::time::Duration,
    pub(crate) rules: Rules,
}

/// The first message on a link. The protocol's number goes before it, and is the same field in every protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Greeting {
    Hello(Hello),
    /// Asks where a party's hub is. The answer is a [`ToMember::Stance`], and then the link ends.
    Probe {
        secret: PartySecret,
        addresses: Addresses,
        stance: Stance,
    },
    #[serde(skip)]
    OtherProtocol(u16),
}

impl Greeting {
    pub(crate) fn encode(&self) -> Packet {
        encode(&(PROTOCOL, self))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, WireError> {
        match postcard::take_from_bytes(bytes).map_err(|_| WireError::Malformed)? {
            (PROTOCOL, rest) => match decode(rest)? {
                Self::Hello(hello) if hello.identity.is_oversized() => Err(WireError::Oversized),
                greeting => Ok(greeting),
            },
            (other, _) => Ok(Self::OtherProtocol(other)),
        }
    }
}

/// Where a process stands towards a party's hub.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stance {
    /// It runs one. `members` are connected, and `seated` has the held seats too.
    Hub { members: u8, founder: bool, seated: Vec<PlayerKey> },
    /// It hears this one.
    Follows(Contact),
    /// It has lost its hub, and could start the next from its copy of the record.
    Adrift(Seat),
    /// It is not in the party.
    Absent,
}

/// What a member holds of one of its zones, for a hub that may know less.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub(crate) instance: InstanceId,
    /// If its game runs the zone: in which epoch, and how many deeds it has told of.
    pub(crate) owns: Option<(Epoch, u32)>,
    /// The newest whole tick.
    pub(crate) state: Option<Vec<u8>>,
    /// The last deeds, whose rewards may not have reached those who earned them.
    pub(crate) deeds: Vec<(Deed, Seats)>,
    pub(crate) score: ScoreCopy,
}

/// Who has dealt what in a zone, as one member last heard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScoreCopy {
    pub(crate) damage: Tally,
    /// The last of that member's own claims which it includes.
    pub(crate) counted: Option<ClaimNumber>,
}

/// Names one line of chat, by its sender's start and their count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LineId {
    pub(crate) boot: BootId,
    pub(crate) count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHub {
    Leave,
    /// From a spectator: whose zone to show.
    Watch(Seat),
    Moderate(Ruling),
    Presence(Presence),
    /// In place of the first presence on a new link.
    Resume(Presence, Vec<Offer>),
    Reachable(Addresses),
    /// A part of the sender's copy of the stored party.
    Changes(Vec<PartyChange>),
    /// Every mirror is to load its zone again.
    Resync,
    /// This game had to.
    Reloaded,
    /// Asks everyone for their testimony.
    Enquire,
    Testify {
        to: Seat,
        testimony: Box<Testimony>,
    },
    Rename(Name),
    /// Sent when it changes outside a run.
    Equip(Loadout),
    /// With `only`, it is said again for those who missed it.
    Chat {
        count: u32,
        text: ChatLine,
        only: Option<Seats>,
    },
    Heard(LineId),
    Door {
        location: Location,
        serial: u32,
        way: Way,
    },
    SetTravel(Travel),
    Propose {
        location: Location,
        terms: Terms,
        loadout: Loadout,
    },
    Held {
        id: RewardId,
        enough: bool,
    },
    /// Asks for the finale of the run that is in this instance.
    Onward(InstanceId),
    Town(TownAct),
    /// A map ping, in whole units.
    Point([i32; 3]),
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
    Stored(Vec<RewardId>),
    Playthrough(PlaythroughId),
    Story(OwnStory),
    Treasure(ChestId),
    Skip {
        scene: u32,
    },
    /// Asks the leader to come.
    Call,
    /// Counts only from the zone's owner of the moment.
    Deed {
        instance: InstanceId,
        epoch: Epoch,
        deed: Deed,
    },
}

/// What a leader can do about who is in the party.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ruling {
    Kick(Seat),
    /// By key, so that a new name is no way back.
    Ban(Seat),
    /// One who has no seat any more, by the name that they had or the start of their key.
    BanAbsent(ChatLine),
    /// Likewise.
    Unban(ChatLine),
    Lock(bool),
    /// Makes every code so far useless to newcomers. It takes random bytes.
    NewCode([u8; 12]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TownAct {
    /// From the founder: gives or takes back the permission to edit.
    Allow(Seat, bool),
    Begin,
    Cancel,
    HandIn(Vec<u8>),
    /// From the founder.
    Judged {
        serial: u32,
        flaw: Option<ChatLine>,
    },
}

/// How a player comes to a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    /// They wait for the order to travel.
    Asked,
    /// Their game has loaded the place by itself.
    Loaded,
    /// They had both zones loaded, and crossed the border.
    Walked,
}

/// What an owner's game did, that state alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Deed {
    Died { enemy: EnemyState, bounty: Option<Bounty> },
    Despawned(ActorId),
    ChestOpened { chest: ActorId, bounty: Bounty },
    Cleared,
    HitPlayer { victim: Seat, damage: u32 },
}

/// Makes a member the owner of one of its loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub(crate) instance: InstanceId,
    pub(crate) load: LoadId,
    pub(crate) epoch: Epoch,
    /// The last owner's newest whole tick, if there was one.
    pub(crate) state: Option<Vec<u8>>,
    /// Those that it does not include.
    pub(crate) claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToMember {
    /// Why the link ends. It stays first, so that every protocol can read it.
    Goodbye(String),
    /// The same, for a reason that a station acts on.
    Refused(crate::handshake::Refusal),
    /// The member is seated once the record lists it.
    Record(Box<PartyRecord>),
    Notice(String),
    /// Why a request was turned down.
    Rejected(String),
    Chat {
        id: LineId,
        name: Name,
        text: ChatLine,
    },
    /// One of this member's lines has reached that player.
    Heard {
        by: PlayerKey,
        count: u32,
    },
    /// One of them was one too many.
    ChatRefused(u32),
    /// Round trips to the hub in milliseconds, by seat.
    Pings([u16; MAX_SEATS]),
    Claim {
        instance: InstanceId,
        claim: Claim,
    },
    /// `number` counts the deeds of `epoch`.
    Deed {
        instance: InstanceId,
        epoch: Epoch,
        number: u32,
        deed: Deed,
    },
    Ended {
        outcome: Outcome,
        damage: Tally,
    },
    /// The score, now that this claim of `by` is counted.
    Dealt {
        instance: InstanceId,
        damage: Tally,
        by: Seat,
        count: u32,
    },
    Owed(Vec<Reward>),
    Wounded {
        instance: InstanceId,
        damage: u32,
    },
    Grant(Grant),
    /// For the station, to merge into its copy. In answer to a probe, they are the prober's bans.
    Changes(Vec<PartyChange>),
    /// For the station: the server is stopping. The link ends.
    Stopping,
    /// For the station: this is not the hub, or no longer. The link ends.
    Elsewhere(Option<Contact>),
    /// For the station.
    Stance(Stance),
    Resync,
    Enquiry(Seat),
    Testimony(Seat, Box<Testimony>),
    Story(Story),
    /// For the founder.
    Layout(Layout),
    Point(Seat, InstanceId, [i32; 3]),
    /// All that were opened under the newest story's load.
    Chests(Vec<ChestId>),
    /// One more.
    Chest(ChestId),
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
