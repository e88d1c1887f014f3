//! The player's saves: which one they play, whether the last reached the disk, and which playthrough it is.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use coop_client::{PlaythroughId, Session};
use kh2_files::{
    Autosave, Autosaver, DiskError, EarlierGame, Playthroughs, Spot, WorldTimes, empty_slots, is_one_save,
};

use super::Plugin;
use crate::features::{CoopLoad, SwapError};
use crate::game::container::Container;
use crate::game::save;
use crate::{Collected, Machine, place_name};

/// A save that the game has written and that is in no file after this long has failed.
const FRAMES_TO_STORE: u32 = 75;
/// Saving into the last empty slot of a container that was swapped in is reported to crash the game.
const ONE_EMPTY_SLOT: &str = "Your co-op save has only one empty slot, and saving there can crash the game.";
const PROMOTE: &str = "Close the game, and make it your solo save: kh2coop save promote";

/// The save that the game in memory began as.
struct Loaded {
    /// Which of the game's loads of a save that was.
    load: u32,
    playthrough: PlaythroughId,
    block: Vec<u8>,
}

pub(super) struct Saving {
    playthroughs: Playthroughs,
    loaded: Option<Loaded>,
    /// The player has yet to say whether the loaded save is of one of these.
    pub(super) earlier_games: Vec<EarlierGame>,
    /// The block that the game has saved, and for how many frames no file has had it.
    awaited: Option<(Arc<[u8]>, u32)>,
    /// The game's container is the co-op copy.
    swapped: bool,
    /// The title screen has been seen, and any co-op save offered.
    offered: bool,
    /// A realm's, until the game is at the title screen and can be given it.
    fetched: Option<Vec<u8>>,
    /// Whose that is.
    character: Option<u8>,
    autosaver: Autosaver,
    /// The last run's autosave has been put into the co-op copy.
    pub(super) has_recovered: bool,
}

impl Saving {
    pub(super) fn new(playthroughs: Playthroughs, autosaver: Autosaver) -> Self {
        Self {
            playthroughs,
            loaded: None,
            earlier_games: Vec::new(),
            awaited: None,
            swapped: false,
            offered: false,
            fetched: None,
            character: None,
            autosaver,
            has_recovered: false,
        }
    }

    /// Whether `block` is a whole save of the playthrough that is in memory.
    fn is_of_loaded_game(&self, block: &[u8]) -> bool {
        let is_of = |playthrough| self.playthroughs.is_of(WorldTimes::of(block), playthrough);
        is_one_save(block) && self.playthrough().is_some_and(is_of)
    }

    fn playthrough(&self) -> Option<PlaythroughId> {
        self.loaded.as_ref().map(|loaded| loaded.playthrough)
    }
}

impl Plugin {
    /// Once a frame, before the session's.
    pub(super) fn tend_saves(&mut self, machine: &dyn Machine) {
        self.identify_playthrough(machine);
        if let Some(block) = self.kh2.take_written_save() {
            self.note_written(block);
        }
        if self.guard.is_armed() {
            self.collect_saves(machine);
        }
        self.autosave(machine);
        if !self.saving.offered && self.may_swap_saves(machine) {
            self.saving.offered = true;
            self.recover_autosave(machine);
            self.offer_coop_save(machine);
        }
        self.take_realm_save(machine);
    }

    fn autosave(&mut self, machine: &dyn Machine) {
        let failure = self.saving.autosaver.take_failure();
        if let Some(why) = failure.or_else(|| self.try_autosave(machine)?.err().map(|error| error.to_string())) {
            self.say(format!("Your game could not be autosaved ({why}). Save at a save point."));
        }
    }

    fn try_autosave(&mut self, machine: &dyn Machine) -> Option<Result<(), DiskError>> {
        let is_in_party = self.test.is_none() && self.session.as_ref().is_ok_and(Session::is_in_party);
        let load = self.kh2.features.saves.loads();
        let playthrough = self.saving.loaded.as_ref().filter(|it| is_in_party && Some(it.load) == load)?.playthrough;
        let cx = self.kh2.context(machine);
        // A scene or an ending gives its rewards before or after it moves the story on, and must be kept whole.
        let is_between_scenes = cx.room.get().is_safe() && !cx.room.get().stays(cx.now());
        if !self.kh2.is_running() || !is_between_scenes || !self.saving.autosaver.take_turn() {
            return None;
        }
        let mut block = save::copy(cx.memory, save::working(cx.memory));
        // The game fills this in only as it saves.
        save::LOCATION.write(&mut block, cx.room.get().place().spot());
        if let Some(story) = &self.kh2.features.story {
            story.make_own(&mut block);
        }
        let solo = self.save_path(machine)?;
        let game = self.as_autosave(playthrough, block);
        let spot = if cx.room.get().place().looks_ordinary() { Spot::Ordinary } else { Spot::Scripted };
        Some(self.saving.autosaver.keep(&solo, game, spot))
    }

