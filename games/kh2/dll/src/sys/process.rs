//! The game's process, as the adapter's [`Machine`].
//!
//! A fault would end the game even if we caught it, so an address is checked before it is touched.

use std::ffi::CStr;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use kh2_adapter::{Address, Call, Function, Kh2, Machine, MachineError, Verified};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEMORY_BASIC_INFORMATION, PAGE_EXECUTE_READ, PAGE_EXECUTE_READWRITE, PAGE_EXECUTE_WRITECOPY,
    PAGE_READONLY, PAGE_READWRITE, PAGE_WRITECOPY, VirtualQuery,
};

use super::detour::{self, Registers};
use super::steam;

static KH2: OnceLock<Arc<Kh2>> = OnceLock::new();

// SAFETY: with no name it gives the executable's own module, and cannot fail.
static BASE: LazyLock<u64> = LazyLock::new(|| unsafe { GetModuleHandleW(None) }.map_or(0, |module| module.0 as u64));

/// The parts of the image, and whether each can be written. They are asked for once, as asking is slow.
static IMAGE: LazyLock<Vec<(Range<u64>, bool)>> = LazyLock::new(|| {
    let regions = std::iter::successors(region(*BASE), |last| region(last.range.end));
    regions.take_while(|it| it.allocation == *BASE).filter_map(|it| Some((it.range, it.writable?))).collect()
});

struct Region {
    range: Range<u64>,
    allocation: u64,
    /// `None` if it cannot even be read.
    writable: Option<bool>,
}

fn region(address: u64) -> Option<Region> {
    let mut info = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: it takes any address without touching it, and `info` is as large as it is told.
    let known = unsafe { VirtualQuery(Some(address as _), &raw mut info, size_of_val(&info)) } != 0;
    let writable = match info.Protect {
        _ if info.State != MEM_COMMIT => None,
        PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY => Some(true),
        PAGE_READONLY | PAGE_EXECUTE_READ => Some(false),
        _ => None,
    };
    let start = info.BaseAddress as u64;
    known.then(|| Region {
        range: start..start + info.RegionSize as u64,
        allocation: info.AllocationBase as u64,
        writable,
    })
}

fn is_mapped(mut address: u64, length: usize, for_writing: bool) -> bool {
    let Some(end) = address.checked_add(length as u64) else {
        return false;
    };
    while address < end {
        let in_image = IMAGE.iter().find(|(range, _)| range.contains(&address)).cloned();
        match in_image.or_else(|| region(address).and_then(|it| Some((it.range, it.writable?)))) {
            Some((range, writable)) if writable || !for_writing => address = range.end,
            _ => return false,
        }
    }
    true
}

/// Hooks are served by `kh2` from now on.
pub(crate) fn serve_hooks(kh2: Arc<Kh2>) {
    KH2.get_or_init(|| kh2);
}

fn on_hook(tag: usize, original: usize, registers: Registers) -> u64 {
    let Registers { int, float, return_address } = registers;
    match KH2.get() {
        Some(kh2) => kh2.on_hook(&Process, Function::ALL[tag], Call { int, float, return_address }),
        // SAFETY: this is the game's own call, passed on unchanged.
        None => unsafe { detour::invoke(original, &registers) },
    }
}

fn on_script_call(tag: usize, _: usize, registers: Registers) -> u64 {
    let Registers { int, float, return_address } = registers;
    // Only an adapter that is served asks for a callback.
    KH2.get().map_or(0, |kh2| kh2.on_script_call(&Process, tag as u16, Call { int, float, return_address }))
}

pub(crate) struct Process;

impl Machine for Process {
    fn base(&self) -> u64 {
        *BASE
    }

    fn read(&self, address: Address, bytes: &mut [u8]) -> bool {
        let address = address.get();
        let mapped = is_mapped(address, bytes.len(), false);
        if mapped {
            // SAFETY: it is mapped and readable, and the game's one thread is inside our call.
            unsafe { std::ptr::copy(address as *const u8, bytes.as_mut_ptr(), bytes.len()) };
        }
        mapped
    }

    fn write(&self, address: Address, bytes: &[u8]) -> bool {
        let address = address.get();
        let mapped = is_mapped(address, bytes.len(), true);
        if mapped {
            // SAFETY: it is mapped and writable. The adapter writes only to the game's data, to a hook's
            // arguments and to its own block, and Rust holds no reference into any of those.
            unsafe { std::ptr::copy(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
        mapped
    }

    fn allocate(&self, length: usize) -> u64 {
        vec![0_u128; length.div_ceil(16)].leak().as_mut_ptr() as u64
    }

    fn hook(&self, function: Verified) -> Result<(), MachineError> {
        let tag = function.function().ok_or_else(|| MachineError::new("it is not in the table"))? as usize;
        // SAFETY: it has verified, and the adapter hooks only from the game's thread.
        unsafe { detour::install(address_of(function), on_hook, tag) }.map_err(MachineError::new)
    }

    fn script_callback(&self, key: u16) -> Result<u64, MachineError> {
        detour::callback(on_script_call, key.into()).map(|address| address as u64).map_err(MachineError::new)
    }

    fn call(&self, function: Verified, call: Call) -> u64 {
        let registers = Registers { int: call.int, float: call.float, return_address: 0 };
        // SAFETY: it has verified, and the adapter passes the game's own arguments or the published ones.
        unsafe { detour::invoke(detour::original_of(address_of(function)), &registers) }
    }

    fn steam_interface(&self, finder: u64, version: &CStr) -> Result<u64, MachineError> {
        steam::interface(finder, version).map_err(MachineError::new)
    }

    fn mute(&self, slot: Address) -> Result<(), MachineError> {
        steam::mute(slot.get()).map_err(MachineError::new)
    }
}

fn address_of(function: Verified) -> usize {
    (*BASE + u64::from(function.rva())) as usize
}
