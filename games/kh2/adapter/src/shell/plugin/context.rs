//! What every part of the plugin works with.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use coop_client::{DataError, Session};

use crate::features::CoopLoad;
use crate::game::container::Container;
use crate::shell::menu::Menu;
use crate::{Kh2, Machine, SaveGuard};

const FEED_LINES: usize = 6;
const FEED_TIME: Duration = Duration::from_secs(10);

pub(super) struct PluginContext {
    pub(super) kh2: Arc<Kh2>,
    /// The reason, if there is none.
    pub(super) session: Result<Session, DataError>,
    pub(super) guard: Arc<SaveGuard>,
    pub(super) menu: Menu,
    pub(super) data_folder: PathBuf,
    feed: VecDeque<(Instant, String)>,
}

impl PluginContext {
    pub(super) fn new(
        kh2: Arc<Kh2>,
        session: Result<Session, DataError>,
        guard: SaveGuard,
        data_folder: PathBuf,
    ) -> Self {
        Self { kh2, session, guard: guard.into(), menu: Menu::default(), data_folder, feed: VecDeque::new() }
    }

    /// Shows and logs.
    pub(super) fn say(&mut self, message: String) {
        tracing::info!("{message}");
        self.show(message);
    }

    /// For the session's events, which it logs itself.
    pub(super) fn show(&mut self, message: String) {
        if let Some(info_bar) = &self.kh2.features.info_bar {
            info_bar.queue(message.clone());
        }
        self.feed.push_back((Instant::now(), message));
        self.feed.drain(..self.feed.len().saturating_sub(FEED_LINES));
    }

    /// What was lately shown. An open menu keeps older lines in view.
    pub(super) fn feed(&self, is_menu_open: bool) -> Vec<String> {
        let recent = self.feed.iter().filter(|(at, _)| is_menu_open || at.elapsed() < FEED_TIME);
        recent.map(|(_, line)| line.clone()).collect()
    }

    /// Why there can be no party in this game.
    pub(super) fn obstacle(&self) -> Option<String> {
        self.kh2.capabilities().obstacle().or_else(|| self.session.as_ref().err().map(DataError::to_string))
    }

    pub(super) fn is_in_party(&self) -> bool {
        self.session.as_ref().is_ok_and(Session::is_in_party)
    }

    pub(super) fn can_rejoin(&self) -> bool {
        self.session.as_ref().is_ok_and(Session::was_interrupted)
    }

    /// Gives the session a console line.
    pub(super) fn send(&mut self, machine: &dyn Machine, line: &str) {
        if self.session.as_mut().is_ok_and(|session| session.command(line, &self.kh2.seam(machine)).is_some()) {
            self.say("That command is only for the arena.".into());
        }
    }

    pub(super) fn may_swap_saves(&self, machine: &dyn Machine) -> bool {
        self.kh2.is_running() && CoopLoad::may_swap(self.kh2.context(machine))
    }

    /// The solo save, as the game names it.
    pub(super) fn save_path(&self, machine: &dyn Machine) -> Option<PathBuf> {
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
}
