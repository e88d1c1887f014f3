//! Keeping another's story from unlocking this player's achievements.
//!
//! The game may have fetched Steam's interface long before, so it is the interface's own method table that is changed.

use crate::game::layout::steam::{METHODS, STATS_VERSION, WRITERS};
use crate::game::memory::{Memory, Ptr};
use crate::game::table::STEAM_IMPORT;
use crate::kh2::Context;
use crate::{Address, Capability};

impl Context<'_> {
    /// True if they are blocked, which they then are until the game exits.
    pub(super) fn block_achievements(self) -> bool {
        let (blocked, able) = self.with(|state| (state.achievements_blocked, state.can(Capability::Achievements)));
        if blocked || !able {
            return blocked;
        }
        let result = mute_writers(self.memory);
        self.with(|state| {
            state.achievements_blocked = result.is_ok();
            match result {
                Ok(()) => state.notices.push(
                    "You follow the host's story now, and keep your own. Achievements are off until the game exits."
                        .into(),
                ),
                Err(why) => {
                    tracing::warn!("capability achievements: {why}");
                    state.capabilities.turn_off(Capability::Achievements, &why);
                    state.notices.push(format!(
                        "You do not follow the host's story, as it could unlock your achievements. {why}"
                    ));
                }
            }
            state.achievements_blocked
        })
    }
}

fn mute_writers(memory: Memory) -> Result<(), String> {
    let stats = memory.machine.steam_interface(memory.global(STEAM_IMPORT), STATS_VERSION)?;
    match memory.get(Ptr::argument(stats), METHODS) {
        0 => Err("Steam gave no stats interface.".into()),
        methods => WRITERS.into_iter().try_for_each(|offset| memory.machine.mute(Address(methods + offset))),
    }
}
