//! Reaching Steam's interfaces through the game's own import, and silencing their methods.

use std::ffi::{CStr, c_char};

use windows::Win32::Foundation::HMODULE;
use windows::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleHandleExW,
    GetProcAddress,
};
use windows::Win32::System::Memory::{PAGE_EXECUTE_READWRITE, PAGE_PROTECTION_FLAGS, VirtualProtect};
use windows::core::{PCSTR, PCWSTR, s};

pub(super) type Export = unsafe extern "system" fn() -> isize;
type User = unsafe extern "C" fn() -> i32;
type Finder = unsafe extern "C" fn(i32, *const c_char) -> u64;

#[derive(Debug, thiserror::Error)]
pub(super) enum SteamError {
    #[error("The game's import of Steam is not as published. Another mod may have changed it.")]
    ImportChanged,
    #[error("Steam is not running.")]
    NotRunning,
    #[error("Steam's method table could not be changed: {0}.")]
    Protected(windows::core::Error),
}

pub(super) fn interface(finder: u64, version: &CStr) -> Result<u64, SteamError> {
    let user = user(finder)?;
    // SAFETY: `user` has found it to be Steam's export, which has this signature, and `version` ends in zero.
    Ok(unsafe { std::mem::transmute::<usize, Finder>(finder as usize)(user, version.as_ptr()) })
}

/// It fails unless `finder` is Steam's own `SteamInternal_FindOrCreateUserInterface`.
pub(super) fn user(finder: u64) -> Result<i32, SteamError> {
    let user = export(finder, s!("SteamInternal_FindOrCreateUserInterface"))
        .filter(|&find| find as usize as u64 == finder)
        .and_then(|_| export(finder, s!("SteamAPI_GetHSteamUser")))
        .ok_or(SteamError::ImportChanged)?;
    // SAFETY: Steam's API gives the export this signature.
    match unsafe { std::mem::transmute::<Export, User>(user)() } {
        0 => Err(SteamError::NotRunning),
        user => Ok(user),
    }
}

/// A function of the module that holds `address`.
pub(super) fn export(address: u64, name: PCSTR) -> Option<Export> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = HMODULE::default();
    // SAFETY: with the first flag the address is only looked up. The game imports the module, so it stays loaded.
    unsafe {
        GetModuleHandleExW(flags, PCWSTR(address as _), &raw mut module).ok()?;
        GetProcAddress(module, name)
    }
}

/// The caller clears the stack in this convention, so it can stand in for any method that answers with a `bool`.
extern "C" fn agree() -> bool {
    true
}

pub(super) fn mute(slot: u64) -> Result<(), SteamError> {
    let slot = slot as *mut usize;
    let mut before = PAGE_PROTECTION_FLAGS::default();
    // SAFETY: the write happens only if the system has made the slot writable, and Rust holds no reference to it. The
    // page may hold code that another thread runs, so it stays executable.
    unsafe {
        VirtualProtect(slot.cast(), size_of::<usize>(), PAGE_EXECUTE_READWRITE, &raw mut before)
            .map_err(SteamError::Protected)?;
        slot.write_unaligned(agree as *const () as usize);
        VirtualProtect(slot.cast(), size_of::<usize>(), before, &raw mut before).ok();
    }
    Ok(())
}
