//! A realm: a server on which strangers keep characters, meet and set out. There are no sockets, threads, clock or files here.
//!
//! In a party everyone is a friend. Here only the server is believed, and no player hears from another directly.
//!
//! | Part | Runs | Job |
//! |---|---|---|
//! | [`RealmNode`] | On the server | Links, plazas, chat, parties, their adventures and duels. It holds nothing that has to last |
//! | A database | Beside it | Answers each [`Query`] in one transaction. No tick waits for that. Several nodes meet only there |
//! | [`RealmGame`] | In those two | The rules of the one game that the realm serves |
//! | [`Visitor`] | In a player's process | Drives their [`Game`](coop_party::Game), as a party's member would |
//!
//! Start at `message/mod.rs`, which has all that the two ends can say.

#![forbid(unsafe_code)]

mod mail;
mod message;
mod node;
mod query;
mod reasons;
mod rules;
mod visitor;
mod words;

pub use coop_wire::{ChatLine, Name};
pub use mail::{Bulletin, Letter, Named, NodeId, Note, PeerRow, Pulse, Purpose};
pub use message::{
    AccountRequest, BoardEntry, Character, CharacterEntry, DuelRequest, Duelist, Emote, Errand, FileKind, Footing,
    FriendEntry, Ladder, Pairing, PartyRequest, Penalty, Proof, Reply, ReportEntry, ReportId, RewardCount, Rung,
    Sanction, Slot, Subject, ToRealm, Wish,
};
pub use node::{NodeConfig, NodeNote, NodeStatus, RealmNode, ZoneSummary};
pub use query::{
    Account, AccountId, Answer, Change, Contacts, Done, DuelId, Entry, Heard, Lease, LoginQuery, Paid, PartyId,
    Payment, Query, QueryId, RunId, Span, StoredParty,
};
pub use reasons::{Foul, Objection, Refusal, Rejection, SaveRejection};
pub use rules::{
    Acted, Exchange, MAX_CHARACTERS, MAX_CONTACTS, MAX_KEYS, Mode, Offer, RealmGame, RoundRules, ServerZone,
};
pub use visitor::{
    Companion, DuelStage, DuelStanding, Lists, Neighbour, OpenProposal, Standing, UsageError, Visitor, VisitorConfig,
    VisitorStatus, no_such_command, parse_command,
};
