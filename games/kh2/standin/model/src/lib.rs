//! A test double for Kingdom Hearts II Final Mix, built from published findings alone.
//!
//! [`Game`] keeps its state in a [`Machine`]'s memory, at the published addresses, and calls its own functions through
//! that machine, so a plugin can read, write and hook it. A published hazard ends it with a [`Trap`]. None of this has
//! been compared with the retail game: passing here shows only that a plugin agrees with what has been published.

mod actors;
mod api;
mod attacks;
mod battle;
mod chests;
mod commands;
mod container;
mod cutscene;
mod damage;
mod dispatch;
mod enemies;
mod faults;
mod friends;
mod functions;
mod game;
mod groups;
mod input;
mod layout;
mod load;
mod map;
mod memory;
mod menus;
mod motion;
mod native;
mod objects;
mod player;
mod report;
mod rooms;
mod save;
mod spawn;
mod stats;
mod steam;
mod story;
mod title;
mod trap;
mod update;

pub use api::{Body, Call, Command, Fault, Function, Machine, Options, Status};
pub use functions::{CALL_SITES, EXE_NAME, FUNCTIONS, IMAGE_SIZE, TIMESTAMP};
pub use game::Game;
pub use native::Native;
pub use steam::STEAM_USER;
pub use trap::Trap;
