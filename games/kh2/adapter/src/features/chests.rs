//! A chest that anyone opens gives its item to each player once.
//!
//! A peer names only a chest's bit. The item is the one in this game's own table.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{ChestId, GameEvent, PlaythroughId, Report, RewardId};

use super::saves::Saves;
use super::story::Story;
use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::{ChestTake, InputCollect};
use crate::game::input::{Input, TRIANGLE};
use crate::game::memory::Ptr;
use crate::game::save;
use crate::game::story::Chests as ChestSet;
use crate::game::treasure::Treasure;
use crate::part::Part;
use crate::verify::Unverified;

/// Two items within half a second jam the item window, and 1.07 s apart is published as safe.
const SPACING: Duration = Duration::from_millis(1200);
/// The item window does not close while the game is frozen, so a longer frame counts only for this much.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
/// Stands for a reward that names none.
const NO_CHEST: ChestId = ChestId(0);

#[derive(Default)]
struct State {
    owed: Vec<(RewardId, ChestId)>,
    /// To which that is owed.
    playthrough: Option<PlaythroughId>,
    /// No item may be given until the game has run for this long.
    pause: Duration,
    /// The last one was given by us, and not by a chest.
    gave_last: bool,
    /// The chest in this room that the player has been told of.
    pointed_out: Option<ChestId>,
}

pub(super) struct Chests {
    chest_take: ChestTake,
    story: Arc<Story>,
    saves: Arc<Saves>,
    state: Part<State>,
}

impl Feature for Chests {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ChestTake>(Self::chest_take);
        on.hook::<InputCollect>(Self::input_collect);
        on.frame(Self::count_down);
        on.after_player_update(Self::give_owed_item);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.edit().owed.clear());
    }
}

impl Chests {
    pub(super) fn new(handles: &Handles, story: Arc<Story>, saves: Arc<Saves>) -> Result<Self, Unverified> {
        Ok(Self { chest_take: handles.get()?, story, saves, state: Part::default() })
    }

    fn count_down(&self, cx: Context) {
        let mut state = self.state.edit();
        state.pause = state.pause.saturating_sub(cx.clock.get().last_frame_length.min(LONGEST_FRAME));
    }

    /// Reports those that a save holds, and those that are for no chest.
    fn report(&self, _: Context, report: &mut Report) {
        let state = self.state.get();
        if self.saves.loads().is_none() || state.playthrough != self.saves.playthrough() {
            return;
        }
        for &(id, chest) in &state.owed {
            if self.saves.is_on_disk(chest) {
                report.events.push(GameEvent::Stored { id, new: !self.saves.was_loaded(chest) });
            } else if !ChestSet::can_hold(chest) {
                report.events.push(GameEvent::Stored { id, new: false });
            }
        }
    }

    fn obey(&self, _: Context, orders: FrameOrders) {
        let mut state = self.state.edit();
        state.playthrough = self.saves.playthrough();
        state.owed.clear();
        state.owed.extend(orders.all.rewards.iter().map(|reward| (reward.id, reward.chest.unwrap_or(NO_CHEST))));
    }

    fn give_owed_item(&self, cx: Context, _: Actor) {
        if let Some(Treasure { row, chest }) = self.next_item(cx) {
            tracing::info!("giving the item of {chest:?}");
            self.chest_take.call(cx.memory, row);
            self.note_item(chest, true);
            cx.tell("You got the item from a chest that a friend opened.");
        }
    }

    /// A chest that stands shut in this room would give its item again, so that one waits until the player has left.
    fn next_item(&self, cx: Context) -> Option<Treasure> {
        let memory = cx.memory;
        let mut state = self.state.edit();
        let is_due = !state.owed.is_empty() && state.pause.is_zero() && state.playthrough == self.saves.playthrough();
        if !is_due || !cx.room.get().is_safe() || !memory.gate_is_open() || cx.player.get().is_down() {
            return None;
        }
        let open = ChestSet::read(memory, save::working(memory));
        let received = self.story.received(memory);
        let missing = state.owed.iter().map(|&(_, chest)| chest).filter(|&chest| !received.has(chest));
        let is_shut_here = |it: &Treasure| it.is_in(memory, cx.room.get().place()) && !open.has(it.chest);
        let (here, ready): (Vec<_>, Vec<_>) =
            missing.filter_map(|it| Treasure::find(memory, it)).partition(is_shut_here);
        let newest = here.last().map(|treasure| treasure.chest);
        if newest.is_some() && newest != state.pointed_out {
            cx.tell("A friend has opened a chest here. Open it too, or get its item in the next room.");
        }
        state.pointed_out = newest;
        ready.first().copied()
    }

    fn note_item(&self, chest: ChestId, is_from_us: bool) {
        let mut state = self.state.edit();
        state.pause = SPACING;
        state.gave_last = is_from_us;
        self.story.note_received(chest);
    }

    fn chest_take(&self, hook: &Hook, row: Ptr) -> u64 {
        let chest = Treasure::at(hook.cx.memory, row).map(|treasure| treasure.chest);
        let result = hook.proceed();
        self.note_item(chest.unwrap_or(NO_CHEST), false);
        if let Some(chest) = chest.filter(|_| hook.cx.party().is_active) {
            hook.cx.report(GameEvent::Treasure(chest));
        }
        result
    }

    /// A chest that the player opened just after our item would jam the window.
    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        let state = self.state.get();
        if state.gave_last && !state.pause.is_zero() {
            input.hide(hook.cx.memory, TRIANGLE);
        }
        result
    }
}
