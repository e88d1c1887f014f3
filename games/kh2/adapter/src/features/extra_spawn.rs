//! A body for each friend, beside Donald and Goofy: the player's own spawn record is spawned again, before it.
//!
//! A body can be made only in a load. So there is one for every seat, and those that nobody uses are hidden.

use coop_client::Seat;

use super::clones;
use super::{Feature, Handles, Hook, On};
use crate::bodies::{Friend, Kind};
use crate::context::Context;
use crate::game::functions::{ObjectLoaded, ResolveMembers, SpawnRecord};
use crate::game::members::{self, PLACEHOLDERS};
use crate::game::memory::{CloneSlot, Ptr};
use crate::game::object;
use crate::game::spawn::{Group, Record};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;
use crate::{Body, Capability, Roster};

/// A clone that is to be made.
#[derive(Clone, Copy)]
struct Planned {
    object: u32,
    seat: Option<Seat>,
}

pub(super) struct ExtraSpawn {
    spawn_record: SpawnRecord,
    object_loaded: ObjectLoaded,
    /// For the load under way.
    plan: Part<[Option<Planned>; 2]>,
}

impl Feature for ExtraSpawn {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ResolveMembers>(Self::resolve_members);
        on.hook::<SpawnRecord>(Self::spawn_record);
        on.room(Self::follow_room);
    }
}

impl ExtraSpawn {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { spawn_record: handles.get()?, object_loaded: handles.get()?, plan: Part::default() })
    }

    /// Those of the clones that this load is to make.
    pub(super) fn objects(&self) -> impl Iterator<Item = u32> + use<> {
        let plan = *self.plan.get();
        plan.into_iter().flatten().map(|planned| planned.object)
    }

    /// A clone that was made in the middle of a room would become the player.
    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Loaded {
            self.plan.take();
        }
    }

    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let worlds_body = members::object(cx.memory, members::PLAYER);
        let plan = if may_have_clones(cx, worlds_body) { self.make_plan(cx, worlds_body) } else { [None; 2] };
        self.plan.set(plan);
        if plan[0].is_some() && !cx.memory.is_in_form() && !cx.room.get().brings_summon() {
            members::set_object(cx.memory, members::PLAYER, object_for(cx, cx.choices.body, worlds_body));
        }
        result
    }

    /// Those who are coming get the first bodies.
    fn make_plan(&self, cx: Context, worlds_body: u32) -> [Option<Planned>; 2] {
        let bodies = cx.bodies.get();
        let can_hide = cx.has(Capability::Hiding);
        let elsewhere = bodies.friends().iter().filter(|friend| !friend.is_companion && can_hide);
        let for_friend =
            |friend: &Friend| Planned { object: object_for(cx, friend.look, worlds_body), seat: Some(friend.seat) };
        let for_empty_seat = can_hide.then_some(Planned { object: worlds_body, seat: None });
        let mut wanted = bodies.companions().chain(elsewhere).map(for_friend);
        let first = wanted.next().or(for_empty_seat);
        let second = wanted.next().or(for_empty_seat);
        [first, second.filter(|_| cx.has(Capability::SecondBody))]
    }

    /// The player-class actor that is built last becomes the player, so the game's own record goes last.
    fn spawn_record(&self, hook: &Hook, (record, group): (Record, Group)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        if record.object(memory) != PLACEHOLDERS[0] {
            return hook.proceed();
        }
        for (slot, planned) in CloneSlot::ALL.into_iter().zip(self.plan.take()) {
            let Some(Planned { mut object, seat }) = planned else {
                continue;
            };
            // A body whose files were not queued crashes as it is built.
            let own = members::object(memory, members::PLAYER);
            if object != own && !self.object_loaded.call(memory, object, Ptr::NULL) {
                object = own;
            }
            let actor = self.spawn_record.call(memory, record.copy_for(memory, slot, object), group);
            tracing::info!("the body for {seat:?} is {object:#x}, at {:#x}", actor.address());
            clones::adopt(cx, actor, Kind::Extra(slot), seat);
        }
        hook.proceed()
    }
}

fn may_have_clones(cx: Context, worlds_body: u32) -> bool {
    let is_wanted = cx.party().is_active && cx.choices.roster == Roster::Everywhere;
    let suits_room = cx.memory.place().allows_extra_bodies() && object::PLAIN_BODIES.contains(&worlds_body);
    let suits_form = !cx.memory.is_in_form() || cx.has(Capability::Forms);
    let suits_summon = !cx.room.get().brings_summon() || cx.has(Capability::Summons);
    is_wanted && suits_room && suits_form && suits_summon
}

/// A world's costume, and the prologue's Roxas, go before any choice.
fn object_for(cx: Context, look: Body, worlds_body: u32) -> u32 {
    let is_roxas = look == Body::Roxas && worlds_body == object::SORA && cx.has(Capability::Roxas);
    if is_roxas { object::ROXAS } else { worlds_body }
}
