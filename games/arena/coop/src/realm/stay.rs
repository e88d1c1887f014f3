//! Playing a character that the server keeps.

use arena_game::{Place, Profile};
use coop_client::{GameEvent, Orders, RealmCharacter, Vault};

use super::{UNREADABLE, read};
use crate::Arena;

/// While the arena's vault holds a realm's character.
pub(crate) struct Stay {
    character: RealmCharacter,
    /// The player's own profile, which waits untouched.
    pub(crate) own_vault: Vault<Profile>,
}

impl Arena {
    pub fn is_in_realm(&self) -> bool {
        self.stay.is_some()
    }

    pub(crate) fn follow_character(&mut self, orders: &Orders) {
        if orders.character.as_ref() == self.stay.as_ref().map(|stay| &stay.character) {
            return;
        }
        if let Some(stay) = self.stay.take() {
            self.vault = stay.own_vault;
        }
        let Some(character) = orders.character.clone() else {
            return self.world.travel(Place::Hideout.into());
        };
        let profile = read(character.profile()).unwrap_or_else(|| {
            self.news.push(GameEvent::Error(UNREADABLE.into()));
            Profile::default()
        });
        let own_vault = std::mem::replace(&mut self.vault, Vault::unstored(profile));
        self.stay = Some(Stay { character, own_vault });
    }
}
