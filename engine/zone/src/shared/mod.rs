//! Signals and attributes on their way. To the engine each is a [`Tag`] and some bytes.

mod attributes;
mod pace;
mod signals;

pub use attributes::{AttributeUpdate, AttributeWriter, Attributes, Write};
pub use pace::SharingQuota;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use signals::{SignalMessage, SignalReceiver, SignalSender, Signals};
use smallvec::{Array, SmallVec};

use crate::seam::MAX_VALUE_BYTES;

/// Stands for the name of one of a game's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Tag([u8; 4]);

impl Tag {
    fn of(name: &str) -> Self {
        Self(*blake3::hash(name.as_bytes()).as_bytes().first_chunk().expect("a hash is longer"))
    }
}

/// One of a game's values, encoded. A small one needs no allocation. One that is too large cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>", into = "Vec<u8>")]
struct Value(SmallVec<[u8; 32]>);

/// A game has tried to share more than it may. Nothing of that has been sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShareError {
    #[error("The game's \"{0}\" was not shared: it is larger than 4 kB, or cannot be encoded.")]
    TooLarge(&'static str),
    #[error("The game's \"{0}\" was not shared: there is no room for more.")]
    NoRoom(&'static str),
}

fn encode<A: Array<Item = u8>>(name: &'static str, value: &impl Serialize) -> Result<SmallVec<A>, ShareError> {
    match postcard::to_extend(value, SmallVec::new()) {
        Ok(bytes) if bytes.len() <= MAX_VALUE_BYTES => Ok(bytes),
        _ => Err(ShareError::TooLarge(name)),
    }
}

impl Value {
    fn encode(name: &'static str, value: &impl Serialize) -> Result<Self, ShareError> {
        encode(name, value).map(Self)
    }

    /// `None` if another player's game has sent bytes that are no `T`.
    fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        coop_wire::decode(&self.0).ok()
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

impl TryFrom<Vec<u8>> for Value {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        if bytes.len() > MAX_VALUE_BYTES { Err("a value is too large") } else { Ok(Self(bytes.into())) }
    }
}

impl From<Value> for Vec<u8> {
    fn from(value: Value) -> Self {
        value.0.into_vec()
    }
}
