//! The real program on made-up PCs and networks. Each is a network namespace with no way out, so these need root.

mod addresses;
mod faults;
mod getting_through;
mod home;
mod internet;
mod lan;
mod namespace;
mod party;
mod soak;
mod traffic;
