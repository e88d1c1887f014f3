//! Bytes between a hub and a member. `docs/protocol.md` gives the layout.

mod channel;
mod codec;
mod listener;
mod message;
#[cfg(test)]
mod tests;

pub(crate) use channel::{Audience, Channel, Echo};
pub use codec::TokenCounts;
pub(crate) use codec::{decode_zone, encode_zone};
pub use listener::{Listener, Sighting, Subject};
pub use message::Ruling;
pub(crate) use message::{
    Deed, Grant, Greeting, Hello, LineId, Offer, ScoreCopy, Setting, Stance, ToHub, ToMember, TownAct, Way, decode,
    encode,
};

/// No reliable message is longer.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// A member tells a new hub of no more deeds than this.
pub(crate) const MAX_DEEDS: usize = 192;
/// This many changes to a stored party fit a message, even if each has a player's addresses.
pub(crate) const CHANGES_PER_MESSAGE: usize = 48;
/// No datagram is longer. It fits QUIC's smallest packet, on any path.
pub const MAX_DATAGRAM_BYTES: usize = 1100;

/// What a transport carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// Must arrive whole, once and in order.
    Message(Vec<u8>),
    /// May be lost, repeated or overtaken.
    Datagram(Vec<u8>),
}

/// Why a packet ends its sender's link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WireError {
    #[error("a packet was larger than the protocol allows")]
    Oversized,
    #[error("a packet could not be decoded")]
    Malformed,
    #[error("far more was sent than any game needs to")]
    Flood,
}

impl Packet {
    pub fn bytes(&self) -> &[u8] {
        let (Self::Message(bytes) | Self::Datagram(bytes)) = self;
        bytes
    }
}
