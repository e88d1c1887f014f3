//! Which players a script has hold of in this game, as in a grab.

use std::time::Duration;

use crate::game::actor::Actor;
use crate::game::memory::Memory;

/// A hold that lasts longer has gone wrong, and no longer counts. Some of the game's last over 15 s.
pub(crate) const LONGEST_HOLD: Duration = Duration::from_secs(30);

/// Each with how long it has been held.
#[derive(Default)]
pub(crate) struct Holds(Vec<(Actor, Duration)>);

impl Holds {
    /// `played` is how long the game has run since the last time, which under a menu is not at all.
    pub(crate) fn update(&mut self, memory: Memory, players: impl Iterator<Item = Actor>, played: Duration) {
        let before = self.0.len();
        for actor in players.filter(|actor| actor.is_held_by_script(memory)) {
            let so_far = self.0[..before].iter().find(|(held, _)| *held == actor).map(|&(_, lasted)| lasted + played);
            self.0.push((actor, so_far.unwrap_or_default()));
        }
        self.0.drain(..before);
    }

    /// It goes by the actor itself, so that it is true from the call that takes hold.
    pub(crate) fn has(&self, memory: Memory, actor: Actor) -> bool {
        let is_overdue = self.0.iter().any(|&(held, lasted)| held == actor && lasted > LONGEST_HOLD);
        actor.is_held_by_script(memory) && !is_overdue
    }
}
