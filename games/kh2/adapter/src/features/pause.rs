//! One player's pause is everyone's, where Start opens the pause: in a cutscene or a forced fight. Anyone may end it.
//!
//! The others' games are paused by pressing Start for them.

use coop_client::{Audience, Report, Signal};
use serde::{Deserialize, Serialize};

use super::{Feature, FrameOrders, Hook, On};
use crate::context::Context;
use crate::game::functions::InputCollect;
use crate::game::input::{Input, START};
use crate::part::Part;

/// In reads of the pad. The first is up, so that the press has an edge.
const PRESS: std::ops::RangeInclusive<u32> = 1..=3;
const READS_PER_TRY: u32 = 48;
const TRIES: u32 = 3;

/// The sender has paused, or gone on.
#[derive(Serialize, Deserialize)]
struct Paused(bool);

impl Signal for Paused {
    const NAME: &'static str = "pause";
}

#[derive(Default)]
struct State {
    was_paused: bool,
    /// What a friend has asked for. Getting there is not news to send back.
    wanted: Option<bool>,
    /// Of the pad, since they asked.
    reads: u32,
    unsent: Option<bool>,
}

#[derive(Default)]
pub(super) struct Pause(Part<State>);

impl Feature for Pause {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<InputCollect>(Self::input_collect);
        on.frame(Self::watch);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.0.edit().wanted = None);
    }
}

impl Pause {
    fn watch(&self, cx: Context) {
        let is_paused = cx.memory.is_paused();
        let mut state = self.0.edit();
        if state.wanted == Some(is_paused) {
            state.wanted = None;
        } else if is_paused != state.was_paused && is_shared(cx) {
            state.unsent = Some(is_paused);
        }
        state.was_paused = is_paused;
    }

    fn report(&self, _: Context, report: &mut Report) {
        if let Some(is_paused) = self.0.edit().unsent.take() {
            report.send(Audience::Zone, &Paused(is_paused));
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        for (seat, Paused(is_paused)) in orders.all.signals() {
            if seat != orders.all.seat && is_shared(cx) {
                let mut state = self.0.edit();
                state.wanted = Some(is_paused);
                state.reads = 0;
            }
        }
    }

    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let mut state = self.0.edit();
        let Some(wants_pause) = state.wanted else {
            return result;
        };
        let would_work = if wants_pause { memory.can_pause() } else { memory.is_paused() };
        if would_work && PRESS.contains(&(state.reads % READS_PER_TRY)) {
            input.press(memory, START);
        }
        state.reads += 1;
        if state.reads == TRIES * READS_PER_TRY {
            state.wanted = None;
        }
        result
    }
}

fn is_shared(cx: Context) -> bool {
    let room = cx.room.get();
    let is_pausable = cx.memory.is_in_cutscene() || cx.memory.is_in_forced_fight();
    cx.party().is_active && room.is_playing() && room.is_shared() && !room.place().is_for_one() && is_pausable
}
