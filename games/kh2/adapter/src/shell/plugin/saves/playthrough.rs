//! Which playthrough the game in memory is of.

use coop_client::PlaythroughId;
use kh2_files::{Autosave, DiskError, EarlierGame, Playthroughs, WorldTimes, is_one_save};

use super::PluginContext;
use crate::Machine;
use crate::game::save;

/// The save that the game in memory began as.
struct Loaded {
    /// Which of the game's loads of a save that was.
    load: u32,
    playthrough: PlaythroughId,
    block: Vec<u8>,
}

pub(super) struct LoadedGame {
    playthroughs: Playthroughs,
    loaded: Option<Loaded>,
    earlier_games: Vec<EarlierGame>,
}

impl LoadedGame {
    pub(super) fn new(playthroughs: Playthroughs) -> Self {
        Self { playthroughs, loaded: None, earlier_games: Vec::new() }
    }

    pub(super) fn earlier_games(&self) -> &[EarlierGame] {
        &self.earlier_games
    }

    /// `None` once the game has left that save.
    pub(super) fn playing(&self, cx: &PluginContext) -> Option<PlaythroughId> {
        let load = cx.kh2.features.saves.loads()?;
        self.loaded.as_ref().filter(|loaded| loaded.load == load).map(|loaded| loaded.playthrough)
    }

    /// Whether `block` is a whole save of this playthrough.
    pub(super) fn includes(&self, block: &[u8]) -> bool {
        let is_of = |playthrough| self.playthroughs.is_of(WorldTimes::of(block), playthrough);
        is_one_save(block) && self.playthrough().is_some_and(is_of)
    }

    pub(super) fn as_autosave(&self, cx: &PluginContext, block: &[u8]) -> Option<Autosave> {
        Some(Autosave { playthrough: self.playthrough()?, gifts: cx.kh2.scene_gifts(), block: block.to_vec() })
    }

    /// Returns the save, if the game has just loaded one.
    pub(super) fn identify(&mut self, cx: &mut PluginContext, machine: &dyn Machine) -> Option<Autosave> {
        let known_at = self.loaded.as_ref().map(|loaded| loaded.load);
        let load = cx.kh2.features.saves.loads().filter(|&load| Some(load) != known_at)?;
        let memory = cx.kh2.context(machine).memory;
        let block = save::copy(memory, save::working(memory));
        let times = WorldTimes::of(&block);
        let playthrough = self.playthroughs.identify(times);
        if let Ok(session) = &mut cx.session {
            session.note_save_loaded();
        }
        cx.kh2.set_scene_gifts(&self.playthroughs.gifts_in(times));
        self.earlier_games = self.playthroughs.earlier_games(times);
        Some(self.go_on_in(cx, Loaded { load, playthrough, block }))
    }

    /// The player says which earlier game the loaded save is of, if any. Returns that save.
    pub(super) fn answer(&mut self, cx: &mut PluginContext, earlier: Option<PlaythroughId>) -> Option<Autosave> {
        self.earlier_games.clear();
        let loaded = self.loaded.take()?;
        Some(self.go_on_in(cx, Loaded { playthrough: earlier.unwrap_or(loaded.playthrough), ..loaded }))
    }

    pub(super) fn note_saved(&mut self, cx: &mut PluginContext, block: &[u8]) {
        if let Some(playthrough) = self.playthrough() {
            self.remember(cx, playthrough, block);
        }
    }

    /// It is to be known again when the player loads it.
    pub(super) fn note_recovered(&mut self, autosave: &Autosave) -> Result<(), DiskError> {
        self.playthroughs.remember(autosave.playthrough, WorldTimes::of(&autosave.block), &autosave.gifts)
    }

    fn playthrough(&self) -> Option<PlaythroughId> {
        self.loaded.as_ref().map(|loaded| loaded.playthrough)
    }

    fn go_on_in(&mut self, cx: &mut PluginContext, loaded: Loaded) -> Autosave {
        let playthrough = loaded.playthrough;
        cx.kh2.features.saves.set_playthrough(playthrough);
        // Without an answer the question comes again at the next load.
        if self.earlier_games.is_empty() {
            self.remember(cx, playthrough, &loaded.block);
        }
        let block = loaded.block.clone();
        self.loaded = Some(loaded);
        Autosave { playthrough, gifts: cx.kh2.scene_gifts(), block }
    }

    fn remember(&mut self, cx: &mut PluginContext, playthrough: PlaythroughId, block: &[u8]) {
        if let Err(error) = self.playthroughs.remember(playthrough, WorldTimes::of(block), &cx.kh2.scene_gifts()) {
            cx.say(error.to_string());
        }
    }
}
