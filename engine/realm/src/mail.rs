//! What the nodes of one realm tell each other. It all goes through the database, as JSON.
//!
//! While a realm is upgraded its nodes differ, so a field that is added needs a default.

use coop_party::Contact;
use coop_wire::{ChatLine, Name};
use serde::{Deserialize, Serialize};

use crate::message::{BoardEntry, Sanction};
use crate::query::{AccountId, PartyId};
use crate::rules::Offer;

/// One start of one node. Its lease covers all its zones, and a write under one that has ended is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub i64);

/// It rises with each of a node's transactions, and so shows that the node lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pulse(pub i64);

/// How a node stands. Each publishes its own once a second.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bulletin {
    pub(crate) protocol: u16,
    pub(crate) players: usize,
    pub(crate) max_players: usize,
    pub(crate) is_draining: bool,
    /// A party that was sent to it has lately failed to arrive.
    pub(crate) is_hard_to_reach: bool,
    /// Each with its party's members.
    pub(crate) board: Vec<(BoardEntry, Vec<AccountId>)>,
    /// What its parties are queued for, each with its free seats.
    pub(crate) queue: Vec<(Offer, usize)>,
    pub(crate) wants_a_duelist: bool,
}

/// Another node, as the database has it.
#[derive(Clone, Debug)]
pub struct PeerRow {
    pub id: NodeId,
    pub pulse: Pulse,
    pub contact: Contact,
    pub bulletin: Bulletin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub id: AccountId,
    pub name: Name,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Letter {
    ToPlayer(AccountId, Note),
    /// Its members are on their way here.
    Party(PartyId, Purpose),
    Announcement(ChatLine),
}

/// For a player who is on another node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Note {
    Whisper(Named, ChatLine),
    Invitation(Named),
    Declined(Named),
    /// The node should read their account again.
    Changed,
    Sanctioned(Sanction),
}

/// What a party that moves to another node does there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    Stay,
    Run(Agreement),
    /// With those who have asked for it.
    Queue(Offer, Vec<AccountId>),
}

/// A run that a party has agreed on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agreement {
    pub(crate) offer: Offer,
    pub(crate) payer: AccountId,
    pub(crate) players: Vec<AccountId>,
}
