//! The player's saves: which one they play, whether the last reached the disk, and which playthrough it is.

mod autosave;
mod coop_copy;
mod playthrough;
mod realm;

use std::sync::Arc;

use coop_client::PlaythroughId;
use kh2_files::{Autosaver, EarlierGame, Playthroughs};

use self::autosave::Autosaves;
use self::coop_copy::CoopCopy;
use self::playthrough::LoadedGame;
use self::realm::RealmSave;
use super::context::PluginContext;
use crate::shell::self_test::Signs;
use crate::{Collected, Machine};

/// A save that the game has written and that is in no file after this long has failed.
const FRAMES_TO_STORE: u32 = 75;

pub(super) struct Saves {
    game: LoadedGame,
    autosaves: Autosaves,
    coop_copy: CoopCopy,
    realm: RealmSave,
    /// The block that the game has saved, and for how many frames no file has had it.
    awaited: Option<(Arc<[u8]>, u32)>,
    written: u32,
    /// The last that was written has been read back from one of our files.
    is_last_stored: bool,
    /// The title screen has been seen, and any co-op save offered.
    has_offered: bool,
}

impl Saves {
    pub(super) fn new(playthroughs: Playthroughs, autosaver: Autosaver) -> Self {
        Self {
            game: LoadedGame::new(playthroughs),
            autosaves: Autosaves::new(autosaver),
            coop_copy: CoopCopy::default(),
            realm: RealmSave::default(),
            awaited: None,
            written: 0,
            is_last_stored: false,
            has_offered: false,
        }
    }

    /// The player has yet to say whether the loaded save is of one of these.
    pub(super) fn earlier_games(&self) -> &[EarlierGame] {
        self.game.earlier_games()
    }

    /// Whether the last run's autosave has been put into the co-op copy.
    pub(super) fn has_recovered(&self) -> bool {
        self.autosaves.has_recovered()
    }

    /// What the test of co-op goes by.
    pub(super) fn signs(&self, has_drawn: bool) -> Signs {
        Signs { has_drawn, saves_written: self.written, has_stored_save: self.is_last_stored }
    }

    /// Once a frame, before the session's.
    pub(super) fn frame(&mut self, cx: &mut PluginContext, machine: &dyn Machine, is_testing: bool) {
        if let Some(loaded) = self.game.identify(cx, machine) {
            self.autosaves.note_kept(loaded);
        }
        if let Some(block) = cx.kh2.take_written_save() {
            self.note_written(cx, block);
        }
        if cx.guard.is_armed() {
            self.collect(cx, machine);
        }
        let is_in_party = !is_testing && cx.is_in_party();
        self.autosaves.frame(cx, machine, self.game.playing(cx).filter(|_| is_in_party));
        if !self.has_offered && cx.may_swap_saves(machine) {
            self.has_offered = true;
            self.autosaves.recover(cx, machine, &mut self.game);
            coop_copy::offer(cx, machine);
        }
        self.realm.frame(cx, machine, &self.game, &mut self.coop_copy);
    }

    /// Only with the save guard on. True if the game's Load now lists the co-op saves.
    pub(super) fn use_coop_saves(&mut self, cx: &mut PluginContext, machine: &dyn Machine) -> bool {
        self.coop_copy.swap_in(cx, machine)
    }

    pub(super) fn answer_which_game(&mut self, cx: &mut PluginContext, earlier: Option<PlaythroughId>) {
        if let Some(loaded) = self.game.answer(cx, earlier) {
            self.autosaves.note_kept(loaded);
        }
    }

    fn note_written(&mut self, cx: &mut PluginContext, block: Arc<[u8]>) {
        self.written += 1;
        self.is_last_stored = false;
        self.game.note_saved(cx, &block);
        if cx.guard.is_armed() {
            self.awaited = Some((block, 0));
        } else {
            self.note_kept(cx, &block);
        }
    }

    fn note_kept(&mut self, cx: &PluginContext, block: &[u8]) {
        if let Some(kept) = self.game.as_autosave(cx, block) {
            self.autosaves.note_kept(kept);
        }
    }

    fn collect(&mut self, cx: &mut PluginContext, machine: &dyn Machine) {
        let story = cx.kh2.features.story.as_ref();
        let all_collected = cx.guard.collect(&|block| story.is_some_and(|story| story.restore_own(block)));
        for collected in all_collected {
            match collected {
                Collected::Stored(file) | Collected::Tested(file) => self.note_stored(cx, machine, &file),
                Collected::SetAside(id) => {
                    self.awaited = None;
                    cx.say(format!(
                        "This game did not come from your co-op save, so it was saved as a co-op backup ({id})."
                    ));
                }
                Collected::Failed(why) => self.report_unsaved(cx, &why),
                Collected::AutosaveFailed(error) => {
                    cx.say(format!(
                        "Another mod's autosave could not be given your own story ({error}). Do not load it."
                    ));
                }
            }
        }
        if let Some((_, frames)) = &mut self.awaited {
            *frames += 1;
            if *frames > FRAMES_TO_STORE {
                self.report_unsaved(cx, "it reached no file. Check that the disk has room");
            }
        }
    }

    fn note_stored(&mut self, cx: &mut PluginContext, machine: &dyn Machine, file: &[u8]) {
        if let Some((block, _)) = self.awaited.take_if(|(block, _)| cx.kh2.confirm_save(block, file)) {
            self.is_last_stored = true;
            self.note_kept(cx, &block);
            self.autosaves.discard(cx, machine);
            if let Ok(session) = &mut cx.session {
                session.store_realm_save(&block, |last| self.game.includes(last));
            }
        }
        self.coop_copy.guard_last_slot(cx, file);
    }

    fn report_unsaved(&mut self, cx: &mut PluginContext, why: &str) {
        self.awaited = None;
        cx.say(format!("Your game was not saved: {why}. Your last save is as it was. Save again."));
    }
}
