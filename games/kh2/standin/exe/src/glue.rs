//! The code that joins the executable to the host DLL.

use std::ops::Range;

use crate::pe::{BLANK, IMPORT_BODY, IMPORT_MAIN};
use crate::text::{Code, Text};

/// `sub rsp, 0x48`. Every piece that calls starts with it, so that one unwind record describes them all.
const OPEN_FRAME: [u8; 4] = [0x48, 0x83, 0xEC, 0x48];
/// `add rsp, 0x48; ret`
const CLOSE_FRAME: [u8; 5] = [0x48, 0x83, 0xC4, 0x48, 0xC3];
/// Version 1, a prologue of four bytes, and one operation: a small allocation of 0x48.
pub(crate) const UNWIND_INFO: [u8; 8] = [1, 4, 1, 0, 4, 0x82, 0, 0];

/// Two call sites are only 27 bytes apart, which leaves no room to copy four arguments from stack to stack.
const FORWARD_CALL: [u8; 12] = [
    0x0F, 0x11, 0x64, 0x24, 0x20, // movups [rsp+0x20], xmm4
    0x0F, 0x11, 0x6C, 0x24, 0x30, // movups [rsp+0x30], xmm5
    0xFF, 0xD0, // call rax
];
/// How far before its return address a call site starts.
const CALL_SITE_LEAD: u32 = (OPEN_FRAME.len() + FORWARD_CALL.len()) as u32;

/// Entered as a game function would be, with that function's RVA in EAX. Calls `standin_body(rva, stack, floats)`,
/// where `stack` holds the return address and then the eight integer arguments.
///
/// It keeps the four integer argument registers, for first bytes that call another function and then go on.
pub(crate) fn dispatcher(text: &mut Text) -> Range<u32> {
    let code = text
        .start()
        .raw(&OPEN_FRAME)
        .raw(&[0x48, 0x89, 0x4C, 0x24, 0x50]) // mov [rsp+0x50], rcx
        .raw(&[0x48, 0x89, 0x54, 0x24, 0x58]) // mov [rsp+0x58], rdx
        .raw(&[0x4C, 0x89, 0x44, 0x24, 0x60]) // mov [rsp+0x60], r8
        .raw(&[0x4C, 0x89, 0x4C, 0x24, 0x68]) // mov [rsp+0x68], r9
        .raw(&[0xF3, 0x0F, 0x11, 0x44, 0x24, 0x20]) // movss [rsp+0x20], xmm0
        .raw(&[0xF3, 0x0F, 0x11, 0x4C, 0x24, 0x24]) // movss [rsp+0x24], xmm1
        .raw(&[0xF3, 0x0F, 0x11, 0x54, 0x24, 0x28]) // movss [rsp+0x28], xmm2
        .raw(&[0xF3, 0x0F, 0x11, 0x5C, 0x24, 0x2C]) // movss [rsp+0x2C], xmm3
        .raw(&[0x8B, 0xC8]) // mov ecx, eax
        .raw(&[0x48, 0x8D, 0x54, 0x24, 0x48]) // lea rdx, [rsp+0x48]
        .raw(&[0x4C, 0x8D, 0x44, 0x24, 0x20]) // lea r8, [rsp+0x20]
        .relative(&[0xFF, 0x15], IMPORT_BODY) // call [import]
        .raw(&[0x48, 0x8B, 0x4C, 0x24, 0x50]) // mov rcx, [rsp+0x50]
        .raw(&[0x48, 0x8B, 0x54, 0x24, 0x58]) // mov rdx, [rsp+0x58]
        .raw(&[0x4C, 0x8B, 0x44, 0x24, 0x60]) // mov r8, [rsp+0x60]
        .raw(&[0x4C, 0x8B, 0x4C, 0x24, 0x68]) // mov r9, [rsp+0x68]
        .raw(&CLOSE_FRAME);
    let end = code.end();
    text.append(code)..end
}

/// Calls the function in RAX, so that it returns to `returns_to`. The fifth to eighth arguments come in XMM4 and XMM5.
pub(crate) fn call_site(text: &mut Text, returns_to: u32) -> Range<u32> {
    let start = returns_to - CALL_SITE_LEAD;
    let code = Code::at(start).raw(&OPEN_FRAME).raw(&FORWARD_CALL).raw(&CLOSE_FRAME);
    text.put(&code);
    start..code.end()
}

/// The entry point, which ends in `standin_main(call_site_lead)`. First it points the globals in `pointers` at
/// zeros: they lie too deep in the data section to be given values in the file.
pub(crate) fn entry(text: &mut Text, pointers: &[u32]) -> u32 {
    let mut code = text.start().relative(&[0x48, 0x8D, 0x05], BLANK); // lea rax, [blank]
    for &pointer in pointers {
        code = code.relative(&[0x48, 0x89, 0x05], pointer); // mov [pointer], rax
    }
    code = code.raw(&[0xB9]).raw(&CALL_SITE_LEAD.to_le_bytes()); // mov ecx, lead
    text.append(code.relative(&[0xFF, 0x25], IMPORT_MAIN)) // jmp [import]
}
