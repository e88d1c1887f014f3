//! Loading from the co-op copy: the game opens its save file once more, which the save guard sends to the copy.

use super::{Feature, Handles, On};
use crate::Capability;
use crate::context::Context;
use crate::game::container::{self, Container};
use crate::game::functions::{GameNew, SaveOpen};
use crate::game::memory::Ptr;
use crate::verify::Unverified;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SwapError {
    #[error("The co-op saves can be chosen only at the title screen, before its load list.")]
    NotAtTitle,
    #[error("The game could not read the co-op copy, so Load still lists your solo saves.")]
    Unreadable,
}

pub(crate) struct CoopLoad {
    game_new: GameNew,
    save_open: SaveOpen,
}

impl Feature for CoopLoad {
    fn subscribe(_: &mut On<Self>) {}
}

impl CoopLoad {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { game_new: handles.get()?, save_open: handles.get()? })
    }

    /// The swap is published only for the title screen, before its load list opens.
    pub(crate) fn may_swap(cx: Context) -> bool {
        cx.has(Capability::CoopLoad) && cx.is_at_title() && !cx.memory.shows_load_list()
    }

    /// Only with the save guard on. No way to free a container is published, so the old one stays.
    pub(crate) fn swap(&self, cx: Context) -> Result<(), SwapError> {
        let _inside = cx.trail.enter(Capability::CoopLoad);
        let memory = cx.memory;
        let old = Container::current(memory).filter(|_| Self::may_swap(cx)).ok_or(SwapError::NotAtTitle)?;
        let block = self.game_new.call(memory, container::SIZE);
        if block.is_null() {
            return Err(SwapError::Unreadable);
        }
        // With no name it opens the game's own file.
        let slot_size = memory.global(container::SLOT_SIZE);
        let new = self.save_open.call(memory, block, slot_size, memory.global(container::SLOTS), Ptr::NULL);
        if !new.can_replace(memory, old) {
            return Err(SwapError::Unreadable);
        }
        new.make_current(memory);
        Ok(())
    }
}
