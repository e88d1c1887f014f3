//! A boss and one player: whom its script is after, its grabs and camera shots, and reaction commands.
//!
//! The script runs only in the owner's game, and there it acts on a friend's clone. What it does to that clone is sent to
//! the friend, whose game does the same to its own player.

mod aim;
mod grabbed;
mod grabs;
mod offers;
mod onlooker;
mod reactions;
mod struggle;

use std::ops::RangeInclusive;
use std::time::Duration;

use coop_client::{ActorId, Attribute, Seat, Signal, SignalKind};
use serde::{Deserialize, Serialize};

pub(super) use self::aim::Aim;
pub(super) use self::grabbed::Grabbed;
pub(super) use self::grabs::Grabs;
pub(super) use self::offers::Offers;
pub(super) use self::onlooker::Onlooker;
pub(super) use self::reactions::Reactions;
pub(super) use self::struggle::Struggle;
use super::calls::Sent;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::motion;

/// The owner's word that a hold is over can overtake its last calls, which wait for their pose.
const LET_GO_WAIT: Duration = Duration::from_millis(600);
/// The grabber's motions for its victim. The game faults on -1.
const CAPTURE_MOTIONS: RangeInclusive<i32> = motion::FIRST_FOREIGN as i32..=1023;

/// What a script has done to the receiver's clone in one frame.
#[derive(Serialize, Deserialize)]
struct Handling(Vec<Sent>);

impl Signal for Handling {
    const NAME: &'static str = "handling";
    const KIND: SignalKind = SignalKind::WithPose;
}

/// For those who look on: a player has been made to play one of an enemy's motions.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Capture {
    grabber: ActorId,
    victim: Seat,
    motion: i32,
}

impl Signal for Capture {
    const NAME: &'static str = "capture";
    const KIND: SignalKind = SignalKind::WithPose;
}

/// The friends whose clones are held, and where. It is state, so that no lost message can leave one of them held.
#[derive(Default, Serialize, Deserialize)]
struct Held(Vec<(Seat, [f32; 3])>);

impl Attribute for Held {
    const NAME: &'static str = "held";
}

/// The friend whom `actor` shows, if it is a clone in a game that runs the fight.
fn friend_behind(cx: Context, actor: Actor) -> Option<Seat> {
    let body = cx.bodies.get().of(actor).filter(|body| body.is_clone() && cx.fight.get().is_run_here())?;
    body.seat
}
