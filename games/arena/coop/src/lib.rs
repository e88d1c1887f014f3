//! Joins the arena to the engine, and gives it bots.
//!
//! [`Arena`] is the adapter. [`Player`] puts it together with a session, for a window or a terminal to drive.

mod adapter;
mod bot;
mod bounty;
mod console;
mod convert;
mod heroes;
mod inspect;
mod introduction;
mod loaded;
mod player;
mod realm;
mod scene;
mod story;
mod town;
mod wallet;

pub use adapter::Arena;
pub use console::CommandError;
pub use convert::{Kit, destination, kit};
pub use coop_pings::{Ping, Pings};
pub use player::Player;
pub use realm::ArenaRealm;
pub use town::{EditError, Editing, SharedTown};
pub use wallet::Takings;
