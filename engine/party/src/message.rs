//! The reliable messages between a hub and its members. `docs/protocol.md` gives their layout.

use std::time::Duration;

use arrayvec::ArrayVec;
use coop_ledger::{ChestId, PlaythroughId, Reward, RewardId};
use coop_wire::snapshot::MAX_LOADED_ZONES;
use coop_wire::{BootId, ChatLine, InstanceId, Name, PROTOCOL, Packet, PlayerKey, WireError};
use coop_zone::seam::{Growth, Location, Outcome};
use coop_zone::{AttributeUpdate, Damage, Offer, SignalMessage, ToHost, ToParticipant};
use serde::{Deserialize, Serialize};

use crate::diagnostics::Diagnostics;
use crate::identity::GameIdentity;
use crate::ids::{MAX_SEATS, PartySecret, Seat, Seats};
use crate::reasons::{Goodbye, Notice, Rejection};
use crate::record::{PartyRecord, Presence, Rules};
use crate::seam::{Loadout, OwnStory, Story, Terms, Travel};
use crate::stored::{Addresses, Contact, PartyChange};

/// A link that has not greeted by now is closed.
pub(crate) const GREETING_WAIT: Duration = Duration::from_secs(5);
/// This many changes to a stored party fit a message, even if each has a player's addresses.
pub(crate) const CHANGES_PER_MESSAGE: usize = 48;

/// The first message on a link. The protocol's number goes before it, and is the same field in every protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Greeting {
    Hello(Hello),
    /// Asks where a party's hub is. The answer is a [`ToMember::Status`], and then the link ends.
    Probe {
        secret: PartySecret,
        addresses: Addresses,
        status: PeerStatus,
    },
    /// Asks how many are in the party of this code. It changes nothing, and the link ends after the answer.
    Headcount(PartySecret),
    #[serde(skip)]
    OtherProtocol(u16),
}

impl Greeting {
    pub(crate) fn encode(&self) -> Packet {
        coop_wire::encode(&(PROTOCOL, self))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, WireError> {
        let (protocol, rest) = postcard::take_from_bytes(bytes).map_err(|_| WireError::Malformed)?;
        if protocol != PROTOCOL {
            return Ok(Self::OtherProtocol(protocol));
        }
        match coop_wire::decode(rest)? {
            Self::Hello(hello) if hello.identity.is_oversized() => Err(WireError::Oversized),
            greeting => Ok(greeting),
        }
    }
}

/// Asks for a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) secret: PartySecret,
    pub(crate) identity: GameIdentity,
    pub(crate) name: Name,
    pub(crate) boot: BootId,
    pub(crate) loadout: Loadout,
    pub(crate) settings: GameSettings,
    /// Asks to watch, with no seat.
    pub(crate) spectates: bool,
    /// This game has been playing in the party all along, and has lost its hub.
    pub(crate) resumes: bool,
}

/// What a hub needs to know of a game. A server has no game, and takes it from whoever comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameSettings {
    pub(crate) seats: u8,
    pub(crate) home: Option<Location>,
    pub(crate) retry_after: Duration,
    pub(crate) growth: Growth,
    pub(crate) rules: Rules,
}

