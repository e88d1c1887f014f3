//! Who a player is.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::hex;

/// A player's public key: who they are, whatever they are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerKey(#[serde(with = "hex")] pub [u8; 32]);

impl PlayerKey {
    /// This many hexadecimal digits are enough to name a key in a command.
    pub const SHORT_DIGITS: usize = 8;

    /// Its first digits, for a person to read and type.
    pub fn short(self) -> String {
        self.to_string()[..Self::SHORT_DIGITS].to_owned()
    }

    /// Whether `typed` is the start of this key, and long enough to name it.
    pub fn starts_with(self, typed: &str) -> bool {
        typed.len() >= Self::SHORT_DIGITS && self.to_string().starts_with(&typed.to_lowercase())
    }
}

impl fmt::Display for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&data_encoding::HEXLOWER.encode(&self.0))
    }
}
