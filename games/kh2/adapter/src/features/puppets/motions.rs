//! Which of a friend's motions a body can show.

use coop_client::Avatar;

use crate::Capability;
use crate::bodies::{FriendBody, Playing};
use crate::context::Context;
use crate::game::motion;
use crate::game::spell::Cast;
use crate::game::weapon::Weapon;

/// Units a second above which a body that lacks its player's motion runs.
const RUNNING_SPEED: f32 = 60.0;

#[derive(Clone, Copy)]
pub(super) struct Repertoire {
    /// Ids from here on mean something else on this body, or are not safe on it.
    first_unshared: u16,
    /// A spell's script runs on it, and setting a cast motion would free effects that the script still uses.
    leaves_casts_out: bool,
}

impl Repertoire {
    pub(super) fn of(cx: Context, body: FriendBody, avatar: &Avatar) -> Self {
        // An effect on an empty weapon slot is a crash.
        let is_armed_clone = body.is_clone() && Weapon::of(cx.memory, body.actor).is_some();
        let first_unshared = if !is_armed_clone {
            motion::LAST_LOCOMOTION + 1
        } else if body.object == u32::from(avatar.character) && cx.has(Capability::Attacks) {
            motion::FIRST_FOREIGN
        } else {
            motion::FIRST_PERSONAL
        };
        let leaves_casts_out = Cast::all(cx.memory).any(|cast| cast.caster(cx.memory) == body.actor);
        Self { first_unshared, leaves_casts_out }
    }

    /// The player's own motion where it means the same on this body, and else the nearest that does.
    pub(super) fn choose(self, avatar: &Avatar) -> Playing {
        let id = avatar.pose.motion;
        let is_shared = id < self.first_unshared
            && avatar.pose.action & motion::FOREIGN == 0
            && !motion::CHANGE_OF_FORM.contains(&id)
            && !(self.leaves_casts_out && motion::CASTS.contains(&id));
        if avatar.flags.down {
            Playing::LYING
        } else if is_shared {
            Playing::of_player(avatar.pose)
        } else {
            Playing::free(locomotion(avatar))
        }
    }
}

pub(super) fn locomotion(avatar: &Avatar) -> u16 {
    if avatar.flags.airborne {
        motion::FALL
    } else if avatar.velocity.length() > RUNNING_SPEED {
        motion::RUN
    } else {
        motion::IDLE
    }
}

#[cfg(test)]
mod tests {
    use coop_client::{Health, Pose};

    use super::*;

    #[test]
    fn no_motion_of_a_limit_or_of_a_change_of_form_reaches_any_body() {
        let widest = Repertoire { first_unshared: motion::FIRST_FOREIGN, leaves_casts_out: false };
        let mut avatar = Avatar::new(Pose::default(), Health { now: 1, max: 1 });
        for id in 0..=u16::MAX {
            avatar.pose.motion = id;
            let expected = if id >= 252 || id == 52 || id == 53 { 0 } else { id };
            assert_eq!(widest.choose(&avatar).motion, expected);
        }
    }
}
