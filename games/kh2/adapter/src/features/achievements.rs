//! Keeps another's story from unlocking this player's achievements.

use super::{Feature, On};
use crate::Capability;
use crate::context::Context;
use crate::game::steam;
use crate::part::Part;

#[derive(Default)]
pub(super) struct Achievements {
    /// Steam hears of none until the game exits.
    are_blocked: Part<bool>,
}

impl Feature for Achievements {
    fn subscribe(_: &mut On<Self>) {}
}

impl Achievements {
    /// False if they cannot be blocked.
    pub(super) fn block(&self, cx: Context) -> bool {
        if *self.are_blocked.get() {
            return true;
        }
        let _inside = cx.trail.enter(Capability::Achievements);
        if !cx.can(Capability::Achievements) {
            return false;
        }
        if let Err(error) = steam::mute_stats(cx.memory) {
            tracing::warn!("capability achievements: {error}");
            cx.turn_off(Capability::Achievements, &error.to_string());
            cx.tell(format!("You do not follow the host's story, as it could unlock your achievements. {error}"));
            return false;
        }
        self.are_blocked.set(true);
        cx.tell("You follow the host's story now, and keep your own. Achievements are off until the game exits.");
        true
    }
}
