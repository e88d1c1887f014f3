//! The missions' scripts. Each PC runs its own, against what it sees of the fight.

use std::cell::Cell;

use super::{meters, timer};
use crate::chapter::WAVE_GROUPS;
use crate::script::Value::{self, Float, Int};
use crate::script::entries::{self, Id};
use crate::{Game, signals};

const TIME_LIMIT_FRAMES: i32 = 40 * 60;
const KILLS_TO_WIN: i32 = 6;
const FIRST_MORALE: i32 = 40;
const MOST_MORALE: i32 = 100;
const MORALE_PER_KILL: f32 = 10.0;
const BOSS_DYING_FRAMES: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plot {
    Waves,
    Boss,
    /// The same as `Boss`, but the boss keeps Final Xemnas's rules.
    FinalBoss,
}

/// The running script's own memory.
#[derive(Default)]
pub(super) struct Plots {
    started: Cell<bool>,
    /// It has called its ending, which it does once even if a plugin holds the call.
    finished: Cell<bool>,
    waves_started: Cell<usize>,
    kills_counted: Cell<i32>,
    since_boss_died: Cell<f32>,
}

impl Plots {
    pub(super) fn reset(&self) {
        self.started.set(false);
        self.finished.set(false);
        self.waves_started.set(0);
        self.kills_counted.set(0);
        self.since_boss_died.set(0.0);
    }

    pub(super) fn run(&self, game: &Game, plot: Plot) {
        if self.finished.get() {
            return;
        }
        if !self.started.replace(true) {
            game.banks.call(game, entries::BARRIER_ON, &[]);
            if plot == Plot::Waves {
                set_up_hud(game);
            }
        }
        match plot {
            Plot::Waves => self.run_waves(game),
            Plot::Boss | Plot::FinalBoss => self.await_boss(game),
        }
    }

    fn run_waves(&self, game: &Game) {
        let started = self.waves_started.get();
        let cleared = WAVE_GROUPS[..started].iter().all(|&id| game.groups.is_cleared(game, id));
        if let Some(&next) = WAVE_GROUPS.get(started).filter(|_| cleared) {
            self.waves_started.set(started + 1);
            game.banks.call(game, entries::RAISE_SIGNAL, &[Int(signals::START_WAVE as i32), Int(next.into())]);
        }
        let kills = WAVE_GROUPS.iter().map(|&id| game.groups.kills(game, id)).sum();
        for _ in self.kills_counted.replace(kills)..kills {
            game.banks.call(game, entries::COUNT_UP, &[Int(0)]);
            game.banks.call(game, entries::ADD_TO_GAUGE, &[Float(MORALE_PER_KILL), Int(0)]);
        }
        if meters::counter(game, 0) >= KILLS_TO_WIN {
            game.banks.call(game, entries::BARRIER_OFF, &[]);
            self.finish(game, entries::COMPLETE, &[Int(0)]);
        } else if timer::frames_left(game) == Some(0) {
            self.finish(game, entries::FAIL, &[]);
        }
    }

    fn await_boss(&self, game: &Game) {
        if !game.boss.has_died() {
            return;
        }
        self.since_boss_died.update(|frames| frames + game.step());
        if self.since_boss_died.get() >= BOSS_DYING_FRAMES {
            game.banks.call(game, entries::BARRIER_OFF, &[]);
            self.finish(game, entries::BOSS_DEAD, &[Int(0)]);
        }
    }

    fn finish(&self, game: &Game, ending: Id, arguments: &[Value]) {
        self.finished.set(true);
        game.banks.call(game, entries::LOCK, &[]);
        game.banks.call(game, ending, arguments);
    }
}

fn set_up_hud(game: &Game) {
    let countdown = [Int(TIME_LIMIT_FRAMES), Int(timer::COUNTS_DOWN.into()), Int(0), Int(0)];
    game.banks.call(game, entries::SET_UP_TIMER, &countdown);
    game.banks.call(game, entries::SET_UP_COUNTER, &[Int(0), Int(KILLS_TO_WIN), Int(0), Int(0)]);
    game.banks.call(game, entries::SET_UP_GAUGE, &[Int(FIRST_MORALE), Int(MOST_MORALE), Int(0), Int(0)]);
    game.banks.call(game, entries::HUD_ON, &[]);
}
