//! What a guest's save would hold if they had never followed anyone.

use crate::game::members::{self, Rows};
use crate::game::memory::Memory;
use crate::game::save;
use crate::game::story::Chapter;
use crate::game::story::Chests;
use crate::place::Place;

#[derive(Clone)]
pub(super) struct Aside {
    pub(super) story: Chapter,
    party_rows: Rows,
    battle_level: u32,
    pub(super) place: Place,
    /// The chests that show as open, and whose items are not this player's. All other bits in the working save are
    /// their own, so if the game takes an item back, its bit goes with it.
    pub(super) borrowed: Chests,
}

impl Aside {
    /// From the working save of a player who is at `place`.
    pub(super) fn take(memory: Memory, place: Place) -> Self {
        let block = save::working(memory);
        Self {
            story: Chapter::read(memory, block),
            party_rows: memory.get(block, members::ROWS),
            battle_level: memory.get(block, save::BATTLE_LEVEL),
            place,
            borrowed: Chests::default(),
        }
    }

    /// Makes `block` the player's own again, but for its checksum.
    pub(super) fn restore(&self, block: &mut [u8]) {
        let received = Chests::of_block(block).without(self.borrowed);
        self.story.write(block, received);
        members::ROWS.write(block, self.party_rows);
        save::BATTLE_LEVEL.write(block, self.battle_level);
        save::LOCATION.write(block, self.place.spot());
    }

    /// A host's story can be the same as the player's own.
    pub(super) fn differs_from(&self, block: &[u8]) -> bool {
        let mut own = block.to_vec();
        self.restore(&mut own);
        own != block
    }
}
