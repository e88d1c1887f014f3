//! Loads and runs plugins as OpenKH's Panacea is documented to.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::{env, fs, mem};

use kh2_standin::IMAGE_SIZE;
use windows::Win32::Foundation::HMODULE;
use windows::Win32::System::LibraryLoader::{GetProcAddress, LoadLibraryW};
use windows::Win32::System::Memory::{
    PAGE_EXECUTE_READ, PAGE_EXECUTE_WRITECOPY, PAGE_PROTECTION_FLAGS, PAGE_READONLY, PAGE_WRITECOPY, VirtualProtect,
};
use windows::core::{HSTRING, s};

use super::image_base;
use super::process::region_at;
use crate::console;

type Export = unsafe extern "system" fn() -> isize;
type OnInit = extern "C" fn(*const u16);
type OnFrame = extern "C" fn();

static ON_FRAME: OnceLock<Vec<OnFrame>> = OnceLock::new();

/// For `DllMain`: a plugin has to cope with starting under the loader lock.
pub(super) fn load_plugins() {
    // Panacea relies on the working directory, which a launcher sets to the game's folder.
    if let Some(folder) = env::current_exe().ok().as_deref().and_then(|exe| exe.parent()) {
        let _ = env::set_current_dir(folder);
    }
    make_image_writable();

    let folder = build_folder();
    let plugins = load_folder(&format!("{folder}/dll"));
    let folder = HSTRING::from(folder);
    let mut on_frame = Vec::new();
    for plugin in plugins {
        // SAFETY: the module is never freed, and the plugin interface gives these names these signatures.
        unsafe {
            if let Some(export) = GetProcAddress(plugin, s!("OnInit")) {
                mem::transmute::<Export, OnInit>(export)(folder.as_ptr());
            }
            on_frame.extend(GetProcAddress(plugin, s!("OnFrame")).map(|f| mem::transmute::<Export, OnFrame>(f)));
        }
    }
    ON_FRAME.get_or_init(|| on_frame);
}

pub(super) fn build_folder() -> String {
    let settings = fs::read_to_string("panacea_settings.txt").unwrap_or_default();
    format!("{}/kh2", settings.lines().find_map(|line| line.strip_prefix("mod_path=")).unwrap_or("./mod"))
}

pub(crate) fn run_plugins() {
    for on_frame in ON_FRAME.get().into_iter().flatten() {
        on_frame();
    }
}

fn load_folder(folder: &str) -> Vec<HMODULE> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dll")));
    paths.sort();
    let mut plugins = Vec::new();
    for path in paths {
        // SAFETY: running the code in this folder is what a plugin loader is for.
        match unsafe { LoadLibraryW(&HSTRING::from(path.as_path())) } {
            Ok(plugin) => plugins.push(plugin),
            // Panacea skips it in silence, which would only make a failed test harder to read.
            Err(error) => eprintln!("{} did not load: {error}", path.display()),
        }
    }
    plugins
}

fn make_image_writable() {
    let mut address = image_base();
    let end = address + u64::from(IMAGE_SIZE);
    while let Some(region) = region_at(address).filter(|_| address < end) {
        let writable = match region.Protect {
            PAGE_EXECUTE_READ => PAGE_EXECUTE_WRITECOPY,
            PAGE_READONLY => PAGE_WRITECOPY,
            other => other,
        };
        let mut old = PAGE_PROTECTION_FLAGS::default();
        // SAFETY: this only adds rights, to pages of the executable.
        if let Err(error) = unsafe { VirtualProtect(address as *const c_void, region.RegionSize, writable, &mut old) } {
            console::fail(&format!("the image cannot be made writable: {error}"));
        }
        address += region.RegionSize as u64;
    }
}
