//! `kh2coop.dll`, which OpenKH's Panacea loads into Kingdom Hearts II Final Mix.
//!
//! It has run only in the stand-in, under Wine. The logic is in `kh2-adapter`; this crate is what
//! only Windows can do, and all its `unsafe` is in [`sys`].

#![cfg(windows)]

mod app;
mod invites;
mod overlay;
#[allow(unsafe_code, reason = "the one layer that touches the process")]
mod sys;
