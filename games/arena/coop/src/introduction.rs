//! The introduction that a new player is offered.

use arena_game::{Lesson, Place, Profile, WELCOME_COINS, World};
use coop_client::{GameEvent, Vault};

/// It holds what is asked for now, while it is played.
#[derive(Default)]
pub(crate) struct Introduction(Option<Lesson>);

impl Introduction {
    /// It waits while the player is away from the hideout.
    pub(crate) fn lesson(&self, world: &World) -> Option<Lesson> {
        self.0.filter(|_| world.stage.destination.place == Place::Hideout)
    }

    pub(crate) fn begin(&mut self) {
        self.0 = Some(Lesson::Run);
    }

    pub(crate) fn skip(&mut self, profile: &mut Profile) {
        self.0 = None;
        profile.introduced = true;
    }

    /// Moves on if the player has done what was asked. After the last lesson there is news for them.
    pub(crate) fn step(&mut self, world: &World, vault: &mut Vault<Profile>) -> Option<GameEvent> {
        let passed = self.lesson(world).filter(|lesson| lesson.is_shown(world))?;
        self.0 = passed.next();
        if self.0.is_some() {
            return None;
        }
        let profile = vault.edit();
        if !profile.introduced {
            profile.introduced = true;
            profile.coins = profile.coins.saturating_add(WELCOME_COINS);
        }
        Some(GameEvent::Notice(format!("That was the introduction. You have {} coins.", profile.coins)))
    }
}
