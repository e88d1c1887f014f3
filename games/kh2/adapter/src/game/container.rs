//! The game's copy of its save file.

use std::path::{Path, PathBuf};

use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Memory, Ptr, text};

const CURRENT: Global<Ptr> = Global::at(Symbol::SaveContainer);
pub(crate) const SLOT_SIZE: Global<u32> = Global::at(Symbol::SaveSlotSize);
pub(crate) const SLOTS: Global<u32> = Global::at(Symbol::SaveSlots);

pub(crate) const SIZE: u64 = 0x178;
/// It depends on the account.
const KEY_CHECK: Field<[u8; 16]> = Field::at(0);
const DATA: Field<Ptr> = Field::at(0x10);
const ERROR: Field<i32> = Field::at(0x3C);
/// These two are in the system's code page.
const FOLDER: Field<[u8; 0x104]> = Field::at(0x40);
const FILE_NAME: Field<[u8; 0x20]> = Field::at(0x144);

pointer_type!(Container);

impl Container {
    pub(crate) fn current(memory: Memory) -> Option<Self> {
        // It is on the system's heap, and never freed.
        let container = Ptr::vouched(memory.global(CURRENT).address());
        (!container.is_null()).then_some(Self(container))
    }

    pub(crate) fn make_current(self, memory: Memory) {
        memory.set_global(CURRENT, self.0);
    }

    /// Outside ASCII only its last two parts can be relied on.
    pub(crate) fn path(self, memory: Memory) -> Option<PathBuf> {
        let folder = text(&memory.get(self.0, FOLDER));
        (!folder.is_empty()).then(|| Path::new(&folder).join(text(&memory.get(self.0, FILE_NAME))))
    }

    /// Whether it has been read whole, and is of the same account as `other`.
    pub(crate) fn can_replace(self, memory: Memory, other: Self) -> bool {
        memory.get(self.0, ERROR) == 0
            && !memory.get(self.0, DATA).is_null()
            && memory.get(self.0, KEY_CHECK) == memory.get(other.0, KEY_CHECK)
    }
}
