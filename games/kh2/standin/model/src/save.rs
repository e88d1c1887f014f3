//! The working save block: a new game, saving and loading.

use std::ops::Range;

use crate::layout::global::SAVE_CONTAINER;
use crate::layout::{actor, block, character, save, scratch};
use crate::map::ROOMS;
use crate::stats::KEYBLADES;
use crate::{Game, functions};

const MAGIC: [u8; 4] = *b"KH2J";
const VERSION: u32 = 0x3A;
const CHECKSUM: Range<usize> = 8..12;
const PLACE: Range<usize> = 0xC..0xE;
const AUTOSAVE_SLOT: u8 = 99;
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

/// What a save stores before its block.
const SYSTEM_DATA: u64 = 0x400;

impl Game {
    /// Continues from the container's save if it has a sound one, and otherwise starts a new game.
    pub(crate) fn write_save_block(&self) {
        if self.is_at_title() || !self.load_save() {
            self.write_new_game();
        }
    }

    /// False if the container has no sound save.
    pub(crate) fn load_save(&self) -> bool {
        let slot = self.saved_slot().filter(|slot| is_sound(slot));
        slot.inspect(|slot| self.write(self.address(block::SAVE), slot)).is_some()
    }

    fn working_save(&self) -> Vec<u8> {
        let mut bytes = vec![0; save::SIZE];
        self.read(self.address(block::SAVE), &mut bytes);
        bytes
    }

    pub(crate) fn note_room_start(&self) {
        if self.options.continue_rewinds {
            self.room_start.replace(self.working_save());
        }
    }

    pub(crate) fn rewind_save(&self) {
        self.write(self.address(block::SAVE), &self.room_start.borrow());
    }

    pub(crate) fn count_play_time(&self) {
        let block = self.address(block::SAVE);
        let advance = |time: u32| time.wrapping_add(self.step().round() as u32);
        self.change(block, save::PLAY_TIME, advance);
        let world = u64::from(self.now()[0]);
        if world < WORLDS {
            self.change(block, save::WORLD_TIMES.nth(world), advance);
        }
    }

    pub(crate) fn start_new_game(&self) {
        if self.is_at_title() {
            self.write(self.address(block::SAVE), &vec![0; save::SIZE]);
            self.write_new_game();
            self.request_first_room();
        }
    }

    pub(crate) fn autosave(&self) {
        let mut block = self.working_save();
        let [world, room] = self.room().place;
        block[PLACE].copy_from_slice(&[world, room]);
        let sum = checksum(&block);
        block[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
        self.put_in_slot(AUTOSAVE_SLOT, &block);
        self.save_flush(self.global(SAVE_CONTAINER));
    }

    fn write_new_game(&self) {
        let block = self.address(block::SAVE);
        self.set(block, save::MAGIC, MAGIC);
        self.set(block, save::VERSION, VERSION);
        self.set(block, save::DIFFICULTY, STANDARD);
        self.set(block, save::DRIVE, DRIVE);
        for room in ROOMS.iter() {
            self.set_saved_programs(room.place, room.programs);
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

        self.set(block, save::CHECKSUM, checksum(&self.working_save()));

        let staging = self.address(scratch::SAVE_STAGING);
        for (size, bytes) in [(SYSTEM_DATA, vec![0; save::SIZE]), (save::SIZE as u64, self.working_save())] {
            self.write(staging, &bytes);
            self.call(functions::SAVE_PUT, &[0, staging, size]);
            self.call(functions::SAVE_FLUSH, &[self.global(SAVE_CONTAINER)]);
        }
        self.tally.borrow_mut().saves += 1;
    }
}

pub(crate) fn is_sound(block: &[u8]) -> bool {
    block.starts_with(&MAGIC) && block[CHECKSUM] == checksum(block).to_le_bytes()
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
