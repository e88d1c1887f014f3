//! Having the game load from the co-op copy of the player's saves.

use kh2_files::empty_slots;

use super::PluginContext;
use crate::features::SwapError;
use crate::{Machine, place_name};

/// Saving into the last empty slot of a container that was swapped in is reported to crash the game.
const ONE_EMPTY_SLOT: &str = "Your co-op save has only one empty slot, and saving there can crash the game.";
const PROMOTE: &str = "Close the game, and make it your solo save: kh2coop save promote";

#[derive(Default)]
pub(super) struct CoopCopy {
    /// It is the game's container.
    is_swapped_in: bool,
}

impl CoopCopy {
    /// Only with the save guard on. True if the game's Load now lists the co-op saves.
    pub(super) fn swap_in(&mut self, cx: &mut PluginContext, machine: &dyn Machine) -> bool {
        let swap = || cx.kh2.features.coop_load.as_ref().ok_or(SwapError::NotAtTitle)?.swap(cx.kh2.context(machine));
        let copy = cx.save_path(machine).and_then(|solo| cx.guard.read_copy(&solo));
        let swapped = match copy {
            Some(Err(why)) => {
                Err(format!("Your co-op save cannot be used: {why}. For backups, run: kh2coop save list"))
            }
            Some(Ok((bytes, _))) if empty_slots(&bytes) == 1 => Err(format!("{ONE_EMPTY_SLOT} {PROMOTE}")),
            _ => cx.guard.go_on(swap).map_err(|error| error.to_string()),
        };
        let is_done = swapped.is_ok();
        self.is_swapped_in |= is_done;
        cx.say(swapped.err().unwrap_or_else(|| "Load now lists your co-op saves, until the game exits.".into()));
        is_done
    }

    /// Call it with each `file` that a save has gone into.
    pub(super) fn guard_last_slot(&self, cx: &mut PluginContext, file: &[u8]) {
        if self.is_swapped_in && empty_slots(file) == 1 {
            cx.kh2.features.controls.shut_save_points();
            cx.say(format!("{ONE_EMPTY_SLOT} Your game is saved, and Triangle is off from here. {PROMOTE}"));
        }
    }
}

/// Tells a player who has a co-op save how to go on from it.
pub(super) fn offer(cx: &mut PluginContext, machine: &dyn Machine) {
    let Some(Ok((_, file))) = cx.save_to_choose(machine).and_then(|solo| cx.guard.read_copy(&solo)) else {
        return;
    };
    if let Some(best) = kh2_files::best_save(&file.saves) {
        let level = best.level;
        let place = place_name(best.world, best.room);
        cx.say(format!(
            "You have a co-op save (level {level}, {place}). To go on from it, press both sticks before you load."
        ));
    }
}
