//! The game's scripts. They are Rust code here, but each call that one makes goes through the entry of a bank.
//!
//! `entries.rs` lists the calls, `banks.rs` is the script's side of one and `calls.rs` is the game's side.
//! `threads.rs` leads from the interpreter to the code of a boss or a mission.

mod arguments;
mod banks;
pub(crate) mod calls;
pub(crate) mod entries;
pub(crate) mod threads;

pub(crate) use arguments::Value;
pub(crate) use banks::Banks;
