//! Game-specific data that crosses the engine unread.

use std::fmt;

use data_encoding::HEXLOWER;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// At most `N` opaque bytes, held inline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blob<const N: usize> {
    length: u8,
    bytes: [u8; N],
}

impl<const N: usize> Blob<N> {
    /// Holds `bytes`. More than `N` do not compile.
    pub fn new<const M: usize>(bytes: [u8; M]) -> Self {
        const { assert!(M <= N && N < 256) };
        Self::from_slice(&bytes).expect("the length was checked at compile time")
    }

    /// Holds `bytes`, if they fit.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        let mut blob = Self { length: u8::try_from(bytes.len()).ok()?, bytes: [0; N] };
        blob.bytes.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(blob)
    }

    /// As many as it was given.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

impl<const N: usize> Default for Blob<N> {
    fn default() -> Self {
        Self::new([])
    }
}

impl<const N: usize> fmt::Debug for Blob<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&HEXLOWER.encode(self.bytes()))
    }
}

impl<const N: usize> Serialize for Blob<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        hex::serialize(self.bytes(), serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Blob<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_slice(&hex::deserialize::<_, Vec<u8>>(deserializer)?)
            .ok_or_else(|| D::Error::custom("too many bytes"))
    }
}

/// Bytes as themselves on the wire, and as hexadecimal text in files.
pub mod hex {
    use super::{Deserialize, Deserializer, Error, HEXLOWER, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&HEXLOWER.encode(bytes))
        } else {
            serializer.serialize_bytes(bytes)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: TryFrom<Vec<u8>>>(deserializer: D) -> Result<T, D::Error> {
        let bytes = if deserializer.is_human_readable() {
            HEXLOWER.decode(String::deserialize(deserializer)?.as_bytes()).map_err(D::Error::custom)?
        } else {
            Vec::deserialize(deserializer)?
        };
        T::try_from(bytes).map_err(|_| D::Error::custom("wrong number of bytes"))
    }
}
