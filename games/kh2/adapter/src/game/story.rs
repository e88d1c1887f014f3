//! The part of a save block that is its story.

use std::ops::RangeInclusive;
use std::sync::Arc;

use coop_client::ChestId;

use super::memory::{Field, Memory, Ptr};
use super::save::{CHESTS, ROOM_PROGRAMS, ROOMS_VISITED, STORY, STORY_FLAGS};
use crate::place::Place;

const FLAG_BYTES_PER_WORLD: usize = 0x20;
const CHEST_BYTES: usize = 0x34;
/// The bits on either side are other state.
const CHEST_BITS: RangeInclusive<u16> = 1..=411;
const CHEST_FIELD: Field<[u8; CHEST_BYTES]> = Field::at(CHESTS);

/// The story's ranges, one after another.
#[derive(Clone)]
pub(crate) struct Chapter(Arc<[u8]>);

impl Chapter {
    pub(crate) fn read(memory: Memory, block: Ptr) -> Self {
        let mut bytes = Vec::new();
        Self::read_into(memory, block, &mut bytes);
        Self(bytes.into())
    }

    pub(crate) fn of_block(block: &[u8]) -> Self {
        let mut bytes = Vec::new();
        for (offset, size) in STORY {
            match offset {
                CHESTS => bytes.extend(Chests::of_block(block).0),
                _ => bytes.extend(&block[offset as usize..][..size]),
            }
        }
        Self(bytes.into())
    }

    /// Replaces what `bytes` holds.
    pub(crate) fn read_into(memory: Memory, block: Ptr, bytes: &mut Vec<u8>) {
        bytes.clear();
        for (offset, size) in STORY {
            let start = bytes.len();
            bytes.resize(start + size, 0);
            match offset {
                CHESTS => bytes[start..].copy_from_slice(&Chests::read(memory, block).0),
                _ => drop(memory.read(block.plus(offset), &mut bytes[start..])),
            }
        }
    }

    /// `None` unless it is exactly as long as one.
    pub(crate) fn from_bytes(bytes: &Arc<[u8]>) -> Option<Self> {
        (bytes.len() == STORY.iter().map(|(_, size)| size).sum::<usize>()).then(|| Self(bytes.clone()))
    }

    pub(crate) fn into_bytes(self) -> Arc<[u8]> {
        self.0
    }

    /// With `chests` in place of its own.
    pub(crate) fn write(&self, block: &mut [u8], chests: Chests) {
        for (offset, bytes) in self.ranges().filter(|&(offset, _)| offset != CHESTS) {
            block[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        let other_state = Chests(CHEST_FIELD.read(block)).without(Chests::ALL);
        CHEST_FIELD.write(block, other_state.with(chests).0);
    }

    pub(crate) fn chests(&self) -> Chests {
        Chests::masked(self.range(CHESTS).try_into().unwrap_or(Chests::NONE.0))
    }

    pub(crate) fn flags(&self) -> &[u8] {
        self.range(STORY_FLAGS)
    }

    /// How many of `world`'s flags are set. Its story is one line, so this tells how far along it is.
    pub(crate) fn progress_in(&self, world: u8) -> u16 {
        count_flags(self.flags().chunks(FLAG_BYTES_PER_WORLD).nth(world.into()).unwrap_or_default())
    }

    /// The same story, with every chest shut.
    pub(crate) fn without_chests(&self) -> Self {
        let range = |(offset, bytes)| if offset == CHESTS { &Chests::NONE.0[..] } else { bytes };
        Self(self.ranges().flat_map(range).copied().collect())
    }

    pub(crate) fn has_visited(&self, place: Place) -> bool {
        let (world, room, _) = place.numbers();
        let byte = self.range(ROOMS_VISITED).get(8 * usize::from(world) + usize::from(room / 8));
        byte.is_some_and(|byte| byte >> (room % 8) & 1 == 1)
    }

    /// What a door into `place`'s room loads.
    pub(crate) fn programs(&self, place: Place) -> Option<[u16; 3]> {
        let (world, room, _) = place.numbers();
        let &[a, b, c, d, e, f] =
            self.range(ROOM_PROGRAMS).get(0x180 * usize::from(world) + 6 * usize::from(room)..)?.first_chunk()?;
        Some([[a, b], [c, d], [e, f]].map(u16::from_le_bytes))
    }

    fn ranges(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let mut rest = &self.0[..];
        STORY.into_iter().map_while(move |(offset, size)| Some((offset, rest.split_off(..size)?)))
    }

    fn range(&self, offset: u64) -> &[u8] {
        self.ranges().find(|&(it, _)| it == offset).map_or(&[], |(_, bytes)| bytes)
    }
}

/// [`Chapter::progress_in`] for the working save.
pub(crate) fn progress_now(memory: Memory, world: u8) -> u16 {
    let flags = Field::<[u8; FLAG_BYTES_PER_WORLD]>::at(STORY_FLAGS + FLAG_BYTES_PER_WORLD as u64 * u64::from(world));
    count_flags(&memory.get(super::save::working(memory), flags))
}

fn count_flags(bytes: &[u8]) -> u16 {
    bytes.iter().map(|byte| byte.count_ones() as u16).sum()
}

/// A set of chests, as a save has it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Chests([u8; CHEST_BYTES]);

impl Chests {
    const NONE: Self = Self([0; CHEST_BYTES]);
    const ALL: Self = {
        let mut bytes = [0xFF; CHEST_BYTES];
        bytes[0] = 0xFE;
        bytes[CHEST_BYTES - 1] = 0x0F;
        Self(bytes)
    };

    pub(crate) fn read(memory: Memory, block: Ptr) -> Self {
        Self::masked(memory.get(block, CHEST_FIELD))
    }

    pub(crate) fn of_block(block: &[u8]) -> Self {
        Self::masked(CHEST_FIELD.read(block))
    }

    /// Ids that are no chest's are left out.
    pub(crate) fn of(chests: impl IntoIterator<Item = ChestId>) -> Self {
        let mut set = Self::NONE;
        for ChestId(bit) in chests.into_iter().filter(|it| CHEST_BITS.contains(&it.0)) {
            set.0[usize::from(bit / 8)] |= 1 << (bit % 8);
        }
        set
    }

    pub(crate) fn can_hold(chest: ChestId) -> bool {
        Self::ALL.has(chest)
    }

    pub(crate) fn has(self, ChestId(bit): ChestId) -> bool {
        self.0.get(usize::from(bit / 8)).is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }

    fn masked(bytes: [u8; CHEST_BYTES]) -> Self {
        Self(std::array::from_fn(|index| bytes[index] & Self::ALL.0[index]))
    }
}

impl Default for Chests {
    fn default() -> Self {
        Self::NONE
    }
}
