//! The list of loaded files. The game moves and frees them with no care for the actors that point into them.

use super::build::Symbol;
use super::memory::{Field, Global, Handle, Memory, Ptr, text};

const FIRST: Global<Ptr> = Global::at(Symbol::FirstFile);
const MAX_FILES: usize = 2048;
const ROOM_READY: Global<u8> = Global::at(Symbol::RoomReady);
const READ_UNDER_WAY: Global<u64> = Global::at(Symbol::ReadUnderWay);

const STATE: Field<u8> = Field::at(1);
const LOADED: u8 = 3;
const NAME_BYTES: usize = 0x40;
const NAME: Field<[u8; NAME_BYTES]> = Field::at(4);
const FLAGS: Field<u8> = Field::at(0x44);
const TO_BE_DROPPED: u8 = 2;
const GROUP: Field<i32> = Field::at(0x48);
const SIZE: Field<u32> = Field::at(0x50);
const NEW_PLACE: Field<Ptr> = Field::at(0x58);
const OLD_PLACE: Field<Ptr> = Field::at(0x60);
const NEXT: Field<Handle> = Field::at(0x70);

/// A file in this group or above goes when the files are next placed.
const FIRST_PASSING_GROUP: i32 = 10_000;
/// The local player's Keyblade. The menu frees it before it asks for another.
pub(crate) const KEYBLADE_GROUP: i32 = 2301;
/// Free for our own use. Every Drive lays it out again.
pub(crate) const SPARE_GROUP: i32 = 5099;
/// The group of the room's own party, for `RequestObject`.
pub(crate) const ANY_GROUP: i32 = -1;
/// The kind with which the loader asks for the first party member.
pub(crate) const MEMBER_KIND: i32 = 5;
/// Of `MissingFiles`, the bits that an object can do without.
pub(crate) const OPTIONAL_FILES: u32 = 0xC;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct File(Ptr);

impl File {
    pub(crate) fn all(memory: Memory) -> impl Iterator<Item = Self> {
        memory.list(memory.global(FIRST), NEXT).take(MAX_FILES).map(Self)
    }

    /// One that can be used.
    pub(crate) fn loaded(memory: Memory, name: &str) -> Option<Self> {
        Self::all(memory).find(|file| {
            file.is_in_place(memory) && !file.is_to_be_dropped(memory) && text(&memory.get(file.0, NAME)) == name
        })
    }

    /// A file's name, as a function has returned it.
    pub(crate) fn name_at(memory: Memory, name: Ptr) -> String {
        let byte = |offset| memory.get(name, Field::<u8>::at(offset));
        text(&Vec::from_iter((0..NAME_BYTES as u64).map(byte).take_while(|&byte| byte != 0)))
    }

    pub(crate) fn group(self, memory: Memory) -> i32 {
        memory.get(self.0, GROUP)
    }

    pub(crate) fn is_to_be_dropped(self, memory: Memory) -> bool {
        self.group(memory) >= FIRST_PASSING_GROUP || memory.get(self.0, FLAGS) & TO_BE_DROPPED != 0
    }

    /// Between the placing of the files and their move.
    pub(crate) fn is_about_to_move(self, memory: Memory) -> bool {
        let old = memory.get(self.0, OLD_PLACE);
        !old.is_null() && old != memory.get(self.0, NEW_PLACE)
    }

    /// Where `pointer` will be once the file has moved, if it points into this file.
    pub(super) fn follow(self, memory: Memory, pointer: Ptr) -> Option<Ptr> {
        let new = memory.get(self.0, NEW_PLACE);
        let old = memory.get(self.0, OLD_PLACE);
        let start = if old.is_null() { new } else { old };
        let offset = pointer.offset_in(start, memory.get(self.0, SIZE).into())?;
        (!start.is_null()).then(|| new.plus(offset))
    }

    fn is_in_place(self, memory: Memory) -> bool {
        memory.get(self.0, STATE) == LOADED && !self.is_about_to_move(memory)
    }
}

/// With `LoaderBusy`, all that must hold before a file is requested.
pub(crate) fn are_settled(memory: Memory) -> bool {
    memory.global(ROOM_READY) != 0
        && memory.global(READ_UNDER_WAY) == 0
        && File::all(memory).all(|file| file.group(memory) >= FIRST_PASSING_GROUP || file.is_in_place(memory))
}
