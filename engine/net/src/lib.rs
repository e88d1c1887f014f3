//! The transport: invite codes, QUIC connections through iroh, and the network thread.
//!
//! A [`Node`] owns the thread, and runs the process's [`coop_party::Peer`] on it. The game thread
//! reaches that through a [`Link`], and never waits.

#![forbid(unsafe_code)]

mod caller;
mod calls;
mod checkup;
mod company;
mod diagnosis;
mod driver;
mod endpoint;
mod error;
mod gauge;
mod headcount;
mod invite;
mod last_path;
mod line;
mod link;
mod node;
mod presence;
mod pump;
mod relay;
mod server;
mod service;
mod storage;
mod trust;
mod upnp;

pub use caller::{RealmCaller, VisitError};
pub use checkup::{Checkup, NetworkFault};
pub use endpoint::{NetConfig, Network, UnknownNetwork, is_private, own_address, public_key};
pub use error::OpenError;
pub use gauge::Reading;
pub use headcount::Headcount;
pub use invite::{Invite, InviteError, Venue};
pub use line::Line;
pub use link::{Clock, Link};
pub use node::Node;
pub use relay::{Relay, RelayUrlError};
pub use server::{Keeper, Server, ServerHandle};
pub use service::Service;