    fn recover_autosave(&mut self, machine: &dyn Machine) {
        let Some(solo) = self.save_path(machine) else {
            return;
        };
        match self.move_autosave_to_the_copy(&solo) {
            Ok(None) => {}
            Ok(Some(slot)) => {
                self.saving.has_recovered = true;
                self.say(format!(
                    "You had played on since your last save. That is in slot {slot} of your co-op saves."
                ));
            }
            Err(why) => self.say(format!("Your autosave could not be put among your co-op saves: {why}.")),
        }
    }

    /// Returns its slot, if there was one.
    fn move_autosave_to_the_copy(&mut self, solo: &Path) -> Result<Option<u8>, Box<dyn Error>> {
        let Some(Autosave { playthrough, gifts, block }) = self.saving.autosaver.read(solo)? else {
            return Ok(None);
        };
        self.saving.playthroughs.remember(playthrough, WorldTimes::of(&block), &gifts)?;
        let slot = self.guard.add_to_copy(solo, &block)?;
        self.saving.autosaver.remove(solo)?;
        Ok(Some(slot))
    }

    pub(super) fn may_swap_saves(&self, machine: &dyn Machine) -> bool {
        self.kh2.is_running() && CoopLoad::may_swap(self.kh2.context(machine))
    }

    /// The solo save, as the game names it.
    fn save_path(&self, machine: &dyn Machine) -> Option<PathBuf> {
        let memory = self.kh2.context(machine).memory;
        Container::current(memory)?.path(memory).filter(|path| kh2_files::is_solo_name(path))
    }

    /// The solo save whose co-op copy the player must choose for or against before a party.
    pub(super) fn save_to_choose(&self, machine: &dyn Machine) -> Option<PathBuf> {
        let candidates = match self.save_path(machine) {
            Some(solo) => vec![solo],
            None => self.guard.solo_saves(),
        };
        candidates.into_iter().find(|solo| self.guard.needs_choice(solo))
    }

    /// Only with the save guard on. True if the game's Load now lists the co-op saves.
    pub(super) fn use_coop_saves(&mut self, machine: &dyn Machine) -> bool {
        let kh2 = self.kh2.clone();
        let swap = || kh2.features.coop_load.as_ref().ok_or(SwapError::NotAtTitle)?.swap(kh2.context(machine));
        let copy = self.save_path(machine).and_then(|solo| self.guard.read_copy(&solo));
        let swapped = match copy {
            Some(Err(why)) => {
                Err(format!("Your co-op save cannot be used: {why}. For backups, run: kh2coop save list"))
            }
            Some(Ok((bytes, _))) if empty_slots(&bytes) == 1 => Err(format!("{ONE_EMPTY_SLOT} {PROMOTE}")),
            _ => self.guard.go_on(swap).map_err(|error| error.to_string()),
        };
        let done = swapped.is_ok();
        self.saving.swapped |= done;
        self.say(swapped.err().unwrap_or_else(|| "Load now lists your co-op saves, until the game exits.".into()));
        done
    }

    fn take_realm_save(&mut self, machine: &dyn Machine) {
        let Ok(session) = &mut self.session else {
            return;
        };
        let character = session.realm_character().filter(|_| session.is_in_party());
        if std::mem::replace(&mut self.saving.character, character) != character {
            self.saving.fetched = None;
        }
        if let Some(block) = session.take_realm_save() {
            self.note_realm_save(machine, block);
        }
        let solo =
            self.saving.fetched.as_ref().filter(|_| self.may_swap_saves(machine)).and_then(|_| self.save_path(machine));
        let Some((solo, block)) = solo.and_then(|solo| Some((solo, self.saving.fetched.take()?))) else {
            return;
        };
        match self.guard.add_to_copy(&solo, &block) {
            Ok(slot) if self.use_coop_saves(machine) => {
                self.say(format!("Your save from the realm is in slot {slot}. Load it."))
            }
            Ok(_) => {}
            Err(why) => self.say(format!("Your save from the realm could not be put among your co-op saves: {why}.")),
        }
    }

    fn note_realm_save(&mut self, machine: &dyn Machine, block: Vec<u8>) {
        if !is_one_save(&block) {
            return self.say("The realm has sent a damaged save, which was not used.".into());
        }
        let cx = self.kh2.context(machine);
        let loaded = WorldTimes::of(&save::copy(cx.memory, save::working(cx.memory)));
        let goes_on_from_it = self.saving.is_of_loaded_game(&block) && loaded.is_as_far_as(WorldTimes::of(&block));
        if self.may_swap_saves(machine) {
            self.saving.fetched = Some(block);
        } else if cx.is_at_title() || !goes_on_from_it {
            self.saving.fetched = Some(block);
            self.say(
                "The realm has another save for this character. To go on from it, return to the title screen.".into(),
            );
        }
    }

    fn offer_coop_save(&mut self, machine: &dyn Machine) {
        let Some(Ok((_, file))) = self.save_to_choose(machine).and_then(|solo| self.guard.read_copy(&solo)) else {
            return;
        };
        if let Some(best) = kh2_files::best_save(&file.saves) {
            let level = best.level;
            let place = place_name(best.world, best.room);
            self.say(format!(
                "You have a co-op save (level {level}, {place}). To go on from it, press both sticks before you load."
            ));
        }
    }

