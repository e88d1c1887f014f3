//! Where the game is, from one room request to the next.

use std::time::Duration;

use coop_client::{GameEvent, LoadId, Travel};

use super::Hook;
use super::warps::Warps;
use crate::game::memory::Memory;
use crate::game::table::NOW;
use crate::kh2::State;
use crate::place::Place;

/// The gate opens for single frames between events, so it must stay open for this many.
const CALM_FRAMES: u32 = 5;
/// With the gate open for this long after a request, the game has ignored it.
const IGNORED_REQUEST_FRAMES: u32 = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Phase {
    /// No load has been seen yet.
    #[default]
    Unknown,
    Playing,
    /// A room is requested or loading. `ordered` is where we sent the game; without it, the game chose.
    Leaving {
        ordered: Option<Place>,
    },
    /// The new room is ready, and has been since then.
    Ready(Duration),
}

#[derive(Default)]
pub(crate) struct Room {
    pub(super) phase: Phase,
    pub(crate) place: Place,
    /// The last room that the party could share.
    pub(super) previous: Option<Place>,
    /// `place` has been read from the game.
    has_arrived: bool,
    load: u32,
    calm_frames: u32,
    /// The party has yet to hear that the player is here.
    announce: bool,
    /// The player has yet to be free to go to the party. Until then, where their own game takes them is nobody's business.
    pub(super) newcomer: bool,
    /// The game has loaded this room by itself and nobody will follow, so there is no barrier to wait at.
    pub(super) astray: bool,
    /// The old room is still reported, so that it keeps its owner until a party that travels together knows
    /// where to go.
    lingers: bool,
    /// The party is somewhere that this game cannot follow.
    pub(super) waits: bool,
    /// When the player was last kept from a door or an area that moves the story on.
    pub(super) tripped: Option<Duration>,
    pub(super) warps: Warps,
}

impl Room {
    /// Actors may be read and written.
    pub(crate) fn is_playing(&self) -> bool {
        self.phase == Phase::Playing
    }

    pub(crate) fn is_safe(&self) -> bool {
        self.is_playing() && self.calm_frames >= CALM_FRAMES
    }

    /// Whether this room is played together.
    pub(crate) fn is_shared(&self) -> bool {
        !self.place.alone && !self.waits
    }

    /// The room that the player is in or has just left, unless they have been in none.
    pub(super) fn last_place(&self) -> Option<Place> {
        Some(self.place).filter(|place| self.has_arrived && place.exists())
    }

    /// The zone to report.
    pub(crate) fn reported(&self) -> Option<(LoadId, Place)> {
        let loaded = matches!(self.phase, Phase::Playing | Phase::Ready(_)) || self.lingers;
        (loaded && !self.waits && self.place.exists()).then_some((LoadId(self.load), self.place))
    }

    pub(crate) fn take_announcement(&mut self) -> Option<Place> {
        let (_, place) = self.reported().filter(|_| !self.lingers)?;
        std::mem::take(&mut self.announce).then_some(place)
    }

    /// The party `gathers` here, or else this player is to go to it.
    pub(crate) fn take_seat(&mut self, gathers: bool) {
        self.enter_party(gathers);
        self.newcomer = !gathers;
    }

    pub(super) fn enter_party(&mut self, announce: bool) {
        self.renew();
        self.announce = announce;
    }

    pub(crate) fn release(&mut self) {
        self.announce = false;
        self.lingers = false;
        self.waits = false;
        self.place.alone = false;
        self.warps.release();
    }

    /// To the engine this is a new load, which may join a new instance.
    pub(super) fn renew(&mut self) {
        self.load += 1;
    }
}

