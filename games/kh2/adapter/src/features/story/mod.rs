//! The founder's story: read on their PC, and on a guest's put in place of their own for as long as they follow.

mod aside;
mod followed;
mod published;
mod trigger;

use std::sync::Arc;

use coop_client::{ChestId, Report};

use self::aside::Aside;
use self::followed::Followed;
use self::published::Published;
pub(super) use self::trigger::Trigger;
use super::achievements::Achievements;
use super::saves::Saves;
use super::warps::Warps;
use crate::Capability;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::game::functions::{CommitLocation, GroupFire, SavePut};
use crate::game::memory::{Memory, Ptr};
use crate::game::save;
use crate::game::spawn::Group;
use crate::game::story::Chapter;
use crate::game::story::Chests;
use crate::part::Part;
use crate::place::Place;
use crate::room::RoomEvent;

#[derive(Default)]
struct State {
    published: Published,
    founders: Option<Chapter>,
    /// By anyone in the party.
    opened: Chests,
    /// Those whose items this player is owed.
    owed: Chests,
    aside: Option<Aside>,
    followed: Followed,
    /// The load under way has the founder's story.
    is_following: bool,
}

impl State {
    fn received(&self, memory: Memory) -> Chests {
        let borrowed = self.aside.as_ref().map(|aside| aside.borrowed).unwrap_or_default();
        Chests::read(memory, save::working(memory)).without(borrowed)
    }

    /// Call it whenever the working save may have changed.
    fn note_followed(&mut self, memory: Memory) {
        if let Some(aside) = &self.aside {
            self.followed.note(memory, aside);
        }
    }
}

pub(crate) struct Story {
    warps: Arc<Warps>,
    saves: Arc<Saves>,
    achievements: Arc<Achievements>,
    trigger: Trigger,
    state: Part<State>,
}

impl Feature for Story {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CommitLocation>(Self::commit_location);
        on.hook::<SavePut>(Self::save_put);
        on.hook::<GroupFire>(Self::group_fire);
        on.frame(Self::watch);
        on.room(Self::follow_room);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.edit().founders = None);
    }
}

/// What other features ask.
impl Story {
    pub(super) fn new(warps: Arc<Warps>, saves: Arc<Saves>, achievements: Arc<Achievements>) -> Self {
        Self { warps, saves, achievements, trigger: Trigger::default(), state: Part::default() }
    }

    /// The player's own story, while the working save has another.
    pub(super) fn set_aside(&self) -> Option<Chapter> {
        self.state.get().aside.as_ref().map(|aside| aside.story.clone())
    }

    /// The working save has a story that is not the player's own.
    pub(super) fn has_another(&self) -> bool {
        self.state.get().aside.is_some()
    }

    /// Whether the load under way has the founder's story. What is written to the working save then is undone with it.
    pub(super) fn is_following(&self) -> bool {
        self.state.get().is_following
    }

    /// Where a request for `to` would take this guest, if the founder's story decides that.
    pub(super) fn destination_of(&self, cx: Context, to: Place) -> Option<Place> {
        if !cx.can(Capability::Story) || !cx.can(Capability::Achievements) {
            return None;
        }
        Some(to.resolved(self.state.get().founders.as_ref()?.programs(to)?))
    }

    /// The chests whose items the player has.
    pub(super) fn received(&self, memory: Memory) -> Chests {
        self.state.get().received(memory)
    }

    pub(super) fn note_received(&self, chest: ChestId) {
        let mut state = self.state.edit();
        if let Some(aside) = &mut state.aside {
            aside.borrowed = aside.borrowed.without(Chests::of([chest]));
        }
        state.published.read_again();
    }

    /// Gives a copy of the working save, as it is now, the player's own story and place.
    pub(crate) fn make_own(&self, block: &mut [u8]) {
        if let Some(aside) = &self.state.get().aside {
            aside.restore(block);
        }
    }

    /// Puts the player's own story and place into a save block that was made while they followed a host's.
    /// False if it is no such block.
    pub(crate) fn restore_own(&self, block: &mut [u8]) -> bool {
        let state = self.state.get();
        let Some(aside) = state.followed.aside_of(block) else {
            return false;
        };
        aside.restore(block);
        kh2_files::seal(block);
        true
    }
}

