//! What is asked and told of duels.

use std::time::Duration;

use coop_party::seam::Hit;
use coop_party::{Health, Seat};
use coop_wire::{Name, Stamp};
use serde::{Deserialize, Serialize};

use crate::reasons::Foul;

pub(crate) const COUNTDOWN: Duration = Duration::from_secs(3);
/// After this the one with more of their health left has won the round.
pub(crate) const ROUND_TIME: Duration = Duration::from_mins(1);
pub(crate) const ROUNDS_TO_WIN: u8 = 2;

/// What the two bring to a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Footing {
    /// The same level and gear. Only such a duel is rated.
    Even,
    /// Their characters as they are.
    Geared,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DuelRequest {
    Challenge(Name, Footing),
    Queue,
    /// Those that are on.
    List,
    Spectate(Name),
}

/// It comes with each round's zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) footing: Footing,
    /// For a spectator.
    pub(crate) watching: Option<Seat>,
}

/// The stamps are on the sender's own clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToDuel {
    Loaded,
    /// At `now` the game showed the opponent as of `shown`, which is on the opponent's clock.
    Showing {
        now: Stamp,
        shown: Stamp,
    },
    Blow {
        struck: Stamp,
        hit: Hit,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum FromDuel {
    /// With how long its phase has lasted.
    Status(Box<DuelStatus>, Duration),
    /// `landed` is on the victim's clock.
    Blow {
        victim: Seat,
        hit: Hit,
        landed: Stamp,
    },
    Foul(Foul),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum RoundPhase {
    Loading,
    Countdown,
    Fighting,
    /// With its winner.
    Over(Option<Seat>),
}

/// One side of a duel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duelist {
    pub name: Name,
    pub health: Health,
    pub rounds_won: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DuelStatus {
    /// By seat.
    pub(crate) duelists: [Duelist; 2],
    /// From 1.
    pub(crate) round: u8,
    pub(crate) phase: RoundPhase,
    pub(crate) spectators: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum DuelNews {
    /// Whether the player now waits for an opponent.
    Queued(bool),
    /// With the opponent.
    Started(Name),
    /// With the winner.
    Ended(Option<Name>),
}

/// A duel that is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing(pub [Name; 2]);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    /// The best first.
    pub top: Vec<Rung>,
    /// Once the player has fought.
    pub own: Option<Rung>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    pub name: Name,
    pub rating: i64,
    pub wins: i64,
    pub losses: i64,
}
