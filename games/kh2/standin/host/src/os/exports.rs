//! The ways in: for the system, for the executable, and for those who take this DLL for Steam's.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicU32, Ordering};

use kh2_standin::{CALL_SITES, Call, IMAGE_SIZE, STEAM_USER, Trap};
use windows::Win32::Foundation::EXCEPTION_ACCESS_VIOLATION;
use windows::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS,
};

use super::process::{ACTOR_UPDATE, MARKERS};
use super::{image_base, panacea};
use crate::{console, game_loop};

const PROCESS_ATTACH: u32 = 1;

static CRASHES_IN: AtomicU32 = AtomicU32::new(0);

/// The process dies when the function at `rva` is next entered.
pub(crate) fn crash_in(rva: u32) {
    CRASHES_IN.store(rva, Ordering::Relaxed);
}

/// The stack of a game function as it was entered, with the register arguments in their home slots.
#[repr(C)]
struct Stack {
    return_address: u64,
    arguments: [u64; 8],
}

// SAFETY: the runtime calls this name with this signature, and nothing else in the DLL defines it.
#[unsafe(no_mangle)]
extern "system" fn DllMain(_module: *mut c_void, reason: u32, _reserved: *mut c_void) -> i32 {
    if reason == PROCESS_ATTACH {
        // SAFETY: the executable imports this DLL, so the handler is never unloaded.
        unsafe { AddVectoredExceptionHandler(1, Some(on_exception)) };
        panacea::load_plugins();
    }
    1
}

// SAFETY: the name is ours, and the executable's entry point jumps here with this signature.
#[unsafe(no_mangle)]
extern "win64" fn standin_main(call_site_lead: u32) -> ! {
    game_loop::start(call_site_lead)
}

// SAFETY: the name is ours, and the executable's dispatcher calls it with two pointers into its own stack.
#[unsafe(no_mangle)]
extern "win64" fn standin_body(rva: u32, stack: &Stack, floats: &[f32; 4]) -> u64 {
    if rva == CRASHES_IN.load(Ordering::Relaxed) {
        console::trap(Trap::Fault, "a planted crash");
    }
    if rva == ACTOR_UPDATE {
        check_further_arguments(stack);
    }
    let returns_to = stack.return_address.wrapping_sub(image_base());
    let from = CALL_SITES.iter().copied().find(|&site| u64::from(site) == returns_to).unwrap_or(0);
    game_loop::with_game(|game| game.body(rva, Call { int: stack.arguments, float: *floats, from }))
}

/// Few signatures are published whole, so a hook has to pass on more arguments than it knows of.
fn check_further_arguments(stack: &Stack) {
    let further = &stack.arguments[1..];
    if further != MARKERS {
        console::trap(Trap::ArgumentsLost, &format!("the second to eighth arrived as {further:#X?}"));
    }
}

// SAFETY: nothing else in the DLL has the name.
#[unsafe(no_mangle)]
extern "C" fn SteamAPI_GetHSteamUser() -> i32 {
    STEAM_USER
}

// SAFETY: nothing else in the DLL has the name.
#[unsafe(no_mangle)]
pub(super) unsafe extern "C" fn SteamInternal_FindOrCreateUserInterface(user: i32, version: *const c_char) -> u64 {
    // SAFETY: callers pass a string that ends in zero. Anything else faults, which is a trap.
    let version = unsafe { CStr::from_ptr(version) };
    game_loop::with_game(|game| game.find_steam_interface(user, version.to_bytes()))
}

/// The game is reported to host a .NET runtime that ends the process on a fault before anyone can catch it.
unsafe extern "system" fn on_exception(pointers: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a valid record.
    let record = unsafe { &*(*pointers).ExceptionRecord };
    let code = record.ExceptionCode.0 as u32;
    // Faults are the system's own warnings and errors. Panics and C++ exceptions have the customer bit, and
    // debug output is merely informational.
    if !matches!(code >> 28, 0x8 | 0xC) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    let address = record.ExceptionAddress as u64;
    let mut detail = format!("exception {code:#X} at {address:#X}");
    if let Some(rva) = address.checked_sub(image_base()).filter(|&rva| rva < IMAGE_SIZE.into()) {
        detail += &format!(" (RVA {rva:#X})");
    }
    if record.ExceptionCode == EXCEPTION_ACCESS_VIOLATION {
        detail += &format!(", touching {:#X}", record.ExceptionInformation[1]);
    }
    console::trap(Trap::Fault, &detail)
}
