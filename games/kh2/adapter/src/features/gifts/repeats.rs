//! A guest may play a scene or a fight that they have had the reward for: in their own story, or before the host crashed.

use std::sync::Arc;

use kh2_files::SceneGift;

use super::{MakeUp, Received};
use crate::context::Context;
use crate::features::story::Story;
use crate::features::{Feature, Hook, On};
use crate::game::functions::{AddItem, MissionTask, RoomSignal};
use crate::game::inventory::{Bonuses, MAGIC_LEVELS};
use crate::game::item::ItemRow;
use crate::game::mission::Mission;
use crate::game::story;
use crate::part::Part;

pub(in crate::features) struct Repeats {
    story: Arc<Story>,
    make_up: Arc<MakeUp>,
    received: Arc<Received>,
    /// How many of the room's signals are running, one inside another.
    signals: Part<u32>,
}

impl Feature for Repeats {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RoomSignal>(|this, hook, _| this.during(|| hook.proceed()));
        on.hook::<AddItem>(Self::add_item);
        on.hook::<MissionTask>(Self::mission_task);
    }
}

impl Repeats {
    pub(in crate::features) fn new(story: Arc<Story>, make_up: Arc<MakeUp>, received: Arc<Received>) -> Self {
        Self { story, make_up, received, signals: Part::default() }
    }

    fn mission_task(&self, hook: &Hook, (): ()) -> u64 {
        let memory = hook.cx.memory;
        if let Some(mission) = Mission::running(memory).filter(|_| hook.cx.room.get().is_playing())
            && hook.cx.party().is_active
            && Bonuses::paid(memory).has(mission.bonus(memory))
        {
            mission.cancel_bonus(memory);
        }
        hook.proceed()
    }

    /// What `signal` gives is a scene's.
    pub(in crate::features) fn during<T>(&self, signal: impl FnOnce() -> T) -> T {
        *self.signals.edit() += 1;
        let result = signal();
        *self.signals.edit() -= 1;
        result
    }

    /// One that is left out counts as given.
    fn add_item(&self, hook: &Hook, (item, ..): (i32, i32, i32)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        self.make_up.tell_at_once();
        let Some(row) = u16::try_from(item).ok().and_then(|item| ItemRow::with_id(memory, item)) else {
            return hook.proceed();
        };
        if row.is_kept_for_good(memory) || !self.is_in_a_scene(cx) {
            return if self.is_surplus_magic(cx, row) { true.into() } else { hook.proceed() };
        }
        let gift = gift_here(cx, row);
        let load = cx.room.get().load();
        if self.received.came_before(gift, load) {
            // The player's own story is left as it is.
            return if self.story.has_another() { true.into() } else { hook.proceed() };
        }
        let result = hook.proceed();
        self.received.note(gift, Some(load));
        result
    }

    fn is_in_a_scene(&self, cx: Context) -> bool {
        *self.signals.get() > 0 || cx.memory.is_in_cutscene() || cx.room.get().scene.unfinished().is_some()
    }

    /// A guest's magic rises to the founder's and no further. If the founder's game is the slower, it is made up later.
    /// And one who has had it all from a friend's story gets no fourth level from their own.
    fn is_surplus_magic(&self, cx: Context, row: ItemRow) -> bool {
        let memory = cx.memory;
        let founders = self.make_up.founders_count(row.id(memory)).filter(|_| self.story.has_another());
        row.is_magic(memory) && row.count(memory) >= founders.unwrap_or(MAGIC_LEVELS).min(MAGIC_LEVELS)
    }
}

/// The room is named as the party knows it, since the game keeps an event program that a scene has retired.
fn gift_here(cx: Context, row: ItemRow) -> SceneGift {
    let memory = cx.memory;
    let place = if cx.room.get().is_playing() { cx.room.get().place() } else { memory.place() };
    let (world, room, programs) = place.numbers();
    let progress = story::progress_now(memory, world);
    SceneGift { world, room, programs, item: row.id(memory), progress }
}
