//! The arena in a realm: its rules and its fights on the server, and playing a character that the server keeps.

mod fight;
mod round;
mod rules;
mod stay;

use arena_game::Profile;
use coop_realm::Foul;

pub(crate) use self::round::{show_blows, strength};
pub use self::rules::ArenaRealm;
pub(crate) use self::stay::Stay;

fn foul(foul: arena_game::Foul) -> Foul {
    match foul {
        arena_game::Foul::NoSuchAttack => Foul::NoSuchAttack,
        arena_game::Foul::TooStrong => Foul::TooStrong,
        arena_game::Foul::TooFast => Foul::TooFast,
        arena_game::Foul::OutOfReach => Foul::OutOfReach,
    }
}

fn read(profile: &str) -> Option<Profile> {
    serde_json::from_str(profile).ok()
}
