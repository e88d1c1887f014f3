//! A few friends who play together: seats, a leader, runs, travel, a story, and a party that outlives its host.
//! There are no sockets, threads, clock, files or unsafe code here.
//!
//! A party is a star. The [`Hub`] at its centre decides, and writes what it has decided in the [`PartyRecord`]. Each
//! player has a [`Member`], which holds a copy of that record and talks to their [`Game`]. Both only route: each topic
//! has a folder, with the hub's end of it in `hub.rs` and the member's in `member.rs`.
//!
//! | Folder | Topic |
//! |---|---|
//! | `admission` | Who gets a seat, who loses it, and how much each may send |
//! | `zones` | Each instance's `coop_zone` host and views, and the stream of snapshots |
//! | `rewards` | What is owed, until a game has stored it |
//! | `travel`, `runs`, `fights` | Doors; proposals and their fees; knock-outs and outcomes |
//! | `story`, `scene` | The founder's story; the leader's cutscene |
//! | `sharing` | A game's own signals and attributes |
//! | `chat`, `repair` | Chat; resyncs and reports |
//! | `storage` | Keeping the [`StoredParty`] on the hub's disk and on every member's |
//!
//! Around those, a [`Peer`] links one process's member to the hub of the moment, and runs that hub if need be. A
//! [`PartyServer`] runs many hubs and no member, a [`SeededParty`] one for a realm, and an [`EchoParty`] one for
//! a player who is alone. In
//! all of them time and packets come in through `handle_*`, and packets leave through `poll_*`.
//!
//! Start at [`seam`], then [`Member::frame`], then [`Hub::handle_packet`].

#![forbid(unsafe_code)]

// Each group uses only the groups above it.

mod callers;
mod diagnostics;
mod event;
mod identity;
mod ids;
mod message;
mod names;
mod reasons;
mod record;
pub mod seam;
mod state;
mod stored;
mod vault;

mod context;
pub mod headcount;
mod instances;

mod admission;
mod chat;
mod fights;
mod repair;
mod rewards;
mod runs;
mod scene;
mod sharing;
mod storage;
mod story;
mod travel;
mod zones;

mod hub;
mod member;

mod overview;
mod peer;
mod rehearsal;
mod seeded;
mod server;

pub use admission::{Allowances, SEAT_HOLD};
pub use context::{HubConfig, HubOutput, MemberConfig};
pub use coop_ledger::{
    AccountUpdate, Discard, PlaythroughId, Receipt, Revision, Reward, RewardId, Shelf, StoredAccount, Transfer,
    WriteError,
};
pub use coop_wire::{
    ActorId, Blob, BootId, ChatLine, InstanceId, Listener, LoadId, MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, Name, Packet,
    PlayerKey, Sighting, Subject, Text, TextError, Time, TokenCounts, WireError, hex, nearest_command, plain,
};
pub use coop_zone::seam::{ClaimId, Health, Outcome, Scaling};
pub use coop_zone::{Starvation, kill_reward_id};
pub use diagnostics::{DiagnosticReport, Diagnostics, LinkStats, LogEntry};
pub use event::{Announcement, ChatChannel, Event, Share};
pub use fights::{Revival, RevivePrompt, VICTORY_PAUSE, WIPE_GRACE};
pub use hub::Hub;
pub use identity::{GameIdentity, Mismatch, Mod};
pub use ids::{LinkId, MAX_SEATS, PartySecret, Seat};
pub use member::{Delivery, LONGEST_FRAME, LinkLoss, Member, Request, Route, Status};
pub use message::Ruling;
pub use names::{NameError, is_blank, likenesses, pick_player};
pub use overview::{LOADING, RealmOverview, RealmPlayer, read_realm_state, read_state, whereabouts};
pub use peer::{Company, Guests, Peer, PeerOutput, PortId};
pub use reasons::{Cancellation, Ending, Goodbye};
pub use record::{BARRIER_WAIT, MemberRecord, PartyRecord, Proposal, Rules, Run, Scene};
pub use rehearsal::{ECHO_DELAY, EchoParty};
pub use rewards::REWARDS_PER_MESSAGE;
pub use runs::{PROPOSAL_WAIT, Verdict, verdict};
pub use seam::{Game, Phase, Travel};
pub use seeded::{Seed, SeededParty};
pub use server::{
    BanStatus, Operator, OrderError, PartyId, PartyServer, PartyServerConfig, PartyStatus, PlayerStatus, ServerNote,
    ServerOutput, StoredServerParty,
};
pub use state::State;
pub use stored::{Addresses, Contact, Parties, StoredParty};
pub use vault::Vault;
pub use zones::HandOvers;
