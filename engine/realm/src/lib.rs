//! A realm: a server on which strangers keep characters and meet. There are no sockets, threads, clock or files here.
//!
//! In a party everyone is a friend. Here only the server is believed, and no player hears from another directly.
//!
//! | Part | Runs | Job |
//! |---|---|---|
//! | [`RealmNode`] | On the server | Links, plazas and chat. It holds nothing that has to last |
//! | A database | Beside it | Answers each [`Query`] in one transaction. No tick waits for that |
//! | [`RealmGame`] | In those two | The rules of the one game that the realm serves |
//! | [`Visitor`] | In a player's process | Drives their [`Game`](coop_party::Game), as a party's member would |
//!
//! Start at `message.rs`, which has all that the two ends can say.

#![forbid(unsafe_code)]

mod message;
mod node;
mod query;
mod reasons;
mod rules;
mod visitor;
mod words;

pub use message::{
    AccountRequest, Character, CharacterEntry, FriendEntry, Penalty, Proof, Reply, ReportEntry, ReportId, Sanction,
    Slot, ToRealm,
};
pub use node::{NodeConfig, NodeNote, RealmNode};
pub use query::{Account, AccountId, Answer, Change, Done, Lease, Query, QueryId, Span};
pub use reasons::{Refusal, Rejection};
pub use rules::{MAX_CHARACTERS, MAX_CONTACTS, MAX_KEYS, RealmGame};
pub use visitor::{Neighbour, Visitor, VisitorConfig, VisitorStatus, parse_command};
