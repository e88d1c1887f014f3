//! Save containers, and the files that an evening in a party leaves.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use kh2_adapter::SaveGuard;
use kh2_files::SaveStore;

use super::deck::{Deck, write};

pub(super) const FIRST_SAVE: usize = 0x1_9690;

/// One save, in the Garden of Assemblage.
pub(super) fn container(level: u8) -> Vec<u8> {
    let mut block = vec![0; 69_568];
    block[..8].copy_from_slice(b"KH2J\x3A\0\0\0");
    block[0xC] = 4;
    block[0xD] = 26;
    block[0x24FF] = level;
    let shift = |value: u32, _| (value << 1) ^ ((value >> 31) * 0x04C1_1DB7);
    let table: Vec<_> = (0..256).map(|index| (0..255).fold(index << 24, shift)).collect();
    let step = |sum: u32, &byte: &u8| table[usize::from((sum >> 24) as u8 ^ byte)] ^ (sum << 8);
    let sum = !block[..8].iter().chain(&block[12..]).fold(u32::MAX, step);
    block[8..12].copy_from_slice(&sum.to_le_bytes());

    let mut bytes = vec![0; 7_073_032];
    for (at, part) in
        [(0, &b"\x89PNG\r\n\x1a\n"[..]), (0x5C, b"sqEX"), (0x1C8, b"BISLPM-66675FM-00"), (FIRST_SAVE, &block)]
    {
        bytes[at..][..part.len()].copy_from_slice(part);
    }
    bytes
}

/// Saved at noon on that day of January 1970.
pub(super) fn save(path: &Path, level: u8, day: u64) {
    write(path, container(level));
    set_day(path, day);
}

fn set_day(path: &Path, day: u64) {
    let time = SystemTime::UNIX_EPOCH + Duration::from_hours(day * 24 - 12);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

pub(super) fn level(path: &Path) -> u8 {
    fs::read(path).unwrap()[FIRST_SAVE + 0x24FF]
}

impl Deck {
    pub(super) fn solo(&self, account: &str) -> PathBuf {
        self.documents().join(format!("My Games/KINGDOM HEARTS HD 1.5+2.5 ReMIX/Steam/{account}/KHIIFM_WW.png"))
    }

    /// Saves through the DLL's own guard, and returns the co-op copy.
    pub(super) fn play_coop(&self, account: &str, level: u8, day: u64) -> PathBuf {
        let guard = SaveGuard::new(&self.data(), Some(self.documents()));
        guard.arm().unwrap();
        guard.start_over();
        write(guard.redirect(&self.solo(account)).unwrap(), container(level));
        guard.collect(&|_| false);
        let copy = SaveStore::new(&self.data()).copy_of(&self.solo(account));
        set_day(&copy, day);
        copy
    }
}
