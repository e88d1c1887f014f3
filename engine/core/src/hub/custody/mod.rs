//! What a zone's next owner would start from.
//!
//! The hub keeps the owner's newest whole tick, and every claim that it does not include, the owner's own too. A
//! hand-over is those two in one message, so no hit is lost with an owner or with an attacker who has walked away.

mod choice;

use std::sync::Arc;
use std::time::Duration;

pub use choice::HandOvers;

use crate::ids::{ClaimNumber, Epoch};
use crate::seam::Claim;
use crate::state::{ActorState, ZoneState};
use crate::{ActorId, BootId, LoadId, MAX_SEATS, Time};

/// A new owner has this much longer to send its first state.
const FIRST_STATE_WAIT: Duration = Duration::from_millis(800);
/// Claims beyond this, while the owner settles none, are lost.
const MAX_PENDING: usize = 1024;

#[derive(Default)]
pub(super) struct Custody {
    /// The load that the owner has been told to run. In any other, its game has lost the enemies.
    granted: Option<(BootId, LoadId)>,
    pub(super) latest: Option<Arc<ZoneState>>,
    /// The newest state all of whose deeds have arrived. Any newer one may lack an enemy whose death never will.
    whole: Option<Arc<ZoneState>>,
    /// Counts those of this owner.
    deeds: u32,
    pending: Vec<Claim>,
    /// By seat, the last claim taken.
    taken: [ClaimNumber; MAX_SEATS],

    /// When the owner last sent state.
    heard: Time,
    /// The same, from a game that was running.
    running: Time,
    /// It is from the last hub, and no owner has run it under this one.
    inherited: bool,
}

impl Custody {
    pub(super) fn inherited(granted: Option<(BootId, LoadId)>) -> Self {
        Self { granted, inherited: true, ..Self::default() }
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.inherited
    }

    /// For the mirrors. Two hubs may each have had an owner in one epoch, and a mirror could not tell their states apart.
    pub(super) fn to_relay(&self) -> Option<Arc<ZoneState>> {
        self.latest.clone().filter(|_| !self.inherited)
    }

    /// Takes a member's state if it is the newest. An owner who goes on says how many `deeds` it has told of, and its
    /// state counts whatever the others have offered.
    pub(super) fn adopt(&mut self, now: Time, state: Option<ZoneState>, deeds: Option<u32>) {
        let newer = |new: &ZoneState| {
            self.whole.as_ref().is_none_or(|old| {
                new.epoch > old.epoch || (new.epoch == old.epoch && new.at.seconds_since(old.at) > 0.0)
            })
        };
        if let Some(state) = state.filter(|state| deeds.is_some() || newer(state)).map(Arc::new) {
            self.latest = Some(state.clone());
            self.keep(state);
        }
        if let Some(deeds) = deeds {
            (self.deeds, self.inherited) = (deeds, false);
            (self.heard, self.running) = (now + FIRST_STATE_WAIT, now + FIRST_STATE_WAIT);
        }
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.latest.as_ref().is_some_and(|state| state.fighting)
    }

    pub(super) fn is_granted(&self) -> bool {
        self.granted.is_some()
    }

    pub(super) fn pending(&self) -> &[Claim] {
        &self.pending
    }

    pub(super) fn note_state(&mut self, now: Time, state: Arc<ZoneState>, running: bool) {
        (self.heard, self.running) = (now, if running { now } else { self.running });
        self.latest = Some(state);
        self.keep_if_whole();
    }

    /// Returns its number.
    pub(super) fn note_deed(&mut self, epoch: Epoch) -> u32 {
        self.deeds = self.deeds.saturating_add(1);
        if self.latest.as_ref().is_some_and(|state| state.epoch == epoch) {
            self.keep_if_whole();
        }
        self.deeds
    }

    /// How much of a claim's damage its enemy has left to lose, as far as the hub knows.
    pub(super) fn worth(&self, Claim { id, hit }: Claim) -> u32 {
        let unsettled = self.whole.as_ref().filter(|state| !state.settled[id.attacker.index()].covers(id.number));
        let hp = unsettled.and_then(|state| Some(ActorState::find(&state.enemies, hit.enemy)?.hp().now));
        let earlier = self.pending.iter().filter(|claim| claim.hit.enemy == hit.enemy);
        earlier.fold(hp.unwrap_or(u32::MAX), |hp, claim| hp.saturating_sub(claim.hit.damage)).min(hit.damage)
    }

    /// False if it has been here before.
    pub(super) fn note_claim(&mut self, claim: Claim) -> bool {
        let (seat, number) = (claim.id.attacker.index(), claim.id.number);
        let settled = self.whole.as_ref().is_some_and(|state| state.settled[seat].covers(number));
        let new = !self.taken[seat].covers(number) && self.pending.len() < MAX_PENDING;
        if new {
            self.taken[seat] = number;
            self.pending.extend((!settled).then_some(claim));
        }
        new
    }

    /// State can be older than a death, and a member who joins in between hears only the state.
    pub(super) fn drop_enemies(&mut self, gone: impl Fn(ActorId) -> bool) {
        for state in [&mut self.latest, &mut self.whole].into_iter().flatten() {
            if state.enemies.iter().any(|enemy| gone(enemy.id)) {
                Arc::make_mut(state).enemies.retain(|enemy| !gone(enemy.id));
            }
        }
    }

    fn keep_if_whole(&mut self) {
        if let Some(state) = self.latest.clone().filter(|state| state.deeds <= self.deeds) {
            self.keep(state);
        }
    }

    fn keep(&mut self, state: Arc<ZoneState>) {
        // A claim goes with any later one from its seat, even one from the next player to sit there.
        let last_settled: [_; MAX_SEATS] = std::array::from_fn(|seat| {
            let settled =
                |claim: &Claim| claim.id.attacker.index() == seat && state.settled[seat].covers(claim.id.number);
            self.pending.iter().rposition(settled)
        });
        let mut places = 0..;
        self.pending.retain(|claim| places.next() > last_settled[claim.id.attacker.index()]);
        self.whole = Some(state);
    }
}
