//! Everything that needs `unsafe`.
#![allow(unsafe_code)]

mod exports;
mod friends;
mod panacea;
mod process;
mod window;

use std::time::Duration;

use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::Threading::{GetCurrentProcess, Sleep, TerminateProcess};

pub(crate) use self::exports::crash_in;
pub(crate) use self::friends::{join_game, offered_to_friends};
pub(crate) use self::panacea::run_plugins;
pub(crate) use self::process::Process;
pub(crate) use self::window::Window;

/// Ends the process without running any DLL's clean-up, which could wait for a lock that a trapped thread holds.
pub(crate) fn exit(code: u32) -> ! {
    // SAFETY: the handle is this process's own.
    let _ = unsafe { TerminateProcess(GetCurrentProcess(), code) };
    std::process::abort()
}

/// The standard library's sleep makes a timer each time, which under Wine is several trips to its server.
pub(crate) fn sleep(time: Duration) {
    // SAFETY: it has no preconditions.
    unsafe { Sleep(time.as_millis() as u32) }
}

fn image_base() -> u64 {
    // SAFETY: no name asks for the executable.
    unsafe { GetModuleHandleW(None) }.expect("a process has an executable").0 as u64
}
