//! The game's saving and loading: which save is in memory, what is on disk, and keeping another's story out of it.

use std::sync::Arc;

use coop_client::PlaythroughId;

use super::Hook;
use crate::game::layout::save;
use crate::game::memory::{Memory, Ptr};
use crate::game::story::Chests;
use crate::game::table::SOFT_RESET;
use crate::kh2::{Kh2, State};

/// The game's settings are saved by the same function.
const SYSTEM_BLOCK_BYTES: usize = 0x400;

#[derive(Default)]
pub(crate) struct Saves {
    /// Nothing has happened since the last load that could replace the working save.
    settled: bool,
    loads: u32,
    /// The player's own chests, in the save that they loaded.
    pub(super) loaded: Chests,
    /// The block that the game has yet to write.
    staged: Option<Arc<[u8]>>,
    /// The block that the game has tried to write. It does not notice if that failed.
    written: Option<Arc<[u8]>>,
    /// In the last save that was loaded, or found whole in a file.
    pub(super) on_disk: Chests,
    /// In a save that the game can load from its memory, and that no file is known to have.
    unconfirmed: Chests,
    /// The one that was loaded last.
    pub(crate) playthrough: Option<PlaythroughId>,
}

impl Saves {
    /// `None` while the working save may be about to be replaced.
    pub(crate) fn loads(&self) -> Option<u32> {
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
            self.settled = true;
            self.loads += 1;
            self.loaded = Chests::read(memory, memory.working_save());
            self.on_disk = self.loaded.without(self.unconfirmed);
        }
        replaced
    }

    /// These chests are open in the save that was loaded, and their items are not the player's.
    pub(super) fn disown(&mut self, chests: Chests) {
        self.loaded = self.loaded.without(chests);
        self.on_disk = self.on_disk.without(chests);
    }
}

impl Kh2 {
    /// The save block that the game has tried to write since this was last asked.
    pub fn take_written_save(&self) -> Option<Arc<[u8]>> {
        self.with(|state| state.saves.written.take())
    }

    /// Counts `block` as stored if `file`, which is on disk, is whole and has it. False if not.
    pub fn confirm_save(&self, block: &[u8], file: &[u8]) -> bool {
        let stored = kh2_files::has_block(file, block);
        if stored {
            self.with(|state| {
                state.saves.on_disk = Chests::of_block(block);
                state.saves.unconfirmed = Chests::default();
            });
        }
        stored
    }
}

impl State {
    /// No function that loads a save is published, so it goes by the ways that lead there.
    pub(crate) fn watch_saves(&mut self, memory: Memory) {
        let on_the_way = memory.is_at_title() || memory.shows_load_list() || memory.global(SOFT_RESET) != 0;
        self.saves.settled = !on_the_way && (self.saves.settled || self.room.is_safe());
        if self.saves.settled {
            self.stories.note_followed(memory);
        }
    }

    /// What the last orders owed was owed to the playthrough before.
    pub(crate) fn enter_playthrough(&mut self, playthrough: PlaythroughId) {
        if self.saves.playthrough.replace(playthrough) != Some(playthrough) {
            self.owed.release();
        }
    }
}

impl Hook<'_> {
    /// The game hands over a copy of the working save, so the copy can differ from it.
    pub(super) fn save_put(&self) -> u64 {
        let memory = self.game.memory;
        let block = Ptr::argument(self.call.int[1]);
        let size = self.call.int[2] as u32 as usize;
        let is_ours = memory.get(block, save::MAGIC) == *b"KH2J";
        // The size is that of a slot, and no source gives it as this argument.
        if is_ours && ![save::SIZE, SYSTEM_BLOCK_BYTES].contains(&size) {
            tracing::warn!("a save of {size:#x} bytes is not of the published size, and is no receipt");
        } else if is_ours && size == save::SIZE {
            self.game.with(|state| {
                state.stories.restore_copy(memory, block);
                let saves = &mut state.saves;
                saves.unconfirmed = saves.unconfirmed.with(Chests::read(memory, block).without(saves.on_disk));
                saves.staged = Some(memory.read_block(block).into());
            });
        }
        self.original()
    }

    pub(super) fn save_flush(&self) -> u64 {
        let result = self.original();
        self.game.with(|state| {
            if let Some(block) = state.saves.staged.take() {
                state.saves.written = Some(block);
            }
        });
        result
    }
}
