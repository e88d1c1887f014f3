//! Co-op for a game: implement [`Game`], open a [`Session`], and call [`Session::frame`] once a frame.
//!
//! The session does the rest: hosting and joining, the console, settings, the data folder and what
//! a HUD should show. Solo play is a party of one, so a game has one path for both.

#![forbid(unsafe_code)]

mod console;
mod data;
mod hud;
mod links;
mod logging;
mod report;
mod session;

pub use console::Action;
pub use coop_core::seam::*;
pub use coop_core::{
    ActorId, Blob, ClaimId, Dossier, Event, GameIdentity, Happening, Health, InstanceId, Keepsakes, LinkStats, LoadId,
    MAX_SEATS, Mod, Name, Outcome, Phase, Reward, RewardId, Scaling, Seat, Share, Shelf, Testimony, Text, TextError,
    Transfer, Travel, Vault, plain,
};
pub use coop_disk::{DataError, decode_text};
pub use coop_net::{Checkup, Network, Relay};
pub use data::DataDir;
pub use hud::{Hud, HudMember, HudPing, HudProposal, HudRevive, HudScene, Standing};
pub use logging::start_logging;
pub use report::read_report;
pub use session::{Options, Session};
