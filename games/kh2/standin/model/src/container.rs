//! Save containers: each is read whole when it is opened, kept in memory, and written whole.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crate::layout::global::{SAVE_CONTAINER, SAVE_SLOT_SIZE, SAVE_SLOTS};
use crate::layout::{save, scratch};
use crate::memory::{Field, at};
use crate::saves::is_sound;
use crate::{Game, Trap};

const FILE_SIZE: usize = 7_073_032;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";
const CHUNK: usize = 0x58;
const CHUNK_HEADER: &[u8] = b"\x00\x6A\xB0\x00sqEX";
/// Row 0 of the directory is the system's, and is left empty here.
const SAVE_ROWS: std::ops::Range<usize> = 1..100;
const DIRECTORY: usize = 0x70;
const ROW_SIZE: usize = 0x158;
/// In a row, after its name.
const ROW_LENGTH: usize = 0x50;
const FIRST_BLOCK: usize = 0x86D0;
/// The size of a slot, and how many there are.
const SHAPE: [i32; 2] = [save::SIZE as i32, 100];

// In the object behind `save_container`.
const OBJECT_SIZE: u64 = 0x178;
const DATA: Field<u64> = at(0x10);
const STATUS: Field<i32> = at(0x3C);
const MISSING: i32 = -1;
const FOLDER: u64 = 0x40;
const FOLDER_SIZE: usize = 0x104;
const FILE: u64 = 0x144;
const FILE_NAME: &[u8] = b"KHIIFM_WW.png";

#[derive(Default)]
pub(crate) struct Containers {
    /// By their objects' addresses. One with no file is empty.
    open: RefCell<BTreeMap<u64, Vec<u8>>>,
    /// What `save_container` held in the last frame.
    current: Cell<u64>,
    /// The last block that `game_new` gave.
    newest: RefCell<std::ops::Range<u64>>,
    /// Where the cursor is in the save and load lists, if it has left slot 1.
    slot: Cell<Option<u8>>,
}

impl Containers {
    pub(crate) fn open_first_container(&self, game: &Game) {
        let object = game.address(scratch::SAVE_CONTAINER);
        game.set_global(SAVE_SLOT_SIZE, SHAPE[0]);
        game.set_global(SAVE_SLOTS, SHAPE[1]);
        game.set_global(SAVE_CONTAINER, object);
        self.read_container(game, object);
        self.current.set(object);
    }

    pub(crate) fn game_new(&self, game: &Game, size: u64) -> u64 {
        let mut newest = self.newest.borrow_mut();
        let start = newest.end.max(game.address(scratch::HEAP)).next_multiple_of(16);
        *newest = start..start + size;
        start
    }

    /// The stand-in knows only the game's own file, which a null name stands for.
    pub(crate) fn save_open(&self, game: &Game, object: u64, shape: [i32; 2], name: u64) -> u64 {
        if *self.newest.borrow() != (object..object + OBJECT_SIZE) || shape != SHAPE || name != 0 {
            game.trap(Trap::Fault, format_args!("save_open was given {object:#x}, {shape:?} and {name:#x}"));
        }
        self.read_container(game, object);
        object
    }

    fn read_container(&self, game: &Game, object: u64) {
        let bytes = game.machine.read_save().filter(|bytes| bytes.len() == FILE_SIZE);
        let folder = game.options.save_folder.as_os_str().as_encoded_bytes();
        game.write(object + FOLDER, &folder[..folder.len().min(FOLDER_SIZE - 1)]);
        game.write(object + FILE, FILE_NAME);
        game.set(object, STATUS, if bytes.is_some() { 0 } else { MISSING });
        // The data itself is not in the image.
        game.set(object, DATA, if bytes.is_some() { object } else { 0 });
        self.open.borrow_mut().insert(object, bytes.unwrap_or_default());
    }

    pub(crate) fn check(&self, game: &Game) {
        let object = game.global(SAVE_CONTAINER);
        let swapped = self.current.replace(object) != object;
        if swapped && (!game.loader.is_at_title() || game.menus.is_open(game)) {
            game.trap(Trap::ContainerSwappedInPlay, format_args!("the container became {object:#x}"));
        }
    }

    fn with_container<T>(&self, game: &Game, object: u64, work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = self.open.borrow_mut().get_mut(&object).map(work);
        result.unwrap_or_else(|| game.trap(Trap::StalePointer, format_args!("{object:#x} is no open container")))
    }

    pub(crate) fn choose_slot(&self, slot: u8) {
        self.slot.set(Some(slot));
    }

    fn chosen_slot(&self) -> u8 {
        self.slot.get().unwrap_or(1)
    }

    pub(crate) fn saved_slot(&self, game: &Game) -> Option<Vec<u8>> {
        let name = row_name(self.chosen_slot());
        self.with_container(game, game.global(SAVE_CONTAINER), |bytes| {
            let row = rows_named(bytes, &name).next()?;
            Some(bytes[FIRST_BLOCK + row * save::SIZE..][..save::SIZE].to_vec())
        })
    }

    /// Of the two pieces of a save, only the save block is kept.
    pub(crate) fn save_put(&self, game: &Game, data: u64, size: u32) {
        let mut piece = vec![0; size as usize];
        game.read(data, &mut piece);
        let is_block = piece.len() == save::SIZE;
        if is_block && !is_sound(&piece) {
            game.trap(Trap::SaveChecksum, format_args!("a save was stored that would not load"));
        }
        if is_block {
            self.put_in_slot(game, self.chosen_slot(), &piece);
        } else {
            self.with_container(game, game.global(SAVE_CONTAINER), write_header);
        }
    }

    /// A new slot takes the first free row.
    pub(crate) fn put_in_slot(&self, game: &Game, slot: u8, block: &[u8]) {
        let object = game.global(SAVE_CONTAINER);
        let name = row_name(slot);
        let took_the_last = self.with_container(game, object, |bytes| {
            write_header(bytes);
            let used = rows_named(bytes, &name).next();
            let free: Vec<_> = rows_named(bytes, &[0]).collect();
            let row = used.unwrap_or_else(|| free[0]);
            let entry = DIRECTORY + row * ROW_SIZE;
            put(bytes, entry, &name);
            put(bytes, entry + ROW_LENGTH, &(block.len() as u32).to_le_bytes());
            put(bytes, FIRST_BLOCK + row * save::SIZE, block);
            used.is_none() && free.len() == 1
        });
        if took_the_last && object != game.address(scratch::SAVE_CONTAINER) {
            game.trap(Trap::LastEmptySlot, format_args!("slot {slot} was the last empty one"));
        }
    }

    pub(crate) fn save_flush(&self, game: &Game, object: u64) {
        if !self.with_container(game, object, |bytes| game.machine.write_save(bytes)) {
            game.trap(Trap::SaveNotOpened, format_args!("the save file could not be opened for writing"));
        }
    }
}

fn row_name(slot: u8) -> Vec<u8> {
    format!("BISLPM-66675FM-{:02}\0", slot - 1).into_bytes()
}

fn rows_named(container: &[u8], name: &[u8]) -> impl Iterator<Item = usize> {
    SAVE_ROWS.filter(move |row| container.get(DIRECTORY + row * ROW_SIZE..).is_some_and(|it| it.starts_with(name)))
}

fn write_header(container: &mut Vec<u8>) {
    container.resize(FILE_SIZE, 0);
    put(container, 0, PNG_SIGNATURE);
    put(container, CHUNK, CHUNK_HEADER);
}

fn put(container: &mut [u8], at: usize, part: &[u8]) {
    container[at..at + part.len()].copy_from_slice(part);
}
