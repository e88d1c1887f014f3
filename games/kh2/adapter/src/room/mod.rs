//! Where the game is, from one room request to the next.

mod scene;
mod tracking;

use std::cmp::Ordering;
use std::time::Duration;

use coop_client::{LoadId, Location};

use self::scene::Scene;
pub(crate) use self::tracking::{arrive, finish_load, leave, watch};
use crate::place::Place;

/// The gate opens for single frames between events, so it must stay open for this many.
const CALM_FRAMES: u32 = 5;

/// What the features are told.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RoomEvent {
    /// From now until `Loaded`, nothing may be written to an actor of the old room.
    Leaving,
    /// The new room is known. It is not the one that we asked for if that was `missed`.
    Arrived {
        missed: Option<Place>,
    },
    /// Its actors are all there.
    Loaded,
    SceneEnded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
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
    phase: Phase,
    place: Place,
    /// The last room that the party could share.
    previous: Option<Place>,
    /// `place` has been read from the game.
    has_arrived: bool,
    load: u32,
    calm_frames: u32,
    /// The party has yet to hear that the player is here.
    is_unannounced: bool,
    /// The player has yet to be free to go to the party. Until then, where their own game takes them is nobody's business.
    is_newcomer: bool,
    /// The game has loaded this room by itself and nobody will follow, so there is no barrier to wait at.
    is_astray: bool,
    /// The old room is still reported, so that it keeps its owner until a party that travels together knows where to go.
    lingers: bool,
    /// The party is somewhere that this game cannot follow.
    waits: bool,
    /// The player had a summon out when they left the last room. It comes along.
    brings_summon: bool,
    /// A mission has ended here, or is being tried again, so the game's next load is one that the others make too.
    has_story_moved: bool,
    /// Until then the game is left to get there by itself.
    stays_until: Duration,
    /// How far the founder's story is, against the furthest guest's.
    standing: Option<Ordering>,
    /// The leader has come here by a load that draws the party together again, even in free travel.
    gathers: bool,
    pub(crate) scene: Scene,
}

impl Room {
    pub(crate) fn place(&self) -> Place {
        self.place
    }

    pub(crate) fn load(&self) -> LoadId {
        LoadId(self.load)
    }

    pub(crate) fn previous(&self) -> Option<Place> {
        self.previous
    }

    /// The room that the player is in or has just left, unless they have been in none.
    pub(crate) fn last_place(&self) -> Option<Place> {
        Some(self.place).filter(|place| self.has_arrived && place.exists())
    }

    /// Actors may be read and written.
    pub(crate) fn is_playing(&self) -> bool {
        self.phase == Phase::Playing
    }

    pub(crate) fn is_leaving(&self) -> bool {
        matches!(self.phase, Phase::Leaving { .. })
    }

    pub(crate) fn is_safe(&self) -> bool {
        self.is_playing() && self.calm_frames >= CALM_FRAMES
    }

    /// Whether this room is played together.
    pub(crate) fn is_shared(&self) -> bool {
        !self.place.alone && !self.waits
    }

    pub(crate) fn brings_summon(&self) -> bool {
        self.brings_summon
    }

    /// Since when a room that others are bound for too has been ready.
    pub(crate) fn at_barrier_since(&self) -> Option<Duration> {
        let Phase::Ready(since) = self.phase else {
            return None;
        };
        (self.is_shared() && self.reported().is_some() && !self.is_astray).then_some(since)
    }

    /// The zone to report.
    pub(crate) fn reported(&self) -> Option<(LoadId, Place)> {
        let is_loaded = matches!(self.phase, Phase::Playing | Phase::Ready(_)) || self.lingers;
        (is_loaded && !self.waits && self.place.exists()).then_some((LoadId(self.load), self.place))
    }

    pub(crate) fn take_announcement(&mut self) -> Option<Location> {
        let (_, place) = self.reported().filter(|_| !self.lingers)?;
        let mut location = place.location();
        location.boss |= self.gathers;
        std::mem::take(&mut self.is_unannounced).then_some(location)
    }

    pub(crate) fn note_story_move(&mut self) {
        self.has_story_moved = true;
    }

    /// The load under way follows from a cutscene or an ending that has played here.
    pub(crate) fn is_moved_by_story(&self) -> bool {
        let is_ordered = matches!(self.phase, Phase::Leaving { ordered: Some(_) });
        self.scene.unfinished().is_some() || (self.has_story_moved && !is_ordered)
    }

    pub(crate) fn stay_until(&mut self, end: Duration) {
        self.stays_until = end;
    }

    pub(crate) fn stays(&self, now: Duration) -> bool {
        now < self.stays_until
    }

    pub(crate) fn is_newcomer(&self) -> bool {
        self.is_newcomer
    }

    pub(crate) fn set_standing(&mut self, standing: Option<Ordering>) {
        self.standing = standing;
    }

    pub(crate) fn take_standing(&mut self) -> Option<Ordering> {
        self.standing.take()
    }

    /// The party `gathers` here, or else this player is to go to it.
    pub(crate) fn take_seat(&mut self, gathers: bool) {
        self.renew();
        self.is_unannounced = gathers;
        self.is_newcomer = !gathers;
    }

    /// True the first time only.
    pub(crate) fn take_newcomer(&mut self) -> bool {
        std::mem::take(&mut self.is_newcomer)
    }

    /// Has the party come here.
    pub(crate) fn gather_party(&mut self) {
        self.renew();
        self.is_unannounced = true;
    }

    /// Returns whether the player waited before.
    pub(crate) fn set_waits(&mut self, waits: bool) -> bool {
        std::mem::replace(&mut self.waits, waits)
    }

    /// From now on the room goes by this event program, with no load.
    pub(crate) fn take_event_program(&mut self, event: u16) {
        self.place = self.place.with_event(event);
        self.renew();
    }

    /// To the engine this is a new load, which may join a new instance.
    pub(crate) fn renew(&mut self) {
        self.load += 1;
    }

    pub(crate) fn leave_party(&mut self) {
        self.is_unannounced = false;
        self.lingers = false;
        self.waits = false;
        self.place.alone = false;
    }
}
