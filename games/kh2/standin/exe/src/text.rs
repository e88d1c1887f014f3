//! The code section, in which nothing may overlap.

use crate::pe::TEXT;

const BREAKPOINT: u8 = 0xCC;

pub(crate) struct Text {
    /// By RVA.
    bytes: Vec<Option<u8>>,
    next_free: u32,
}

impl Text {
    pub(crate) fn new() -> Self {
        // No published function is near the start of the section, so our own code goes there.
        Self { bytes: Vec::new(), next_free: TEXT }
    }

    /// Placing the same bytes twice is allowed, since paths through a function can meet.
    pub(crate) fn place(&mut self, rva: u32, code: &[u8]) {
        assert!(rva >= TEXT, "{rva:#X} is before the code section");
        let start = rva as usize;
        self.bytes.resize(self.bytes.len().max(start + code.len()), None);
        for (slot, &byte) in self.bytes[start..].iter_mut().zip(code) {
            assert!(slot.replace(byte).is_none_or(|old| old == byte), "the code at {rva:#X} overlaps other code");
        }
    }

    /// Puts code where there is room, and returns its RVA.
    pub(crate) fn append(&mut self, code: Code) -> u32 {
        let rva = code.start;
        self.put(&code);
        self.next_free = code.end().next_multiple_of(16);
        rva
    }

    /// Empty code, for [`Self::append`].
    pub(crate) fn start(&self) -> Code {
        Code::at(self.next_free)
    }

    pub(crate) fn put(&mut self, code: &Code) {
        self.place(code.start, &code.bytes);
    }

    /// The gaps hold breakpoints, so that a call to a function that the stand-in lacks is a fault.
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes[TEXT as usize..].iter().map(|byte| byte.unwrap_or(BREAKPOINT)).collect()
    }
}

/// Machine code that knows its own address.
pub(crate) struct Code {
    start: u32,
    bytes: Vec<u8>,
}

impl Code {
    pub(crate) fn at(start: u32) -> Self {
        Self { start, bytes: Vec::new() }
    }

    pub(crate) fn end(&self) -> u32 {
        self.start + self.bytes.len() as u32
    }

    pub(crate) fn raw(mut self, bytes: &[u8]) -> Self {
        self.bytes.extend(bytes);
        self
    }

    /// An instruction that ends in a 32-bit displacement to `target`.
    pub(crate) fn relative(self, opcode: &[u8], target: u32) -> Self {
        let next = self.end() + opcode.len() as u32 + 4;
        self.raw(opcode).raw(&target.wrapping_sub(next).to_le_bytes())
    }

    pub(crate) fn jump(self, target: u32) -> Self {
        self.relative(&[0xE9], target)
    }
}
