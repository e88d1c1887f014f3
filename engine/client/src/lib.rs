//! Online co-op for a game: implement [`Game`], open a [`Session`], and call [`Session::frame`] once a frame.
//!
//! The session does the rest: hosting and joining, the console, settings, the data folder and what a HUD should show.
//! Solo play is a party of one, so a game has one path for both. `docs/adapters.md` is the guide, and
//! `examples/` has two whole games.
//!
//! | To | Use |
//! |---|---|
//! | Start | [`DataDir`], [`Options`], [`Session`] |
//! | Say what the game shows | [`Report`], [`ZoneReport`], [`Avatar`], [`Enemy`], [`ZoneEvent`], [`GameEvent`] |
//! | Learn what it should show | [`Orders`], [`ZoneOrders`], [`Role`], [`Puppet`], [`Claim`] |
//! | Share things of the game's own | [`Signal`], [`Attribute`] |
//! | Store rewards exactly once | [`Vault`], [`Reward`] |
//! | Talk to the player | [`Event`], [`Hud`], [`Session::command`], [`RealmMenu`] |
//!
//! # What is promised
//!
//! A program that follows `docs/adapters.md` keeps working with every later release, or else the changelog gives its
//! upgrade step. Types may gain fields and variants, and [`Game`] may gain methods that have defaults. Limits may rise, so
//! use the constants and the names of the [`Blob`]s rather than their numbers. The workspace's other crates, hidden items,
//! the wording of messages, and the serialised form of anything but an [`Event`], a [`Blob`] or a [`ChestId`] are internal.

#![forbid(unsafe_code)]
#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod console;
mod data;
mod hud;
mod realm;
mod recent;
mod rehearsal;
mod reports;
mod session;

pub use console::{Action, session_commands};
#[doc(hidden)]
pub use coop_disk::{Percent, Preferences};
pub use coop_net::{Network, Relay};
pub use coop_party::seam::{
    AttackData, Attribute, AttributesVersion, Audience, Avatar, Bounty, Checkpoint, ChestId, Claim, Command, Companion,
    DuelBlow, DuelOrders, Enemy, Fee, Flags, Game, GameEvent, GameInfo, Grip, Growth, Hit, Inspection, LinkQuality,
    Loadout, Location, MAX_STORY_BYTES, MAX_VALUE_BYTES, Orders, OwnStory, PartyMember, PlaythroughId, Pose, Price,
    Projectile, Puppet, RealmCharacter, Report, Role, SceneId, SceneOrders, SeenEnemy, SeenPlayer, Signal, SignalKind,
    SpawnKey, Story, StoryVersion, Terms, Vec3, ZoneEvent, ZoneOrders, ZoneReport,
};
pub use coop_party::{
    ActorId, Announcement, Blob, ChatChannel, ClaimId, Event, Health, InstanceId, LoadId, MAX_SEATS, Mod, NameError,
    Outcome, Phase, PlayerKey, Revision, Reward, RewardId, Scaling, Seat, Share, State, Transfer, Travel, Vault, plain,
};
#[doc(hidden)]
pub use coop_party::{Name, nearest_command};
pub use coop_realm::{DuelStage, DuelStanding, Duelist, Footing, Subject};
pub use data::{DataDir, DataError};
pub use hud::{Hud, HudMember, HudProposal, HudRevive, HudScene, Standing};
pub use realm::{HudNeighbour, HudRealm, RealmMenu, RealmPage};
pub use recent::{Attendance, HudRecent};
pub use rehearsal::Rehearsal;
pub use session::{AccountProof, Options, Session};
