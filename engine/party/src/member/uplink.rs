//! A member's link to its hub, as the member sees it. Its [`Peer`](crate::Peer) makes and replaces that link.

use coop_ledger::WriteError;
use coop_wire::{Packet, Time};

use crate::reasons::Ending;

/// Counts the links that a member has had. A packet of an earlier one is dropped, in both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route(pub u32);

/// From a peer to its member.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Packet(Route, Packet),
    /// The link has ended, and the peer is looking for the party.
    Adrift(LinkLoss),
    /// There is a new link, on which the peer has greeted for the member.
    Routed(Route),
    /// Nothing more will come.
    Closed(Ending),
    /// The player asked to host, and stays solo: their party has gone on without them, and has turned them down.
    NotHosting(Ending),
    /// The parties could not be stored. It is tried again.
    WriteFailed(WriteError),
}

/// Why a link to a hub ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkLoss {
    Lost,
    /// The hub has given way to another.
    HandedOver,
    ServerStopped,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The hub has not answered yet.
    Joining,
    Seated,
    /// Nothing more will happen.
    Ended(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkState {
    Linked,
    /// There is no link.
    Adrift,
    /// There is a new one, and the record is still the last hub's.
    Rerouted,
}

pub(super) struct Uplink {
    pub(super) status: Status,
    pub(super) state: LinkState,
    pub(super) route: Route,
    /// When the last packet arrived.
    pub(super) last_heard: Time,
}

impl Uplink {
    pub(super) fn new(now: Time) -> Self {
        Self { status: Status::Joining, state: LinkState::Linked, route: Route::default(), last_heard: now }
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.status, Status::Ended(_))
    }
}
