//! Who is who: the engine's seats and ids, and the game's actors.

mod animator;
mod enemies;
mod friends;
mod holds;
mod per_body;
mod player;
mod script_attacks;

pub(crate) use self::animator::{Animator, Playing};
pub(crate) use self::enemies::{Class, Enemies, Mode, Scope, Tracked};
pub(crate) use self::friends::{Bodies, BodyId, Friend, FriendBody, Kind, Shown};
pub(crate) use self::holds::{Holds, LONGEST_HOLD};
pub(crate) use self::per_body::PerBody;
pub(crate) use self::player::{LocalPlayer, Stance};
pub(crate) use self::script_attacks::ScriptAttacks;
