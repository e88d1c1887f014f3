//! What a transport carries.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Both ends of a link must speak the same one.
pub const PROTOCOL: u16 = 2;
/// No message is longer.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// No datagram is longer. It fits QUIC's smallest packet, on any path.
pub const MAX_DATAGRAM_BYTES: usize = 1100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// Must arrive whole, once and in order.
    Message(Vec<u8>),
    /// May be lost, repeated or overtaken.
    Datagram(Vec<u8>),
}

/// Why a packet ends its sender's link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, thiserror::Error)]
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

pub fn encode(message: &impl Serialize) -> Packet {
    Packet::Message(postcard::to_stdvec(message).expect("messages hold nothing that postcard cannot write"))
}

/// Bytes that are left over make a message malformed.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, WireError> {
    if bytes.len() > MAX_MESSAGE_BYTES {
        return Err(WireError::Oversized);
    }
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(WireError::Malformed),
    }
}
