//! The working save block, and the container that is kept in memory and written whole.

use std::ops::Range;

use crate::layout::global::SAVE_CONTAINER;
use crate::layout::{actor, block, character, save, scratch};
use crate::rooms::ROOMS;
use crate::stats::KEYBLADES;
use crate::{Game, Trap};

const MAGIC: [u8; 4] = *b"KH2J";
const VERSION: u32 = 0x3A;
const CHECKSUM: Range<usize> = 8..12;
const WORLDS: u64 = 19;
const CHARACTERS: u64 = 13;
const PARTY_ROW: [u8; 4] = [0x00, 0x01, 0x02, 0x12];
const SAVE_POINT_DOOR: u8 = 99;
const STANDARD: u8 = 1;

/// A new game's stand-in values.
const HP: u8 = 60;
const MP: u8 = 100;
const LEVEL: u8 = 20;
const DRIVE: [u8; 3] = [0, 3, 5];

const CONTAINER_SIZE: usize = 7_073_032;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";
const CHUNK: usize = 0x58;
const CHUNK_HEADER: &[u8] = b"\x00\x6A\xB0\x00sqEX";
/// The stand-in always saves to directory row 1.
const ROW: usize = 0x1C8;
const ROW_NAME: &[u8] = b"BISLPM-66675FM-00\0";
const ROW_LENGTH: usize = ROW + 0x50;
const SLOT: usize = 0x19690;

/// In the object behind `save_container`.
const FOLDER: u64 = 0x40;
const FOLDER_SIZE: usize = 0x104;
const FILE: u64 = 0x144;
const FILE_NAME: &[u8] = b"KHIIFM_WW.png";

impl Game {
    /// Continues from the container's save if it has a sound one, and otherwise starts a new game.
    pub(crate) fn write_save_block(&self) {
        let object = self.address(scratch::SAVE_CONTAINER);
        let folder = self.options.save_folder.as_os_str().as_encoded_bytes();
        self.set_global(SAVE_CONTAINER, object);
        self.write(object + FOLDER, &folder[..folder.len().min(FOLDER_SIZE - 1)]);
        self.write(object + FILE, FILE_NAME);

        let container = self.container.borrow();
        let slot = container.as_ref().and_then(|container| container.get(SLOT..SLOT + save::SIZE));
        match slot.filter(|slot| slot.starts_with(&MAGIC) && slot[CHECKSUM] == checksum(slot).to_le_bytes()) {
            Some(slot) => self.write(self.address(block::SAVE), slot),
            None => self.write_new_game(),
        }
    }

    fn write_new_game(&self) {
        let block = self.address(block::SAVE);
        self.set(block, save::MAGIC, MAGIC);
        self.set(block, save::VERSION, VERSION);
        self.set(block, save::DIFFICULTY, STANDARD);
        self.set(block, save::DRIVE, DRIVE);
        for room in &ROOMS {
            let saved = Self::saved_programs(room.place[0].into(), room.place[1].into());
            for (index, program) in (0..).zip(room.programs) {
                self.set(block, saved.nth(index), program);
            }
        }
        for world in 0..WORLDS {
            self.set(block, save::PARTY_ROWS.nth(world), PARTY_ROW);
        }
        for record in (0..CHARACTERS).map(|index| self.saved_character(index)) {
            self.set(record, character::HP, HP);
            self.set(record, character::HP_MAX, HP);
            self.set(record, character::MP, MP);
            self.set(record, character::MP_MAX, MP);
            self.set(record, character::LEVEL, LEVEL);
            self.set(record, character::SLOT_COUNTS, [1, 1]);
        }
        self.set(self.saved_character(0), character::WEAPON, KEYBLADES[0]);
    }

    pub(crate) fn save(&self) {
        for member in self.actors().into_iter().filter(|&it| self.kind(it).is_party() && !self.is_clone(it)) {
            self.commit_status(self.get(member, actor::STATUS));
        }
        let block = self.address(block::SAVE);
        let [world, room] = self.room().place;
        self.set(block, save::LOCATION, [world, room, SAVE_POINT_DOOR]);

        let mut container = self.container.take().unwrap_or_else(new_container);
        container.resize(CONTAINER_SIZE, 0);
        put(&mut container, ROW, ROW_NAME);
        put(&mut container, ROW_LENGTH, &(save::SIZE as u32).to_le_bytes());
        let slot = &mut container[SLOT..SLOT + save::SIZE];
        self.read(block, slot);
        let sum = checksum(slot);
        put(slot, CHECKSUM.start, &sum.to_le_bytes());
        self.set(block, save::CHECKSUM, sum);

        if !self.machine.write_save(&container) {
            self.trap(Trap::SaveNotOpened, format_args!("the save file could not be opened for writing"));
        }
        self.container.replace(Some(container));
        self.tally.borrow_mut().saves += 1;
    }
}

fn put(bytes: &mut [u8], at: usize, part: &[u8]) {
    bytes[at..at + part.len()].copy_from_slice(part);
}

fn new_container() -> Vec<u8> {
    let mut container = vec![0; CONTAINER_SIZE];
    put(&mut container, 0, PNG_SIGNATURE);
    put(&mut container, CHUNK, CHUNK_HEADER);
    container
}

fn checksum(block: &[u8]) -> u32 {
    crc(block[..CHECKSUM.start].iter().chain(&block[CHECKSUM.end..]))
}

/// No stock CRC: each table entry takes 255 shifts, not 8.
fn crc<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> u32 {
    const POLYNOMIAL: u32 = 0x04C1_1DB7;
    let table: [u32; 256] = std::array::from_fn(|index| {
        (0..255).fold((index as u32) << 24, |entry, _| (entry << 1) ^ ((entry >> 31) * POLYNOMIAL))
    });
    !bytes.into_iter().fold(u32::MAX, |crc, &byte| table[usize::from((crc >> 24) as u8 ^ byte)] ^ (crc << 8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_checksum_gives_the_published_check_value() {
        assert_eq!(super::crc(b"123456789"), 0x0AB4_92C3);
    }
}
