//! Setting up Kingdom Hearts II, in a made-up home folder with Steam, Proton and the Mod Manager in it.

mod deck;
mod doctor;
mod formats;
mod install;
mod managers;
mod page;
mod save_files;
mod saves;
