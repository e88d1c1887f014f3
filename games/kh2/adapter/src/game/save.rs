//! A save block. The game plays on one of these, the working save.

use super::build::Symbol;
use super::memory::{Field, Memory, Ptr};

const WORKING: Symbol = Symbol::WorkingSave;

pub(crate) const SIZE: usize = 0x1_0FC0;
/// The game's settings are saved by the same function, in a block of this size.
pub(crate) const SYSTEM_SIZE: usize = 0x400;
const MAGIC: Field<[u8; 4]> = Field::at(0);
/// World, room and door.
pub(crate) const LOCATION: Field<[u8; 3]> = Field::at(0xC);
pub(super) const ROOM_PROGRAMS: u64 = 0x10;
pub(super) const STORY_FLAGS: u64 = 0x1C90;
pub(super) const ROOMS_VISITED: u64 = 0x22F8;
pub(super) const CHESTS: u64 = 0x23AC;
/// In sixtieths of a second.
pub(crate) const PLAY_TIME: Field<u32> = Field::at(0x2444);
pub(super) const CURRENT_FORM: Field<u8> = Field::at(0x3524);
/// A bit for each step of the story that makes enemies stronger. There are 20 steps, so four bytes are inferred.
pub(crate) const BATTLE_LEVEL: Field<u32> = Field::at(0x3724);
pub(crate) const BATTLE_LEVEL_BITS: u32 = (1 << 20) - 1;

/// The offset and size of each range that belongs to the story, and not to the player.
pub(super) const STORY: [(u64, usize); 8] = [
    (ROOM_PROGRAMS, 0x1C80),
    (STORY_FLAGS, 0x260),
    (0x1EF0, 0xE0),
    (ROOMS_VISITED, 0x98),
    (0x2390, 0x1C),
    (CHESTS, 0x34),
    (0x23EC, 0x13),
    (0x3FEC, 0x4C),
];

pub(crate) fn working(memory: Memory) -> Ptr {
    memory.find(WORKING)
}

pub(crate) fn is_this_games(memory: Memory, block: Ptr) -> bool {
    memory.get(block, MAGIC) == *b"KH2J"
}

/// All zero if it cannot be read.
pub(crate) fn copy(memory: Memory, block: Ptr) -> Vec<u8> {
    let mut bytes = vec![0; SIZE];
    memory.read(block, &mut bytes);
    bytes
}

/// Has `change` work on a copy, and writes that back.
pub(crate) fn edit(memory: Memory, block: Ptr, change: impl FnOnce(&mut [u8])) {
    let mut bytes = vec![0; SIZE];
    if memory.read(block, &mut bytes) {
        change(&mut bytes);
        memory.write(block, &bytes);
    }
}
