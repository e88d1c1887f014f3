//! The one layer with `unsafe`: exports, detours, raw memory and a few calls to Windows.

mod detour;
mod exports;
mod files;
pub(crate) mod fonts;
mod friends;
mod keys;
mod process;
mod steam;
mod trail;

pub(crate) use files::guard_files;
pub(crate) use friends::Friends;
pub(crate) use keys::KeyWatch;
pub(crate) use process::{Process, serve_hooks};
pub(crate) use trail::map_trail;
