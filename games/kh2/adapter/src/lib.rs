//! Co-op for Kingdom Hearts II Final Mix, over a narrow seam: read, write and call the game.
//!
//! Every address and step here rests on published findings, and has run only against the stand-in.
//!
//! [`Kh2`] is the adapter. Before each of the game's frames its [`Seam`] trades a report for orders
//! and stores them; during the frame, [`Kh2::on_hook`] carries them out at the points where that is
//! known to be safe. [`Plugin`] puts it together with a session, the pad's menu and the save guard.

#![forbid(unsafe_code)]

mod capability;
mod game;
mod hooks;
mod kh2;
mod machine;
mod manifest;
mod place;
mod seam;
mod shell;
mod verify;

pub use capability::{Capabilities, Capability};
pub use game::table::{Function, MODULE_NAME};
pub use kh2::{Body, Choices, Content, Kh2, Roster};
pub use machine::{Address, Call, Machine, Verified};
pub use manifest::{Kit, Manifest};
pub use place::place_name;
pub use seam::Seam;
pub use shell::{Collected, Desktop, MenuView, Page, Places, Plugin, SaveGuard, Settings, View};
pub use verify::{Build, Program, verify};
