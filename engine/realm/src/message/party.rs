//! What is asked of a party, and told of it.

use coop_party::seam::{Loadout, Location};
use coop_party::{Cancellation, Proposal, Seat};
use coop_wire::{ChatLine, Name};
use serde::{Deserialize, Serialize};

use super::Footing;

/// What an invitation is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    Party,
    Duel(Footing),
}

/// An adventure, as a player names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub mode: Name,
    pub tier: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartyRequest {
    Invite(Name),
    AnswerInvitation(bool),
    Part,
    /// For the leader.
    Remove(Name),

    /// Puts the party on the board, or with `None` takes it off.
    Post(Option<ChatLine>),
    Board,
    /// Joins the party of this leader, which is on the board.
    Apply(Name),
    /// `None` leaves the queue.
    Queue(Option<Wish>),

    Propose(Wish),
    /// With no proposal open, a yes joins the run that is on.
    Answer(bool),
    /// To the plaza.
    Return,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardEntry {
    pub leader: Name,
    pub players: u8,
    pub text: ChatLine,
}

/// How a party stands. Each of its members is sent it whenever it changes. One who is alone is a party of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PartyView {
    /// The one who has been in it for longest comes first.
    pub(crate) mates: Vec<Mate>,
    /// With its title.
    pub(crate) proposal: Option<(Proposal, ChatLine)>,
    pub(crate) run: Option<RunView>,
    /// The title of what it waits for.
    pub(crate) queued_for: Option<ChatLine>,
    pub(crate) is_posted: bool,
}

impl PartyView {
    pub(crate) fn leader(&self) -> Option<&Mate> {
        self.mates.iter().find(|mate| mate.is_online)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mate {
    pub(crate) seat: Seat,
    pub(crate) name: Name,
    pub(crate) loadout: Loadout,
    pub(crate) is_online: bool,
    pub(crate) on_run: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunView {
    pub(crate) location: Location,
    pub(crate) portals: Option<u8>,
}

/// Something that a player should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum News {
    InvitationSent(Name),
    InvitationDeclined(Name),
    Removed,
    Posted,
    Unposted,
    Queued(ChatLine),
    Unqueued,
    ProposalCancelled(Option<Name>, Cancellation),
    BackIntoRun {
        portals_left: u8,
    },
    TooFewPortals,
    /// The database has been away for so long that nothing more could be kept.
    RunEndedUnstored,
    FromOperator(ChatLine),
}
