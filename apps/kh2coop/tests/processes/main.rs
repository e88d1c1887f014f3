//! The real program, as separate processes over QUIC on loopback.

mod data_folder;
mod fight;
mod getting_in;
#[cfg(target_os = "linux")]
mod kh2;
mod process;
mod roaming;
mod survival;
mod window;
