//! The real program, as separate processes over QUIC on loopback or between network namespaces.

#[cfg(unix)]
mod among_programs;
mod coming_back;
mod data_folder;
mod fight;
mod folders;
mod formats;
#[cfg(target_os = "linux")]
mod full_disk;
mod gamepad;
mod getting_in;
#[cfg(target_os = "linux")]
mod kh2;
mod manual;
mod moderation;
#[cfg(target_os = "linux")]
mod namespaces;
#[cfg(target_os = "linux")]
mod nodes;
mod operator;
mod party;
mod process;
mod realm;
mod realm_runs;
mod roaming;
mod server;
mod survival;
mod window;
