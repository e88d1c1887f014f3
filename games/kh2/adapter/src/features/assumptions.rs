//! Checks the facts that we have inferred, where the running game can confirm them.
//!
//! Most are settled in the first frames of free play, which is before any party has acted on them.

use glam::Vec3;

use super::{Feature, On};
use crate::Capability;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::item::ItemRow;
use crate::game::motion::FRAMES_PER_SECOND;
use crate::game::save;
use crate::part::Part;

/// Fewer than a room needs to count as calm, so that no warp comes first.
const ORDER_FRAMES: u32 = 3;
const MOVING_FRAMES: u32 = 30;
/// A shorter step may be a nudge, and a longer one a leap by a script.
const STEP: std::ops::RangeInclusive<f32> = 0.5..=100.0;
/// A frame can be from a quarter to six steps long. A wrong unit would be off by 60.
const SPEED_TOLERANCE: f32 = 12.0;

#[derive(Default)]
struct State {
    has_seen_an_actor: bool,
    has_read_tables: bool,
    /// The player is free, and no actor has been updated in this frame yet.
    awaits_first_update: bool,
    /// Frames that have begun with another actor than the list's first. `None` once that is settled.
    frames_out_of_order: Option<u32>,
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

pub(crate) struct Assumptions(Part<State>);

impl Default for Assumptions {
    fn default() -> Self {
        Self(Part::new(State { frames_out_of_order: Some(0), ..State::default() }))
    }
}

impl Feature for Assumptions {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::check_tables);
        on.before_update(Self::check_heap);
        on.before_update(Self::check_order);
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
        let is_first = !std::mem::replace(&mut self.0.edit().has_seen_an_actor, true);
        if is_first && !cx.memory.is_in_data(actor.address()) {
            cx.give_up(
                Capability::Base,
                &format!("An actor is at {:#x}, outside the game's own data.", actor.address()),
            );
        }
    }

    fn check_tables(&self, cx: Context) {
        let memory = cx.memory;
        let mut state = self.0.edit();
        if state.has_read_tables && state.frames_out_of_order.is_none() {
            return;
        }
        let is_free = cx.room.get().is_playing() && memory.gate_is_open();
        state.awaits_first_update = is_free;
        if !is_free || std::mem::replace(&mut state.has_read_tables, true) {
            return;
        }
        if !save::is_this_games(memory, save::working(memory)) {
            cx.give_up(Capability::Story, "What should be the game's save in memory does not begin as one.");
        }
        if !ItemRow::all(memory).any(|row| row.is_magic(memory)) {
            let rows = ItemRow::all(memory).count();
            cx.give_up(Capability::Gifts, &format!("None of the item table's {rows} rows is of magic's kind."));
        }
    }

    /// A room is requested before the first actor's update, as that is taken for the start of the frame.
    fn check_order(&self, cx: Context, actor: Actor) {
        let mut state = self.0.edit();
        let is_first_update = std::mem::take(&mut state.awaits_first_update);
        let Some(frames) = state.frames_out_of_order.filter(|_| is_first_update) else {
            return;
        };
        let is_in_order = cx.memory.first_actor() == Some(actor);
        state.frames_out_of_order = Some(frames + 1).filter(|&frames| !is_in_order && frames < ORDER_FRAMES);
        if !is_in_order && state.frames_out_of_order.is_none() {
            let object = actor.object(cx.memory);
            cx.give_up(Capability::Warps, &format!("A frame begins with object {object:#x}, and not with the player."));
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
