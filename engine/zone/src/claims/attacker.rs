//! The attacker's side of a claim: numbering it, and remembering it.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::{ActorId, BootId, ClaimNumber, ParticipantId, Time};

use crate::seam::{Claim, ClaimId, Hit};

/// While this many are unsettled, a mirror's further hits are not claimed.
const MAX_UNSETTLED: usize = 1024;
/// This many are remembered even if they are settled, as a new host may go on from an older tick.
const REMEMBERED: usize = 256;
/// None is remembered for longer. A repeat is known by the last number under its attacker's id, and after a minute's
/// absence another player may have had that id.
const LONGEST_MEMORY: Duration = Duration::from_secs(50);

/// Numbers the claims of one start of one game. It outlives each load, so that a reload repeats no number.
pub struct ClaimCounter(ClaimNumber);

impl ClaimCounter {
    pub fn new(boot: BootId) -> Self {
        Self(ClaimNumber { boot, count: 0 })
    }
}

/// One participant's own claims in one zone.
#[derive(Default)]
pub(crate) struct Attacker {
    /// In the order of their numbers, each with when it was made.
    claims: VecDeque<(Time, Claim)>,
    /// As the owner's newest state has it.
    settled: ClaimNumber,
}

impl Attacker {
    pub(crate) fn claim(&mut self, now: Time, counter: &mut ClaimCounter, me: ParticipantId, hit: Hit) -> Claim {
        counter.0.count += 1;
        let claim = Claim { id: ClaimId { attacker: me, number: counter.0 }, hit };
        self.claims.push_back((now, claim));
        let forgettable = self.claims.len().saturating_sub(REMEMBERED).min(self.settled_count());
        self.claims.drain(..forgettable);
        claim
    }

    pub(crate) fn forget_old(&mut self, now: Time) {
        let old = self.claims.partition_point(|&(made, _)| now - made > LONGEST_MEMORY);
        self.claims.drain(..old);
    }

    pub(crate) fn note_settled(&mut self, settled: ClaimNumber) {
        self.settled = settled;
    }

    pub(crate) fn is_saturated(&self) -> bool {
        self.claims.len() - self.settled_count() >= MAX_UNSETTLED
    }

    /// All that are remembered, to be said again.
    pub(crate) fn claims(&self) -> impl Iterator<Item = Claim> {
        self.claims.iter().map(|&(_, claim)| claim)
    }

    /// Those that the owner's HP does not include yet.
    pub(crate) fn unsettled(&self) -> impl Iterator<Item = &Claim> + Clone {
        self.claims.range(self.settled_count()..).map(|(_, claim)| claim)
    }

    fn settled_count(&self) -> usize {
        self.claims.partition_point(|(_, claim)| self.settled.covers(claim.id.number))
    }
}

/// What is left of `hp` once those of `claims` that are on `enemy` have been applied.
pub(crate) fn hp_after<'a>(hp: u32, enemy: ActorId, claims: impl Iterator<Item = &'a Claim>) -> u32 {
    claims.filter(|claim| claim.hit.enemy == enemy).fold(hp, |hp, claim| hp.saturating_sub(claim.hit.damage))
}
