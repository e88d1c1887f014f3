//! Works out where the party wants this game to be, and tells the player if it cannot go there.

use coop_client::Role;

use super::{Feature, FrameOrders, On};
use crate::Capability;
use crate::context::Context;
use crate::part::Part;
use crate::place::{NOT_BUILT, Place};
use crate::room::RoomEvent;

/// A warp that has ended somewhere else this often is given up.
const MAX_MISSES: u8 = 2;
const LEADER_IS_ALONE: &str = "The leader plays this part alone: bosses, forced fights, Gummi travel and vehicles are not shared. You follow at their next door.";

#[derive(Default)]
struct State {
    ordered: Option<Place>,
    /// The party has nothing more to wait for at the load barrier.
    is_released: bool,
    /// The last place that a warp did not reach, and how often.
    missed: Option<(Place, u8)>,
}

impl State {
    fn misses(&self, place: Place) -> u8 {
        self.missed.filter(|&(missed, _)| missed == place).map_or(0, |(_, count)| count)
    }
}

#[derive(Default)]
pub(super) struct Travel(Part<State>);

impl Feature for Travel {
    fn subscribe(on: &mut On<Self>) {
        on.orders(Self::obey);
        on.room(Self::follow_room);
        on.leaving(|this| {
            let mut state = this.0.edit();
            state.ordered = None;
            state.is_released = true;
        });
    }
}

impl Travel {
    /// Where to warp to.
    pub(super) fn ordered(&self) -> Option<Place> {
        self.0.get().ordered
    }

    pub(super) fn is_released(&self) -> bool {
        self.0.get().is_released
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        let mut state = self.0.edit();
        match event {
            RoomEvent::Leaving => state.ordered = None,
            RoomEvent::Arrived { missed } => {
                state.missed = missed.map(|place| (place, state.misses(place) + 1));
                state.is_released = false;
            }
            RoomEvent::Loaded | RoomEvent::SceneEnded => {}
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        // They name no destination.
        if orders.are_first {
            return;
        }
        let mut state = self.0.edit();
        state.is_released = orders.zone.is_some_and(|zone| zone.role != Role::Idle) && !orders.all.hold;
        state.ordered = None;
        // Whoever set out during the leader's cutscene would see it late, and alone.
        if !cx.room.get().is_safe() || orders.all.scene.is_some() {
            return;
        }
        let is_newcomer = cx.room.edit().take_newcomer();
        let is_party_nowhere = is_newcomer && orders.zone.is_none_or(|zone| zone.instance.is_none());
        let mut obstacle = None;
        match orders.all.go_to.and_then(Place::from_location) {
            Some(to) => obstacle = head_for(cx, &mut state, to).err(),
            None if is_party_nowhere && cx.party().leads => cx.room.edit().gather_party(),
            None => {}
        }
        let has_waited = cx.room.edit().set_waits(obstacle.is_some());
        if let Some(obstacle) = obstacle.filter(|_| !has_waited) {
            cx.tell(obstacle.to_string());
        }
    }
}

/// Why the player has to wait where they are.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("{LEADER_IS_ALONE}")]
    LeaderIsAlone,
    #[error("The party is at one of our fights. {}", NOT_BUILT)]
    NotBuilt,
    #[error("The party is in {0}. Warps are off, so walk there yourself.")]
    WarpsAreOff(Place),
    #[error("Your game did not load {0} as the leader has it. You follow at their next door.")]
    Missed(Place),
}

fn head_for(cx: Context, state: &mut State, to: Place) -> Result<(), Obstacle> {
    let leads = cx.party().leads;
    let can_warp = cx.has(Capability::Warps);
    let mut room = cx.room.edit();
    let here = room.place();
    if leads && to.alone {
        // The party was waiting for another leader, or for this one before a crash.
        room.gather_party();
    } else if leads && here.alone && cx.memory.is_in_battle() {
        // The others may have gone on while the link was down.
        room.gather_party();
        cx.tell("You cannot leave this fight, so the party waits for you.");
    } else if to.alone {
        // A guest who got in before the boss showed itself steps back out.
        state.ordered = room.previous().filter(|&back| can_warp && here.matches(to) && !back.matches(to));
        return Err(Obstacle::LeaderIsAlone);
    } else if to.encounter().is_some_and(|encounter| !cx.content.tiers.contains(&encounter.tier)) {
        return Err(Obstacle::NotBuilt);
    } else if !can_warp && to.matches(here) {
        room.renew();
    } else if room.scene.take_ended() && to.event() != here.event() && to.matches(here.with_event(to.event())) {
        // The cutscene that has changed the leader's event program has played here too.
        room.take_event_program(to.event());
    } else if !can_warp {
        return Err(Obstacle::WarpsAreOff(to));
    } else if state.misses(to) >= MAX_MISSES {
        return Err(Obstacle::Missed(to));
    } else {
        state.ordered = Some(to);
    }
    Ok(())
}
