//! What travels between two processes: time, ids, packets and snapshots. It knows rows of numbers, not what they mean.
//!
//! A link carries two kinds of [`Packet`]. Messages arrive once and in order. Datagrams may be lost, and each holds a
//! [`Snapshot`] of moving things. A [`Channel`] at each end codes a snapshot against the last one that was acknowledged,
//! and keeps it within a byte budget. `docs/protocol.md` gives the layout.

#![forbid(unsafe_code)]

mod blob;
mod channel;
mod codec;
mod ids;
mod key;
mod listener;
mod packet;
mod participants;
pub mod snapshot;
mod suggestion;
#[cfg(test)]
mod tests;
mod text;
mod time;

pub use blob::{Blob, hex};
pub use channel::{Channel, Echo, Interest, SnapshotCounts};
pub use codec::{TokenCounts, decode_zone, encode_zone};
pub use ids::{ActorId, BootId, ClaimNumber, Epoch, InstanceId, LoadId, Term};
pub use key::PlayerKey;
pub use listener::{Listener, Sighting, Subject};
pub use packet::{MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, PROTOCOL, Packet, WireError, decode, encode};
pub use participants::{MAX_PARTICIPANTS, ParticipantId, ParticipantSet, PerParticipant};
pub use snapshot::Snapshot;
pub use suggestion::nearest_command;
pub use text::{ChatLine, Name, Text, TextError, plain};
pub use time::{Stamp, TICK, Time};
