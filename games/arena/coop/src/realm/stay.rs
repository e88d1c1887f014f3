//! Playing a character that the server keeps.

use arena_game::{Place, Profile, World};
use coop_client::{GameEvent, Orders, RealmCharacter, Vault};

use super::read;

/// While it is on, the arena's vault holds a realm's character, and this holds the player's own profile, untouched.
#[derive(Default)]
pub(crate) struct Stay(Option<(RealmCharacter, Vault<Profile>)>);

impl Stay {
    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn own_vault(&mut self) -> Option<&mut Vault<Profile>> {
        self.0.as_mut().map(|(_, own_vault)| own_vault)
    }

    /// Puts the character that is ordered into `vault`, or the player's own profile back.
    pub(crate) fn obey(
        &mut self,
        orders: &Orders,
        world: &mut World,
        vault: &mut Vault<Profile>,
        news: &mut Vec<GameEvent>,
    ) {
        if orders.character.as_ref() == self.0.as_ref().map(|(character, _)| character) {
            return;
        }
        if let Some((_, own_vault)) = self.0.take() {
            *vault = own_vault;
        }
        let Some(character) = orders.character.clone() else {
            return world.travel(Place::Hideout.into());
        };
        let profile = read(character.profile()).unwrap_or_else(|| {
            news.push(GameEvent::Error(coop_realm::Objection::UnreadableCharacter.to_string()));
            Profile::default()
        });
        let own_vault = std::mem::replace(vault, Vault::unstored(profile));
        self.0 = Some((character, own_vault));
    }
}
