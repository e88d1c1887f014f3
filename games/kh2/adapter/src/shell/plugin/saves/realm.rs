//! The save that a realm keeps for a character, on its way into the game.

use kh2_files::{WorldTimes, is_one_save};

use super::{CoopCopy, LoadedGame, PluginContext};
use crate::Machine;
use crate::game::save;

#[derive(Default)]
pub(super) struct RealmSave {
    /// It waits until the game is at the title screen and can be given it.
    fetched: Option<Vec<u8>>,
    /// Whose that is.
    character: Option<u8>,
}

impl RealmSave {
    pub(super) fn frame(
        &mut self,
        cx: &mut PluginContext,
        machine: &dyn Machine,
        game: &LoadedGame,
        copy: &mut CoopCopy,
    ) {
        let Ok(session) = &mut cx.session else {
            return;
        };
        let character = session.realm_character().filter(|_| session.is_in_party());
        if character != self.character {
            self.character = character;
            self.fetched = None;
        }
        if let Some(block) = session.take_realm_save() {
            self.receive(cx, machine, game, block);
        }
        if self.fetched.is_some()
            && cx.may_swap_saves(machine)
            && let Some(solo) = cx.save_path(machine)
            && let Some(block) = self.fetched.take()
        {
            match cx.guard.add_to_copy(&solo, &block) {
                Ok(slot) if copy.swap_in(cx, machine) => {
                    cx.say(format!("Your save from the realm is in slot {slot}. Load it."));
                }
                Ok(_) => {}
                Err(why) => cx.say(format!("Your save from the realm could not be put among your co-op saves: {why}.")),
            }
        }
    }

    fn receive(&mut self, cx: &mut PluginContext, machine: &dyn Machine, game: &LoadedGame, block: Vec<u8>) {
        if !is_one_save(&block) {
            return cx.say("The realm has sent a damaged save, which was not used.".into());
        }
        let memory = cx.kh2.context(machine).memory;
        let loaded = WorldTimes::of(&save::copy(memory, save::working(memory)));
        let goes_on_from_it = game.includes(&block) && loaded.is_as_far_as(WorldTimes::of(&block));
        if cx.may_swap_saves(machine) {
            self.fetched = Some(block);
        } else if cx.kh2.context(machine).is_at_title() || !goes_on_from_it {
            self.fetched = Some(block);
            cx.say(
                "The realm has another save for this character. To go on from it, return to the title screen.".into(),
            );
        }
    }
}
