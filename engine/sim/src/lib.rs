//! Runs the real hub, the real members and real games on a made-up clock and a seeded bad network.
//!
//! Nothing here reads a clock or an unseeded random number, so a seed replays exactly. The checkers
//! read the games, never the engine's idea of them.

#![forbid(unsafe_code)]

mod account;
mod chaos;
mod checks;
mod clock;
mod crowd;
mod disk;
mod fight;
mod link;
mod network;
mod party;
mod player;
mod realm;
mod roam;
mod shelf;
mod tally;
mod witness;

use std::time::Duration;

pub use chaos::{Chaos, ChaosGame, Venue};
pub use checks::{Failure, Violation};
use coop_party::{Game, RewardId};
pub use crowd::{CrowdReport, Staleness, crowd};
pub use fight::{FightReport, whole_fight};
pub use link::Conditions;
pub use party::{PlayerId, Sim};
pub use player::Setup;
pub use realm::{HonestRun, RealmPlayer, RealmSim, honest_run};
pub use roam::roam;
pub use shelf::SimShelf;
pub use tally::Tally;

/// A game that plays itself.
pub trait SimGame: Game {
    /// About how long its bots take over a fight.
    const FIGHT_LENGTH: Duration;

    /// Runs one frame of the game.
    fn step(&mut self, dt: Duration);

    /// While set, nothing new may hurt an enemy, though frames go on.
    fn set_truce(&mut self, truce: bool);

    /// How many rewards have changed the profile on the game's disk.
    fn rewards_stored(&self) -> u64;

    /// The same, with those that are not written yet.
    fn rewards_taken(&self) -> u64 {
        self.rewards_stored()
    }

    /// The ids that are stored with them.
    fn receipts(&self) -> Vec<RewardId> {
        Vec::new()
    }

    /// How many fees its disk has as held, and as spent.
    fn fees(&self) -> (usize, usize) {
        (0, 0)
    }

    /// How many edits of the ground it has stored.
    fn layouts_saved(&self) -> u64 {
        0
    }

    /// While set, the game's own writes fail.
    fn set_disk_full(&mut self, _full: bool) {}
}

/// Implements [`Game`] for a wrapper by handing every call to the game that an expression gives.
#[macro_export]
macro_rules! delegate_game {
    ($wrapper:ty, |$this:ident| $inner:expr) => {
        const _: () = {
            use coop_party::seam::*;

            impl Game for $wrapper {
                $crate::delegate_game!(@ $this $inner; fn info(&) -> GameInfo);
                $crate::delegate_game!(@ $this $inner; fn observe(&mut, report: &mut Report) -> ());
                $crate::delegate_game!(@ $this $inner; fn obey(&mut, orders: &Orders) -> ());
                $crate::delegate_game!(@ $this $inner; fn place(&, name: &str) -> Result<Location, String>);
                $crate::delegate_game!(@ $this $inner; fn run(&, mode: &str, tier: u8) -> Result<Location, String>);
                $crate::delegate_game!(@ $this $inner; fn name_of(&, location: Location) -> Option<String>);
                $crate::delegate_game!(@ $this $inner; fn title_of(&, location: Location) -> Option<String>);
                $crate::delegate_game!(@ $this $inner; fn terms(&, location: Location) -> Result<Terms, String>);
                $crate::delegate_game!(@ $this $inner; fn inspect(&) -> Inspection);
            }
        };
    };
    (@ $this:ident $inner:expr; fn $name:ident(&mut $(, $argument:ident: $type:ty)*) -> $result:ty) => {
        fn $name(&mut self $(, $argument: $type)*) -> $result {
            let $this = self;
            $inner.$name($($argument),*)
        }
    };
    (@ $this:ident $inner:expr; fn $name:ident(& $(, $argument:ident: $type:ty)*) -> $result:ty) => {
        fn $name(&self $(, $argument: $type)*) -> $result {
            let $this = self;
            $inner.$name($($argument),*)
        }
    };
}
