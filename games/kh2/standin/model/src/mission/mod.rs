//! Missions: the object, its endings and its lock. `plots.rs` has their scripts.

pub(crate) mod meters;
mod plots;
pub(crate) mod timer;

use std::cell::Cell;

pub(crate) use plots::Plot;
use plots::Plots;

use crate::enemies::{CALM, FORCED_FIGHT};
use crate::layout::global::{BATTLE_STATE, GAME_OVER, MISSION, MISSION_LOCK};
use crate::layout::{block, scratch};
use crate::memory::{FREED_FILL, Field, at};
use crate::script::threads;
use crate::{Game, MissionStatus, Trap, functions, signals};

const SIZE: u64 = 0x700;
const FLAGS: Field<u32> = at(0x4);
const HEADER: Field<u64> = at(0x8);
const PATH: u64 = 0x40;
const RESULT: Field<u32> = at(0x120);
const ENDED: u32 = 0x14;
const FAILED: u32 = 2;

const HEADER_SIZE: u64 = 0x20;
const HEADER_FLAGS: Field<u16> = at(0x4);
const HEADER_BONUS: Field<u8> = at(0xD);
pub(crate) const BOSS: u16 = 0x1;
pub(crate) const MICKEY: u16 = 0x200;
pub(crate) const RETRY: u16 = 0x1000;

/// A bit for each Get Bonus. Whether the game itself refuses to pay one twice is not published, and here it does not.
const BONUS_BITS: Field<u16> = at(0x3704);
/// A stand-in field: the last bytes of the save count each one.
const BONUSES_PAID: Field<u8> = at(0x10FB0);
const BONUS_IDS: u8 = 16;

/// From a win to the room's answer; a stand-in value.
const BANNER_FRAMES: f32 = 60.0;
/// The scripts here end a mission as they lock it, so a lock this old has been left behind.
const LONGEST_LOCK_FRAMES: f32 = 600.0;

pub(crate) struct MissionFile {
    pub(crate) name: &'static str,
    pub(crate) flags: u16,
    /// 0 for none.
    pub(crate) bonus: u8,
    pub(crate) plot: Plot,
}

#[derive(Default)]
pub(crate) struct Missions {
    /// None from the start of a load, though the published pointer is still set.
    file: Cell<Option<&'static MissionFile>>,
    plots: Plots,
    /// The battle state stays at least this.
    least_battle_state: Cell<u32>,
    hud: Cell<bool>,
    banner_left: Cell<Option<f32>>,
    bonus_due: Cell<bool>,
    locked_for: Cell<f32>,
}

impl Missions {
    pub(crate) fn start(&self, game: &Game, file: &'static MissionFile) {
        let mission = game.address(scratch::MISSION);
        let header = game.address(scratch::MISSION_HEADER);
        game.fill(mission, SIZE, 0);
        game.fill(header, HEADER_SIZE, 0);
        game.set(header, HEADER_FLAGS, file.flags);
        game.set(header, HEADER_BONUS, file.bonus);
        game.set(mission, HEADER, header);
        game.write(mission + PATH, format!("msn/us/{}", file.name).as_bytes());
        game.set_global(MISSION, mission);
        self.file.set(Some(file));
        self.plots.reset();
        game.call(functions::SET_BATTLE_STATE, &[FORCED_FIGHT.into()]);
    }

    pub(crate) fn unload(&self, game: &Game) {
        if self.file.take().is_some() {
            game.fill(game.address(scratch::MISSION_HEADER), HEADER_SIZE, FREED_FILL);
            timer::stop(game);
        }
        game.set_global(MISSION_LOCK, 0);
        self.least_battle_state.set(CALM);
        self.hud.set(false);
        self.banner_left.set(None);
        self.bonus_due.set(false);
    }

    pub(crate) fn is_running(&self) -> bool {
        self.file.get().is_some()
    }

    pub(crate) fn plot(&self) -> Option<Plot> {
        self.file.get().map(|file| file.plot)
    }

    /// The mission's object, for a function that takes it for granted.
    pub(crate) fn require(&self, game: &Game, user: &str) -> u64 {
        if !self.is_running() {
            game.trap(Trap::MissionGone, format_args!("{user} was called with no mission, or one that was freed"));
        }
        game.global(MISSION)
    }

    fn header_has(&self, game: &Game, flag: u16) -> bool {
        game.get(game.get(self.require(game, "a test of the header"), HEADER), HEADER_FLAGS) & flag != 0
    }

    pub(crate) fn allows_retry(&self, game: &Game) -> bool {
        self.is_running() && self.header_has(game, RETRY)
    }

