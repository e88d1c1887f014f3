//! What a server is given, and what it asks of the process around it.

use std::collections::BTreeSet;

use coop_ledger::Revision;
use coop_wire::{ChatLine, Packet, PlayerKey};

use super::stored::{PartyId, StoredServerParty};
use crate::ids::{LinkId, PartySecret};

#[derive(Clone, Debug)]
pub struct PartyServerConfig {
    pub key: PlayerKey,
    /// Whoever greets with this gets a party of their own.
    pub pass: PartySecret,
    /// Random for each start, and told to nobody. Parties' secrets derive from it.
    pub seed: PartySecret,
    pub max_parties: usize,
    /// For each player who joins a party.
    pub welcome: Option<ChatLine>,
}

#[derive(Debug)]
pub enum ServerOutput<N = ServerNote> {
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The server has already forgotten it.
    Close(LinkId),
    Note(N),
}

/// What the process has to store or to log.
#[derive(Debug)]
pub enum ServerNote {
    /// Keep this in place of the last, for the server's next start; or with `None`, delete that. Answer with
    /// [`handle_stored`](super::PartyServer::handle_stored), and try again after a failure.
    Store(PartyId, Revision, Option<Box<StoredServerParty>>),
    /// Store these in place of the last keys that the operator banned. No answer is expected.
    Bans(BTreeSet<PlayerKey>),
    Opened(PartyId),
    Player {
        party: PartyId,
        name: String,
        key: PlayerKey,
        present: bool,
    },
}
