//! The PE32+ container.

use std::ops::Range;

use kh2_standin::{IMAGE_SIZE, TIMESTAMP};
use object::pe;
use object::write::pe::{NtHeaders, Writer};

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
const SECTION_ALIGNMENT: u32 = 0x1000;
const FILE_ALIGNMENT: u32 = 0x200;

/// No code holds an absolute address, but a loader only moves an image that has relocations: one block of padding.
const RELOCATIONS: [u32; 3] = [TEXT, 12, 0];

/// `frames` are the pieces of code that [`UNWIND_INFO`] describes.
pub(crate) fn write(text: &[u8], entry: u32, frames: Vec<Range<u32>>) -> Vec<u8> {
    let function_table_size = frames.len() as u32 * 12;
    let executable = pe::IMAGE_SCN_CNT_CODE | pe::IMAGE_SCN_MEM_EXECUTE | pe::IMAGE_SCN_MEM_READ;
    let read_only = pe::IMAGE_SCN_CNT_INITIALIZED_DATA | pe::IMAGE_SCN_MEM_READ;
    let writable = read_only | pe::IMAGE_SCN_MEM_WRITE;
    let sections: [(_, Range<u32>, _, &[u8]); 5] = [
        (b".text\0\0\0", TEXT..RDATA, executable, text),
        (b".rdata\0\0", RDATA..DATA, read_only, &[0]),
        (b".data\0\0\0", DATA..DATA + DATA_SIZE, writable, &[0]),
        (b".pdata\0\0", PDATA..RELOC, read_only, &tables(frames)),
        (b".reloc\0\0", RELOC..IMAGE_SIZE, read_only, &words(&RELOCATIONS)),
    ];

    let mut file = Vec::new();
    let mut writer = Writer::new(true, SECTION_ALIGNMENT, FILE_ALIGNMENT, &mut file);
    writer.reserve_dos_header();
    writer.reserve_nt_headers(pe::IMAGE_NUMBEROF_DIRECTORY_ENTRIES);
    writer.set_data_directory(pe::IMAGE_DIRECTORY_ENTRY_IMPORT, IMPORT_DIRECTORY, 40);
    writer.set_data_directory(pe::IMAGE_DIRECTORY_ENTRY_EXCEPTION, PDATA, function_table_size);
    writer.set_data_directory(pe::IMAGE_DIRECTORY_ENTRY_BASERELOC, RELOC, RELOCATIONS[1]);
    writer.set_data_directory(pe::IMAGE_DIRECTORY_ENTRY_IAT, IMPORT_MAIN, 24);
    writer.reserve_section_headers(sections.len() as u16);
    let mut contents = Vec::new();
    for (name, addresses, flags, bytes) in sections {
        assert!(bytes.len() <= addresses.len(), "the section at {:#x} is overfull", addresses.start);
        writer.reserve_virtual_until(addresses.start);
        let section = writer.reserve_section(*name, flags, addresses.len() as u32, bytes.len() as u32);
        contents.push((section.file_offset, bytes));
    }

    writer.write_empty_dos_header().expect("a vector can grow");
    writer.write_nt_headers(headers(entry));
    writer.write_section_headers();
    for (offset, bytes) in contents {
        writer.write_section(offset, bytes);
    }
    file
}

fn headers(entry: u32) -> NtHeaders {
    NtHeaders {
        machine: pe::IMAGE_FILE_MACHINE_AMD64,
        time_date_stamp: TIMESTAMP,
        characteristics: pe::IMAGE_FILE_EXECUTABLE_IMAGE | pe::IMAGE_FILE_LARGE_ADDRESS_AWARE,
        major_linker_version: 0,
        minor_linker_version: 0,
        address_of_entry_point: entry,
        image_base: PREFERRED_BASE,
        major_operating_system_version: 6,
        minor_operating_system_version: 0,
        major_image_version: 0,
        minor_image_version: 0,
        major_subsystem_version: 6,
        minor_subsystem_version: 0,
        subsystem: pe::IMAGE_SUBSYSTEM_WINDOWS_CUI,
        dll_characteristics: pe::IMAGE_DLLCHARACTERISTICS_HIGH_ENTROPY_VA
            | pe::IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE
            | pe::IMAGE_DLLCHARACTERISTICS_NX_COMPAT,
        size_of_stack_reserve: 0x10_0000,
        size_of_stack_commit: 0x1000,
        size_of_heap_reserve: 0x10_0000,
        size_of_heap_commit: 0x1000,
    }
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
