//! What a node asks of its database. Each query is one transaction, and is answered after its commit.

use std::collections::BTreeSet;
use std::time::Duration;

use coop_party::seam::Price;
use coop_party::{PartySecret, Reward};
use coop_wire::{ChatLine, Name, PlayerKey};
use serde::{Deserialize, Serialize};

use crate::mail::{Bulletin, Letter, Named, NodeId, Note, PeerRow, Pulse, Purpose};
use crate::message::{AccountRequest, Character, FileKind, Proof, Reply, RewardCount, Sanction, Slot};
use crate::reasons::{Refusal, Rejection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AccountId(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueryId(pub(crate) NodeId, pub(crate) u64);

impl QueryId {
    /// The one that has asked.
    pub fn node(self) -> NodeId {
        self.0
    }
}

/// No start of a node gives one that another has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartyId(pub i64);

/// Likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId(pub i64);

/// Likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelId(pub i64);

/// One login's right to an account. A newer login has a higher number, and the older one's requests are then refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    LogIn(LoginQuery),
    Request {
        lease: Lease,
        request: AccountRequest,
        /// For a report.
        heard: Option<Heard>,
    },
    StoreSave {
        lease: Lease,
        slot: Slot,
        save: Vec<u8>,
    },
    /// Even a free run is asked for, so that none starts while nothing could be stored.
    StartRun(Option<Payment>),
    /// It may be asked again after a failure, so each entry must count only once.
    Record(Vec<Entry>),
    /// Reads an account again, with the rewards after the first so many.
    Refresh(Lease, RewardCount),

    // For a realm of several nodes.
    Beat(Bulletin),
    /// Ends the lease of a node whose pulse is still this.
    Reap(NodeId, Pulse),
    /// Letters stay until a later query names their senders' pulses as read, so a lost answer loses none.
    CollectMail(Vec<(NodeId, Pulse)>),
    Send {
        to: Name,
        note: Note,
    },
    Announce(ChatLine),
    /// From now on its members' logins lead to that node.
    MoveParty {
        party: PartyId,
        /// The leader first.
        members: Vec<AccountId>,
        to: NodeId,
        purpose: Purpose,
    },
}

#[derive(Debug)]
pub struct LoginQuery {
    pub key: PlayerKey,
    pub name: Name,
    pub proof: Option<Proof>,
    /// Why it gets no new account, if it has none and no proof.
    pub as_newcomer: Option<Refusal>,
    pub rewards_heard: Option<RewardCount>,
    /// They have come to join a party here, whichever they were in.
    pub leaves_party: bool,
    /// One who is in no party goes to one of these if a friend is there, and none is here.
    pub may_go_to: Vec<NodeId>,
}

/// What a reporter has last heard from the player whom the node takes them to mean.
#[derive(Debug)]
pub struct Heard {
    pub from: AccountId,
    pub lines: Vec<ChatLine>,
}

/// The price is taken, and held until an [`Entry`] settles it. What is still held when its node's lease ends is given back.
#[derive(Clone, Copy, Debug)]
pub struct Payment {
    pub run: RunId,
    pub payer: Lease,
    pub price: Price,
}

/// What the node has decided by itself. It needs no lease.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Reward(AccountId, Slot, Reward),
    /// A rated one. With no winner it is a draw.
    Duel {
        id: DuelId,
        duelists: [AccountId; 2],
        winner: Option<AccountId>,
    },
    /// The run was played to its end.
    FeeSpent(RunId),
    /// All its players have gone. So it seems to a node that is cut off too, and so this does not outlive its node.
    FeeForfeited(RunId),
    FeeReturned(RunId),
    /// So that a party finds itself again after a crash, and its members find it from any node.
    JoinedParty(AccountId, PartyId),
    LeftParty(AccountId, PartyId),
    /// Its move has failed, and may have been stored all the same.
    PartyStays(PartyId),
    /// It was sent to this node, and nobody has come.
    PartyNeverCame(PartyId),
    WentOffline(Lease),
}

impl Entry {
    /// The rest is settled by whoever ends a node's lease.
    pub fn outlives_its_node(&self) -> bool {
        matches!(self, Self::Reward(..) | Self::Duel { .. } | Self::FeeSpent(_))
    }
}

/// What a [`Query::Record`] has done to one account.
#[derive(Debug)]
pub struct Paid {
    pub account: AccountId,
    pub character: Character,
    pub rewards: Vec<Reward>,
    pub count: RewardCount,
}

#[derive(Debug)]
pub enum Answer {
    LoggedIn(Account),
    Done(Done),
    File(FileKind, Vec<u8>),
    /// With the character in play.
    SaveStored(AccountId, Character),
    /// With the payer's character, if there is one.
    Started(Option<(AccountId, Character)>),
    Recorded(Vec<Paid>),
    Refreshed(Account),
    /// The login belongs there.
    Elsewhere(NodeId),
    Peers {
        peers: Vec<PeerRow>,
        /// What the realm's code proves now.
        secret: PartySecret,
        has_mail: bool,
    },
    /// Each with its sender, and that one's pulse then. `None` for a kind that this release does not know.
    Mail(Vec<(NodeId, Pulse, Option<Letter>)>),
    Sent(Named, Note),
    /// For a query that has nothing to tell.
    Stored,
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
    pub is_moderator: bool,
    pub character: Character,
    pub contacts: Contacts,
    pub mute: Option<Sanction>,
    /// It is on this node.
    pub party: Option<StoredParty>,
    pub rewards: RewardCount,
    /// The last of those that its player has not heard of.
    pub unheard_rewards: Vec<Reward>,
}

#[derive(Debug)]
pub struct StoredParty {
    pub id: PartyId,
    /// The one who has been in it for longest comes first.
    pub members: Vec<Named>,
}

#[derive(Debug, Default)]
pub struct Contacts {
    /// Those who have added this player too.
    pub friends: BTreeSet<AccountId>,
    pub blocked: BTreeSet<AccountId>,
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
    Contacts(Contacts),
    Sanctioned(Sanction),
    Pardoned,
}
