//! What a run has met with, to show that it tested what it is for.

use coop_party::HandOvers;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub hand_overs: u64,
    pub hand_overs_with_claims: u64,
    /// A guest's process started a hub.
    pub successions: u64,
    /// A process gave up its hub for another's.
    pub merges: u64,
    pub paid_runs: u64,
    /// A founder stored an editor's.
    pub layouts: u64,
    /// A ban, a lock, a new code or the lifting of one was confirmed.
    pub decisions: u64,
    /// Someone called at the door, to see whether those hold.
    pub knocks: u64,
    /// A backup was restored.
    pub restores: u64,
}

impl From<HandOvers> for Tally {
    fn from(HandOvers { all, with_claims }: HandOvers) -> Self {
        Self { hand_overs: all, hand_overs_with_claims: with_claims, ..Self::default() }
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, it| Self {
            hand_overs: sum.hand_overs + it.hand_overs,
            hand_overs_with_claims: sum.hand_overs_with_claims + it.hand_overs_with_claims,
            successions: sum.successions + it.successions,
            merges: sum.merges + it.merges,
            paid_runs: sum.paid_runs + it.paid_runs,
            layouts: sum.layouts + it.layouts,
            decisions: sum.decisions + it.decisions,
            knocks: sum.knocks + it.knocks,
            restores: sum.restores + it.restores,
        })
    }
}
