//! Steam's stats interface, and the achievements that the game gives through it.
//!
//! What earns one is not published. Here each story flag in the working save does, however it got there.

use crate::layout::global::STEAM_IMPORT;
use crate::layout::scratch;
use crate::memory::{Field, at};
use crate::{Call, Game, IMAGE_SIZE, functions};

/// What `SteamAPI_GetHSteamUser` answers.
pub const STEAM_USER: i32 = 1;
const VERSION: &[u8] = b"STEAMUSERSTATS_INTERFACE_VERSION012";
const METHODS: Field<u64> = at(0x0);
const METHOD_TABLE: u64 = 0x10;
/// The two that set a stat, the one that unlocks, and the one that shows progress.
const WRITERS: [Field<u64>; 4] = [at(0x18), at(0x20), at(0x38), at(0x68)];

#[derive(Default)]
pub(crate) struct Achievements {
    /// Fetched once, before any plugin has had a frame.
    stats: u64,
    awarded: Vec<u16>,
}

impl Game {
    pub(crate) fn start_steam(&self) {
        let stats = self.find_steam_interface(STEAM_USER, VERSION);
        self.set_global(STEAM_IMPORT, self.machine.steam_import());
        self.set(stats, METHODS, stats + METHOD_TABLE);
        for method in WRITERS {
            self.set(stats + METHOD_TABLE, method, self.address(functions::STEAM_WRITE));
        }
        self.achievements.borrow_mut().stats = stats;
    }

    /// Null for any other user or interface.
    pub fn find_steam_interface(&self, user: i32, version: &[u8]) -> u64 {
        if (user, version) == (STEAM_USER, VERSION) { self.address(scratch::STEAM_STATS) } else { 0 }
    }

    pub(crate) fn award_achievements(&self) {
        let flags = self.story_flags();
        let (stats, before) = {
            let mut achievements = self.achievements.borrow_mut();
            (achievements.stats, std::mem::replace(&mut achievements.awarded, flags.clone()))
        };
        if flags.iter().all(|flag| before.contains(flag)) {
            return;
        }
        for method in WRITERS.map(|method| self.get(self.get(stats, METHODS), method)) {
            match method.checked_sub(self.base).filter(|&rva| rva < IMAGE_SIZE.into()) {
                Some(rva) => self.call(rva as u32, &[stats]),
                None => self.machine.enter_plugin(method, Call { int: [stats, 0, 0, 0, 0], ..Call::default() }),
            };
        }
    }
}
