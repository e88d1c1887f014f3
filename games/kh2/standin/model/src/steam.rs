//! Steam's stats interface, and the achievements that the game gives through it.
//!
//! What earns one is not published. Here each story flag in the working save does, however it got there.

use std::cell::{Cell, RefCell};

use crate::layout::global::STEAM_IMPORT;
use crate::layout::scratch;
use crate::memory::{Field, at};
use crate::{Game, functions, story};

/// What `SteamAPI_GetHSteamUser` answers.
pub const STEAM_USER: i32 = 1;
const VERSION: &[u8] = b"STEAMUSERSTATS_INTERFACE_VERSION012";
const METHODS: Field<u64> = at(0x0);
const METHOD_TABLE: u64 = 0x10;
/// The two that set a stat, the one that unlocks, and the one that shows progress.
const WRITERS: [Field<u64>; 4] = [at(0x18), at(0x20), at(0x38), at(0x68)];

#[derive(Default)]
pub(crate) struct Steam {
    /// Fetched once, before any plugin has had a frame.
    stats: Cell<u64>,
    awarded: RefCell<Vec<u16>>,
}

impl Steam {
    pub(crate) fn start(&self, game: &Game) {
        let stats = self.find_interface(game, STEAM_USER, VERSION);
        game.set_global(STEAM_IMPORT, game.machine.steam_import());
        game.set(stats, METHODS, stats + METHOD_TABLE);
        for method in WRITERS {
            game.set(stats + METHOD_TABLE, method, game.address(functions::STEAM_WRITE));
        }
        self.stats.set(stats);
    }

    /// Null for any other user or interface.
    pub(crate) fn find_interface(&self, game: &Game, user: i32, version: &[u8]) -> u64 {
        if (user, version) == (STEAM_USER, VERSION) { game.address(scratch::STEAM_STATS) } else { 0 }
    }

    pub(crate) fn award_achievements(&self, game: &Game) {
        let flags = story::story_flags(game);
        let stats = self.stats.get();
        let before = self.awarded.replace(flags.clone());
        if flags.iter().all(|flag| before.contains(flag)) {
            return;
        }
        for method in WRITERS.map(|method| game.get(game.get(stats, METHODS), method)) {
            game.call_address(method, &[stats]);
        }
    }
}
