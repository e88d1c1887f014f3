//! Detours that need no signature.
//!
//! Several of the game's signatures are only partly known. So every detour is the same few
//! instructions, which save all the argument registers, and the original is called with all of them.

use std::sync::OnceLock;

use minhook::MinHook;

const SLOTS: usize = 320;
const ENTRY_BYTES: usize = 16;

/// A call's arguments by position. The assembly below relies on this layout.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(super) struct Registers {
    /// The last four are from the stack, and are junk unless the function has that many.
    pub(super) int: [u64; 8],
    pub(super) float: [f32; 4],
    pub(super) return_address: u64,
}

/// It gets the tag that it was installed with, and must not unwind.
pub(super) type Handler = fn(tag: usize, original: usize, Registers) -> u64;

struct Slot {
    handler: Handler,
    tag: usize,
    /// 0 for a callback.
    target: usize,
    original: usize,
}

static INSTALLED: [OnceLock<Slot>; SLOTS] = [const { OnceLock::new() }; SLOTS];

std::arch::global_asm!(
    ".text",
    ".p2align 4",
    ".globl kh2coop_entries",
    "kh2coop_entries:",
    ".set kh2coop_slot, 0",
    ".rept {slots}",
    ".byte 0xB8", // mov eax, the slot's number
    ".long kh2coop_slot",
    "jmp kh2coop_enter",
    ".p2align 4",
    ".set kh2coop_slot, kh2coop_slot + 1",
    ".endr",
    //
    ".seh_proc kh2coop_enter",
    "kh2coop_enter:",
    "sub rsp, 0x78",
    ".seh_stackalloc 0x78",
    ".seh_endprologue",
    "mov [rsp + 0x20], rcx",
    "mov [rsp + 0x28], rdx",
    "mov [rsp + 0x30], r8",
    "mov [rsp + 0x38], r9",
    ".irp offset, 0, 8, 16, 24",
    "mov rcx, [rsp + 0xA0 + \\offset]",
    "mov [rsp + 0x40 + \\offset], rcx",
    ".endr",
    "movss [rsp + 0x60], xmm0",
    "movss [rsp + 0x64], xmm1",
    "movss [rsp + 0x68], xmm2",
    "movss [rsp + 0x6C], xmm3",
    "mov rcx, [rsp + 0x78]",
    "mov [rsp + 0x70], rcx",
    "mov ecx, eax",
    "lea rdx, [rsp + 0x20]",
    "call {dispatch}",
    "add rsp, 0x78",
    "ret",
    ".seh_endproc",
    //
    ".globl kh2coop_invoke",
    ".seh_proc kh2coop_invoke",
    "kh2coop_invoke:",
    "sub rsp, 0x48",
    ".seh_stackalloc 0x48",
    ".seh_endprologue",
    "mov rax, rcx",
    "mov r10, rdx",
    ".irp offset, 0, 8, 16, 24",
    "mov rcx, [r10 + 0x20 + \\offset]",
    "mov [rsp + 0x20 + \\offset], rcx",
    ".endr",
    "mov rcx, [r10]",
    "mov rdx, [r10 + 0x08]",
    "mov r8, [r10 + 0x10]",
    "mov r9, [r10 + 0x18]",
    "movss xmm0, [r10 + 0x40]",
    "movss xmm1, [r10 + 0x44]",
    "movss xmm2, [r10 + 0x48]",
    "movss xmm3, [r10 + 0x4C]",
    "call rax",
    "add rsp, 0x48",
    "ret",
    ".seh_endproc",
    slots = const SLOTS,
    dispatch = sym dispatch,
);

unsafe extern "win64" {
    fn kh2coop_entries();
    fn kh2coop_invoke(function: usize, registers: &Registers) -> u64;
}

extern "win64" fn dispatch(slot: usize, registers: &Registers) -> u64 {
    // A slot is filled before its hook is enabled.
    INSTALLED[slot].get().map_or(0, |slot| (slot.handler)(slot.tag, slot.original, *registers))
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum HookError {
    #[error("there are too many hooks")]
    TooMany,
    #[error("{0:?}")]
    MinHook(minhook::MH_STATUS),
}

/// Sends every call of `target` to `handler`, for good. A target that we have hooked already stays as it is.
///
/// # Safety
/// `target` must be the start of a function in the Windows x64 convention that has at most eight
/// arguments, none a double or a vector, and no floating-point result. Only one thread may install.
pub(super) unsafe fn install(target: usize, handler: Handler, tag: usize) -> Result<(), HookError> {
    if original_of(target) == target {
        let free = INSTALLED.iter().position(|slot| slot.get().is_none()).ok_or(HookError::TooMany)?;
        let entry = entry_of(free);
        // SAFETY: the caller vouches for `target`, and `entry` can stand in for any such function.
        let original = unsafe { MinHook::create_hook(target as _, entry as _) };
        let original = original.map_err(HookError::MinHook)? as usize;
        INSTALLED[free].get_or_init(|| Slot { handler, tag, target, original });
    }
    // SAFETY: the hook is ours. It is enabled alone, as the overlay shares this MinHook.
    match unsafe { MinHook::enable_hook(target as _) } {
        Ok(()) | Err(minhook::MH_STATUS::MH_ERROR_ENABLED) => Ok(()),
        Err(status) => Err(HookError::MinHook(status)),
    }
}

/// The address of a function that passes each call to `handler`, with no original. Only one thread may install.
pub(super) fn callback(handler: Handler, tag: usize) -> Result<usize, HookError> {
    let is_usable = |slot: &OnceLock<Slot>| slot.get().is_none_or(|slot| slot.target == 0 && slot.tag == tag);
    let index = INSTALLED.iter().position(is_usable).ok_or(HookError::TooMany)?;
    INSTALLED[index].get_or_init(|| Slot { handler, tag, target: 0, original: 0 });
    Ok(entry_of(index))
}

fn entry_of(slot: usize) -> usize {
    kh2coop_entries as *const () as usize + slot * ENTRY_BYTES
}

/// Where to call `target` without passing through our hook.
pub(super) fn original_of(target: usize) -> usize {
    INSTALLED.iter().map_while(OnceLock::get).find(|slot| slot.target == target).map_or(target, |slot| slot.original)
}

/// # Safety
/// `function` must be as for [`install`], and `registers` must hold arguments that it can take.
pub(super) unsafe fn invoke(function: usize, registers: &Registers) -> u64 {
    // SAFETY: as the caller vouches.
    unsafe { kh2coop_invoke(function, registers) }
}
