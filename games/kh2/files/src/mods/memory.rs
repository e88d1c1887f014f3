//! The remade Mod Manager's list, `mod_memory.yml`. We only read it: a mod that it lacks is enabled, and comes last.

use std::path::Path;

use data_encoding::HEXUPPER;
use md5::{Digest, Md5};
use serde::Deserialize;

use super::layout::{LayoutError, read_settings};
use super::{InstalledMod, ModError};
use crate::find_file;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Entry {
    mod_hash: String,
    mod_active: bool,
    mod_index: usize,
}

pub(super) fn read(mods_folder: &Path) -> Result<Vec<Entry>, LayoutError> {
    find_file(mods_folder, "mod_memory.yml").map_or(Ok(Vec::new()), |file| read_settings(&file))
}

/// Those of `installed` that are enabled, in the list's order. `None` if the list cannot be read.
pub(super) fn enabled(mods_folder: &Path, mut installed: Vec<InstalledMod>) -> Option<Vec<InstalledMod>> {
    let entries = read(mods_folder).ok()?;
    let entry_of = |it: &InstalledMod| {
        // Early versions hashed the name with Windows' slash.
        let hashes = [hash(&it.name), hash(&it.name.replace('/', "\\"))];
        entries.iter().find(|entry| hashes.contains(&entry.mod_hash))
    };
    // It switches off a mod whose mod.yml it cannot parse.
    installed.retain(|it| !matches!(it.yml, Err(ModError::Syntax(_))));
    installed.retain(|it| entry_of(it).is_none_or(|entry| entry.mod_active));
    installed.sort_by_cached_key(|it| entry_of(it).map_or(usize::MAX, |entry| entry.mod_index));
    Some(installed)
}

/// The name is hashed as ASCII, with a question mark for each UTF-16 unit that is not.
fn hash(name: &str) -> String {
    let ascii: Vec<u8> = name.encode_utf16().map(|unit| if unit < 0x80 { unit as u8 } else { b'?' }).collect();
    HEXUPPER.encode(&Md5::digest(ascii))
}
