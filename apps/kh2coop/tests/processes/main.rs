//! The real program, as separate processes over QUIC on loopback.

mod data_folder;
mod fight;
mod getting_in;
mod process;
mod window;
