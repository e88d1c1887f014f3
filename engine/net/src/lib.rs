//! The transport: invite codes, QUIC connections through iroh, and the network thread.
//!
//! A [`Node`] owns the thread, and runs the player's own [`coop_core::Hub`] on it. The game thread
//! reaches a hub, its own or a friend's, through a [`Link`], and never waits.

#![forbid(unsafe_code)]

mod endpoint;
mod hub_task;
mod invite;
mod link;
mod node;
mod pump;

pub use endpoint::{NetConfig, Network, Relay, public_key};
pub use invite::{Invite, InviteError};
pub use link::{Arrival, Clock, Link};
pub use node::{Hosting, Node};
