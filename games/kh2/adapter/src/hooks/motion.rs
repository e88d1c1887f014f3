//! Playing a motion on an actor that we drive.

use super::Hook;
use crate::Function;
use crate::game::actor::Actor;
use crate::game::layout::{FRAMES_PER_SECOND, actor, motion};
use crate::kh2::Context;

/// The game's clock is left alone while it is within this many frames.
const TOLERANCE_FRAMES: f32 = 2.0;
/// A clock that falls back by more seconds than this is the same attack begun again.
const RESTART_SECONDS: f32 = 0.1;

/// The motion that an actor was last asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Playing {
    pub(super) motion: u16,
    /// In seconds. Without one, the clip runs on the game's own clock.
    pub(super) time: Option<f32>,
}

impl Playing {
    pub(super) fn free(motion: u16) -> Self {
        Self { motion, time: None }
    }
}

impl Context<'_> {
    /// Shows `wanted`, or `fallback` if the body lacks it. Only just after the actor's own update.
    pub(super) fn play(self, body: Actor, before: Option<Playing>, wanted: Playing, fallback: u16) {
        let memory = self.memory;
        let control = body.address() + actor::MOTION_CONTROL;
        let has = |motion: u16| self.call(Function::FindMotion, [control, motion.into()]) as i32 >= 0;
        let showing = |motion: u16| before.is_some() && memory.get(body.0, actor::MOTION) == i32::from(motion);
        let Some(motion) =
            [wanted.motion, fallback, motion::IDLE].into_iter().find(|&motion| showing(motion) || has(motion))
        else {
            return;
        };
        let time = wanted.time.filter(|_| motion == wanted.motion);
        let fell_back = time.zip(before.and_then(|it| it.time)).is_some_and(|(now, then)| now < then - RESTART_SECONDS);
        if !showing(motion) || (fell_back && motion > motion::LAST_LOCOMOTION) {
            self.with(|state| state.own_motion = Some(control));
            self.call(Function::SetMotion, [control, motion.into()]);
            self.with(|state| state.own_motion = None);
        }
        // A time beyond the clip is from a looping motion, whose phase matters to nobody.
        let frames = time
            .map(|seconds| seconds * FRAMES_PER_SECOND)
            .filter(|&frames| frames < memory.get(body.0, actor::MOTION_END));
        if let Some(frames) =
            frames.filter(|frames| (frames - memory.get(body.0, actor::MOTION_TIME)).abs() > TOLERANCE_FRAMES)
        {
            memory.set(body.0, actor::MOTION_TIME, frames);
        }
    }
}

impl Hook<'_> {
    /// The game sets every actor's motion again each frame. For one that we drive, only our own call counts.
    pub(super) fn chain_motion(&self) -> u64 {
        let control = self.call.int[0];
        let actor = Actor::at(control.wrapping_sub(actor::MOTION_CONTROL));
        let swallow = self.game.with(|state| {
            let lies = state.downed.is_down() && self.game.memory.player() == Some(actor);
            state.own_motion != Some(control) && (lies || state.puppets.drives(actor) || state.enemies.mirrors(actor))
        });
        if swallow { 1 } else { self.original() }
    }
}