    pub(crate) fn mickey_allowed(&self, game: &Game) -> bool {
        game.global(MISSION) != 0 && self.header_has(game, MICKEY)
    }

    pub(crate) fn least_battle_state(&self) -> u32 {
        self.least_battle_state.get()
    }

    pub(crate) fn set_battle_state(&self, game: &Game, state: u32) {
        self.least_battle_state.set(state);
        game.set_global(BATTLE_STATE, state);
    }

    pub(crate) fn show_hud(&self, game: &Game, shown: bool) {
        self.require(game, "a mission's HUD");
        self.hud.set(shown);
    }

    pub(crate) fn lock(&self, game: &Game) {
        game.set_global(MISSION_LOCK, game.global(MISSION_LOCK) | 1);
    }

    fn has_ended(&self, game: &Game) -> bool {
        game.has(game.global(MISSION), FLAGS, ENDED)
    }

    pub(crate) fn mission_task(&self, game: &Game) {
        if self.is_running() && !self.has_ended(game) && game.global(GAME_OVER) == 0 {
            threads::resume(game, game.address(scratch::MISSION_THREAD));
        }
    }

    pub(crate) fn run_script(&self, game: &Game) {
        if let Some(plot) = self.plot() {
            self.plots.run(game, plot);
        }
    }

    /// A plugin that stops the mission task does not stop the rest of this.
    pub(crate) fn task(&self, game: &Game) {
        if !self.is_running() {
            return;
        }
        game.call(functions::MISSION_TASK, &[]);
        self.time_lock(game);
        let Some(frames) = self.banner_left.get().filter(|_| game.global(GAME_OVER) == 0) else { return };
        if frames > game.step() {
            return self.banner_left.set(Some(frames - game.step()));
        }
        self.banner_left.set(None);
        if self.bonus_due.take() {
            self.pay_bonus(game);
        }
        game.call(functions::SIGNAL, &[signals::MISSION_WON.into(), 0]);
    }

    fn time_lock(&self, game: &Game) {
        let stuck = game.global(MISSION_LOCK) != 0 && !self.has_ended(game);
        self.locked_for.update(|frames| if stuck { frames + game.step() } else { 0.0 });
        if self.locked_for.get() > LONGEST_LOCK_FRAMES {
            game.trap(Trap::FrozenByLock, format_args!("the mission is locked, and has no ending"));
        }
    }

    fn end(&self, game: &Game) {
        game.raise(self.require(game, "a mission's ending"), FLAGS, ENDED);
        timer::stop(game);
        game.call(functions::SET_BATTLE_STATE, &[CALM.into()]);
    }

    /// Nothing here stops a second ending, which pays again.
    pub(crate) fn win(&self, game: &Game) {
        self.end(game);
        self.banner_left.set(Some(BANNER_FRAMES));
        if !game.options.bonus_paid_late || self.bonus_due.replace(true) {
            self.pay_bonus(game);
        }
    }

    pub(crate) fn exit(&self, game: &Game) {
        self.end(game);
        self.banner_left.set(Some(0.0));
    }

    pub(crate) fn fail(&self, game: &Game) {
        self.end(game);
        game.set(game.global(MISSION), RESULT, FAILED);
        if game.global(GAME_OVER) == 0 {
            game.game_over.begin(game);
        }
    }

    fn pay_bonus(&self, game: &Game) {
        let id = game.get(game.get(game.global(MISSION), HEADER), HEADER_BONUS);
        if (1..BONUS_IDS).contains(&id) {
            game.change(game.address(block::SAVE), BONUSES_PAID.nth(id.into()), |count| count.saturating_add(1));
            game.change(game.address(block::SAVE), BONUS_BITS, |bits| bits | 1 << id);
        }
    }

    pub(crate) fn bonuses(&self, game: &Game) -> Vec<u8> {
        let count = |id: u8| game.get(game.address(block::SAVE), BONUSES_PAID.nth(id.into()));
        (1..BONUS_IDS).flat_map(|id| std::iter::repeat_n(id, count(id).into())).collect()
    }

    pub(crate) fn describe(&self, game: &Game) -> Option<MissionStatus> {
        Some(MissionStatus {
            name: self.file.get()?.name.into(),
            ended: self.has_ended(game),
            failed: game.get(game.global(MISSION), RESULT) == FAILED,
            locked: game.global(MISSION_LOCK) != 0,
            hud: self.hud.get(),
            counters: [0, 1, 2].map(|slot| meters::counter(game, slot)),
            gauges: [0, 1, 2].map(|slot| meters::gauge(game, slot)),
            timer_left: timer::frames_left(game),
        })
    }
}
