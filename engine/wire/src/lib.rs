//! The values that every part of the engine sends and stores.
#![forbid(unsafe_code)]

mod blob;
mod key;

pub use blob::{Blob, hex};
pub use key::PlayerKey;
