//! Going where the party says: warps, recalls and the load barrier.

use std::time::Duration;

use coop_client::{Orders, Role, ZoneOrders};

use super::Hook;
use super::room::Phase;
use crate::game::actor::Actor;
use crate::game::memory::{Field, Memory, own};
use crate::game::table::LOAD_TASK_CALLERS;
use crate::kh2::{Context, State};
use crate::place::{NOT_BUILT, Place};
use crate::{Capability, Function};

/// A black screen is held no longer than this, whatever the party does.
const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// A warp that has ended somewhere else this often is given up.
const MAX_MISSES: u8 = 2;
/// Fade 1, and zero for the rest, after the packet's address.
const PLAIN_WARP: [u64; 8] = [0, 1, 0, 0, 0, 0, 0, 0];
const PACKET: Field<[u8; 16]> = Field::at(own::SCRATCH);

/// A request of the game's own that was not let through.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) to: Place,
    pub(super) arguments: [u64; 8],
}

#[derive(Default)]
pub(super) struct Warps {
    ordered: Option<Place>,
    pub(super) held_exit: Option<Exit>,
    /// The load under way is one that we asked for.
    pub(super) requested: bool,
    /// The party has nothing more to wait for.
    released: bool,
    /// The last place that a warp did not reach, and how often.
    missed: Option<(Place, u8)>,
}

impl Warps {
    pub(super) fn release(&mut self) {
        self.ordered = None;
        self.released = true;
    }

    pub(super) fn forget_exit(&mut self) {
        self.ordered = None;
        self.held_exit = None;
    }

    pub(super) fn note_arrival(&mut self, missed: Option<Place>) {
        self.missed = missed.map(|place| (place, self.misses(place) + 1));
        self.released = false;
        self.requested = false;
    }

    fn misses(&self, place: Place) -> u8 {
        self.missed.filter(|&(missed, _)| missed == place).map_or(0, |(_, count)| count)
    }
}

impl State {
    /// Whether we may request a room in the coming frame.
    pub(crate) fn may_warp_now(&self) -> bool {
        let warps = &self.room.warps;
        warps.ordered.is_some() || (warps.held_exit.is_some() && !self.active) || self.way_home().is_some()
    }

    pub(crate) fn follow_travel(&mut self, memory: Memory, orders: &Orders, zone: Option<&ZoneOrders>, tiers: &[u8]) {
        let can_warp = self.can(Capability::Warps);
        let room = &mut self.room;
        room.warps.released = zone.is_some_and(|zone| zone.role != Role::Idle) && !orders.hold;
        room.warps.ordered = None;
        // Whoever set out during the leader's cutscene would see it late, and alone.
        if !room.is_safe() || orders.scene.is_some() {
            return;
        }
        let waited = std::mem::take(&mut room.waits);
        let is_new = std::mem::take(&mut room.newcomer);
        let obstacle = match orders.go_to.and_then(Place::from_location) {
            // The party is nowhere yet.
            None if is_new && self.leads && zone.is_none_or(|zone| zone.instance.is_none()) => {
                room.enter_party(true);
                None
            }
            None => None,
            // The party was waiting for another leader, or for this one before a crash.
            Some(to) if self.leads && to.alone => {
                room.enter_party(true);
                None
            }
            // The others may have gone on while the link was down.
            Some(_) if self.leads && room.place.alone && memory.is_in_battle() => {
                room.enter_party(true);
                self.notices.push("You cannot leave this fight, so the party waits for you.".into());
                None
            }
            Some(to) if to.alone => {
                // A guest who got in before the boss showed itself steps back out.
                room.warps.ordered =
                    room.previous.filter(|&back| can_warp && room.place.matches(to) && !back.matches(to));
                Some("The leader plays this part alone: bosses, forced fights, Gummi travel and special bodies are not shared. You follow at their next door.".into())
            }
            Some(to) if to.encounter().is_some_and(|it| !tiers.contains(&it.tier)) => {
                Some(format!("The party is at one of our fights. {NOT_BUILT}"))
            }
            Some(to) if !can_warp && to.matches(room.place) => {
                room.renew();
                None
            }
            // The cutscene that has changed the leader's event program has played here too.
            Some(to)
                if std::mem::take(&mut self.scenes.played_here)
                    && to.event() != room.place.event()
                    && to.matches(room.place.with_event(to.event())) =>
            {
                room.place = room.place.with_event(to.event());
                room.renew();
                None
            }
            Some(to) if !can_warp => Some(format!("The party is in {to}. Warps are off, so walk there yourself.")),
            Some(to) if room.warps.misses(to) >= MAX_MISSES => {
                Some(format!("Your game did not load {to} as the leader has it. You follow at their next door."))
            }
            to => {
                room.warps.ordered = to;
                None
            }
        };
        room.waits = obstacle.is_some();
        self.notices.extend(obstacle.filter(|_| !waited));
    }
}

impl Context<'_> {
    /// Only at the start of the game's frame.
    pub(super) fn warp_if_ordered(self) {
        let request = self.with(|state| {
            let warps = &state.room.warps;
            let home = state.way_home();
            let request = match (home.or(warps.ordered), warps.held_exit) {
                (Some(to), Some(exit)) if exit.to.is_same_room(to) => Exit { to, ..exit },
                (Some(to), _) => Exit { to, arguments: PLAIN_WARP },
                (None, Some(exit)) if !state.active => exit,
                (None, _) => return None,
            };
            (state.room.is_safe() && self.memory.gate_is_open() && !self.memory.is_transformed()).then(|| {
                state.leave_room(Some(request.to).filter(|_| state.active && home.is_none()));
                state.room.warps.requested = true;
                state.stories.homeward = home.is_some();
                request
            })
        });
        if let Some(Exit { to, mut arguments }) = request {
            tracing::info!("requesting {to:?}");
            self.memory.set(self.memory.own, PACKET, to.packet());
            arguments[0] = self.memory.own.plus(own::SCRATCH).address;
            self.call(Function::RequestRoom, arguments);
        }
    }

    /// Only just after `player`'s own update.
    pub(super) fn recall_player(self, player: Actor) {
        if let Some(position) = self.with(|state| state.recall.take().filter(|_| state.room.is_safe())) {
            player.place(self.memory, position, player.pose(self.memory).facing);
        }
    }
}

impl Hook<'_> {
    pub(super) fn room_ready(&self) -> u64 {
        let ready = self.original();
        if ready as u8 == 0 || !LOAD_TASK_CALLERS.iter().any(|&caller| self.returns_to(caller)) {
            return ready;
        }
        self.game.with(|state| {
            if matches!(state.room.phase, Phase::Leaving { .. }) {
                state.arrive(self.game.memory);
            }
            let Phase::Ready(since) = state.room.phase else {
                return ready;
            };
            let room = &state.room;
            let expected = room.is_shared() && room.reported().is_some() && !room.astray;
            let holds = state.can(Capability::Warps) && expected && !room.warps.released;
            if holds && state.now - since < LONGEST_HOLD { 0 } else { ready }
        })
    }
}