/// Each frame.
impl Story {
    fn watch(&self, cx: Context) {
        if self.saves.loads().is_some() {
            self.state.edit().note_followed(cx.memory);
        }
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. } | RoomEvent::SceneEnded) {
            self.state.edit().published.read_again();
        }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        self.trigger.report(cx, report);
        if let Some(loads) = self.saves.loads().filter(|_| cx.party().is_founder) {
            let State { published, aside, .. } = &mut *self.state.edit();
            report.story = Some(published.current(cx, loads, aside.as_ref().map(|aside| &aside.story)));
        }
    }

    fn obey(&self, _: Context, orders: FrameOrders) {
        let orders = orders.all;
        let mut state = self.state.edit();
        state.founders = orders.story.as_ref().and_then(|story| Chapter::from_bytes(&story.bytes));
        state.opened = Chests::of(orders.chests.iter().copied());
        state.owed = Chests::of(orders.rewards.iter().filter_map(|reward| reward.chest));
    }
}

/// The game's calls.
impl Story {
    /// The original takes the room's programs from the save, so what is written before it counts for this load.
    fn commit_location(&self, hook: &Hook, _: Ptr) -> u64 {
        let cx = hook.cx;
        let story = self.cross_boundary(cx).filter(|_| self.achievements.block(cx));
        if let Some(story) = &story {
            self.take_on(cx.memory, story);
        }
        self.state.edit().is_following = story.is_some();
        self.warps.set_own_place(self.state.get().aside.as_ref().map(|aside| aside.place));
        hook.proceed()
    }

    /// A load begins. Returns the story to take on in it.
    fn cross_boundary(&self, cx: Context) -> Option<Chapter> {
        let is_homeward = self.warps.take_homeward();
        if self.saves.note_load(cx.memory) {
            self.examine_loaded_save(cx.memory);
            return None;
        }
        let mut state = self.state.edit();
        state.note_followed(cx.memory);
        if is_homeward {
            if let Some(aside) = state.aside.take() {
                save::edit(cx.memory, save::working(cx.memory), |block| aside.restore(block));
            }
            state.followed.end_stretch();
            cx.tell("You are back in your own story, where you left it.");
            return None;
        }
        // A cutscene or an ending that has just played here has moved the story on, perhaps before the founder's has arrived.
        let party = cx.party();
        if !party.is_active || party.is_founder || cx.room.get().is_moved_by_story() {
            return None;
        }
        // A new game has no room of its own yet, to which its player could go back.
        let place = cx.room.get().last_place()?;
        state.aside.get_or_insert_with(|| Aside::take(cx.memory, place));
        state.founders.clone()
    }

    /// The save's room goes with the save's story. If another mod saved it with a host's, there is a way home.
    fn examine_loaded_save(&self, memory: Memory) {
        let block = save::copy(memory, save::working(memory));
        let mut state = self.state.edit();
        state.aside = state.followed.aside_of(&block).filter(|aside| aside.differs_from(&block)).cloned();
        if let Some(aside) = &state.aside {
            self.saves.disown(aside.borrowed);
        }
        state.followed.end_stretch();
    }

    /// A chest whose item is still owed stays shut, and one that the player has had is open, whatever `story` says.
    fn take_on(&self, memory: Memory, story: &Chapter) {
        let mut state = self.state.edit();
        let own = state.received(memory);
        let borrowed = story.chests().with(state.opened).without(own).without(state.owed);
        if let Some(aside) = &mut state.aside {
            aside.borrowed = borrowed;
            save::edit(memory, save::working(memory), |block| story.write(block, own.with(borrowed)));
        }
        state.note_followed(memory);
    }

    /// The game hands over a copy of the working save, so the copy can differ from it.
    fn save_put(&self, hook: &Hook, (_, block, size): (Ptr, Ptr, u32)) -> u64 {
        let memory = hook.cx.memory;
        let is_a_slot = save::is_this_games(memory, block) && size as usize == save::SIZE;
        if is_a_slot && let Some(aside) = &self.state.get().aside {
            save::edit(memory, block, |block| {
                aside.restore(block);
                kh2_files::seal(block);
            });
            tracing::info!("the save has the player's own story and place");
        }
        hook.proceed()
    }

    /// Only the founder sets a story area off.
    fn group_fire(&self, hook: &Hook, (group, _): (Group, Ptr)) -> u64 {
        let party = hook.cx.party();
        let is_held = party.is_active && !party.is_founder && group.is_story_area(hook.cx.memory);
        if is_held {
            self.trigger.trip(hook.cx);
        }
        hook.proceed_unless(is_held)
    }
}
