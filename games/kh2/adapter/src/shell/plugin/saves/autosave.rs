//! Keeping the game in memory while the player is in a party, and giving it back after a crash.

use std::error::Error;
use std::path::Path;

use coop_client::PlaythroughId;
use kh2_files::{Autosave, Autosaver, DiskError, Spot};

use super::{LoadedGame, PluginContext};
use crate::Machine;
use crate::game::save;

pub(super) struct Autosaves {
    autosaver: Autosaver,
    has_recovered: bool,
}

impl Autosaves {
    pub(super) fn new(autosaver: Autosaver) -> Self {
        Self { autosaver, has_recovered: false }
    }

    pub(super) fn has_recovered(&self) -> bool {
        self.has_recovered
    }

    /// This game is in a file already.
    pub(super) fn note_kept(&mut self, game: Autosave) {
        self.autosaver.note_kept(game);
    }

    /// `playthrough` is `None` outside a party.
    pub(super) fn frame(&mut self, cx: &mut PluginContext, machine: &dyn Machine, playthrough: Option<PlaythroughId>) {
        let mut failure = self.autosaver.take_failure();
        if failure.is_none()
            && let Some(playthrough) = playthrough
        {
            failure = self.keep_if_due(cx, machine, playthrough).err().map(|error| error.to_string());
        }
        if let Some(why) = failure {
            cx.say(format!("Your game could not be autosaved ({why}). Save at a save point."));
        }
    }

    /// The player has saved since.
    pub(super) fn discard(&mut self, cx: &PluginContext, machine: &dyn Machine) {
        if let Some(solo) = cx.save_path(machine) {
            // One that stays only takes a slot at the next start.
            self.autosaver.remove(&solo).ok();
        }
    }

    /// Puts the last run's autosave into the co-op copy.
    pub(super) fn recover(&mut self, cx: &mut PluginContext, machine: &dyn Machine, game: &mut LoadedGame) {
        let Some(solo) = cx.save_path(machine) else {
            return;
        };
        match self.move_to_the_copy(cx, &solo, game) {
            Ok(None) => {}
            Ok(Some(slot)) => {
                self.has_recovered = true;
                cx.say(format!("You had played on since your last save. That is in slot {slot} of your co-op saves."));
            }
            Err(why) => cx.say(format!("Your autosave could not be put among your co-op saves: {why}.")),
        }
    }

    fn keep_if_due(
        &mut self,
        cx: &PluginContext,
        machine: &dyn Machine,
        playthrough: PlaythroughId,
    ) -> Result<(), DiskError> {
        let game = cx.kh2.context(machine);
        let room = game.room.get();
        // A scene or an ending gives its rewards before or after it moves the story on, and must be kept whole.
        let is_between_scenes = room.is_safe() && !room.stays(game.now());
        if !cx.kh2.is_running() || !is_between_scenes || !self.autosaver.take_turn() {
            return Ok(());
        }
        let Some(solo) = cx.save_path(machine) else {
            return Ok(());
        };
        let mut block = save::copy(game.memory, save::working(game.memory));
        // The game fills this in only as it saves.
        save::LOCATION.write(&mut block, room.place().spot());
        if let Some(story) = &cx.kh2.features.story {
            story.make_own(&mut block);
        }
        let spot = if room.place().looks_ordinary() { Spot::Ordinary } else { Spot::Scripted };
        self.autosaver.keep(&solo, Autosave { playthrough, gifts: cx.kh2.scene_gifts(), block }, spot)
    }

    /// Returns its slot, if there was one.
    fn move_to_the_copy(
        &mut self,
        cx: &PluginContext,
        solo: &Path,
        game: &mut LoadedGame,
    ) -> Result<Option<u8>, Box<dyn Error>> {
        let Some(autosave) = self.autosaver.read(solo)? else {
            return Ok(None);
        };
        game.note_recovered(&autosave)?;
        let slot = cx.guard.add_to_copy(solo, &autosave.block)?;
        self.autosaver.remove(solo)?;
        Ok(Some(slot))
    }
}
