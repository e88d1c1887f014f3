//! Where the engine meets a game.
//!
//! The seam suits a game that can only be watched and nudged. Once a frame the game fills in a
//! [`Report`] of what it shows, and gets [`Orders`] for what it should show. Orders are state, not
//! calls: each stands, frame after frame, until a report shows that it was carried out. So an
//! adapter may keep them as plain data, act on them from hooks in the middle of its next frame, or
//! skip a frame in which it is not safe to write. Only signals, commands and wounds are given once, and must be kept.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod inspection;
mod orders;
mod party;
mod report;
mod story;
mod terms;

use std::time::Duration;

pub use coop_ledger::{Bounty, ChestId, Fee, PlaythroughId, Price};
use coop_wire::{Blob, Text};
pub use coop_zone::seam::*;
pub use glam::Vec3;
pub use inspection::{Inspection, SeenEnemy, SeenPlayer};
pub use orders::{
    AttributesVersion, Command, Companion, DuelBlow, DuelOrders, Orders, PartyMember, Puppet, RealmCharacter,
    SceneOrders,
};
pub use party::{LinkQuality, Phase, Travel};
pub use report::{GameEvent, Report};
pub use story::{MAX_STORY_BYTES, OwnStory, Story, StoryVersion};
pub use terms::Terms;

use crate::identity::{GameIdentity, Mod};
use crate::ids::MAX_SEATS;

/// Which cutscene.
pub type SceneId = Blob<16>;
/// What a player brings to a run.
pub type Loadout = Blob<64>;

/// What does not change while a game runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameInfo {
    /// What the game is called, in up to 40 characters. Only the same games can play together.
    pub name: String,
    /// Up to 80 characters that change whenever two builds would no longer agree. Both sides must have the same.
    pub build: String,
    /// Those that affect play, in any order. Both sides must have the same.
    pub mods: Vec<Mod>,
    /// How many can play together: at most [`MAX_SEATS`].
    pub seats: usize,
    /// Where a party starts, and where runs return to. With none, that is wherever the leader's game last
    /// reported [`GameEvent::Moved`].
    pub home: Option<Location>,
    /// After a wipe the party tries again this much later, unless the leader's game reloads first.
    pub retry_after: Duration,
    /// How near a player must be to revive another.
    pub revive_range: f32,
    /// While the party travels together, a player further than this from the leader is brought back.
    pub leash: f32,
    /// So is one who moves more units a second than this.
    pub top_speed: f32,
    /// How a fight grows with the party.
    pub growth: Growth,
    /// The game's own console commands, each as `/help` shows it: `"/wave [NAME]"`. They come in [`Orders::commands`].
    pub commands: Vec<&'static str>,
    /// How many other players it can show in a realm's plaza. With `None` it cannot log in to a realm.
    pub plaza_bodies: Option<usize>,
}

impl GameInfo {
    /// With all seats, and no mods, home, growth or commands. A wipe is retried after 4 s, a revive reaches 200 units,
    /// and nobody is leashed.
    pub fn new(name: &str, build: &str) -> Self {
        Self {
            name: name.into(),
            build: build.into(),
            mods: Vec::new(),
            seats: MAX_SEATS,
            home: None,
            retry_after: Duration::from_secs(4),
            revive_range: 200.0,
            leash: f32::MAX,
            top_speed: f32::MAX,
            growth: Growth::default(),
            commands: Vec::new(),
            plaza_bodies: None,
        }
    }

    #[doc(hidden)]
    pub fn seat_count(&self) -> usize {
        self.seats.clamp(1, MAX_SEATS)
    }

    #[doc(hidden)]
    pub fn identity(&self) -> GameIdentity {
        GameIdentity { game: Text::shortened(&self.name), build: Text::shortened(&self.build), mods: self.mods.clone() }
    }
}

/// A game, as its adapter presents it. All that reaches it from other players is input: an adapter
/// checks each kind, motion and opaque value before its game sees it.
///
/// Where a method says no, its error is a sentence of the game's own, which the engine only shows to the player.
pub trait Game {
    /// It is read when a session opens.
    fn info(&self) -> GameInfo;

    /// Fills in `report`, which is empty but for the last loadout, with what the game shows now.
    fn observe(&mut self, report: &mut Report);

    /// Takes the answer to the last report.
    fn obey(&mut self, orders: &Orders);

    /// The place that a player means by `name`, or why there is none.
    fn place(&self, name: &str) -> Result<Location, String> {
        Err(format!("There is no zone \"{name}\" to go to."))
    }

    /// The place where a run of `mode` is played, or why there is none.
    fn run(&self, _mode: &str, _tier: u8) -> Result<Location, String> {
        Err("This game has no runs to propose.".into())
    }

    /// What a location is called, or `None` if this game has no such place. The engine never sends the game to a place
    /// with no name.
    fn name_of(&self, location: Location) -> Option<String>;

    /// What a proposal for `location` is called.
    fn title_of(&self, location: Location) -> Option<String> {
        self.name_of(location)
    }

    /// The terms of the run at `location`, or why this player cannot propose it.
    fn terms(&self, _location: Location) -> Result<Terms, String> {
        Ok(Terms::default())
    }

    /// Whether this game obeys [`Orders::spectates`].
    fn can_spectate(&self) -> bool {
        false
    }

    /// Reads the game itself, never the orders, for `/state` and for reports.
    fn inspect(&self) -> Inspection;
}