    fn note_written(&mut self, block: Arc<[u8]>) {
        self.signs.saves_written += 1;
        self.signs.has_stored_save = false;
        if let Some(playthrough) = self.saving.playthrough() {
            self.remember(playthrough, WorldTimes::of(&block));
        }
        if self.guard.is_armed() {
            self.saving.awaited = Some((block, 0));
        } else {
            self.note_kept(&block);
        }
    }

    fn note_kept(&mut self, block: &[u8]) {
        if let Some(playthrough) = self.saving.playthrough() {
            self.saving.autosaver.note_kept(self.as_autosave(playthrough, block.to_vec()));
        }
    }

    fn collect_saves(&mut self, machine: &dyn Machine) {
        let kh2 = self.kh2.clone();
        for collected in
            self.guard.collect(&|block| kh2.features.story.as_ref().is_some_and(|story| story.restore_own(block)))
        {
            match collected {
                Collected::Stored(file) | Collected::Tested(file) => self.note_stored(machine, &file),
                Collected::SetAside(id) => {
                    self.saving.awaited = None;
                    self.say(format!(
                        "This game did not come from your co-op save, so it was saved as a co-op backup ({id})."
                    ));
                }
                Collected::Failed(why) => self.report_unsaved(&why),
                Collected::AutosaveFailed(error) => {
                    self.say(format!(
                        "Another mod's autosave could not be given your own story ({error}). Do not load it."
                    ));
                }
            }
        }
        if let Some((_, frames)) = &mut self.saving.awaited {
            *frames += 1;
            if *frames > FRAMES_TO_STORE {
                self.report_unsaved("it reached no file. Check that the disk has room");
            }
        }
    }

    fn note_stored(&mut self, machine: &dyn Machine, file: &[u8]) {
        if let Some((block, _)) = self.saving.awaited.take_if(|(block, _)| self.kh2.confirm_save(block, file)) {
            self.signs.has_stored_save = true;
            self.note_kept(&block);
            if let Some(solo) = self.save_path(machine) {
                // One that stays only takes a slot at the next start.
                self.saving.autosaver.remove(&solo).ok();
            }
            if let Ok(session) = &mut self.session {
                session.store_realm_save(&block, |last| self.saving.is_of_loaded_game(last));
            }
        }
        if self.saving.swapped && empty_slots(file) == 1 {
            self.kh2.features.controls.shut_save_points();
            self.say(format!("{ONE_EMPTY_SLOT} Your game is saved, and Triangle is off from here. {PROMOTE}"));
        }
    }

    fn report_unsaved(&mut self, why: &str) {
        self.saving.awaited = None;
        self.say(format!("Your game was not saved: {why}. Your last save is as it was. Save again."));
    }

    fn identify_playthrough(&mut self, machine: &dyn Machine) {
        let known_at = self.saving.loaded.as_ref().map(|loaded| loaded.load);
        let Some(load) = self.kh2.features.saves.loads().filter(|&load| Some(load) != known_at) else {
            return;
        };
        let memory = self.kh2.context(machine).memory;
        let block = save::copy(memory, save::working(memory));
        let times = WorldTimes::of(&block);
        let playthrough = self.saving.playthroughs.identify(times);
        if let Ok(session) = &mut self.session {
            session.note_save_loaded();
        }
        self.kh2.set_scene_gifts(&self.saving.playthroughs.gifts_in(times));
        self.saving.earlier_games = self.saving.playthroughs.earlier_games(times);
        self.go_on_in(Loaded { load, playthrough, block });
    }

    pub(super) fn answer_which_game(&mut self, earlier: Option<PlaythroughId>) {
        self.saving.earlier_games.clear();
        if let Some(loaded) = self.saving.loaded.take() {
            self.go_on_in(Loaded { playthrough: earlier.unwrap_or(loaded.playthrough), ..loaded });
        }
    }

    fn go_on_in(&mut self, loaded: Loaded) {
        let Loaded { playthrough, ref block, .. } = loaded;
        self.kh2.features.saves.set_playthrough(playthrough);
        self.saving.autosaver.note_kept(self.as_autosave(playthrough, block.clone()));
        // Without an answer the question comes again at the next load.
        if self.saving.earlier_games.is_empty() {
            self.remember(playthrough, WorldTimes::of(block));
        }
        self.saving.loaded = Some(loaded);
    }

    fn as_autosave(&self, playthrough: PlaythroughId, block: Vec<u8>) -> Autosave {
        Autosave { playthrough, gifts: self.kh2.scene_gifts(), block }
    }

    fn remember(&mut self, playthrough: PlaythroughId, times: WorldTimes) {
        if let Err(error) = self.saving.playthroughs.remember(playthrough, times, &self.kh2.scene_gifts()) {
            self.say(error.to_string());
        }
    }
}
