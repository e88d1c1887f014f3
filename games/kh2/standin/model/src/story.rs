//! Story flags, and the scripts by which they rewrite rooms' programs. The flags and scripts are stand-in values.

use crate::layout::{block, save};
use crate::load::Loader;
use crate::map::{CHAPEL, GALLERY, Place, THRONE};
use crate::memory::Field;
use crate::{Game, chapter};

pub(crate) const THRONE_SEEN: u16 = 0x1401;
pub(crate) const CHAPEL_SEEN: u16 = 0x1402;

/// A flag, a room, and the programs that the flag gives it.
const SCRIPTS: [(u16, Place, [u16; 3]); 3] =
    [(THRONE_SEEN, THRONE, [0, 0, 0]), (CHAPEL_SEEN, CHAPEL, [0, 0, 0]), (CHAPEL_SEEN, GALLERY, [1, 1, 0])];
const BITS_PER_WORLD: u16 = 0x100;

/// Its place among all the flags' bits.
fn bit_of(flag: u16) -> u16 {
    (flag >> 10) * BITS_PER_WORLD + (flag & 0x3FF)
}

pub(crate) fn saved_bit(game: &Game, bits: Field<u8>, bit: u16) -> bool {
    game.get(game.address(block::SAVE), bits.nth((bit / 8).into())) >> (bit % 8) & 1 == 1
}

pub(crate) fn set_saved_bit(game: &Game, bits: Field<u8>, bit: u16) {
    game.change(game.address(block::SAVE), bits.nth((bit / 8).into()), |byte| byte | 1 << (bit % 8));
}

pub(crate) fn set_saved_programs(game: &Game, [world, room]: Place, programs: [u16; 3]) {
    for (index, program) in (0..).zip(programs) {
        game.set(game.address(block::SAVE), Loader::saved_programs(world.into(), room.into()).nth(index), program);
    }
}

pub(crate) fn story_flags(game: &Game) -> Vec<u16> {
    [THRONE_SEEN, CHAPEL_SEEN]
        .into_iter()
        .chain(chapter::FLAGS)
        .filter(|&flag| saved_bit(game, save::STORY_FLAGS, bit_of(flag)))
        .collect()
}

pub(crate) fn set_story_flag(game: &Game, flag: u16) {
    set_saved_bit(game, save::STORY_FLAGS, bit_of(flag));
    for (_, place, programs) in SCRIPTS.into_iter().filter(|&(it, ..)| it == flag) {
        set_saved_programs(game, place, programs);
    }
    for room in chapter::ROOMS.iter().filter(|room| room.settings.is_some_and(|settings| settings.flag == flag)) {
        set_saved_programs(game, room.place, [0; 3]);
    }
    game.steam.award_achievements(game);
}
