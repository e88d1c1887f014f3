//! Which save is in memory, and which chests are in the one on disk.

use std::sync::Arc;

use coop_client::{ChestId, PlaythroughId};

use super::{Feature, Hook, On};
use crate::context::Context;
use crate::game::build::Caller;
use crate::game::functions::{RequestRoom, SaveFlush, SavePut};
use crate::game::memory::{Memory, Ptr};
use crate::game::save;
use crate::game::story::Chests;
use crate::part::Part;

#[derive(Default)]
struct State {
    /// Nothing has happened since the last load that could replace the working save.
    is_settled: bool,
    loads: u32,
    /// The player's own chests, in the save that they loaded.
    loaded: Chests,
    /// The block that the game has yet to write.
    staged: Option<Arc<[u8]>>,
    /// The block that the game has tried to write. It does not notice if that failed.
    written: Option<Arc<[u8]>>,
    /// In the last save that was loaded, or found whole in a file.
    on_disk: Chests,
    /// In a save that the game can load from its memory, and that no file is known to have.
    unconfirmed: Chests,
    /// The one that was loaded last.
    playthrough: Option<PlaythroughId>,
}

#[derive(Default)]
pub(crate) struct Saves(Part<State>);

impl Feature for Saves {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::watch);
        on.hook::<RequestRoom>(Self::request_room);
    }
}

impl Saves {
    /// How many saves have been loaded. `None` while the working save may be about to be replaced.
    pub(crate) fn loads(&self) -> Option<u32> {
        let state = self.0.get();
        state.is_settled.then_some(state.loads)
    }

    pub(crate) fn playthrough(&self) -> Option<PlaythroughId> {
        self.0.get().playthrough
    }

    pub(crate) fn set_playthrough(&self, playthrough: PlaythroughId) {
        self.0.edit().playthrough = Some(playthrough);
    }

    pub(crate) fn take_written(&self) -> Option<Arc<[u8]>> {
        self.0.edit().written.take()
    }

    /// Counts `block` as stored if `file`, which is on disk, is whole and has it. False if not.
    pub(crate) fn confirm(&self, block: &[u8], file: &[u8]) -> bool {
        let is_stored = kh2_files::has_block(file, block);
        if is_stored {
            let mut state = self.0.edit();
            state.on_disk = Chests::of_block(block);
            state.unconfirmed = Chests::default();
        }
        is_stored
    }

    pub(super) fn is_on_disk(&self, chest: ChestId) -> bool {
        self.0.get().on_disk.has(chest)
    }

    /// The player had its item already in the save that they loaded.
    pub(super) fn was_loaded(&self, chest: ChestId) -> bool {
        self.0.get().loaded.has(chest)
    }

    /// A room begins to load. True if that is for a save that has just been loaded, or a new game.
    pub(super) fn note_load(&self, memory: Memory) -> bool {
        let mut state = self.0.edit();
        if state.is_settled {
            return false;
        }
        state.is_settled = true;
        state.loads += 1;
        state.loaded = Chests::read(memory, save::working(memory));
        state.on_disk = state.loaded.without(state.unconfirmed);
        true
    }

    /// These chests are open in the save that was loaded, and their items are not the player's.
    pub(super) fn disown(&self, chests: Chests) {
        let mut state = self.0.edit();
        state.loaded = state.loaded.without(chests);
        state.on_disk = state.on_disk.without(chests);
    }

    /// The game is about to put `block` into its container.
    fn stage(&self, memory: Memory, block: Ptr) {
        let mut state = self.0.edit();
        state.unconfirmed = state.unconfirmed.with(Chests::read(memory, block).without(state.on_disk));
        state.staged = Some(save::copy(memory, block).into());
    }

    /// The game has tried to write its container.
    fn note_flush(&self) {
        let mut state = self.0.edit();
        if let Some(block) = state.staged.take() {
            state.written = Some(block);
        }
    }

    /// No function that loads a save is published, so it goes by the ways that lead there.
    fn watch(&self, cx: Context) {
        let mut state = self.0.edit();
        if cx.is_at_title() || cx.memory.shows_load_list() || cx.memory.is_resetting() {
            state.is_settled = false;
        } else if cx.room.get().is_safe() {
            state.is_settled = true;
        }
    }

    fn request_room(&self, hook: &Hook, _: Ptr) -> u64 {
        // The player has backed out of the load list.
        if hook.is_called_by(Caller::Continue) {
            self.0.edit().is_settled = true;
        }
        hook.proceed()
    }
}

/// Sees each save being written, after any other feature has changed it.
pub(super) struct Writes(pub(super) Arc<Saves>);

impl Feature for Writes {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SavePut>(Self::save_put);
        on.hook::<SaveFlush>(Self::save_flush);
    }
}

impl Writes {
    fn save_put(&self, hook: &Hook, (_, block, size): (Ptr, Ptr, u32)) -> u64 {
        let memory = hook.cx.memory;
        let size = size as usize;
        if save::is_this_games(memory, block) && size != save::SYSTEM_SIZE {
            // The size is that of a slot, and no source gives it as this argument.
            if size == save::SIZE {
                self.0.stage(memory, block);
            } else {
                tracing::warn!("a save of {size:#x} bytes is not of the published size, and is no receipt");
            }
        }
        hook.proceed()
    }

    fn save_flush(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        self.0.note_flush();
        result
    }
}
