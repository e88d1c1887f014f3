//! What is said of the zone that a player is in.

use coop_party::seam::{GameInfo, Loadout, Location, Outcome, Scaling};
use coop_wire::{BootId, InstanceId, Name, Packet, ParticipantId, ParticipantSet, PlayerKey};
use coop_zone::seam::Claim;
use coop_zone::{SignalMessage, ToParticipant, ZoneStatus};
use serde::{Deserialize, Serialize};

use super::{FromDuel, Ticket, ToDuel};
use crate::reasons::Foul;

/// Counts the zones that a link has been sent to. What was meant for an earlier one is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Leg(u8);

impl Leg {
    pub(crate) fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }

    /// Each datagram ends in its leg.
    pub(crate) fn mark(self, mut datagram: Vec<u8>) -> Packet {
        datagram.push(self.0);
        Packet::Datagram(datagram)
    }

    /// `None` if it is of another leg.
    pub(crate) fn unmark(self, datagram: &[u8]) -> Option<&[u8]> {
        datagram.strip_suffix(&[self.0])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Destination {
    Plaza(Arrival),
    /// The server's game owns it.
    Fight(Arrival),
    /// One round of a duel.
    Ring(Arrival, Ticket),
    /// A party whose players' games own its zones. The player goes by this key in it.
    Outing(PlayerKey),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arrival {
    pub(crate) instance: InstanceId,
    pub(crate) location: Location,
    pub(crate) me: ParticipantId,
    pub(crate) others: Vec<Presence>,
}

/// Another player in the zone. Their key is never told, as it could be looked up for an address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) participant: ParticipantId,
    pub(crate) name: Name,
    pub(crate) loadout: Loadout,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToZone {
    Signal(SignalMessage),
    /// The game has loaded the fight. Its claims are numbered under this.
    Arrived(BootId),
    Claim(Claim),
    Revive(ParticipantId),
    Duel(ToDuel),
    /// In an outing, a member's message.
    Hub(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FromZone {
    /// Someone has come, or has changed.
    Present(Presence),
    Departed(ParticipantId),
    /// The player has moved as nobody can, and belongs here.
    Recall([f32; 3]),
    Signal(ParticipantId, BootId, SignalMessage),
    Fight(FromFight),
    Duel(FromDuel),
    /// In an outing, a message for the member.
    Hub(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FromFight {
    Status(FightStatus),
    Host(ToParticipant),
    Foul(Foul),
    GetUp,
    /// With who has dealt what.
    Ended(Outcome, Vec<(Name, u64)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FightStatus {
    pub(crate) zone: ZoneStatus,
    /// How many it is scaled for.
    pub(crate) players: u8,
    pub(crate) down: ParticipantSet,
}

impl FightStatus {
    pub(crate) fn scaling(self, game: &GameInfo) -> Scaling {
        Scaling::new(game.growth, self.players.into())
    }
}
