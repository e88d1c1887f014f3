//! The story cutscene that is playing.

use super::build::Symbol;
use super::memory::{Global, Memory};

const STATE: Global<i32> = Global::at(Symbol::CutsceneState);
const PLAYING: i32 = 3;
/// It keeps its value after the scene.
const FRAME: Global<i32> = Global::at(Symbol::CutsceneFrame);
const SKIPPED: Global<u8> = Global::at(Symbol::CutsceneSkipped);
/// Its length is not published. This much only has to tell two scenes apart.
const NAME: Global<[u8; 16]> = Global::at(Symbol::CutsceneName);
const BOSS_SHOT_PREFIX: &[u8] = b"re_";
/// A cutscene may be skipped only after this frame of its own.
pub(crate) const EARLIEST_SKIP: i32 = 9;

impl Memory<'_> {
    /// From its loading to its end.
    pub(crate) fn is_in_cutscene(self) -> bool {
        self.global(STATE) != 0 && !self.shows_boss_shot()
    }

    /// The game plays a boss's camera shot as a cutscene, and the fight goes on under it.
    pub(crate) fn shows_boss_shot(self) -> bool {
        self.global(STATE) == PLAYING && self.global(NAME).starts_with(BOSS_SHOT_PREFIX)
    }

    /// The name of the one that is playing, padded with zeros.
    pub(crate) fn playing_cutscene(self) -> Option<[u8; 16]> {
        if self.global(STATE) != PLAYING || self.shows_boss_shot() {
            return None;
        }
        let mut name = self.global(NAME);
        let length = name.iter().position(|&byte| byte == 0).unwrap_or(name.len());
        name[length..].fill(0);
        Some(name)
    }

    pub(crate) fn may_skip_cutscene(self) -> bool {
        self.global(FRAME) > EARLIEST_SKIP && self.global(SKIPPED) == 0 && !self.has_menu()
    }
}
