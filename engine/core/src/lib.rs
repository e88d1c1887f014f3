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

mod blob;
mod charter;
mod event;
mod hall;
mod handshake;
mod hub;
mod ids;
mod member;
mod overview;
mod proposal;
mod record;
mod reward;
mod scaling;
pub mod seam;
mod state;
mod station;
mod testimony;
mod text;
mod time;
mod vault;
mod wire;

pub use blob::{Blob, hex};
pub use charter::{Addresses, Contact, Parties, StoredParty};
pub use event::{Event, Share};
pub use hall::{Hall, HallConfig, HallNote, HallOutput, PartyId, PartyStatus, PlayerStatus, StoredRoom};
pub(crate) use handshake::GameIdentity;
pub use handshake::Mod;
pub use hub::{HandOvers, Hub, HubConfig, HubOutput, LinkId};
pub(crate) use ids::Term;
pub use ids::{ActorId, BootId, ClaimId, InstanceId, LoadId, MAX_SEATS, PartySecret, PlayerKey, Seat};
pub use member::{Member, MemberConfig, Ping, Request, RevivePrompt, Starvation, Status};
pub use overview::State;
pub use proposal::{PROPOSAL_WAIT, Proposal};
pub use record::{Edit, MemberRecord, PartyRecord, Rules, Run, Scene};
pub use reward::{Reward, RewardId};
pub use scaling::{Health, Scaling};
pub use seam::{Game, Outcome, Phase, Travel};
pub use station::{Delivery, PortId, Route, Station, StationOutput};
pub use testimony::{Dossier, Happening, LinkStats, Testimony};
pub use text::{ChatLine, Name, Text, TextError, plain};
pub use time::{Time, UnixTime};
pub use vault::{Keepsakes, Shelf, Transfer, Vault};
pub use wire::{
    Listener, MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, Packet, Ruling, Sighting, Subject, TokenCounts, WireError,
};
