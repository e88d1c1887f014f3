//! Loading from the co-op copy: the game opens its save file once more, which the save guard sends to the copy.

use std::path::{Path, PathBuf};

use crate::game::layout::container;
use crate::game::memory::Ptr;
use crate::game::table::{SAVE_CONTAINER, SAVE_SLOT_SIZE, SAVE_SLOTS};
use crate::kh2::Context;
use crate::{Capability, Function};

/// The name that stands for the game's own save file.
const OWN_FILE: u64 = 0;

impl Context<'_> {
    /// The solo save, as the game's container names it. Outside ASCII only its last two parts can be relied on.
    pub(super) fn save_path(self) -> Option<PathBuf> {
        let container = Ptr::argument(self.memory.global(SAVE_CONTAINER).address);
        let folder = text(&self.memory.get(container, container::FOLDER));
        let path = Path::new(&folder).join(text(&self.memory.get(container, container::FILE_NAME)));
        (!folder.is_empty() && kh2_files::is_solo_name(&path)).then_some(path)
    }

    /// The swap is published only for the title screen, before its load list opens.
    pub(super) fn may_swap_saves(self) -> bool {
        self.with(|state| state.hooked && state.capabilities.has(Capability::CoopLoad))
            && self.memory.is_at_title()
            && !self.memory.shows_load_list()
    }

    /// Only with the save guard on. No way to free a container is published, so the old one stays.
    pub(super) fn swap_saves(self) -> Result<(), &'static str> {
        let memory = self.memory;
        let old = Ptr::argument(memory.global(SAVE_CONTAINER).address);
        if !self.may_swap_saves() || old.is_null() {
            return Err("The co-op saves can be chosen only at the title screen, before its load list.");
        }
        let shape = [SAVE_SLOT_SIZE, SAVE_SLOTS].map(|field| memory.global(field).into());
        let new = Ptr::argument(match self.call(Function::GameNew, [container::SIZE]) {
            0 => 0,
            block => self.call(Function::SaveOpen, [block, shape[0], shape[1], OWN_FILE]),
        });
        let sound = memory.get(new, container::STATUS) == 0
            && !memory.get(new, container::DATA).is_null()
            && memory.get(new, container::KEY_CHECK) == memory.get(old, container::KEY_CHECK);
        if !sound {
            return Err("The game could not read the co-op copy, so Load still lists your solo saves.");
        }
        memory.set(memory.image, SAVE_CONTAINER, new);
        Ok(())
    }
}

fn text(bytes: &[u8]) -> String {
    let before_zero = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(before_zero).into()
}
