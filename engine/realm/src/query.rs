//! What a node asks of its database. Each query is one transaction, and is answered after its commit.

use std::collections::BTreeSet;
use std::time::Duration;

use coop_wire::{ChatLine, Name, PlayerKey};
use serde::{Deserialize, Serialize};

use crate::message::{AccountRequest, Character, Proof, Reply, Sanction};
use crate::reasons::{Refusal, Rejection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AccountId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueryId(pub(crate) u64);

/// One login's right to an account. A newer login has a higher number, and the older one's requests are then refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    pub account: AccountId,
    pub number: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Span {
    Minutes(u32),
    ForGood,
}

impl Span {
    pub fn duration(self) -> Option<Duration> {
        match self {
            Self::Minutes(minutes) => Some(Duration::from_mins(minutes.into())),
            Self::ForGood => None,
        }
    }
}

#[derive(Debug)]
pub enum Query {
    LogIn {
        key: PlayerKey,
        name: Name,
        proof: Option<Proof>,
        /// Its address has not made too many accounts.
        may_create: bool,
    },
    Request {
        lease: Lease,
        request: AccountRequest,
        /// For a report: what its sender has last heard from the other.
        lines: Vec<ChatLine>,
    },
}

#[derive(Debug)]
pub enum Answer {
    LoggedIn(Account),
    Done(Done),
    /// The account, as JSON.
    Exported(String),
    /// Nothing has changed, and the link goes on.
    Rejected(Rejection),
    /// The link ends.
    Refused(Refusal),
}

/// What a node needs of one who has logged in.
#[derive(Debug)]
pub struct Account {
    pub lease: Lease,
    pub name: Name,
    pub is_new: bool,
    pub character: Character,
    /// Those who have added this player too.
    pub friends: BTreeSet<AccountId>,
    pub blocked: BTreeSet<AccountId>,
    pub mute: Option<Sanction>,
}

#[derive(Debug)]
pub struct Done {
    pub reply: Reply,
    pub change: Option<(AccountId, Change)>,
}

impl From<Reply> for Done {
    fn from(reply: Reply) -> Self {
        Self { reply, change: None }
    }
}

/// Of an account, which a node has to follow if its player is there.
#[derive(Debug)]
pub enum Change {
    Character(Character),
    Blocked(BTreeSet<AccountId>),
    Sanctioned(Sanction),
    Pardoned,
}
