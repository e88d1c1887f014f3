//! The working save block: a new game, saving and loading.

use std::cell::RefCell;
use std::ops::Range;

use crate::items::KEYBLADES;
use crate::layout::global::SAVE_CONTAINER;
use crate::layout::{actor, block, character, save, scratch};
use crate::map::ROOMS;
use crate::memory::at;
use crate::objects::FORMS;
use crate::{Game, functions, party, stats, story, title, tour};

const MAGIC: [u8; 4] = *b"KH2J";
const VERSION: u32 = 0x3A;
const CHECKSUM: Range<usize> = 8..12;
const PLACE: Range<usize> = 0xC..0xE;
const AUTOSAVE_SLOT: u8 = 99;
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

#[derive(Default)]
pub(crate) struct Saves {
    /// The working save as it was when the room had loaded.
    room_start: RefCell<Vec<u8>>,
    /// The last room that had no mission, and the same for that room.
    last_calm_room: RefCell<Option<([u16; 6], Vec<u8>)>>,
}

impl Saves {
    /// Continues from the container's save if it has a sound one, and otherwise starts a new game.
    pub(crate) fn write_save_block(&self, game: &Game) {
        if game.loader.is_at_title() || !self.load_save(game) {
            self.write_new_game(game);
        }
    }

    /// False if the container has no sound save.
    pub(crate) fn load_save(&self, game: &Game) -> bool {
        let Some(slot) = game.containers.saved_slot(game).filter(|slot| is_sound(slot)) else { return false };
        game.write(game.address(block::SAVE), &slot);
        true
    }

    fn working_save(&self, game: &Game) -> Vec<u8> {
        let mut bytes = vec![0; save::SIZE];
        game.read(game.address(block::SAVE), &mut bytes);
        bytes
    }

    pub(crate) fn note_room_start(&self, game: &Game) {
        let rewinds = game.options.continue_rewinds || game.rooms.current().is_in_chapter();
        self.room_start.replace(if rewinds { self.working_save(game) } else { Vec::new() });
        if game.options.continue_goes_back && !game.missions.is_running() {
            self.last_calm_room.replace(Some((game.loader.now(game), self.working_save(game))));
        }
    }

    /// Where Continue goes, if not to the present room.
    pub(crate) fn earlier_room(&self, game: &Game) -> Option<[u16; 6]> {
        self.last_calm_room.borrow().as_ref().filter(|_| game.missions.is_running()).map(|&(location, _)| location)
    }

    pub(crate) fn rewind_to_earlier_room(&self, game: &Game) {
        if let Some((_, bytes)) = &*self.last_calm_room.borrow() {
            game.write(game.address(block::SAVE), bytes);
        }
    }

    pub(crate) fn rewind_save(&self, game: &Game) {
        game.write(game.address(block::SAVE), &self.room_start.borrow());
    }

    pub(crate) fn count_play_time(&self, game: &Game) {
        let block = game.address(block::SAVE);
        let advance = |time: u32| time.wrapping_add(game.step().round() as u32);
        game.change(block, save::PLAY_TIME, advance);
        let world = u64::from(game.loader.now(game)[0]);
        if world < save::WORLDS {
            game.change(block, save::WORLD_TIMES.nth(world), advance);
        }
    }

    pub(crate) fn start_new_game(&self, game: &Game) {
        if game.loader.is_at_title() {
            game.write(game.address(block::SAVE), &vec![0; save::SIZE]);
            self.write_new_game(game);
            title::request_first_room(game);
        }
    }

    pub(crate) fn autosave(&self, game: &Game) {
        let mut block = self.working_save(game);
        let [world, room] = game.rooms.current().place;
        block[PLACE].copy_from_slice(&[world, room]);
        let sum = checksum(&block);
        block[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
        game.containers.put_in_slot(game, AUTOSAVE_SLOT, &block);
        game.containers.save_flush(game, game.global(SAVE_CONTAINER));
    }

    fn write_new_game(&self, game: &Game) {
        let block = game.address(block::SAVE);
        game.set(block, save::MAGIC, MAGIC);
        game.set(block, save::VERSION, VERSION);
        game.set(block, save::DIFFICULTY, STANDARD);
        game.set(block, save::DRIVE, DRIVE);
        for room in ROOMS.iter() {
            story::set_saved_programs(game, room.place, room.programs);
        }
        for world in 0..save::WORLDS {
            game.set(block, save::PARTY_ROWS.nth(world), PARTY_ROW);
        }
        for (world, row) in tour::PARTY_ROWS {
            party::set_party_row(game, world, row);
        }
        for form in 1..=FORMS.len() as u32 {
            game.set(game.forms.form_record(game, form), at(0), KEYBLADES[1]);
        }
        for record in (0..CHARACTERS).map(|index| stats::saved_character(game, index)) {
            game.set(record, character::HP, HP);
            game.set(record, character::HP_MAX, HP);
            game.set(record, character::MP, MP);
            game.set(record, character::MP_MAX, MP);
            game.set(record, character::LEVEL, LEVEL);
            game.set(record, character::SLOT_COUNTS, [1, 1]);
        }
        game.set(stats::saved_character(game, 0), character::WEAPON, KEYBLADES[0]);
    }

    pub(crate) fn save(&self, game: &Game) {
        for member in game
            .actors
            .list(game)
            .filter(|&it| game.actors.kind(game, it).is_party() && !game.actors.is_clone(game, it))
        {
            stats::commit_status(game, game.get(member, actor::STATUS));
        }
        let block = game.address(block::SAVE);
        let [world, room] = game.rooms.current().place;
        game.set(block, save::LOCATION, [world, room, SAVE_POINT_DOOR]);

        game.set(block, save::CHECKSUM, checksum(&self.working_save(game)));

        let staging = game.address(scratch::SAVE_STAGING);
        for (size, bytes) in [(SYSTEM_DATA, vec![0; save::SIZE]), (save::SIZE as u64, self.working_save(game))] {
            game.write(staging, &bytes);
            game.call(functions::SAVE_PUT, &[0, staging, size]);
            game.call(functions::SAVE_FLUSH, &[game.global(SAVE_CONTAINER)]);
        }
        game.tally.count(|tally| tally.saves += 1);
    }

    /// A stand-in rule for each load, so that a long test does not run out of MP or Drive.
    pub(crate) fn refill_gauges(&self, game: &Game) {
        let sora = stats::saved_character(game, 0);
        game.set(sora, character::MP, game.get(sora, character::MP_MAX));
        let [_, starting_bars, _] = DRIVE;
        game.change(game.address(block::SAVE), save::DRIVE, |[fill, bars, most]| [fill, bars.max(starting_bars), most]);
    }

    pub(crate) fn battle_level(&self, game: &Game) -> u32 {
        game.get(game.address(block::SAVE), save::BATTLE_LEVEL)
    }

    pub(crate) fn set_battle_level(&self, game: &Game, bits: u32) {
        game.set(game.address(block::SAVE), save::BATTLE_LEVEL, bits);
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
