//! Reads the executable as a tool that knows only the PE format would.

use std::fs;
use std::sync::LazyLock;

use kh2_standin::{CALL_SITES, EXE_NAME, FUNCTIONS};

static EXE: LazyLock<Vec<u8>> = LazyLock::new(kh2_standin_exe::build);

fn word(offset: usize) -> u32 {
    u32::from_le_bytes(EXE[offset..offset + 4].try_into().unwrap())
}

fn nt_header(offset: usize) -> u32 {
    word(word(0x3C) as usize + offset)
}

/// The offset of each section's header.
fn sections() -> impl Iterator<Item = usize> {
    let first = word(0x3C) as usize + 24 + (nt_header(20) & 0xFFFF) as usize;
    (0..nt_header(4) as usize >> 16).map(move |index| first + 40 * index)
}

fn in_file(rva: u32) -> &'static [u8] {
    let holds = |&header: &usize| (word(header + 12)..word(header + 12) + word(header + 16)).contains(&rva);
    let header = sections().find(holds).unwrap_or_else(|| panic!("{rva:#X} is not in the file"));
    &EXE[(word(header + 20) + rva - word(header + 12)) as usize..]
}

#[test]
fn the_header_has_the_published_values() {
    assert_eq!(nt_header(0), u32::from_le_bytes(*b"PE\0\0"));
    assert_eq!(nt_header(8), 0x669E_384A);
    assert_eq!(nt_header(24 + 56), 0x2C2_B000);
    assert_eq!((nt_header(24 + 28), nt_header(24 + 24)), (1, 0x4000_0000), "the preferred base");
    assert_ne!(nt_header(24 + 70) & 0x40, 0, "the base is dynamic");
    assert!(EXE.len() < 6 << 20);
}

#[test]
fn the_sections_are_the_published_ones_and_leave_no_gaps() {
    let published =
        [(".text", 0x1000), (".rdata", 0x57B000), (".data", 0x713000), (".pdata", 0x2B83000), (".reloc", 0x2C17000)];
    assert_eq!(sections().count(), published.len());
    let mut end = 0x1000;
    for (header, (name, rva)) in sections().zip(published) {
        assert!(EXE[header..].starts_with(name.as_bytes()));
        assert_eq!((word(header + 12), end), (rva, rva), "{name}");
        end = (rva + word(header + 8)).next_multiple_of(0x1000);
    }
    assert_eq!(end, 0x2C2_B000);
}

#[test]
fn every_function_has_its_first_bytes_at_its_rva() {
    for function in FUNCTIONS {
        let bytes: Vec<u8> =
            function.first_bytes.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
        assert_eq!(in_file(function.rva)[..bytes.len()], bytes, "{}", function.name);
        assert_ne!(in_file(function.rva)[0], 0xCC, "{}", function.name);
    }
}

#[test]
fn a_call_ends_at_every_call_site() {
    for &site in CALL_SITES {
        let call = iced_x86::Decoder::new(64, in_file(site - 2), 0).decode();
        assert!(call.is_call_near_indirect() && call.len() == 2, "{site:#X}");
    }
}

#[test]
fn install_lays_out_a_game_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [host, game] = ["host.dll", "game"].map(|name| folder.path().join(name));
    fs::write(&host, "host").unwrap();

    assert_eq!(kh2_standin_exe::install(&game, &host, "./mod").unwrap(), game.join(EXE_NAME));
    assert!(fs::read(game.join(EXE_NAME)).unwrap() == *EXE);
    assert_eq!(fs::read(game.join("kh2_standin_host.dll")).unwrap(), b"host");
    assert_eq!(fs::read(game.join("panacea_settings.txt")).unwrap(), b"mod_path=./mod\r\n");
}
