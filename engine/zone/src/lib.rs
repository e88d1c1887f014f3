//! One place, kept the same for all who are in it. There are no sockets, threads, clock or files here.
//!
//! A zone has up to 256 *participants*, each with a game of their own. They never talk to each other, only to the zone's
//! *host*, which runs no game. One participant is the *owner*: their game runs the enemies. The others are *mirrors*,
//! whose games only show them. An owner needs no body, so a server's own game can be one.
//!
//! | To follow | At a participant | At the host |
//! |---|---|---|
//! | Enemies, hits and deaths | [`ZoneView`] | [`ZoneHost`] |
//! | Players' bodies | [`Puppets`] | [`Avatars`], and a [`Viewer`] for each link |
//! | A game's own signals | [`SignalSender`] and [`SignalReceiver`] | [`SharingQuota`] |
//! | A game's own attributes | [`AttributeWriter`] and [`Attributes`] | [`Attributes`] |
//!
//! Time and messages come in through `handle_*`, and leave through `poll_output`. The caller carries [`ToHost`] and
//! [`ToParticipant`] between the two ends, and decides who is in the zone. `claims/mod.rs` follows one hit.

#![forbid(unsafe_code)]

mod avatars;
mod cadence;
mod claims;
mod delay;
mod history;
mod host;
mod interest;
mod message;
mod mirror;
mod outbox;
mod owner;
mod playback;
mod rows;
pub mod seam;
mod shared;
mod source;
mod view;

pub use avatars::{Avatars, OwnAvatar, Puppets};
pub use cadence::Cadence;
pub use claims::{ClaimCounter, Damage};
pub use history::AvatarHistory;
pub use host::{Candidate, CannotGoOn, HostOutput, Recipients, ZoneHost, ZoneStatus};
pub use interest::Viewer;
pub use message::{Grant, Offer, OwnerEvent, ToHost, ToParticipant};
pub use mirror::Desync;
pub use outbox::ViewOutput;
pub use playback::Starvation;
pub use shared::{
    AttributeUpdate, AttributeWriter, Attributes, ShareError, SharingQuota, SignalMessage, SignalReceiver,
    SignalSender, Signals, Write,
};
pub use source::{Source, kill_reward_id};
pub use view::{Circumstances, ZoneView};
