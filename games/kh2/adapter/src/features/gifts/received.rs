//! The ordinary items that scenes have put into the working save. The save itself does not say where an item came from.

use coop_client::LoadId;
use kh2_files::SceneGift;

use crate::context::Context;
use crate::features::{Feature, On};
use crate::game::item::ItemRow;
use crate::game::memory::Memory;
use crate::part::Part;
use crate::place::Place;
use crate::room::RoomEvent;

struct Entry {
    gift: SceneGift,
    /// The load whose scene gave it. `None` if it was made up, or came with the save.
    load: Option<LoadId>,
    /// Its row, and how many the player had when last free. `None` if it came with the save, and so cannot be taken back.
    stock: Option<(ItemRow, u8)>,
}

#[derive(Default)]
pub(crate) struct Received(Part<Vec<Entry>>);

impl Feature for Received {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::take_stock);
        on.room(Self::follow_room);
    }
}

/// The same scene gives the same gift, by whatever door its room was entered.
pub(super) fn gift_at(place: Place, item: u16) -> SceneGift {
    let (world, room, programs) = place.numbers();
    SceneGift { world, room, programs, item }
}

impl Received {
    pub(crate) fn all(&self) -> Vec<SceneGift> {
        self.0.get().iter().map(|entry| entry.gift).collect()
    }

    /// For a save that has just been loaded.
    pub(crate) fn set_all(&self, gifts: &[SceneGift]) {
        self.0.set(gifts.iter().map(|&gift| Entry { gift, load: None, stock: None }).collect());
    }

    /// One scene can give two of an item.
    pub(super) fn count(&self, gift: SceneGift) -> usize {
        self.0.get().iter().filter(|entry| entry.gift == gift).count()
    }

    pub(super) fn came_before(&self, gift: SceneGift, load: LoadId) -> bool {
        self.0.get().iter().any(|entry| entry.gift == gift && entry.load != Some(load))
    }

    /// Call it just after the item of `row` has been added.
    pub(super) fn note(&self, memory: Memory, gift: SceneGift, row: ItemRow, load: Option<LoadId>) {
        self.0.edit().push(Entry { gift, load, stock: Some((row, row.count(memory))) });
    }

    fn take_stock(&self, cx: Context) {
        if cx.room.get().is_safe() {
            for (row, count) in self.0.edit().iter_mut().filter_map(|entry| entry.stock.as_mut()) {
                *count = row.count(cx.memory);
            }
        }
    }

    /// Continue and Retry can take a gift back, and then it is due again.
    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if event == RoomEvent::Loaded {
            self.0.edit().retain(|entry| entry.stock.is_none_or(|(row, count)| row.count(cx.memory) >= count));
        }
    }
}
