//! What is published about the running game, and safe ways to read and write it.

pub(crate) mod actor;
pub(crate) mod layout;
pub(crate) mod memory;
pub(crate) mod story;
pub(crate) mod table;
pub(crate) mod treasure;
pub(crate) mod world;
