//! The introduction that a new player is offered.

use arena_game::{Lesson, WELCOME_COINS};
use coop_client::GameEvent;

use crate::{Arena, CommandError};

impl Arena {
    /// What the introduction asks for. It waits while the player is away from the hideout.
    pub fn lesson(&self) -> Option<Lesson> {
        self.lesson.filter(|_| self.is_home())
    }

    pub(crate) fn teach(&mut self) {
        if let Some(lesson) = self.lesson().filter(|lesson| lesson.is_shown(&self.world)) {
            self.lesson = lesson.next();
            if self.lesson.is_none() {
                let profile = self.vault.edit();
                let coins = if std::mem::replace(&mut profile.introduced, true) { 0 } else { WELCOME_COINS };
                profile.coins = profile.coins.saturating_add(coins);
                self.news
                    .push(GameEvent::Notice(format!("That was the introduction. You have {} coins.", profile.coins)));
            }
        }
    }

    pub(crate) fn begin_introduction(&mut self) -> Result<String, CommandError> {
        if !self.is_home() {
            return Err(CommandError::NotInHideout);
        }
        self.lesson = Some(Lesson::Run);
        Ok("The introduction begins. You can skip it in the menu, or with /intro skip.".into())
    }

    pub(crate) fn skip_introduction(&mut self) -> String {
        self.lesson = None;
        self.vault.edit().introduced = true;
        "The introduction is skipped. /intro plays it.".into()
    }
}
