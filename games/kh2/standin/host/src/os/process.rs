//! This process, as the model's machine.

use std::arch::naked_asm;
use std::ffi::c_void;
use std::fs::File;
use std::io::{Read, Write};
use std::os::windows::io::FromRawHandle;
use std::path::Path;
use std::ptr;

use kh2_standin::{CALL_SITES, Call, Game, IMAGE_SIZE, Machine, Trap};
use windows::Win32::Foundation::{GENERIC_ACCESS_RIGHTS, GENERIC_READ, GENERIC_WRITE};
use windows::Win32::Storage::FileSystem::{
    CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_CREATION_DISPOSITION, FILE_SHARE_READ, OPEN_ALWAYS, OPEN_EXISTING,
};
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEMORY_BASIC_INFORMATION, PAGE_EXECUTE_READ, PAGE_EXECUTE_READWRITE, PAGE_EXECUTE_WRITECOPY,
    PAGE_GUARD, PAGE_READONLY, PAGE_READWRITE, PAGE_WRITECOPY, VirtualQuery,
};
use windows::core::HSTRING;

use super::image_base;
use crate::console;

const WRITABLE: u32 = PAGE_READWRITE.0 | PAGE_WRITECOPY.0 | PAGE_EXECUTE_READWRITE.0 | PAGE_EXECUTE_WRITECOPY.0;
const READABLE: u32 = WRITABLE | PAGE_READONLY.0 | PAGE_EXECUTE_READ.0;

/// Only the game calls it, and it takes one argument.
pub(super) const ACTOR_UPDATE: u32 = 0x3B_FD30;
/// What it gets in the other seven places, so that its body can tell whether a hook passed them on.
pub(super) const MARKERS: [u64; 7] =
    [0xA2_0000_0002, 0xA3_0000_0003, 0xA4_0000_0004, 0xA5_0000_0005, 0xA6_0000_0006, 0xA7_0000_0007, 0xA8_0000_0008];

pub(crate) struct Process {
    base: u64,
    /// How far before its return address each of the executable's call sites starts.
    call_site_lead: u32,
    save_path: HSTRING,
}

impl Process {
    pub(crate) fn new(call_site_lead: u32, save_folder: &Path) -> Self {
        Self { base: image_base(), call_site_lead, save_path: save_folder.join("KHIIFM_WW.png").as_path().into() }
    }

    /// Plugins pass pointers to their own memory, so the image is only the usual case.
    fn allows(&self, mut address: u64, length: usize, rights: u32) -> bool {
        let Some(end) = address.checked_add(length as u64) else { return false };
        if address >= self.base && end <= self.base + u64::from(IMAGE_SIZE) {
            return true;
        }
        while let Some(region) = region_at(address) {
            if region.State != MEM_COMMIT || region.Protect.0 & rights == 0 || region.Protect.contains(PAGE_GUARD) {
                break;
            }
            address = region.BaseAddress as u64 + region.RegionSize as u64;
            if address >= end {
                return true;
            }
        }
        false
    }

    /// By name through `CreateFileW`, so that a plugin's detour sees it.
    fn open_save(&self, access: GENERIC_ACCESS_RIGHTS, disposition: FILE_CREATION_DISPOSITION) -> Option<File> {
        // SAFETY: the path outlives the call, and the new handle has no other owner.
        unsafe {
            CreateFileW(&self.save_path, access.0, FILE_SHARE_READ, None, disposition, FILE_ATTRIBUTE_NORMAL, None)
                .ok()
                .map(|handle| File::from_raw_handle(handle.0))
        }
    }
}

impl Machine for Process {
    fn base(&self) -> u64 {
        self.base
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> bool {
        let allowed = self.allows(address, bytes.len(), READABLE);
        if allowed {
            // SAFETY: the range is mapped and readable.
            unsafe { ptr::copy(address as *const u8, bytes.as_mut_ptr(), bytes.len()) };
        }
        allowed
    }

    fn write(&self, address: u64, bytes: &[u8]) -> bool {
        let allowed = self.allows(address, bytes.len(), WRITABLE);
        if allowed {
            // SAFETY: the range is mapped and writable, and is the game's own or was handed to the game by a plugin.
            unsafe { ptr::copy(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
        allowed
    }

    fn enter(&self, _game: &Game, rva: u32, mut call: Call) -> u64 {
        if rva == ACTOR_UPDATE {
            call.int[1..].copy_from_slice(&MARKERS);
        }
        let function = self.base + u64::from(rva);
        let site = CALL_SITES.contains(&call.from).then(|| self.base + u64::from(call.from - self.call_site_lead));
        let [a, b, c, d, e, f, g, h] = call.int;
        // SAFETY: the executable has a Windows x64 function at each of the model's RVAs and call sites, and
        // breakpoints elsewhere. A bad argument faults, which is a trap.
        unsafe { jump(a, b, c, d, e, f, g, h, function, &call.float, site.unwrap_or(function)) }
    }

    fn enter_plugin(&self, _game: &Game, address: u64, call: Call) -> u64 {
        let [a, b, c, d, e, f, g, h] = call.int;
        // SAFETY: a plugin has put it where a Windows x64 function belongs. If it is none, that is a trap.
        unsafe { jump(a, b, c, d, e, f, g, h, address, &call.float, address) }
    }

    fn steam_import(&self) -> u64 {
        super::exports::SteamInternal_FindOrCreateUserInterface as *const () as u64
    }

    fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        std::fs::read(format!("{}/{path}", super::panacea::build_folder())).ok()
    }

    fn read_save(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_save(GENERIC_READ, OPEN_EXISTING)?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn write_save(&self, bytes: &[u8]) -> bool {
        self.open_save(GENERIC_WRITE, OPEN_ALWAYS).is_some_and(|mut file| file.write_all(bytes).is_ok())
    }

    fn trap(&self, trap: Trap, detail: &str) -> ! {
        console::trap(trap, detail)
    }
}

pub(super) fn region_at(address: u64) -> Option<MEMORY_BASIC_INFORMATION> {
    let mut region = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: any address may be asked about, and the size is the buffer's.
    let written = unsafe { VirtualQuery(Some(address as *const c_void), &mut region, size_of_val(&region)) };
    (written != 0).then_some(region)
}

/// Jumps to `entry` with both sets of argument registers filled, which no Rust signature can express.
/// A call site finds `function` in RAX and the stack arguments in XMM4 and XMM5; any other entry ignores those.
// SAFETY: it changes only volatile registers and makes no frame, so `entry` returns straight to the caller.
#[unsafe(naked)]
unsafe extern "win64" fn jump(
    a: u64,
    b: u64,
    c: u64,
    d: u64,
    e: u64,
    f: u64,
    g: u64,
    h: u64,
    function: u64,
    floats: &[f32; 4],
    entry: u64,
) -> u64 {
    naked_asm!(
        "mov rax, [rsp + 0x50]",
        "movss xmm0, [rax]",
        "movss xmm1, [rax + 4]",
        "movss xmm2, [rax + 8]",
        "movss xmm3, [rax + 12]",
        "movups xmm4, [rsp + 0x28]",
        "movups xmm5, [rsp + 0x38]",
        "mov rax, [rsp + 0x48]",
        "jmp qword ptr [rsp + 0x58]",
    )
}
