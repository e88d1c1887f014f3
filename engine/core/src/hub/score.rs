//! Who has dealt what in one instance. Each member has a copy, from which the next hub goes on.

use crate::ids::ClaimNumber;
use crate::state::Tally;
use crate::wire::ScoreCopy;
use crate::{ClaimId, MAX_SEATS, Seat};

#[derive(Default)]
pub(super) struct Score {
    damage: Tally,
    /// By seat, the last claim that `damage` is known to include. Members say their claims again on each new link.
    counted: [Option<ClaimNumber>; MAX_SEATS],
}

impl Score {
    pub(super) fn starting_from(damage: Tally) -> Self {
        Self { damage, ..Self::default() }
    }

    pub(super) fn damage(&self) -> Tally {
        self.damage
    }

    /// False if an earlier hub has counted it.
    pub(super) fn count(&mut self, claim: ClaimId, damage: u32) -> bool {
        let seat = claim.attacker.index();
        if self.counted[seat].is_some_and(|last| last.covers(claim.number)) {
            return false;
        }
        self.counted[seat] = Some(claim.number);
        self.damage[seat] = self.damage[seat].saturating_add(damage.into());
        true
    }

    /// A member knows exactly how far their own hits were counted. For the others, their word stands until there is better.
    pub(super) fn take_copy(&mut self, from: Seat, copy: ScoreCopy) {
        for seat in Seat::all().map(Seat::index) {
            if self.counted[seat].is_none() {
                self.damage[seat] = self.damage[seat].max(copy.damage[seat]);
            }
        }
        let seat = from.index();
        if let Some(theirs) = copy.counted
            && self.counted[seat].is_none_or(|ours| theirs.covers(ours))
        {
            self.damage[seat] = copy.damage[seat];
            self.counted[seat] = Some(theirs);
        }
    }
}
