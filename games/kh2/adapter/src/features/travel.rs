//! Works out where the party wants this game to be, and tells the player if it cannot go there.

use std::cmp::Ordering;
use std::time::Duration;

use coop_client::{GameEvent, Role};

use super::{Feature, FrameOrders, On};
use crate::context::Context;
use crate::part::Part;
use crate::place::{NOT_BUILT, Place};
use crate::room::RoomEvent;
use crate::{Capability, fight};

/// A warp that has ended somewhere else this often is given up.
const MAX_MISSES: u8 = 2;
/// By then the party knows that the fight is run here, and so starts it again for everyone when this game loads.
const RESTART_WAIT: Duration = Duration::from_secs(1);
const LEADER_IS_ALONE: &str = "The leader plays this part alone, and you are brought along when it is over.";

#[derive(Default)]
struct State {
    ordered: Option<Place>,
    /// The party has nothing more to wait for at the load barrier.
    is_released: bool,
    /// The last place that a warp did not reach, and how often.
    missed: Option<(Place, u8)>,
    /// The last fight that this game has turned out to lack a capability for.
    beyond_us: Option<Place>,
    /// Since when this game has run a fight whose start it has missed.
    stuck_since: Option<Duration>,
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
        if !cx.room.get().is_safe() || orders.all.scene.is_some() || cx.room.get().stays(cx.now()) {
            return;
        }
        if !cx.party().leads && cx.fight.get().is_story_fight && !fight::can_share_story_fights(cx) {
            let here = cx.room.get().place();
            state.beyond_us = Some(here);
        }
        let stays_out = state.beyond_us.filter(|fight| fight.matches(cx.room.get().place()));
        let is_newcomer = cx.room.edit().take_newcomer();
        let is_party_nowhere = is_newcomer && orders.zone.is_none_or(|zone| zone.instance.is_none());
        let standing = cx.room.edit().take_standing();
        let go_to = orders.all.go_to.and_then(Place::from_location);
        let is_stuck = cx.fight.get().has_missed_its_start() && !cx.room.get().is_moved_by_story();
        state.stuck_since = is_stuck.then(|| state.stuck_since.unwrap_or(cx.now()));
        let restart =
            state.stuck_since.filter(|&since| cx.now() - since >= RESTART_WAIT).map(|_| cx.room.get().place());
        let mut obstacle = None;
        if would_break_the_story(cx, standing, go_to, is_newcomer) {
            call_the_party_here(cx);
        } else if let Some(to) = go_to.or(stays_out).or(restart) {
            obstacle = head_for(cx, &mut state, to).err();
        } else if is_party_nowhere && cx.party().leads {
            cx.room.edit().gather_party();
        }
        let has_waited = cx.room.edit().set_waits(obstacle.is_some());
        if let Some(obstacle) = obstacle.filter(|_| !has_waited) {
            cx.tell(obstacle.to_string());
        }
    }
}

/// `standing` is how far the founder's story is against the party's.
fn would_break_the_story(cx: Context, standing: Option<Ordering>, go_to: Option<Place>, is_newcomer: bool) -> bool {
    let here = cx.room.get().place();
    let is_in_the_story = |to: &Place| !to.matches(here) && !to.is_our_fight() && !to.matches(Place::GARDEN);
    let elsewhere = go_to.filter(is_in_the_story).filter(|_| cx.party().travel == coop_client::Travel::Together);
    let is_sent_to_a_fight = elsewhere.is_some_and(|to| !to.looks_ordinary());
    match standing {
        Some(Ordering::Less) => is_newcomer || elsewhere.is_some(),
        Some(Ordering::Greater) => is_sent_to_a_fight,
        // A guest who missed the scene before it is there without its flag, and one whose game is frozen tells nothing.
        Some(Ordering::Equal) | None => is_sent_to_a_fight && is_newcomer && cx.party().is_founder,
    }
}

/// A fight that another game has run so far is loaded again, as this game's scripts know nothing of it.
fn call_the_party_here(cx: Context) {
    let fight = *cx.fight.get();
    if fight.is_story_fight && fight.host().is_some() {
        cx.report(GameEvent::Door(cx.room.get().place().location()));
    } else {
        cx.room.edit().gather_party();
    }
    cx.tell("Your story is a scene or a fight apart from the party's, so the party comes back to you.");
}

/// Why the player has to wait where they are.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("{LEADER_IS_ALONE}")]
    LeaderIsAlone,
    #[error(
        "Sharing this fight needs `bosses`, `missions` and `whole_hits`, and one is off. You follow at the next door."
    )]
    BeyondUs,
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
    } else if to.alone || state.beyond_us.is_some_and(|fight| fight.matches(to) && !leads) {
        // A guest who got in before the boss showed itself steps back out.
        state.ordered = room.previous().filter(|&back| can_warp && here.matches(to) && !back.matches(to));
        return Err(if to.alone { Obstacle::LeaderIsAlone } else { Obstacle::BeyondUs });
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
