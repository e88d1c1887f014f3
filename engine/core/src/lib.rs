//! The engine's rules, with no sockets, threads, clock, files or unsafe code.
//!
//! A party is a star. The [`Hub`] at its centre holds the [`PartyRecord`] and relays state; each
//! player has a [`Member`], which talks to their game through the [`Game`] trait. Both are state
//! machines: time and packets come in through `handle_*`, and packets leave through `poll_*`.
//!
//! Each process also has a [`Station`], which links its member to the hub of the moment, and runs that hub if need be.
//!
//! Start at [`seam`], then [`Member::frame`], then [`Hub::handle_packet`].

#![forbid(unsafe_code)]

mod event;
mod hall;
mod handshake;
mod hub;
mod ids;
mod member;
mod names;
mod overview;
mod proposal;
mod record;
mod reward;
mod scaling;
pub mod seam;
mod state;
mod station;
mod stored;
mod testimony;
mod text;
mod time;
mod vault;
mod wire;

pub use coop_ledger::{
    AccountUpdate, Discard, PlaythroughId, Receipt, Revision, Reward, RewardId, Shelf, StoredAccount, Transfer,
};
pub use coop_wire::{Blob, PlayerKey, hex};
pub use event::{Event, Share};
pub use hall::{BanStatus, Hall, HallConfig, HallNote, HallOutput, PartyId, PartyStatus, PlayerStatus, StoredRoom};
pub(crate) use handshake::GameIdentity;
pub use handshake::Mod;
pub use hub::{HandOvers, Hub, HubConfig, HubOutput, LinkId};
pub(crate) use ids::Term;
pub use ids::{ActorId, BootId, ClaimId, InstanceId, LoadId, MAX_SEATS, PartySecret, Seat};
pub use member::{Member, MemberConfig, Ping, Request, RevivePrompt, Starvation, Status};
pub use names::{NameError, is_blank, pick_player};
pub use overview::State;
pub use proposal::{PROPOSAL_WAIT, Proposal};
pub use record::{Edit, MemberRecord, PartyRecord, Rules, Run, Scene};
pub use reward::kill_reward_id;
pub use scaling::{Health, Scaling};
pub use seam::{Game, Outcome, Phase, Travel};
pub use station::{Delivery, Parting, PortId, Route, Station, StationOutput};
pub use stored::{Addresses, Contact, Parties, StoredParty};
pub use testimony::{Dossier, Happening, LinkStats, Testimony};
pub use text::{ChatLine, Name, Text, TextError, plain};
pub use time::Time;
pub use vault::Vault;
pub use wire::{
    Listener, MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, Packet, Ruling, Sighting, Subject, TokenCounts, WireError,
};
