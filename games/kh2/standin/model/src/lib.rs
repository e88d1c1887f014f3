//! A test double for Kingdom Hearts II Final Mix, built from published findings alone.
//!
//! [`Game`] keeps its state in a [`Machine`]'s memory, at the published addresses, and calls its own functions through
//! that machine, so a plugin can read, write and hook it. A published hazard ends it with a [`Trap`]. None of this has
//! been compared with the retail game: passing here shows only that a plugin agrees with what has been published.
//!
//! Start with `game.rs`, which holds a part for each system and gives the order of a frame. `functions.rs` lists the
//! functions that a plugin can hook or call, and `dispatch.rs` leads from each to the part that models it.

mod actors;
mod api;
mod arena;
mod attack_rows;
mod attacks;
mod battle;
mod boss;
mod calls;
pub mod chapter;
mod chests;
mod clock;
mod commands;
mod container;
mod cutscene;
mod damage;
mod dispatch;
mod effects;
mod enemies;
mod files;
mod fixtures;
mod flaws;
mod forms;
mod friends;
mod functions;
mod game;
mod game_over;
mod grabs;
mod groups;
mod hits;
mod hud;
mod input;
mod items;
mod layout;
mod limits;
mod load;
mod map;
mod memory;
mod menus;
mod mission;
mod motion;
mod movement;
mod native;
mod objects;
mod party;
mod player;
mod preload;
mod reactions;
mod report;
mod rooms;
mod saves;
mod scene;
mod script;
mod script_effects;
mod shots;
mod signals;
mod spawn;
mod spells;
mod stats;
mod steam;
mod story;
mod summons;
mod survival;
mod tally;
mod title;
mod tour;
mod trap;
mod update;
mod vacuums;
mod weapons;

pub use api::{
    Blow, Body, BossMove, BossStatus, Call, Command, Fault, Function, Gauge, Machine, MissionStatus, Options, Reaction,
    Status,
};
pub use flaws::Flaw;
pub use functions::{CALL_SITES, EXE_NAME, FUNCTIONS, IMAGE_SIZE, TIMESTAMP};
pub use game::Game;
pub use items::KEYBLADES;
pub use layout::pad::{CIRCLE, CROSS, TRIANGLE};
pub use native::Native;
pub use spells::{CURE, FIRE};
pub use steam::STEAM_USER;
pub use tour::TOUR;
pub use trap::Trap;
