//! Faults that a test plants. None is known of the game.

use crate::layout::global::{FROZEN_GROUPS, SPAWN_BUDGET};
use crate::layout::{actor, status};
use crate::{Fault, Game};

impl Game {
    /// After the actors' updates, so that a plugin's next look at the game finds it.
    pub(crate) fn plant_fault(&self) {
        let Some(fault) = self.fault.get().filter(|_| self.gate_is_open() && !self.request_pending()) else {
            return;
        };
        match (fault, self.actors().into_iter().find(|&actor| self.is_living_enemy(actor))) {
            (Fault::Room(location), _) => {
                self.set_global(FROZEN_GROUPS, 1);
                self.request(location, 0);
                self.set_global(FROZEN_GROUPS, 0);
            }
            (_, None) => return,
            (Fault::Hp(hp), Some(enemy)) => self.set(self.get(enemy, actor::STATUS), status::VALUE, hp),
            (Fault::Missing, Some(enemy)) => self.fade_away(enemy),
            (Fault::MissingForGood, Some(enemy)) => {
                self.set_global(SPAWN_BUDGET, 0.0);
                self.fade_away(enemy);
            }
            (Fault::Crowd(count), Some(enemy)) => {
                self.set_global(SPAWN_BUDGET, f32::MAX);
                self.harmless.set(true);
                for _ in self.actors().into_iter().filter(|&actor| self.is_living_enemy(actor)).count()..count {
                    self.spawn_record(self.get(enemy, actor::RECORD), self.get(enemy, actor::GROUP));
                }
            }
            (Fault::Extra, Some(enemy)) => {
                self.spawn_record(self.get(enemy, actor::RECORD), self.get(enemy, actor::GROUP));
            }
        }
        self.fault.set(None);
    }

    fn fade_away(&self, enemy: u64) {
        self.set(enemy, actor::FADE, 0.0);
        self.raise(enemy, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    }
}
