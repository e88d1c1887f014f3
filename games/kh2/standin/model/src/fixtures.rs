//! What a test has arranged to happen, and the faults that it plants. None of those is known of the game.

use std::cell::Cell;

use crate::layout::global::{FROZEN_GROUPS, SPAWN_BUDGET};
use crate::layout::{actor, status};
use crate::{Fault, Game, spawn};

#[derive(Default)]
pub(crate) struct Fixtures {
    hurt: Cell<i32>,
    warp: Cell<Option<[u16; 6]>>,
    truce: Cell<bool>,
    /// No attack hits, though everybody fights on.
    harmless: Cell<bool>,
    fault: Cell<Option<Fault>>,
    no_finishers: Cell<bool>,
}

impl Fixtures {
    pub(crate) fn plan_hurt(&self, damage: i32) {
        self.hurt.update(|planned| planned.saturating_add(damage));
    }

    pub(crate) fn take_hurt(&self) -> i32 {
        self.hurt.take()
    }

    pub(crate) fn plan_warp(&self, location: [u16; 6]) {
        self.warp.set(Some(location));
    }

    pub(crate) fn take_warp(&self) -> Option<[u16; 6]> {
        self.warp.take()
    }

    pub(crate) fn set_truce(&self, truce: bool) {
        self.truce.set(truce);
    }

    pub(crate) fn is_truce(&self) -> bool {
        self.truce.get()
    }

    pub(crate) fn hits_are_off(&self) -> bool {
        self.truce.get() || self.harmless.get()
    }

    pub(crate) fn set_finishers(&self, finishers: bool) {
        self.no_finishers.set(!finishers);
    }

    pub(crate) fn allows_finishers(&self) -> bool {
        !self.no_finishers.get()
    }

    pub(crate) fn plan_fault(&self, fault: Fault) {
        self.fault.set(Some(fault));
    }

    /// After the actors' updates, so that a plugin's next look at the game finds it.
    pub(crate) fn plant_fault(&self, game: &Game) {
        let Some(fault) =
            self.fault.get().filter(|_| game.loader.gate_is_open(game) && !game.loader.request_pending(game))
        else {
            return;
        };
        match (fault, game.actors.list(game).find(|&actor| game.actors.is_living_enemy(game, actor))) {
            (Fault::Room(location), _) => {
                game.set_global(FROZEN_GROUPS, 1);
                game.loader.request(game, location, 0);
                game.set_global(FROZEN_GROUPS, 0);
            }
            (_, None) => return,
            (Fault::Hp(hp), Some(enemy)) => game.set(game.get(enemy, actor::STATUS), status::VALUE, hp),
            (Fault::Missing, Some(enemy)) => self.fade_away(game, enemy),
            (Fault::MissingForGood, Some(enemy)) => {
                game.set_global(SPAWN_BUDGET, 0.0);
                self.fade_away(game, enemy);
            }
            (Fault::Crowd(count), Some(enemy)) => {
                game.set_global(SPAWN_BUDGET, f32::MAX);
                self.harmless.set(true);
                for _ in game.actors.list(game).filter(|&actor| game.actors.is_living_enemy(game, actor)).count()..count
                {
                    spawn::spawn_record(game, game.get(enemy, actor::RECORD), game.get(enemy, actor::GROUP));
                }
            }
            (Fault::Extra, Some(enemy)) => {
                spawn::spawn_record(game, game.get(enemy, actor::RECORD), game.get(enemy, actor::GROUP));
            }
        }
        self.fault.set(None);
    }

    fn fade_away(&self, game: &Game, enemy: u64) {
        game.set(enemy, actor::FADE, 0.0);
        game.raise(enemy, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    }
}
