//! Our package and `kh2-files`, against the Mod Manager's double.

mod mods;
mod package;
