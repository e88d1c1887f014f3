//! Going where the party says: warps, recalls and the load barrier.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::travel::Travel;
use super::{Feature, Handles, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::build::Caller;
use crate::game::field::Summon;
use crate::game::functions::{RequestRoom, RoomReady};
use crate::game::memory::Ptr;
use crate::part::Part;
use crate::place::Place;
use crate::room::{self, RoomEvent};
use crate::verify::Unverified;
use crate::{Call, Capability};

/// A black screen is held no longer than this, whatever the party does.
const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// Fade 1, and zero for the rest, after the location.
const PLAIN_WARP: Call = Call { int: [0, 1, 0, 0, 0, 0, 0, 0], float: [0.0; 4], return_address: 0 };

/// A request for a room.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) to: Place,
    pub(super) call: Call,
}

#[derive(Default)]
struct State {
    /// A request of the game's own that was not let through.
    held_exit: Option<Exit>,
    /// The load under way is one that we asked for.
    has_requested: bool,
    /// Where a player who follows another's story was in their own.
    own_place: Option<Place>,
    /// The load under way takes them back there.
    is_homeward: bool,
    /// Where to put the player.
    recall: Option<Vec3>,
}

pub(super) struct Warps {
    request_room: RequestRoom,
    travel: Arc<Travel>,
    state: Part<State>,
}

impl Feature for Warps {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<RequestRoom>(Self::request_room);
        on.hook::<RoomReady>(Self::room_ready);
        on.before_update(Self::warp_if_ordered);
        on.after_player_update(Self::recall);
        on.room(Self::follow_room);
        on.orders(|this, cx, orders| {
            this.state.edit().recall = orders.all.recall.filter(|_| cx.room.get().is_shared())
        });
        on.leaving(|this| this.state.edit().recall = None);
    }
}

impl Warps {
    pub(super) fn new(handles: &Handles, travel: Arc<Travel>) -> Result<Self, Unverified> {
        Ok(Self { request_room: handles.get()?, travel, state: Part::default() })
    }

    /// Keeps a door's request for when the party takes that door, or is over. Returns the one before.
    pub(super) fn hold_exit(&self, exit: Exit) -> Option<Exit> {
        self.state.edit().held_exit.replace(exit)
    }

    pub(super) fn set_own_place(&self, place: Option<Place>) {
        self.state.edit().own_place = place;
    }

    /// True once for a load that takes the player back to their own story.
    pub(super) fn take_homeward(&self) -> bool {
        std::mem::take(&mut self.state.edit().is_homeward)
    }

    /// Whether we may request a room in the coming frame.
    pub(super) fn is_imminent(&self, cx: Context) -> bool {
        self.next_exit(cx).is_some()
    }

    /// Where a player who follows nobody any more was in their own story.
    fn way_home(&self, cx: Context) -> Option<Place> {
        let party = cx.party();
        let place = self.state.get().own_place.filter(|_| !party.is_active || party.is_founder)?;
        Some(place.as_the_save_has_it())
    }

    fn next_exit(&self, cx: Context) -> Option<Exit> {
        let held_exit = self.state.get().held_exit;
        let Some(to) = self.way_home(cx).or(self.travel.ordered()) else {
            return held_exit.filter(|_| !cx.party().is_active);
        };
        let same_door = held_exit.filter(|exit| exit.to.is_same_room(to));
        Some(Exit { to, call: same_door.map_or(PLAIN_WARP, |exit| exit.call) })
    }

    /// The start of the game's frame is the proven moment.
    fn warp_if_ordered(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        if memory.first_actor() != Some(actor) {
            return;
        }
        let Some(exit) = self.next_exit(cx) else {
            return;
        };
        let is_busy = memory.shows_boss_shot() || cx.room.get().stays(cx.now());
        if !cx.room.get().is_safe() || !memory.gate_is_open() || is_busy {
            return;
        }
        if memory.is_transformed() && !can_take_along(cx, exit.to) {
            return end_form_or_summon(cx, actor);
        }
        let is_homeward = self.way_home(cx).is_some();
        room::leave(cx, Some(exit.to).filter(|_| cx.party().is_active && !is_homeward));
        self.state.edit().has_requested = true;
        self.state.edit().is_homeward = is_homeward;
        cx.trail.note_request(exit.to);
        tracing::info!("requesting {:?}", exit.to);
        self.request_room.call_like(memory, memory.lend(exit.to.packet()), exit.call);
    }

    fn recall(&self, cx: Context, player: Actor) {
        let position = self.state.edit().recall.take();
        if let Some(position) = position.filter(|_| cx.room.get().is_safe()) {
            player.place(cx.memory, position, player.pose(cx.memory).facing);
        }
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        match event {
            RoomEvent::Leaving => self.state.edit().held_exit = None,
            RoomEvent::Arrived { .. } => self.state.edit().has_requested = false,
            RoomEvent::Loaded | RoomEvent::SceneEnded => {}
        }
    }

    /// A second request before the first load has begun is a crash.
    fn request_room(&self, hook: &Hook, _: Ptr) -> u64 {
        let is_second = self.state.get().has_requested && hook.cx.memory.has_pending_request();
        hook.proceed_unless(is_second)
    }

    fn room_ready(&self, hook: &Hook, (): ()) -> u64 {
        let cx = hook.cx;
        let answer = hook.proceed();
        let is_ready = answer as u8 != 0;
        if !is_ready || !hook.is_called_by(Caller::LoadTask) {
            return answer;
        }
        if cx.room.get().is_leaving() {
            room::arrive(cx);
        }
        let has_time = cx.room.get().at_barrier_since().is_some_and(|since| cx.now() - since < LONGEST_HOLD);
        let holds = has_time && cx.party().is_active && !self.travel.is_released();
        if holds { 0 } else { answer }
    }
}

/// A form and a summon come along through a door, but another world may have no such thing. A Limit has to end first.
fn can_take_along(cx: Context, to: Place) -> bool {
    let can_take_form = !cx.memory.is_in_form() || cx.has(Capability::Forms);
    let can_take_summon = match cx.memory.summon() {
        Summon::None => true,
        Summon::Entering => false,
        Summon::Out => cx.has(Capability::Summons),
    };
    let is_same_world = to.world() == cx.room.get().place().world();
    is_same_world && can_take_form && can_take_summon && !cx.memory.has_limit_running()
}

/// With its capability off, it is waited out.
fn end_form_or_summon(cx: Context, player: Actor) {
    let ends_form = cx.memory.is_in_form() && cx.has(Capability::Forms);
    let ends_summon = cx.memory.summon() == Summon::Out && cx.has(Capability::Summons);
    if (ends_form || ends_summon) && !cx.memory.has_limit_running() {
        player.status(cx.memory).empty_form_gauge(cx.memory);
    }
}
