//! The retail game as others have published it, typed: a file for each thing in it.
//!
//! Offsets appear only here, and addresses only in the data files that [`build`] reads. This project has
//! checked none of them in the game.

pub(crate) mod actor;
pub(crate) mod attack;
pub(crate) mod build;
pub(crate) mod character;
pub(crate) mod command;
pub(crate) mod container;
pub(crate) mod cutscene;
pub(crate) mod effects;
pub(crate) mod field;
pub(crate) mod files;
pub(crate) mod functions;
pub(crate) mod gauge;
pub(crate) mod handle;
pub(crate) mod info_bar;
pub(crate) mod input;
pub(crate) mod inventory;
pub(crate) mod item;
pub(crate) mod members;
pub(crate) mod memory;
pub(crate) mod mission;
pub(crate) mod motion;
pub(crate) mod object;
pub(crate) mod reaction;
pub(crate) mod save;
pub(crate) mod scene_script;
pub(crate) mod script;
pub(crate) mod script_calls;
pub(crate) mod spawn;
pub(crate) mod spell;
pub(crate) mod status;
pub(crate) mod steam;
pub(crate) mod story;
pub(crate) mod tables;
pub(crate) mod treasure;
pub(crate) mod vacuum;
pub(crate) mod weapon;
