//! The real games, fitted to the simulator, and measurements made with them.

mod accuracy;
mod arena;
pub mod bench;
mod duels;
mod kh2;
pub mod kh2_chapter;
mod kh2_chapter_seeds;
mod kh2_evening;
pub mod kh2_self_test;
pub mod kh2_tour;
mod party;
mod realm;
mod scenarios;
mod tiers;
mod timeline;

pub use accuracy::{Accuracy, puppet_accuracy};
pub use arena::SimArena;
pub use duels::DuelCounts;
pub use kh2::{Bridge, Kh2Files, SimKh2, StandIn, all_content};
pub use scenarios::{ARENA_CHAOS, ARENA_PARTY, SCENARIOS, Scenario, wander_in_the_arena};
pub use tiers::Trial;
pub use timeline::Timeline;
