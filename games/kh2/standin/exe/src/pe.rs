//! The PE32+ container.

use std::ops::Range;

use kh2_standin::{IMAGE_SIZE, TIMESTAMP};

use crate::HOST_DLL;
use crate::glue::UNWIND_INFO;

pub(crate) const TEXT: u32 = 0x1000;
const RDATA: u32 = 0x57_B000;
const DATA: u32 = 0x71_3000;
const DATA_SIZE: u32 = 0x246_FEB8;
const PDATA: u32 = 0x2B8_3000;
const RELOC: u32 = 0x2C1_7000;

// Our own tables follow the function table, which leaves all of `.rdata` and `.data` to the model.
const UNWIND: u32 = PDATA + 0x400;
const IMPORT_DIRECTORY: u32 = PDATA + 0x440;
const IMPORT_LOOKUP: u32 = PDATA + 0x480;
pub(crate) const IMPORT_MAIN: u32 = PDATA + 0x4C0;
pub(crate) const IMPORT_BODY: u32 = IMPORT_MAIN + 8;
const IMPORT_NAMES: [(u32, &str); 2] = [(PDATA + 0x500, "standin_main"), (PDATA + 0x520, "standin_body")];
const IMPORT_DLL_NAME: u32 = PDATA + 0x540;
/// Readable zeros.
pub(crate) const BLANK: u32 = PDATA + 0x1000;

const PREFERRED_BASE: u64 = 0x1_4000_0000;
const FILE_ALIGNMENT: usize = 0x200;
const HEADERS_SIZE: usize = 0x400;
const NT_HEADERS: usize = 0x40;
const OPTIONAL_HEADER: usize = NT_HEADERS + 24;
const OPTIONAL_HEADER_SIZE: usize = 240;

const EXECUTABLE: u32 = 0x6000_0020;
const READ_ONLY: u32 = 0x4000_0040;
const WRITABLE: u32 = 0xC000_0040;

/// No code holds an absolute address, but a loader only moves an image that has relocations: one block of padding.
const RELOCATIONS: [u32; 3] = [TEXT, 12, 0];

/// `frames` are the pieces of code that [`UNWIND_INFO`] describes.
pub(crate) fn write(text: &[u8], entry: u32, frames: Vec<Range<u32>>) -> Vec<u8> {
    let function_table_size = frames.len() as u32 * 12;
    let sections: [(&str, u32, u32, u32, &[u8]); 5] = [
        (".text", TEXT, RDATA - TEXT, EXECUTABLE, text),
        (".rdata", RDATA, DATA - RDATA, READ_ONLY, &[0]),
        (".data", DATA, DATA_SIZE, WRITABLE, &[0]),
        (".pdata", PDATA, RELOC - PDATA, READ_ONLY, &tables(frames)),
        (".reloc", RELOC, IMAGE_SIZE - RELOC, READ_ONLY, &words(&RELOCATIONS)),
    ];

    let mut file = vec![0; HEADERS_SIZE];
    put(&mut file, 0, b"MZ");
    put(&mut file, 0x3C, &words(&[NT_HEADERS as u32]));
    put(&mut file, NT_HEADERS, b"PE\0\0");
    put(&mut file, NT_HEADERS + 4, &halves(&[0x8664, sections.len() as u16]));
    put(&mut file, NT_HEADERS + 8, &words(&[TIMESTAMP]));
    // An executable that is aware of large addresses.
    put(&mut file, NT_HEADERS + 20, &halves(&[OPTIONAL_HEADER_SIZE as u16, 0x22]));

    let mut optional = |offset, bytes: &[u8]| put(&mut file, OPTIONAL_HEADER + offset, bytes);
    optional(0, &halves(&[0x20B]));
    optional(4, &words(&[RDATA - TEXT, IMAGE_SIZE - RDATA, 0, entry, TEXT]));
    optional(24, &PREFERRED_BASE.to_le_bytes());
    optional(32, &words(&[0x1000, FILE_ALIGNMENT as u32]));
    // Versions of the system, the image and the subsystem.
    optional(40, &halves(&[6, 0, 0, 0, 6, 0]));
    optional(56, &words(&[IMAGE_SIZE, HEADERS_SIZE as u32]));
    // A console program; high-entropy addresses, a dynamic base and no execution of data.
    optional(68, &halves(&[3, 0x160]));
    // Reserve and commit, for the stack and then the heap.
    optional(72, &[0x10_0000u64, 0x1000, 0x10_0000, 0x1000].map(u64::to_le_bytes).concat());
    optional(108, &words(&[16]));
    let directories =
        [(1, IMPORT_DIRECTORY, 40), (3, PDATA, function_table_size), (5, RELOC, RELOCATIONS[1]), (12, IMPORT_MAIN, 24)];
    for (index, rva, size) in directories {
        optional(112 + 8 * index, &words(&[rva, size]));
    }

    for (index, (name, rva, size, flags, bytes)) in sections.into_iter().enumerate() {
        assert!(bytes.len() <= size as usize, "{name} is overfull");
        let header = OPTIONAL_HEADER + OPTIONAL_HEADER_SIZE + 40 * index;
        let (offset, size_in_file) = (file.len(), bytes.len().next_multiple_of(FILE_ALIGNMENT));
        put(&mut file, header, name.as_bytes());
        put(&mut file, header + 8, &words(&[size, rva, size_in_file as u32, offset as u32, 0, 0, 0, flags]));
        file.extend(bytes);
        file.resize(offset + size_in_file, 0);
    }
    file
}

/// The function table, and the imports.
fn tables(mut frames: Vec<Range<u32>>) -> Vec<u8> {
    let mut section = Vec::new();
    let mut at = |rva: u32, bytes: &[u8]| put(&mut section, (rva - PDATA) as usize, bytes);
    frames.sort_by_key(|frame| frame.start);
    at(PDATA, &frames.iter().flat_map(|frame| words(&[frame.start, frame.end, UNWIND])).collect::<Vec<_>>());
    at(UNWIND, &UNWIND_INFO);
    at(IMPORT_DIRECTORY, &words(&[IMPORT_LOOKUP, 0, 0, IMPORT_DLL_NAME, IMPORT_MAIN]));
    for table in [IMPORT_LOOKUP, IMPORT_MAIN] {
        at(table, &IMPORT_NAMES.map(|(rva, _)| u64::from(rva).to_le_bytes()).concat());
    }
    for (rva, name) in IMPORT_NAMES {
        // After a two-byte hint.
        at(rva + 2, name.as_bytes());
    }
    at(IMPORT_DLL_NAME, HOST_DLL.as_bytes());
    section
}

fn put(buffer: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    let end = offset + bytes.len();
    buffer.resize(buffer.len().max(end), 0);
    buffer[offset..end].copy_from_slice(bytes);
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
