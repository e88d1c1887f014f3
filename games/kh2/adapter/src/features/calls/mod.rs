//! A mirror runs no script, so the calls by which the owner's script shows things are sent, and made again.
//!
//! [`Recorder`] notes them in a journal that keeps only changes, and [`Replay`] makes them in a guest's game. Which calls
//! those are, and their arguments, is the table in `game::script_calls`.

mod journal;
mod made;
mod recorder;
mod replay;
mod sent;

use coop_client::{Signal, SignalKind};
use serde::{Deserialize, Serialize};

pub(super) use self::recorder::Recorder;
pub(super) use self::replay::Replay;
pub(super) use self::sent::{Caller, Sent, Value};

#[derive(Serialize, Deserialize)]
struct Batch {
    /// Counts the live ones. A restatement has the number of the next.
    number: u32,
    kind: BatchKind,
    calls: Vec<Sent>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum BatchKind {
    Live,
    /// All that still stands, for a guest who has missed something. The others pass it over.
    Restatement,
    RestatementGoesOn,
}

impl Signal for Batch {
    const NAME: &'static str = "script calls";
    const KIND: SignalKind = SignalKind::WithPose;
}

/// The sender has come late, or has missed a batch.
#[derive(Serialize, Deserialize)]
struct PleaseRestate;

impl Signal for PleaseRestate {
    const NAME: &'static str = "restate";
}
