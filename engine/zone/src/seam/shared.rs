//! The two ways in which a game shares things of its own.

use coop_wire::ParticipantId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// No signal or attribute may be larger once it is encoded, which takes about as many bytes as its fields have.
pub const MAX_VALUE_BYTES: usize = 4096;

/// Something that happened, such as a spell or a request. It is given to each receiving game in one frame's orders.
///
/// A game can send 60 signals a second, or 32 kB of them, and two seconds' worth at once.
pub trait Signal: Serialize + DeserializeOwned {
    /// Tells it from the game's other signals.
    const NAME: &'static str;
    /// What it costs, and when it is shown.
    const KIND: SignalKind = SignalKind::Reliable;
}

/// How a signal travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SignalKind {
    /// It arrives once, and in order. It waits while its sender has no link or is over the rate. One whose own link is
    /// down when it is passed on misses it, so put whatever must last into an [`Attribute`].
    Reliable,
    /// The same, and it is held back until its sender's puppet has come to the pose in which it was sent.
    WithPose,
    /// As `WithPose`, but it is dropped rather than kept waiting, and is not sent over a congested link.
    BestEffort,
}

/// Who gets a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// All who have loaded the zone in which the sender stands, the sender too.
    Zone,
    /// That zone's owner.
    Owner,
    /// One player, wherever they are.
    Player(ParticipantId),
    /// The sender and their friends, wherever they are.
    Party,
}

/// Something that is so, such as a player's weapon or a mission's gauge. It has one writer, and the newest value wins.
/// Those who come later get it too.
///
/// A player, a zone and a party can each have 256 attributes, of 16 kB together. Up to 30 changes a second are sent
/// for each of the three. A value that changes faster skips some steps.
pub trait Attribute: Serialize + DeserializeOwned {
    /// Tells it from the game's other attributes.
    const NAME: &'static str;
}
