//! The ordinary items that scenes have put into the working save. The save itself does not say where an item came from.
//!
//! Continue and Retry can put the save back as it was at an earlier load, and a gift that goes with that is due again.
//! Which load that is has not been published. So it is known by what the player owned there.

use std::collections::VecDeque;

use coop_client::LoadId;
use kh2_files::SceneGift;

use crate::context::Context;
use crate::features::{Feature, On};
use crate::game::inventory::Belongings;
use crate::game::mission::Mission;
use crate::part::Part;
use crate::room::RoomEvent;

/// Each load makes two.
const MAX_CHECKPOINTS: usize = 32;

struct Entry {
    gift: SceneGift,
    /// The load whose scene gave it. `None` if it was made up, or came with the save.
    load: Option<LoadId>,
}

struct Checkpoint {
    belongings: Belongings,
    entries: usize,
}

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    checkpoints: VecDeque<Checkpoint>,
    /// The last menu that was open has Continue or Retry.
    may_go_back: bool,
}

#[derive(Default)]
pub(crate) struct Received(Part<State>);

impl Feature for Received {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::watch_for_defeat);
        on.room(Self::follow_room);
    }
}

impl Received {
    pub(crate) fn all(&self) -> Vec<SceneGift> {
        self.0.get().entries.iter().map(|entry| entry.gift).collect()
    }

    /// For a save that has just been loaded.
    pub(crate) fn set_all(&self, gifts: &[SceneGift]) {
        let entries = gifts.iter().map(|&gift| Entry { gift, load: None }).collect();
        self.0.set(State { entries, ..State::default() });
    }

    /// Whether the next load may put the save back.
    pub(super) fn may_go_back(&self) -> bool {
        self.0.get().may_go_back
    }

    /// One scene can give two of an item.
    pub(super) fn count(&self, gift: SceneGift) -> usize {
        self.0.get().entries.iter().filter(|entry| entry.gift.is_same_as(gift)).count()
    }

    pub(super) fn came_before(&self, gift: SceneGift, load: LoadId) -> bool {
        self.0.get().entries.iter().any(|entry| entry.gift.is_same_as(gift) && entry.load != Some(load))
    }

    pub(super) fn note(&self, gift: SceneGift, load: Option<LoadId>) {
        self.0.edit().entries.push(Entry { gift, load });
    }

    fn watch_for_defeat(&self, cx: Context) {
        let memory = cx.memory;
        if cx.room.get().is_safe() {
            self.0.edit().may_go_back = false;
        } else if memory.is_game_over() || (memory.is_paused() && Mission::exists(memory)) {
            self.0.edit().may_go_back = true;
        }
    }

    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if !matches!(event, RoomEvent::Arrived { .. } | RoomEvent::Loaded) {
            return;
        }
        let belongings = Belongings::read(cx.memory);
        let State { entries, checkpoints, may_go_back } = &mut *self.0.edit();
        let same = checkpoints.iter().rposition(|checkpoint| checkpoint.belongings == belongings);
        if let Some(index) = same.filter(|_| *may_go_back) {
            entries.truncate(checkpoints[index].entries);
            checkpoints.truncate(index);
        }
        *may_go_back = false;
        if checkpoints.len() == MAX_CHECKPOINTS {
            checkpoints.pop_front();
        }
        checkpoints.push_back(Checkpoint { belongings, entries: entries.len() });
    }
}
