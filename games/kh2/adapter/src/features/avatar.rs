//! Reports the local player's body.

use std::sync::Arc;

use coop_client::{Avatar, Report};

use super::controls::Controls;
use super::{Feature, On};
use crate::Capability;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::input::TRIANGLE;
use crate::game::motion;

pub(super) struct OwnAvatar {
    controls: Arc<Controls>,
}

impl Feature for OwnAvatar {
    fn subscribe(on: &mut On<Self>) {
        on.report(Self::report);
    }
}

impl OwnAvatar {
    pub(super) fn new(controls: Arc<Controls>) -> Self {
        Self { controls }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        if cx.room.get().is_playing() && !report.zones.is_empty() {
            report.avatar = cx.memory.player().map(|player| self.describe(cx, player));
            report.reviving = self.controls.held() & TRIANGLE != 0;
        }
    }

    fn describe(&self, cx: Context, player: Actor) -> Avatar {
        let memory = cx.memory;
        let mut pose = player.pose(memory);
        // For a moment after a Drive, the body that plays the form's motions still says that it is Sora.
        if memory.is_in_form() && pose.motion >= motion::FIRST_PERSONAL {
            pose.action |= motion::FOREIGN;
        }
        let status = player.status(memory);
        let mut avatar = Avatar::new(pose, status.hp(memory));
        avatar.character = player.object(memory) as u16;
        avatar.buttons = self.controls.held();
        if cx.has(Capability::Momentum) {
            avatar.velocity = player.velocity(memory);
        }
        avatar.mp = status.mp(memory);
        avatar.meter = status.drive(memory);
        avatar.flags.airborne = player.is_airborne(memory);
        avatar.flags.invulnerable = player.is_invulnerable(memory);
        avatar.flags.staggered = motion::DAMAGE.contains(&pose.motion);
        avatar.flags.down = cx.player.get().is_down() || player.is_dead(memory);
        avatar
    }
}
