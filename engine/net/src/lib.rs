//! The transport: invite codes, QUIC connections through iroh, and the network thread.
//!
//! A [`Node`] owns the thread, and runs the process's [`coop_core::Station`] on it. The game thread
//! reaches that through a [`Link`], and never waits.

#![forbid(unsafe_code)]

mod calls;
mod driver;
mod endpoint;
mod invite;
mod link;
mod node;
mod pump;
mod server;

pub use endpoint::{NetConfig, Network, Relay, public_key};
pub use invite::{Invite, InviteError};
pub use link::{Clock, Link};
pub use node::Node;
pub use server::{Keeper, Server};
