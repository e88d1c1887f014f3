//! Who owns a zone: when its owner is waited for, and who takes over.
//!
//! A zone changes hands only when its owner leaves, drops or stalls. It never does by distance, and never goes back.

use std::time::Duration;

use coop_wire::{BootId, Epoch, LoadId, ParticipantId, Time};

use super::ZoneStatus;
use crate::seam::Grip;

/// An owner in a fight sends every tick, and has stalled when it has not run for this long.
const STALL: Duration = Duration::from_millis(400);
/// With no fight on it sends only four times a second, and there is no hurry.
const CALM_STALL: Duration = Duration::from_secs(2);
/// A participant who has been silent for this long may have stalled too.
const HEIR_SILENCE: Duration = Duration::from_millis(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A new owner has this much longer to send its first state.
const FIRST_STATE_WAIT: Duration = Duration::from_millis(800);

/// What the caller knows of one who is in the zone, is on the way there, or has owned it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    pub id: ParticipantId,
    pub boot: BootId,
    pub is_connected: bool,
    pub is_in_hosts_process: bool,
    /// The load in which their game has this zone.
    pub load: Option<LoadId>,
    /// This is where they should be.
    pub is_bound_here: bool,
    /// They stand in it, and do not only have it loaded beside another.
    pub stands_here: bool,
    /// Their game has no zone loaded, as far as is known.
    pub is_nowhere: bool,
    /// A menu or a scene has stopped their game.
    pub is_busy: bool,
    /// When their game last sent state.
    pub last_heard: Option<Time>,
    /// Preferred as the first owner of a zone that has not opened. In a party this is the leader.
    pub is_first_choice: bool,
}

impl Candidate {
    fn has_loaded(&self) -> bool {
        self.is_connected && self.load.is_some()
    }

    fn is_running(&self, now: Time) -> bool {
        !self.is_busy && self.last_heard.is_some_and(|heard| now - heard < HEIR_SILENCE)
    }

    pub(super) fn game(&self) -> Option<(BootId, LoadId)> {
        Some((self.boot, self.load?))
    }
}

/// The zone's fight, as its owner's newest tick shows it.
#[derive(Clone, Copy)]
pub(super) struct Fight {
    pub(super) is_on: bool,
    /// It has no outcome yet.
    pub(super) is_undecided: bool,
    pub(super) grip: Grip,
}

impl Fight {
    /// No other game could take it over.
    pub(super) fn is_pinned(self) -> bool {
        self.is_on && self.is_undecided && self.grip == Grip::Pinned
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decision {
    Keep,
    /// The others wait for the owner.
    Pause,
    /// With `None`, nobody is there to take it.
    PassTo(Option<ParticipantId>),
}

#[derive(Default)]
pub(super) struct Ownership {
    /// The game and the load that have been told to run the zone. Any other load has lost the enemies.
    granted: Option<(BootId, LoadId)>,
    /// When the owner last sent state.
    last_state: Time,
    /// When the owner last sent state with no menu open.
    last_running_state: Time,
    /// The zone is from an earlier host, and no owner has run it under this one.
    is_inherited: bool,
}

impl Ownership {
    pub(super) fn inherited(granted: Option<(BootId, LoadId)>) -> Self {
        Self { granted, is_inherited: true, ..Self::default() }
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.is_inherited
    }

    pub(super) fn is_granted(&self) -> bool {
        self.granted.is_some()
    }

    pub(super) fn note_state(&mut self, now: Time, is_running: bool) {
        self.last_state = now;
        if is_running {
            self.last_running_state = now;
        }
    }

    pub(super) fn decide(&self, now: Time, status: &ZoneStatus, fight: Fight, candidates: &[Candidate]) -> Decision {
        let named = candidates.iter().find(|candidate| Some(candidate.id) == status.owner);
        let mut others = candidates.iter().filter(|other| other.has_loaded() && Some(other.id) != status.owner);
        let heir = best(others.clone().filter(|other| other.is_running(now)));
        let has_others = others.next().is_some();

        let Some(owner) = named.filter(|owner| self.can_go_on(owner)) else {
            // With nobody else here, an owner whose link is lost can come back to all that its game did meanwhile.
            let is_expected = named.is_some_and(|owner| owner.is_bound_here && owner.is_nowhere);
            if status.open && is_expected && !has_others {
                return Decision::Keep;
            }
            let first = candidates.iter().find(|it| it.is_first_choice && it.is_bound_here && !status.open);
            let anyone = best(candidates.iter().filter(|candidate| candidate.has_loaded()));
            return Decision::PassTo(first.map(|first| first.id).or(heir).or(anyone));
        };
        if !self.is_granted() {
            let is_late = status.open && owner.load.is_none();
            return if is_late && heir.is_some() { Decision::PassTo(heir) } else { Decision::Keep };
        }

        let limit = if fight.is_on { STALL } else { CALM_STALL };
        let stopped = now - self.last_running_state;
        if stopped <= limit {
            return Decision::Keep;
        }
        let is_in_a_menu = now - self.last_state <= limit;
        let holds_everyone = fight.is_pinned() || (is_in_a_menu && fight.grip != Grip::Loose);
        let is_awaited = holds_everyone && stopped < LONGEST_PAUSE;
        if heir.is_some() && !is_awaited {
            Decision::PassTo(heir)
        } else if fight.is_on && fight.is_undecided && has_others {
            Decision::Pause
        } else {
            Decision::Keep
        }
    }

    /// Ends the last owner's epoch. `None` when the instance has run out of epochs.
    pub(super) fn pass(&mut self, status: &ZoneStatus, heir: Option<ParticipantId>) -> Option<Epoch> {
        // Under an earlier host, any epoch may have had an owner.
        let was_used = self.granted.take().is_some() || self.is_inherited;
        let changes_hands = status.owner.is_some() || heir.is_some();
        if was_used && changes_hands { status.epoch.0.checked_add(1).map(Epoch) } else { Some(status.epoch) }
    }

    /// Returns the epoch in which `game` is to run the zone.
    pub(super) fn grant(&mut self, now: Time, game: (BootId, LoadId), epoch: Epoch) -> Epoch {
        // Another host may have given this epoch to someone else, whose state the mirrors could not tell from the new.
        let epoch = if self.is_inherited { Epoch(epoch.0.saturating_add(1)) } else { epoch };
        self.granted = Some(game);
        self.await_first_state(now);
        epoch
    }

    /// The owner has just been told to run the zone, or has come to this host with it running.
    pub(super) fn await_first_state(&mut self, now: Time) {
        self.is_inherited = false;
        self.note_state(now + FIRST_STATE_WAIT, true);
    }

    fn can_go_on(&self, owner: &Candidate) -> bool {
        let is_here = owner.is_bound_here || owner.load.is_some();
        let has_its_enemies = self.granted.is_none() || self.granted == owner.game();
        owner.is_connected && is_here && has_its_enemies
    }
}

/// One who means to stay and stands in the zone, and of those the one who spoke last.
fn best<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Option<ParticipantId> {
    let merit = |candidate: &&Candidate| (candidate.is_bound_here, candidate.stands_here, candidate.last_heard);
    candidates.max_by_key(merit).map(|candidate| candidate.id)
}
