//! The one layer with `unsafe`: exports, detours, raw memory and a few calls to Windows.

mod detour;
mod exports;
mod files;
mod keys;
mod process;
mod steam;

pub(crate) use files::guard_files;
pub(crate) use keys::Key;
pub(crate) use process::{Process, serve_hooks};
