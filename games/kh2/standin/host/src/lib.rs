//! Runs the stand-in's model inside the stand-in's executable, and loads plugins the way that Panacea does.
//!
//! The first argument of the process is [`kh2_standin::Options`] as JSON. Each line of standard input is one of:
//!
//! | Line | Effect |
//! | --- | --- |
//! | `status` | Prints `{"status": ...}` |
//! | `quit`, or the end of the input | Exits with code 0 |
//! | A [`kh2_standin::Command`] as JSON | Runs it |
//! | Anything else | Prints `{"error": "..."}` |
//!
//! A trap prints `{"trap": ..., "detail": "..."}` and exits with code 86.
#![cfg(windows)]

mod console;
mod game_loop;
mod keyboard;
mod os;
mod view;
