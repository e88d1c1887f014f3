//! Forced fights. Each PC runs the mission's own script, and left alone they would end apart.
//!
//! So the [`Host`] tells how its mission stands and how it ends, and each [`Guest`] follows. A guest's own game plays that
//! ending, and so pays the guest's Get Bonus and goes on to the next scene. [`Defeat`] does the same for Game Over.

mod defeat;
mod guest;
mod host;

use std::time::Duration;

use coop_client::{Attribute, InstanceId, Signal};
use serde::{Deserialize, Serialize};

pub(super) use self::defeat::Defeat;
pub(super) use self::guest::Guest;
pub(super) use self::host::Host;
use crate::context::Context;
use crate::game::memory::Memory;
use crate::game::mission::{SLOTS, Timer};
use crate::game::script::{Arguments, Word};
use crate::game::script_calls::{ScriptCall, Use};

/// After an ending, a game that is free again is left this long to go on by itself, before any warp.
const MOVE_WAIT: Duration = Duration::from_secs(5);

/// It is the host's attribute and not the zone's, so that a slow guest still finds it when the host has gone on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct News {
    instance: InstanceId,
    name: String,
    counters: [Option<i32>; SLOTS],
    gauges: [Option<f32>; SLOTS],
    timer: Option<Reading>,
    ending: Option<Ending>,
}

impl Attribute for News {
    const NAME: &'static str = "mission";
}

/// The last that had an ending. It stays while the host's next mission runs.
#[derive(Serialize, Deserialize)]
struct LastWord(News);

impl Attribute for LastWord {
    const NAME: &'static str = "last mission";
}

/// Of a timer that runs, in frames.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Reading {
    duration: u32,
    counts_down: bool,
    elapsed: u32,
    /// How long it takes, in percent of what it would for a lone player.
    stretch: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Ending {
    call: ScriptCall,
    argument: i32,
    /// The script had locked the mission first.
    is_locked: bool,
}

impl Ending {
    fn all_calls() -> impl Iterator<Item = ScriptCall> {
        ScriptCall::all_where(|usage| usage == Use::Ending)
    }

    fn of(memory: Memory, call: ScriptCall, arguments: Arguments) -> Self {
        Self { call, argument: arguments.all(memory, call)[0].as_int(), is_locked: memory.is_mission_locked() }
    }

    fn play(self, cx: Context) {
        if self.is_locked {
            cx.run_script(ScriptCall::LockMission, &[]);
        }
        cx.room.edit().note_story_move();
        cx.run_script(self.call, &[Word::int(self.argument)][..self.call.arguments().len()]);
    }
}

/// A guest has picked up something that fills a gauge.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Rise {
    slot: u8,
    amount: f32,
}

impl Signal for Rise {
    const NAME: &'static str = "gauge";
}

/// Slows a count-down by moving its start, which is the one change to the timer that another mod has tried.
#[derive(Default)]
struct Brake {
    last_clock: Option<u32>,
    /// In frames.
    owed: f32,
}

impl Brake {
    fn apply(&mut self, memory: Memory, stretch: u32) {
        let Some(timer) = Timer::running(memory).filter(|timer| timer.counts_down(memory)) else {
            self.last_clock = None;
            return;
        };
        let clock = timer.clock(memory);
        let passed = self.last_clock.replace(clock).map_or(0, |last| clock.wrapping_sub(last));
        self.owed += passed as f32 * (1.0 - 100.0 / stretch.max(100) as f32);
        if self.owed >= 1.0 {
            timer.set_elapsed(memory, timer.elapsed(memory).saturating_sub(self.owed as u32));
            self.owed = self.owed.fract();
        }
    }
}
