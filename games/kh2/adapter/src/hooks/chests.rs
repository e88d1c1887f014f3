//! A chest that anyone opens gives its item to each player once.
//!
//! A peer names only a chest's bit. The item is the one in this game's own table.

use std::time::Duration;

use coop_client::{ChestId, GameEvent, Reward, RewardId};

use super::Hook;
use crate::game::memory::{Memory, Ptr};
use crate::game::story::Chests;
use crate::game::treasure::Treasure;
use crate::kh2::{Context, State};
use crate::{Capability, Function};

/// Two items within half a second jam the item window, and 1.07 s apart is published as safe.
const SPACING: Duration = Duration::from_millis(1200);
/// The item window does not close while the game is frozen, so a longer frame counts only for this much.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
/// Stands for a reward that names none.
const NO_CHEST: ChestId = ChestId(0);

#[derive(Default)]
pub(crate) struct Owed {
    rewards: Vec<(RewardId, ChestId)>,
    /// No item may be given until the game has run for this long.
    pause: Duration,
    /// The last one was given by us, and not by a chest.
    gave_last: bool,
    /// The chest in this room that the player has been told of.
    pointed_out: Option<ChestId>,
}

impl Owed {
    pub(crate) fn follow(&mut self, rewards: &[Reward]) {
        self.rewards.clear();
        self.rewards.extend(rewards.iter().map(|reward| (reward.id, reward.chest.unwrap_or(NO_CHEST))));
    }

    pub(crate) fn release(&mut self) {
        self.rewards.clear();
    }

    pub(super) fn chests(&self) -> impl Iterator<Item = ChestId> {
        self.rewards.iter().map(|&(_, chest)| chest)
    }

    /// A chest that the player opened now would jam the window.
    pub(super) fn keeps_chests_shut(&self) -> bool {
        self.gave_last && !self.pause.is_zero()
    }

    pub(crate) fn note_frame(&mut self, length: Duration) {
        self.pause = self.pause.saturating_sub(length.min(LONGEST_FRAME));
    }
}

impl State {
    /// Those that a save holds, and those that are for no chest.
    pub(crate) fn stored_rewards(&self) -> impl Iterator<Item = GameEvent> {
        let saves = &self.saves;
        let able = self.can(Capability::Chests) && self.saves.loads().is_some();
        let done = move |chest| able && (saves.on_disk.has(chest) || !Chests::can_hold(chest));
        self.owed
            .rewards
            .iter()
            .filter(move |&&(_, chest)| done(chest))
            .map(|&(id, chest)| GameEvent::Stored { id, new: saves.on_disk.has(chest) && !saves.loaded.has(chest) })
    }

    /// A chest that stands shut in this room would give its item again, so that one waits until the player has left.
    fn next_item(&mut self, memory: Memory) -> Option<Treasure> {
        let due = self.can(Capability::Chests) && !self.owed.rewards.is_empty() && self.owed.pause.is_zero();
        if !due || !self.room.is_safe() || !memory.gate_is_open() || self.downed.is_down() {
            return None;
        }
        let block = memory.working_save();
        let open = Chests::read(memory, block);
        let received = self.stories.received(memory, block);
        let wanted = self.owed.chests().filter(|&it| !received.has(it)).filter_map(|it| Treasure::find(memory, it));
        let (here, ready): (Vec<_>, Vec<_>) =
            wanted.partition(|it| it.is_in(memory, self.room.place) && !open.has(it.chest));
        let newest = here.last().map(|it| it.chest);
        if std::mem::replace(&mut self.owed.pointed_out, newest) != newest && newest.is_some() {
            self.notices
                .push("A friend has opened a chest here. Open it too, or get its item in the next room.".into());
        }
        ready.first().copied()
    }

    fn note_item(&mut self, chest: ChestId, given: bool) {
        self.owed.pause = SPACING;
        self.owed.gave_last = given;
        self.stories.note_received(chest);
    }
}

impl Context<'_> {
    /// Only just after the player's own update.
    pub(super) fn give_owed_item(self) {
        if let Some(Treasure { row, chest }) = self.with(|state| state.next_item(self.memory)) {
            tracing::info!("giving the item of {chest:?}");
            self.call(Function::ChestTake, [row.address]);
            self.with(|state| {
                state.note_item(chest, true);
                state.notices.push("You got the item from a chest that a friend opened.".into());
            });
        }
    }
}

impl Hook<'_> {
    pub(super) fn chest_take(&self) -> u64 {
        let treasure = Treasure::at(self.game.memory, Ptr::argument(self.call.int[0]));
        let result = self.original();
        self.game.with(|state| {
            state.note_item(treasure.map_or(NO_CHEST, |it| it.chest), false);
            if let Some(Treasure { chest, .. }) = treasure.filter(|_| state.can(Capability::Chests)) {
                state.news.push(GameEvent::Treasure(chest));
            }
        });
        result
    }
}
