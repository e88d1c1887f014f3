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
/// The stand-in always saves to directory row 1.
const ROW: usize = 0x1C8;
const ROW_NAME: &[u8] = b"BISLPM-66675FM-00\0";
const ROW_LENGTH: usize = ROW + 0x50;
const SLOT: usize = 0x19690;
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

    pub(crate) fn saved_slot(&self) -> Option<Vec<u8>> {
        self.with_container(self.global(SAVE_CONTAINER), |bytes| Some(bytes.get(SLOT..SLOT + save::SIZE)?.to_vec()))
    }

    /// Of the two pieces of a save, only the save block is kept.
    pub(crate) fn save_put(&self, data: u64, size: u32) {
        let mut piece = vec![0; size as usize];
        self.read(data, &mut piece);
        let is_block = piece.len() == save::SIZE;
        if is_block && !is_sound(&piece) {
            self.trap(Trap::SaveChecksum, format_args!("a save was stored that would not load"));
        }
        self.with_container(self.global(SAVE_CONTAINER), |bytes| {
            bytes.resize(FILE_SIZE, 0);
            let mut put = |at: usize, part: &[u8]| bytes[at..at + part.len()].copy_from_slice(part);
            put(0, PNG_SIGNATURE);
            put(CHUNK, CHUNK_HEADER);
            if is_block {
                put(ROW, ROW_NAME);
                put(ROW_LENGTH, &size.to_le_bytes());
                put(SLOT, &piece);
            }
        });
    }

    pub(crate) fn save_flush(&self, object: u64) {
        if !self.with_container(object, |bytes| self.machine.write_save(bytes)) {
            self.trap(Trap::SaveNotOpened, format_args!("the save file could not be opened for writing"));
        }
    }
}
