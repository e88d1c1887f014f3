//! A guest may play a scene or a fight that they have had the reward for: in their own story, or before the host crashed.

use std::sync::Arc;

use coop_client::LoadId;
use kh2_files::SceneGift;

use super::MakeUp;
use crate::context::Context;
use crate::features::story::Story;
use crate::features::{Feature, Hook, On};
use crate::game::functions::{AddItem, MissionTask, RoomSignal};
use crate::game::inventory::{Bonuses, MAGIC_LEVELS};
use crate::game::item::ItemRow;
use crate::game::mission::Mission;
use crate::part::Part;
use crate::place::Place;
use crate::room::RoomEvent;

/// An ordinary item that a scene has given.
struct Gift {
    place: Place,
    /// `None` if it came with the save.
    load: Option<LoadId>,
    item: u16,
    /// How many the player had when the last load began.
    count: u8,
}

impl Gift {
    fn count_now(&self, cx: Context) -> u8 {
        ItemRow::with_id(cx.memory, self.item).map_or(0, |row| row.count(cx.memory))
    }
}

pub(crate) struct Repeats {
    story: Arc<Story>,
    make_up: Arc<MakeUp>,
    /// How many of the room's signals are running, one inside another.
    signals: Part<u32>,
    gifts: Part<Vec<Gift>>,
}

impl Feature for Repeats {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RoomSignal>(|this, hook, _| this.during(|| hook.proceed()));
        on.hook::<AddItem>(Self::add_item);
        on.hook::<MissionTask>(Self::mission_task);
        on.frame(Self::count_gifts);
        on.room(Self::follow_room);
    }
}

impl Repeats {
    pub(in crate::features) fn new(story: Arc<Story>, make_up: Arc<MakeUp>) -> Self {
        Self { story, make_up, signals: Part::default(), gifts: Part::default() }
    }

    pub(crate) fn given(&self) -> Vec<SceneGift> {
        let stored = |gift: &Gift| {
            let place = *gift.place.packet().first_chunk().expect("a packet is longer");
            SceneGift { place, item: gift.item }
        };
        self.gifts.get().iter().map(stored).collect()
    }

    pub(crate) fn set_given(&self, gifts: &[SceneGift]) {
        let gift = |&SceneGift { place, item }| Gift { place: Place::from_packet(place), load: None, item, count: 0 };
        self.gifts.set(gifts.iter().map(gift).collect());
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
        let row = u16::try_from(item).ok().and_then(|item| ItemRow::with_id(cx.memory, item));
        let is_repeat = row.is_some_and(|row| self.is_surplus_magic(cx, row) || self.was_given_here_before(cx, row));
        self.make_up.tell_at_once();
        if is_repeat { true.into() } else { hook.proceed() }
    }

    /// A guest's magic rises to the founder's and no further. If the founder's game is the slower, it is made up later.
    /// And one who has had it all from a friend's story gets no fourth level from their own.
    fn is_surplus_magic(&self, cx: Context, row: ItemRow) -> bool {
        let memory = cx.memory;
        let founders = self.make_up.founders_count(row.id(memory)).filter(|_| self.story.has_another());
        row.is_magic(memory) && row.count(memory) >= founders.unwrap_or(MAGIC_LEVELS).min(MAGIC_LEVELS)
    }

    /// It is noted if not.
    fn was_given_here_before(&self, cx: Context, row: ItemRow) -> bool {
        let memory = cx.memory;
        let room = cx.room.get();
        let is_a_scenes = *self.signals.get() > 0 || memory.is_in_cutscene() || room.scene.unfinished().is_some();
        if !is_a_scenes || !self.story.has_another() || row.is_kept_for_good(memory) {
            return false;
        }
        let place = memory.place();
        let item = row.id(memory);
        let load = Some(room.load());
        let mut gifts = self.gifts.edit();
        if gifts.iter().any(|gift| gift.item == item && gift.place.matches(place) && gift.load != load) {
            return true;
        }
        gifts.push(Gift { place, load, item, count: row.count(memory) + 1 });
        false
    }

    fn count_gifts(&self, cx: Context) {
        if cx.room.get().is_safe() {
            for gift in self.gifts.edit().iter_mut() {
                gift.count = gift.count_now(cx);
            }
        }
    }

    /// Continue and Load can take a gift back, and then it is due again.
    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if event == RoomEvent::Loaded {
            self.gifts.edit().retain(|gift| gift.count_now(cx) >= gift.count);
        }
    }
}
