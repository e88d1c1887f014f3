//! A boss and one player: whom its script is after, its grabs and camera shots, and reaction commands.
//!
//! The script runs only in the owner's game, and there it acts on a friend's clone. What it does to that clone is sent to
//! the friend, whose game does the same to its own player.

mod aim;
mod grabbed;
mod grabs;
mod offers;
mod reactions;
mod struggle;

use coop_client::{Attribute, Seat, Signal, SignalKind};
use serde::{Deserialize, Serialize};

pub(super) use self::aim::Aim;
pub(super) use self::grabbed::Grabbed;
pub(super) use self::grabs::Grabs;
pub(super) use self::offers::Offers;
pub(super) use self::reactions::Reactions;
pub(super) use self::struggle::Struggle;
use super::calls::Sent;
use crate::context::Context;
use crate::game::actor::Actor;

/// What a script has done to the receiver's clone in one frame.
#[derive(Serialize, Deserialize)]
struct Handling(Vec<Sent>);

impl Signal for Handling {
    const NAME: &'static str = "handling";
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
