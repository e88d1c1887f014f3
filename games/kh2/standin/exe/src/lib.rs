//! Writes the stand-in's executable: a test double with the published header values, sections and first bytes of
//! the game, and none of its content. All behaviour is in `kh2_standin_host.dll`, which the executable imports.

mod frame;
mod function;
mod glue;
mod pe;
mod text;

use std::path::{Path, PathBuf};
use std::{fs, io};

use kh2_standin::{CALL_SITES, EXE_NAME, FUNCTIONS};

const HOST_DLL: &str = "kh2_standin_host.dll";

/// The bytes of the executable.
///
/// # Panics
/// If the model lists first bytes that cannot be made to run, or two pieces of code that overlap.
pub fn build() -> Vec<u8> {
    let mut text = text::Text::new();
    let dispatcher = glue::dispatcher(&mut text);
    let mut frames = vec![dispatcher.clone()];
    frames.extend(CALL_SITES.iter().map(|&site| glue::call_site(&mut text, site)));
    let pointers: Vec<u32> = FUNCTIONS.iter().flat_map(|f| function::place(&mut text, f, dispatcher.start)).collect();
    let entry = glue::entry(&mut text, &pointers);
    pe::write(&text.into_bytes(), entry, frames)
}

/// Lays out a game folder whose Panacea looks for mods at `mod_path`, and returns the path of the executable.
pub fn install(folder: &Path, host_dll: &Path, mod_path: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    fs::copy(host_dll, folder.join(HOST_DLL))?;
    // The host DLL does Panacea's work, so nothing loads this.
    fs::write(folder.join("DBGHELP.dll"), "")?;
    fs::write(folder.join("panacea_settings.txt"), format!("mod_path={mod_path}\r\n"))?;
    let exe = folder.join(EXE_NAME);
    fs::write(&exe, build())?;
    Ok(exe)
}
