//! The arena in a realm: its rules on the server, and playing a character that the server keeps.

use arena_game::{Character, Place, Profile};
use coop_client::{GameEvent, GameInfo, Loadout, Location, Orders, RealmCharacter, Vault};
use coop_realm::RealmGame;

use crate::{Arena, adapter, console, convert};

const UNREADABLE: &str = "This character cannot be read, and was left as it is. Tell the realm's operator.";

/// A profile is the JSON of a [`Profile`].
pub struct ArenaRealm;

impl RealmGame for ArenaRealm {
    fn info(&self) -> GameInfo {
        adapter::info()
    }

    fn plaza(&self) -> Location {
        convert::location(Place::Plaza.into())
    }

    fn new_character(&self, archetype: Option<&str>) -> Result<String, String> {
        let fits = |character: &Character| archetype.is_none_or(|typed| typed.eq_ignore_ascii_case(character.name()));
        let names = Character::ALL.map(Character::name).join(", ");
        let character = Character::ALL.into_iter().find(fits).ok_or(format!("The kinds of character are: {names}."))?;
        Ok(write(&Profile { character, introduced: true, ..Profile::default() }))
    }

    fn act(&self, profile: &str, line: &str) -> Result<(String, String), String> {
        let mut profile = read(profile).ok_or(UNREADABLE)?;
        let answer = console::trade_in_realm(&mut profile, line).map_err(|error| error.to_string())?;
        Ok((write(&profile), answer))
    }

    fn describe(&self, profile: &str) -> String {
        let describe = |profile: Profile| format!("{}, level {}", profile.character.name(), profile.level());
        read(profile).map_or("a character that cannot be read".into(), describe)
    }

    fn loadout(&self, profile: &str) -> Loadout {
        convert::loadout(&read(profile).unwrap_or_default())
    }
}

fn read(profile: &str) -> Option<Profile> {
    serde_json::from_str(profile).ok()
}

fn write(profile: &Profile) -> String {
    serde_json::to_string(profile).expect("a profile has only what JSON can hold")
}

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
