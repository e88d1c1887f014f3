//! The arena in a realm: its rules and its fights on the server, and playing a character that the server keeps.

mod fight;
mod rules;
mod stay;

use arena_game::Profile;

pub use self::rules::ArenaRealm;
pub(crate) use self::stay::Stay;

const UNREADABLE: &str = "This character cannot be read, and was left as it is. Tell the realm's operator.";

fn read(profile: &str) -> Option<Profile> {
    serde_json::from_str(profile).ok()
}
