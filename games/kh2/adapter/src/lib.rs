//! Co-op for Kingdom Hearts II Final Mix, over a narrow seam: read, write and call the game.
//!
//! Every address and step here rests on published findings, and has run only against the stand-in.
//!
//! | Module | Is |
//! |---|---|
//! | `game` | The retail game, typed. Offsets appear only there, and addresses only in `builds/` |
//! | `room` | Where the game is, from one room request to the next |
//! | `bodies` | Who is who: the engine's ids, and the game's actors |
//! | `fight` | Whose game runs the room's fight, and the table of the story's fights |
//! | `features` | A module for each thing that the mod does, and the table that orders them |
//! | `realm` | What a realm's server knows of the game: its seed, its worlds and its players' saves |
//! | `trail` | Which feature is running, in a record that outlives a crash |
//! | `shell` | Settings, the pad's menu, the save guard and the test, which [`Plugin`] puts together with a session |
//!
//! Before each of the game's frames the [`Seam`] trades a report for orders, which the features store. During the frame,
//! [`Kh2::on_hook`] lets them carry those out at the points where that is known to be safe.

#![forbid(unsafe_code)]

mod bodies;
mod capability;
mod choices;
mod context;
mod features;
mod fight;
mod game;
mod kh2;
mod machine;
mod manifest;
mod part;
mod place;
mod realm;
mod room;
mod seam;
mod shell;
mod trail;
mod verify;

pub use capability::{Capabilities, Capability};
pub use choices::{Body, Choices, Content, Growth, Roster};
pub use fight::{FightRow, Play};
pub use game::build::MODULE_NAME;
pub use game::functions::Function;
pub use kh2::Kh2;
pub use machine::{Address, Call, Machine, MachineError, Verified};
pub use manifest::{Kit, Manifest};
pub use place::place_name;
pub use realm::{Kh2Realm, Kh2Seed};
pub use seam::Seam;
pub use shell::{
    ArmError, Collected, Desktop, Finding, FunctionKey, MapTrail, MenuView, OverlaySettings, Page, Places, Plugin,
    SaveGuard, Settings, TestResults, TestStep, TestView, Verdict, View,
};
pub use trail::TrailWords;
pub use verify::{Build, Program, verify};
