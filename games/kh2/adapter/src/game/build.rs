//! What tells this build of the game from the others.

use std::ops::Range;

use super::memory::{Field, Memory};

pub const MODULE_NAME: &str = "KINGDOM HEARTS II FINAL MIX.exe";
pub(crate) const BUILD_NAME: &str = "Steam Global 1.0.0.10";
pub(crate) const TIMESTAMP: u32 = 0x669E_384A;
pub(crate) const IMAGE_SIZE: u32 = 0x2C2_B000;
pub(crate) const SHA256: &str = "9002b2de6a1f91a790bd0673de125d1cf833f7942bfec827cdcf6ba64d5849ed";
pub(super) const CODE: Range<u64> = 0x1000..0x57_B000;
/// The writable section, which holds the game's heaps too.
pub(super) const DATA: Range<u64> = 0x71_3000..0x71_3000 + 0x246_FEB8;

/// Other builds, in the order in which to test for them: a name, an address and the byte there.
pub(crate) const OTHER_BUILDS: [(&str, u64, u8); 5] = [
    ("Epic 1.0.0.9", 0x56_6A8E, 0xFF),
    ("Steam Global 1.0.0.9", 0x56_668E, 0xFF),
    ("Steam JP 1.0.0.9", 0x56_640E, 0xFF),
    ("Epic 1.0.0.10", 0x66_0E44, 0x6A),
    ("another Steam 1.0.0.10, such as the Japanese one", 0x66_0EF4, 0x6A),
];

const PE_HEADER: Field<u32> = Field::at(0x3C);
const PE_TIMESTAMP: Field<u32> = Field::at(8);
const PE_IMAGE_SIZE: Field<u32> = Field::at(0x50);

pub(crate) fn timestamp_and_size(memory: Memory) -> (u32, u32) {
    let header = memory.image.plus(memory.global(PE_HEADER).into());
    (memory.get(header, PE_TIMESTAMP), memory.get(header, PE_IMAGE_SIZE))
}

pub(crate) fn byte_at(memory: Memory, rva: u64) -> u8 {
    memory.global(Field::at(rva))
}
