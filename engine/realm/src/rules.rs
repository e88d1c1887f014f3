//! What a realm needs to know of its game, and its limits.

use coop_party::seam::{GameInfo, Loadout, Location};

/// For one account.
pub const MAX_CHARACTERS: u8 = 8;
pub const MAX_KEYS: usize = 8;
/// Of friends, and likewise of blocked players.
pub const MAX_CONTACTS: usize = 200;

/// A game's rules, with no graphics. A profile is the game's own text, which only these methods read or write.
pub trait RealmGame: Send + Sync + 'static {
    /// Players must have the same game, build and mods.
    fn info(&self) -> GameInfo;

    fn plaza(&self) -> Location;

    /// The profile of a new character: of `archetype`, or of the game's first. An error lists those that there are.
    fn new_character(&self, archetype: Option<&str>) -> Result<String, String>;

    /// Carries out a console line of the game's own, such as a purchase. Returns the new profile, and what to tell the
    /// player. An error says why nothing has changed.
    fn act(&self, profile: &str, line: &str) -> Result<(String, String), String>;

    /// A few words for a list, such as "Ember, level 3".
    fn describe(&self, profile: &str) -> String;

    /// What other players' games are told of the character.
    fn loadout(&self, profile: &str) -> Loadout;
}
