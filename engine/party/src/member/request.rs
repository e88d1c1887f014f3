//! What a player can ask of the party.

use coop_wire::{ChatLine, Name};
use coop_zone::seam::Location;

use crate::ids::Seat;
use crate::message::Ruling;
use crate::seam::{Command, Travel};

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Say(ChatLine),
    Rename(Name),
    Propose(Location),
    /// Answers the open proposal. With none open, a yes joins the run that is on.
    Answer(bool),
    Go(Location),
    /// Goes to a friend.
    Visit(Seat),
    /// Only the leader may.
    SetTravel(Travel),
    /// Votes to skip the cutscene.
    Skip,
    /// Asks the leader to come.
    Call,
    /// Has every mirror load its zone again. Only the leader may.
    Resync,
    /// Gathers everyone's diagnostics, for [`Member::poll_report`](super::Member::poll_report).
    Report,
    /// Only the leader may.
    Moderate(Ruling),
    /// One of the game's own, for its next orders.
    Command(Command),
}
