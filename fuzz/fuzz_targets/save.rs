//! Saves. They are too large to guess, so the input is also laid over a whole block and a whole container.

#![no_main]

use kh2_files::{SaveFile, seal};

const BLOCK_BYTES: usize = 0x1_0FC0;
const CONTAINER_BYTES: usize = 0x6B_ED08;
/// A container's table and its first block.
const FRONT_BYTES: usize = 0x86D0 + BLOCK_BYTES;

libfuzzer_sys::fuzz_target!(|input: (u8, u32, Vec<(u32, &[u8])>, &[u8])| {
    let (shape, cut, patches, raw) = input;
    let (length, marks): (_, &[(usize, &[u8])]) = match shape % 16 {
        0 => (
            CONTAINER_BYTES,
            &[(0, b"\x89PNG\r\n\x1a\n"), (0x5C, b"sqEX"), (0x70, b"BISLPM-66675FM-00"), (0x86D0, b"KH2J\x3A")],
        ),
        1..8 => (BLOCK_BYTES, &[(0, b"KH2J\x3A")]),
        _ => return drop(SaveFile::parse(raw)),
    };
    let mut bytes = vec![0; length];
    let patches = patches.into_iter().map(|(at, patch)| (at as usize % length.min(FRONT_BYTES), patch));
    for (at, patch) in marks.iter().copied().chain(patches) {
        for (byte, new) in bytes[at..].iter_mut().zip(patch) { *byte = *new; }
    }
    if shape & 16 == 0 {
        seal(&mut bytes[length.min(FRONT_BYTES) - BLOCK_BYTES..][..BLOCK_BYTES]);
    }
    bytes.truncate(if shape & 32 == 0 { length } else { cut as usize % length });
    if let Ok(file) = SaveFile::parse(&bytes) {
        assert!(file.saves.is_sorted_by_key(|save| save.slot) && file.saves.len() + file.damaged.len() <= 100);
    }
});
