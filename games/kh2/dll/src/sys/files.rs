//! The save guard's hooks on the system's file functions.
//!
//! They are in the system's DLLs, not in the game's imports, which the save does not pass through.
//! A call is given other paths, and is denied only if we cannot tell whether it names the save.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use kh2_adapter::SaveGuard;
use windows::Win32::Foundation::{E_ACCESSDENIED, ERROR_ACCESS_DENIED, GetLastError, SetLastError};
use windows::Win32::Globalization::{CP_ACP, MULTI_BYTE_TO_WIDE_CHAR_FLAGS, MultiByteToWideChar};
use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::core::{HSTRING, PCSTR, PCWSTR};

use super::detour::{self, HookError, Registers};

const MODULES: [&str; 2] = ["KernelBase.dll", "kernel32.dll"];
/// A function, and how many of its first arguments are paths. One that ends in A has a twin that ends in W.
const FUNCTIONS: [(&str, usize); 18] = [
    ("CreateFileW", 1),
    ("CreateFileA", 1),
    ("CreateFile2", 1),
    ("DeleteFileW", 1),
    ("DeleteFileA", 1),
    ("MoveFileW", 2),
    ("MoveFileA", 2),
    ("MoveFileExW", 2),
    ("MoveFileExA", 2),
    ("MoveFileWithProgressW", 2),
    ("MoveFileWithProgressA", 2),
    ("ReplaceFileW", 3),
    ("ReplaceFileA", 3),
    ("CopyFileW", 2),
    ("CopyFileA", 2),
    ("CopyFileExW", 2),
    ("CopyFileExA", 2),
    ("CopyFile2", 2),
];

static GUARD: OnceLock<Arc<SaveGuard>> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
pub(crate) enum GuardError {
    #[error("This system has no {0}.")]
    NoSuchFunction(&'static str),
    #[error("{0} could not be hooked: {1}.")]
    Hook(&'static str, HookError),
}

/// The hooks pass everything on until `guard` is armed.
pub(crate) fn guard_files(guard: Arc<SaveGuard>) -> Result<(), GuardError> {
    GUARD.get_or_init(|| guard);
    for (tag, (name, _)) in FUNCTIONS.into_iter().enumerate() {
        let targets: Vec<_> = find(name).collect();
        if targets.is_empty() {
            return Err(GuardError::NoSuchFunction(name));
        }
        for target in targets {
            // SAFETY: it is an export of the system's with at most seven arguments, all integers or pointers.
            unsafe { detour::install(target, on_call, tag) }.map_err(|error| GuardError::Hook(name, error))?;
        }
    }
    Ok(())
}

fn find(name: &str) -> impl Iterator<Item = usize> {
    let name = format!("{name}\0");
    // SAFETY: both strings end in zero and outlive the calls, and the modules are never unloaded.
    MODULES.into_iter().filter_map(move |module| unsafe {
        Some(GetProcAddress(GetModuleHandleW(&HSTRING::from(module)).ok()?, PCSTR(name.as_ptr()))? as usize)
    })
}

fn on_call(tag: usize, original: usize, registers: Registers) -> u64 {
    let redirected = match GUARD.get().filter(|guard| guard.is_armed()) {
        Some(guard) => std::panic::catch_unwind(|| redirect(guard, tag, &registers)),
        None => Ok(None),
    };
    let Ok(redirected) = redirected else {
        return deny(FUNCTIONS[tag].0);
    };
    let Some((twin, paths)) = redirected else {
        // SAFETY: this is the caller's own call, passed on unchanged.
        return unsafe { detour::invoke(original, &registers) };
    };
    let mut changed = registers;
    for (argument, path) in changed.int.iter_mut().zip(&paths) {
        *argument = path.as_ref().map_or(0, |path| path.as_ptr() as u64);
    }
    // SAFETY: only the paths differ, and they are wide, end in zero and outlive the call. The caller gets the call's own error code.
    unsafe {
        let result = detour::invoke(twin.unwrap_or(original), &changed);
        let error = GetLastError();
        drop(paths);
        SetLastError(error);
        result
    }
}

/// Fails as the function itself would.
fn deny(name: &str) -> u64 {
    // SAFETY: it only sets this thread's error code.
    unsafe { SetLastError(ERROR_ACCESS_DENIED) };
    match name {
        // This is INVALID_HANDLE_VALUE.
        "CreateFileW" | "CreateFileA" | "CreateFile2" => u64::MAX,
        "CopyFile2" => E_ACCESSDENIED.0.cast_unsigned().into(),
        _ => 0,
    }
}

type WidePath = Option<Vec<u16>>;

/// If the call names a save: its paths as wide strings, and for a narrow function its wide twin, as
/// the co-op folder's name may not fit the narrow code page.
fn redirect(guard: &SaveGuard, tag: usize, registers: &Registers) -> Option<(Option<usize>, Vec<WidePath>)> {
    let (name, count) = FUNCTIONS[tag];
    let stem = name.strip_suffix('A');
    // SAFETY: these arguments are paths or null, by the functions' own documentation.
    let paths: Vec<_> =
        registers.int[..count].iter().map(|&pointer| unsafe { read_path(pointer, stem.is_some()) }).collect();
    let copies: Vec<_> = paths.iter().map(|path| guard.redirect(path.as_ref()?)).collect();
    copies.iter().any(Option::is_some).then_some(())?;
    let wide = |path: PathBuf| path.as_os_str().encode_wide().chain([0]).collect();
    let twin = stem.and_then(|stem| find(&format!("{stem}W")).next());
    Some((twin, copies.into_iter().zip(paths).map(|(copy, path)| copy.or(path).map(wide)).collect()))
}

/// # Safety
/// `pointer` must be null or a string that ends in zero.
unsafe fn read_path(pointer: u64, narrow: bool) -> Option<PathBuf> {
    if pointer == 0 {
        return None;
    }
    // SAFETY: as the caller vouches. No narrow byte becomes more than one wide unit.
    let wide = unsafe {
        if narrow {
            let path = PCSTR(pointer as _);
            let mut wide = vec![0; path.as_bytes().len()];
            let length =
                MultiByteToWideChar(CP_ACP, MULTI_BYTE_TO_WIDE_CHAR_FLAGS(0), path.as_bytes(), Some(&mut wide));
            wide.truncate(length.max(0) as usize);
            wide
        } else {
            PCWSTR(pointer as _).as_wide().to_vec()
        }
    };
    Some(OsString::from_wide(&wide).into())
}