impl State {
    /// Notices what no hook has told of: the room that we started in, a return to the title, a boss.
    pub(crate) fn watch_room(&mut self, memory: Memory) {
        let open = memory.gate_is_open();
        match self.room.phase {
            Phase::Unknown | Phase::Leaving { .. }
                if open && (self.room.phase == Phase::Unknown || self.room.calm_frames >= IGNORED_REQUEST_FRAMES) =>
            {
                self.arrive(memory);
                self.room.phase = Phase::Playing;
            }
            Phase::Playing if !memory.is_in_field() => self.leave_room(None),
            Phase::Playing
                if self.active
                    && !self.room.newcomer
                    && (self.leads || self.mode == Travel::Free)
                    && self.room.is_shared()
                    && is_for_the_leader_alone(memory, self.room.place) =>
            {
                self.stop_sharing();
            }
            _ => {}
        }
        self.room.lingers &= !memory.is_at_title();
        self.room.calm_frames = if open { self.room.calm_frames.saturating_add(1) } else { 0 };
    }

    /// The leader plays on alone. Anyone else has got in by a door that looked ordinary, and steps back out.
    fn stop_sharing(&mut self) {
        tracing::info!("{} is not shared from here", self.room.place);
        let room = &mut self.room;
        room.place.alone = true;
        match room.previous.filter(|back| !self.leads && !back.matches(room.place)) {
            Some(back) => {
                room.announce = false;
                self.news.push(GameEvent::Door(back.location()));
                self.notices
                    .push("Bosses, forced fights and special bodies are the leader's alone, so you step back.".into());
            }
            None => room.enter_party(true),
        }
    }

    /// Every actor is forgotten, without a write. Only the clones' addresses are kept, to know them by.
    pub(super) fn leave_room(&mut self, ordered: Option<Place>) {
        let room = &mut self.room;
        let draws_party = self.active && self.leads && self.mode == Travel::Together;
        room.lingers = draws_party && ordered.is_none() && room.reported().is_some();
        room.phase = Phase::Leaving { ordered };
        room.calm_frames = 0;
        room.tripped = None;
        room.warps.forget_exit();
        self.puppets.forget_friends();
        self.enemies.forget_actors();
    }

    pub(super) fn arrive(&mut self, memory: Memory) {
        let ordered = if let Phase::Leaving { ordered } = self.room.phase { ordered } else { None };
        let mut place = Place::from_packet(memory.global(NOW));
        let as_ordered = ordered.is_some_and(|ordered| ordered.matches(place));
        let announce = self.active && !self.room.newcomer && !as_ordered && (self.leads || ordered.is_none());
        // A cutscene's last load is the leader's too.
        let follows = !self.leads && self.mode == Travel::Together && !self.scenes.is_unfinished();
        self.room.astray = ordered.is_none() && (self.room.newcomer || follows);
        place.alone = announce && self.leads && is_for_the_leader_alone(memory, place);
        tracing::info!("arrived at {place:?}, ordered to {ordered:?}");

        let room = &mut self.room;
        room.warps.note_arrival(ordered.filter(|_| !as_ordered));
        room.previous = room.last_place().filter(|old| !old.alone).or(room.previous);
        room.place = place;
        room.phase = Phase::Ready(self.now);
        room.announce = announce;
        room.lingers = false;
        room.waits = false;
        room.has_arrived = true;
        room.renew();
        self.enemies = super::Enemies::default();
        self.scenes = super::Scenes::default();
        self.stories.read_again();
        self.events.clear();
        self.downed.note_arrival();
    }
}

/// Bosses, forced fights and special bodies are beyond what is published about sharing a room.
fn is_for_the_leader_alone(memory: Memory, place: Place) -> bool {
    let forced = memory.is_in_field() && memory.is_in_forced_fight() && !place.is_our_fight();
    place.is_for_one() || forced || memory.has_special_body() || memory.has_boss()
}

impl Hook<'_> {
    pub(super) fn load_done(&self) -> u64 {
        let result = self.original();
        self.game.with(|state| {
            if !matches!(state.room.phase, Phase::Ready(_)) {
                state.arrive(self.game.memory);
            }
            state.room.phase = Phase::Playing;
            state.puppets.finish_load(self.game.memory);
        });
        result
    }
}
