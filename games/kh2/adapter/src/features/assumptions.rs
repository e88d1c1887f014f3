//! Checks the facts that we have inferred, where the running game can confirm them.
//!
//! Most are settled in the first load or the first frames of play, which is before any party has acted on them.

use glam::Vec3;

use super::{Feature, Hook, On};
use crate::Capability;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::{CommitLocation, ResolveMembers};
use crate::game::item::ItemRow;
use crate::game::memory::Ptr;
use crate::game::motion::FRAMES_PER_SECOND;
use crate::game::save;
use crate::part::Part;
use crate::room::RoomEvent;

const MOVING_FRAMES: u32 = 30;
/// A shorter step may be a nudge, and a longer one a leap by a script.
const STEP: std::ops::RangeInclusive<f32> = 0.5..=100.0;
/// A frame can be from a quarter to six steps long. A wrong unit would be off by 60.
const SPEED_TOLERANCE: f32 = 12.0;

#[derive(Default)]
struct State {
    has_read_tables: bool,
    speed: Speed,
}

/// The player's movement, by their position and by the velocity field.
#[derive(Default)]
struct Speed {
    last_position: Option<Vec3>,
    frames: u32,
    moved: f32,
    claimed: f32,
}

#[derive(Default)]
pub(crate) struct Assumptions(Part<State>);

impl Feature for Assumptions {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::check_tables);
        on.before_update(Self::check_heap);
        on.after_player_update(Self::check_velocity);
    }
}

impl Assumptions {
    /// Whether the velocity has been compared with enough movement.
    pub(crate) fn has_judged_velocity(&self) -> bool {
        self.0.get().speed.frames >= MOVING_FRAMES
    }

    /// We write only to the image's data, so an actor anywhere else could be neither posed nor guarded.
    fn check_heap(&self, cx: Context, actor: Actor) {
        if !cx.memory.is_in_data(actor.address()) {
            cx.give_up(
                Capability::Base,
                &format!("An actor is at {:#x}, outside the game's own data.", actor.address()),
            );
        }
    }

    fn check_tables(&self, cx: Context) {
        let memory = cx.memory;
        let mut state = self.0.edit();
        if state.has_read_tables || !cx.room.get().is_playing() || !memory.gate_is_open() {
            return;
        }
        state.has_read_tables = true;
        if !save::is_this_games(memory, save::working(memory)) {
            cx.give_up(Capability::Story, "What should be the game's save in memory does not begin as one.");
        }
        if !ItemRow::all(memory).any(|row| row.is_magic(memory)) {
            let rows = ItemRow::all(memory).count();
            cx.give_up(Capability::Gifts, &format!("None of the item table's {rows} rows is of magic's kind."));
        }
    }

    fn check_velocity(&self, cx: Context, player: Actor) {
        let speed = &mut self.0.edit().speed;
        if speed.frames >= MOVING_FRAMES {
            return;
        }
        let position = player.position(cx.memory);
        let step = speed.last_position.replace(position).map_or(0.0, |last| last.distance(position));
        let claimed = player.velocity(cx.memory).length() / FRAMES_PER_SECOND;
        // Without a velocity the player is being pushed or carried.
        if !STEP.contains(&step) || claimed == 0.0 {
            return;
        }
        speed.frames += 1;
        speed.moved += step;
        speed.claimed += claimed;
        let Speed { frames, moved, claimed, .. } = *speed;
        let is_plausible = (moved / SPEED_TOLERANCE..=moved * SPEED_TOLERANCE).contains(&claimed);
        if frames == MOVING_FRAMES && !is_plausible {
            let seen = format!("The player moved {moved:.0} units where their velocity adds up to {claimed:.0}.");
            cx.give_up(Capability::Momentum, &seen);
        }
    }
}

/// A load is taken to settle its room before its members. Otherwise bodies would be planned for the room before, and
/// some rooms crash with one.
#[derive(Default)]
pub(super) struct LoadOrder {
    order: Part<Order>,
}

/// In the load under way.
#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    NoMembersYet,
    MembersLast,
    RoomLast,
}

impl Feature for LoadOrder {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ResolveMembers>(Self::resolve_members);
        on.hook::<CommitLocation>(Self::commit_location);
        on.room(Self::follow_room);
    }
}

impl LoadOrder {
    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        self.order.set(Order::MembersLast);
        hook.proceed()
    }

    fn commit_location(&self, hook: &Hook, _: Ptr) -> u64 {
        if *self.order.get() == Order::MembersLast {
            self.order.set(Order::RoomLast);
        }
        hook.proceed()
    }

    fn follow_room(&self, cx: Context, event: RoomEvent) {
        match event {
            RoomEvent::Leaving => self.order.set(Order::NoMembersYet),
            RoomEvent::Loaded if self.order.take() == Order::RoomLast => {
                cx.give_up(Capability::Bodies, "A load has worked out its party's members before its room.");
            }
            _ => {}
        }
    }
}
