//! The game's saving and loading: which save is in memory, what is on disk, and keeping another's story out of it.

use super::Hook;
use crate::game::layout::save;
use crate::game::memory::{Memory, Ptr};
use crate::game::story::Chests;
use crate::game::table::SOFT_RESET;
use crate::kh2::State;

/// The game's settings are saved by the same function.
const SYSTEM_BLOCK_BYTES: usize = 0x400;

#[derive(Default)]
pub(crate) struct Saves {
    /// Nothing has happened since the last load that could replace the working save.
    settled: bool,
    loads: u32,
    /// The player's own chests, in the save that they loaded.
    pub(super) loaded: Chests,
    /// In a save that the game has yet to write.
    staged: Option<Chests>,
    /// In the last save that was loaded or written.
    pub(super) on_disk: Chests,
}

impl Saves {
    /// `None` while the working save may be about to be replaced.
    pub(super) fn loads(&self) -> Option<u32> {
        self.settled.then_some(self.loads)
    }

    /// The player has backed out of the load list.
    pub(super) fn note_continue(&mut self) {
        self.settled = true;
    }

    /// A room begins to load. True if that is for a save that has just been loaded, or a new game.
    pub(super) fn note_load(&mut self, memory: Memory) -> bool {
        let replaced = !self.settled;
        if replaced {
            let loaded = Chests::read(memory, memory.working_save());
            *self = Self { settled: true, loads: self.loads + 1, loaded, staged: None, on_disk: loaded };
        }
        replaced
    }
}

impl State {
    /// No function that loads a save is published, so it goes by the ways that lead there.
    pub(crate) fn watch_saves(&mut self, memory: Memory) {
        let on_the_way = memory.is_at_title() || memory.shows_load_list() || memory.global(SOFT_RESET) != 0;
        self.saves.settled = !on_the_way && (self.saves.settled || self.room.is_safe());
    }
}

impl Hook<'_> {
    /// The game hands over a copy of the working save, so the copy can differ from it.
    pub(super) fn save_put(&self) -> u64 {
        let (memory, block) = (self.game.memory, Ptr::argument(self.call.int[1]));
        let (size, is_ours) = (self.call.int[2] as u32 as usize, memory.get(block, save::MAGIC) == *b"KH2J");
        // The size is that of a slot, and no source gives it as this argument.
        if is_ours && ![save::SIZE, SYSTEM_BLOCK_BYTES].contains(&size) {
            tracing::warn!("a save of {size:#x} bytes is left as it is: in a party it may hold the host's story");
        } else if is_ours && size == save::SIZE {
            self.game.with(|state| {
                let mut bytes = vec![0; save::SIZE];
                if state.stories.restore(memory, block) && memory.read(block, &mut bytes) {
                    kh2_files::seal(&mut bytes);
                    memory.write(block, &bytes);
                    tracing::info!("the save has the player's own story and place");
                }
                state.saves.staged = Some(Chests::read(memory, block));
            });
        }
        self.original()
    }

    pub(super) fn save_flush(&self) -> u64 {
        let result = self.original();
        self.game.with(|state| state.saves.on_disk = state.saves.staged.take().unwrap_or(state.saves.on_disk));
        result
    }
}
