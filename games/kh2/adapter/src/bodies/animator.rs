//! Playing a motion on an actor that we drive.

use coop_client::Pose;

use crate::context::Context;
use crate::features::{Handles, Hook};
use crate::game::actor::{Actor, Controller};
use crate::game::functions::{FindMotion, SetMotion};
use crate::game::motion::{self, FRAMES_PER_SECOND};
use crate::verify::Unverified;

/// The game's clock is left alone while it is within this many frames.
const TOLERANCE_FRAMES: f32 = 2.0;
/// A clock that falls back by more seconds than this is the same motion begun again.
const RESTART_SECONDS: f32 = 0.1;

/// The motion that an actor is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Playing {
    pub(crate) motion: u16,
    /// In seconds. Without one, the clip runs on the game's own clock.
    time: Option<f32>,
    /// It is set again when its clock falls back.
    may_repeat: bool,
    may_blend: bool,
}

impl Playing {
    pub(crate) const LYING: Self =
        Self { time: Some(motion::LYING_FRAME / FRAMES_PER_SECOND), ..Self::free(motion::COLLAPSE) };

    pub(crate) const fn free(motion: u16) -> Self {
        Self { motion, time: None, may_repeat: false, may_blend: false }
    }

    pub(crate) fn of_enemy(pose: Pose) -> Self {
        Self {
            time: Some(pose.motion_time),
            may_repeat: pose.motion > motion::LAST_LOCOMOTION,
            ..Self::free(pose.motion)
        }
    }

    /// A cast never repeats: setting it again frees effects that its script still uses.
    pub(crate) fn of_player(pose: Pose) -> Self {
        let may_repeat = motion::ATTACKS.contains(&pose.motion) || motion::DAMAGE.contains(&pose.motion);
        Self { motion: pose.motion, time: Some(pose.motion_time), may_repeat, may_blend: true }
    }

    fn has_restarted(self, before: Self) -> bool {
        self.may_repeat && self.time.zip(before.time).is_some_and(|(now, then)| now < then - RESTART_SECONDS)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Animator {
    find_motion: FindMotion,
    set_motion: SetMotion,
}

impl Animator {
    pub(crate) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { find_motion: handles.get()?, set_motion: handles.get()? })
    }

    /// Runs a call of ours that changes a driven actor's motion. The game's own such calls are swallowed.
    pub(crate) fn let_through<T>(cx: Context, actor: Actor, call: impl FnOnce() -> T) -> T {
        cx.bodies.edit().set_animating(Some(actor));
        let result = call();
        cx.bodies.edit().set_animating(None);
        result
    }

    /// For a hook on `ChainMotion`. The game sets every actor's motion again each frame.
    pub(crate) fn swallow_if(hook: &Hook, controller: Controller, is_driven: bool) -> u64 {
        let is_swallowed = is_driven && !hook.cx.bodies.get().is_animating(controller.actor());
        if is_swallowed { true.into() } else { hook.proceed() }
    }

    /// Shows `wanted`, or `fallback` if the body lacks it. `before` is what it was last asked for.
    pub(crate) fn play(self, cx: Context, actor: Actor, before: Option<Playing>, wanted: Playing, fallback: u16) {
        let memory = cx.memory;
        let current = actor.motion(memory).filter(|_| before.is_some());
        let is_usable =
            |&id: &u16| current == Some(id) || self.find_motion.call(memory, actor.controller(), id.into()) >= 0;
        let Some(id) = [wanted.motion, fallback, motion::IDLE].into_iter().find(is_usable) else {
            return;
        };
        let playing = if id == wanted.motion { wanted } else { Playing::free(id) };
        if current != Some(id) || before.is_some_and(|before| playing.has_restarted(before)) {
            // A blend would delay the triggers of any other motion.
            let is_gentle = motion::BLENDED.contains(&id) && current.is_some_and(|it| motion::BLENDED.contains(&it));
            let blend = if playing.may_blend && is_gentle { motion::BLEND_FRAMES } else { 0.0 };
            Self::let_through(cx, actor, || self.set_motion.call(memory, actor.controller(), id.into(), blend, 0.0));
        }
        let Some(frame) = playing.time.map(|seconds| seconds * FRAMES_PER_SECOND) else {
            return;
        };
        // A time beyond the clip is from a looping motion, whose phase matters to nobody.
        if frame < actor.motion_frames(memory) && (frame - actor.motion_frame(memory)).abs() > TOLERANCE_FRAMES {
            actor.set_motion_frame(memory, frame);
        }
    }
}
