//! Save containers: each is read whole when it is opened, kept in memory, and written whole.

use std::collections::BTreeMap;

use crate::layout::global::{SAVE_CONTAINER, SAVE_SLOT_SIZE, SAVE_SLOTS};
use crate::layout::{save, scratch};
use crate::memory::{Field, at};
use crate::save::is_sound;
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
    open: BTreeMap<u64, Vec<u8>>,
    /// What `save_container` held in the last frame.
    current: u64,
    /// The last block that `game_new` gave.
    newest: std::ops::Range<u64>,
    /// Where the cursor is in the save and load lists, if it has left slot 1.
    slot: Option<u8>,
}

impl Game {
    pub(crate) fn open_first_container(&self) {
        let object = self.address(scratch::SAVE_CONTAINER);
        self.set_global(SAVE_SLOT_SIZE, SHAPE[0]);
        self.set_global(SAVE_SLOTS, SHAPE[1]);
        self.set_global(SAVE_CONTAINER, object);
        self.read_container(object);
        self.containers.borrow_mut().current = object;
    }

    pub(crate) fn game_new(&self, size: u64) -> u64 {
        let newest = &mut self.containers.borrow_mut().newest;
        let start = newest.end.max(self.address(scratch::HEAP)).next_multiple_of(16);
        *newest = start..start + size;
        start
    }

    /// The stand-in knows only the game's own file, which a null name stands for.
    pub(crate) fn save_open(&self, object: u64, shape: [i32; 2], name: u64) -> u64 {
        if self.containers.borrow().newest != (object..object + OBJECT_SIZE) || shape != SHAPE || name != 0 {
            self.trap(Trap::Fault, format_args!("save_open was given {object:#x}, {shape:?} and {name:#x}"));
        }
        self.read_container(object);
        object
    }

    fn read_container(&self, object: u64) {
        let bytes = self.machine.read_save().filter(|bytes| bytes.len() == FILE_SIZE);
        let folder = self.options.save_folder.as_os_str().as_encoded_bytes();
        self.write(object + FOLDER, &folder[..folder.len().min(FOLDER_SIZE - 1)]);
        self.write(object + FILE, FILE_NAME);
        self.set(object, STATUS, if bytes.is_some() { 0 } else { MISSING });
        // The data itself is not in the image.
        self.set(object, DATA, if bytes.is_some() { object } else { 0 });
        self.containers.borrow_mut().open.insert(object, bytes.unwrap_or_default());
    }

    pub(crate) fn check_container(&self) {
        let object = self.global(SAVE_CONTAINER);
        let swapped = std::mem::replace(&mut self.containers.borrow_mut().current, object) != object;
        if swapped && (!self.is_at_title() || self.menu_is_open()) {
            self.trap(Trap::ContainerSwappedInPlay, format_args!("the container became {object:#x}"));
        }
    }

    fn with_container<T>(&self, object: u64, work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = self.containers.borrow_mut().open.get_mut(&object).map(work);
        result.unwrap_or_else(|| self.trap(Trap::StalePointer, format_args!("{object:#x} is no open container")))
    }

    pub(crate) fn choose_slot(&self, slot: u8) {
        self.containers.borrow_mut().slot = Some(slot);
    }

    fn chosen_slot(&self) -> u8 {
        self.containers.borrow().slot.unwrap_or(1)
    }

    pub(crate) fn saved_slot(&self) -> Option<Vec<u8>> {
        let name = row_name(self.chosen_slot());
        self.with_container(self.global(SAVE_CONTAINER), |bytes| {
            let row = rows_named(bytes, &name).next()?;
            Some(bytes[FIRST_BLOCK + row * save::SIZE..][..save::SIZE].to_vec())
        })
    }

    /// Of the two pieces of a save, only the save block is kept.
    pub(crate) fn save_put(&self, data: u64, size: u32) {
        let mut piece = vec![0; size as usize];
        self.read(data, &mut piece);
        let is_block = piece.len() == save::SIZE;
        if is_block && !is_sound(&piece) {
            self.trap(Trap::SaveChecksum, format_args!("a save was stored that would not load"));
        }
        if is_block {
            self.put_in_slot(self.chosen_slot(), &piece);
        } else {
            self.with_container(self.global(SAVE_CONTAINER), write_header);
        }
    }

    /// A new slot takes the first free row.
    pub(crate) fn put_in_slot(&self, slot: u8, block: &[u8]) {
        let object = self.global(SAVE_CONTAINER);
        let name = row_name(slot);
        let took_the_last = self.with_container(object, |bytes| {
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
        if took_the_last && object != self.address(scratch::SAVE_CONTAINER) {
            self.trap(Trap::LastEmptySlot, format_args!("slot {slot} was the last empty one"));
        }
    }

    pub(crate) fn save_flush(&self, object: u64) {
        if !self.with_container(object, |bytes| self.machine.write_save(bytes)) {
            self.trap(Trap::SaveNotOpened, format_args!("the save file could not be opened for writing"));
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