/// Where a process stands towards a party's hub.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PeerStatus {
    /// It runs one. `seated` has the held seats too.
    Hosting { connected: u8, is_founder: bool, seated: Vec<PlayerKey> },
    /// It hears this one.
    Follows(Contact),
    /// It has lost its hub, and could start the next from its copy of the record.
    Adrift(Seat),
    /// It is not in the party.
    Absent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHub {
    // Admission.
    Leave,
    Rename(Name),
    /// Where the sender listens.
    Reachable(Addresses),
    Moderate(Ruling),
    /// From a spectator: whose zone to show.
    Watch(Seat),
    /// A part of the sender's copy of the stored party.
    Changes(Vec<PartyChange>),

    // Zones and travel.
    Presence(Presence),
    /// In place of the first presence on a new link.
    Resume(Presence, Box<ArrayVec<(InstanceId, Offer), MAX_LOADED_ZONES>>),
    Zone(InstanceId, ToHost),
    Door(Door),
    SetTravel(Travel),
    /// Asks the leader to come.
    Call,
    /// It names the fall, so that a late one cannot undo the next.
    Revive {
        seat: Seat,
        fall: u32,
    },

    // Runs.
    /// The loadout has changed outside a run.
    Equip(Loadout),
    Propose {
        location: Location,
        terms: Terms,
        loadout: Loadout,
    },
    Answer {
        proposal: u32,
        yes: bool,
        loadout: Loadout,
    },
    /// The fee is set aside, or the player does not have enough.
    Held {
        id: RewardId,
        enough: bool,
    },
    /// Asks for the finale of the run that is in this instance.
    Onward(InstanceId),

    // Rewards and the story.
    Stored(Vec<RewardId>),
    Playthrough(PlaythroughId),
    Story(OwnStory),
    Treasure(ChestId),
    Skip {
        scene: u32,
    },

    // A game's own things.
    Signal(SignalMessage),
    PlayerAttributes(AttributeUpdate),
    PartyAttributes(AttributeUpdate),

    // Chat.
    /// With `only`, it is said again for those who missed it.
    Chat {
        count: u32,
        text: ChatLine,
        only: Option<Seats>,
    },
    Heard(LineId),

    // Repair.
    /// Every mirror is to load its zone again.
    Resync,
    /// This game had to.
    Reloaded,
    AskForDiagnostics,
    Diagnostics {
        to: Seat,
        diagnostics: Box<Diagnostics>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToMember {
    /// Why a caller of another protocol is turned away. It stays first and stays text, so that every protocol can read it.
    Incompatible(String),
    Goodbye(Goodbye),
    /// The member is seated once the record lists it.
    Record(Box<PartyRecord>),
    Notice(Notice),
    Rejected(Rejection),

    // Zones.
    Zone(InstanceId, ToParticipant),
    FightEnded {
        outcome: Outcome,
        damage: Damage,
    },
    /// Each player's round trip to the hub, in milliseconds.
    RoundTrips([u16; MAX_SEATS]),

    // Rewards and the story.
    Owed(Vec<Reward>),
    Story(Story),
    /// All that were opened under the newest story's load.
    Chests(Vec<ChestId>),
    /// One more.
    Chest(ChestId),

    // A game's own things.
    Signal {
        from: Seat,
        boot: BootId,
        signal: SignalMessage,
    },
    /// This member's signals up to that number have been passed on.
    SignalsTaken(u32),
    PlayerAttributes {
        of: Seat,
        boot: BootId,
        update: AttributeUpdate,
    },
    PartyAttributes(AttributeUpdate),

    // Chat.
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
    /// This member's line with that count was over the rate, and was dropped.
    ChatRefused(u32),

    // Repair.
    Resync,
    DiagnosticsWanted {
        by: Seat,
    },
    Diagnostics {
        from: Seat,
        diagnostics: Box<Diagnostics>,
    },

    // These are for the member's peer.
    /// To merge into its copy of the stored party. In answer to a probe, they are the prober's bans.
    Changes(Vec<PartyChange>),
    /// The server is stopping. The link ends.
    Stopping,
    /// This is not the hub, or no longer. The link ends.
    Elsewhere(Option<Contact>),
    Status(PeerStatus),
    /// This absent member holds the host for banned, and so tells the hub nothing. A guest is to probe them itself.
    Probe(PlayerKey),
    /// How many players are connected.
    Headcount(usize),
}

impl From<Goodbye> for ToMember {
    fn from(goodbye: Goodbye) -> Self {
        match goodbye {
            Goodbye::OtherProtocol(_) => Self::Incompatible(goodbye.to_string()),
            _ => Self::Goodbye(goodbye),
        }
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Door {
    pub(crate) to: Location,
    pub(crate) way: Way,
    /// Counts this member's doors. The record shows the last that the hub has answered.
    pub(crate) number: u32,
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

/// Names one line of chat, by its sender's start and their count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LineId {
    pub(crate) boot: BootId,
    pub(crate) count: u32,
}
