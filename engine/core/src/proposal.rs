//! A proposal, and the rule that decides it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::ids::Seats;
use crate::seam::{Fee, Location, Terms};
use crate::{MAX_SEATS, Seat};

/// A proposal is open for this long.
pub(crate) const PROPOSAL_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub(crate) serial: u32,
    pub location: Location,
    pub terms: Terms,
    pub by: Seat,
    /// By seat.
    pub answers: [Option<bool>; MAX_SEATS],
    /// It is agreed on, and waits for the proposer to set this aside.
    pub fee: Option<Fee>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Open,
    Agreed,
    /// Because of what this player did, in words.
    Cancelled(Seat, &'static str),
}

impl Proposal {
    /// It needs the leader's yes, and a proposer who still wants it. Then it waits for the rest until it is `late`.
    pub(crate) fn verdict(&self, present: Seats, leader: Seat, late: bool) -> Verdict {
        let answer = |seat: Seat| self.answers[seat.index()];
        let all_answered = Seat::all().all(|seat| !present.has(seat) || answer(seat).is_some());
        match (answer(self.by), answer(leader)) {
            _ if !present.has(self.by) => Verdict::Cancelled(self.by, "is gone"),
            (_, Some(false)) => Verdict::Cancelled(leader, "said no"),
            (None | Some(false), _) => Verdict::Cancelled(self.by, "took it back"),
            (_, None) if late => Verdict::Cancelled(leader, "did not answer"),
            (_, Some(true)) if late || all_answered => Verdict::Agreed,
            _ => Verdict::Open,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn seat() -> impl Strategy<Value = Seat> {
        (0..MAX_SEATS as u8).prop_map(|index| index.try_into().unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn the_rule(answers: [Option<bool>; MAX_SEATS], here: [bool; MAX_SEATS], by in seat(), leader in seat(), other in seat(), late: bool) {
            let present: Seats = Seat::all().filter(|&seat| here[seat.index()] || seat == leader).collect();
            let proposal = Proposal { serial: 1, location: Location::default(), terms: Terms::default(), by, answers, fee: None };
            let (verdict, said_yes) = (proposal.verdict(present, leader, late), |seat: Seat| answers[seat.index()] == Some(true));
            let is_backed = said_yes(leader) && said_yes(by) && present.has(by);
            let someone_is_silent = Seat::all().any(|seat| present.has(seat) && answers[seat.index()].is_none());

            prop_assert_eq!(verdict == Verdict::Agreed, is_backed && (late || !someone_is_silent));
            prop_assert!(verdict != Verdict::Open || (!late && someone_is_silent), "every wait ends");
            prop_assert!(verdict != Verdict::Open || answers[leader.index()] != Some(false), "the leader's no is at once");
            if other != leader && other != by && answers[other.index()].is_some() {
                let mut changed = proposal;
                changed.answers[other.index()] = Some(!said_yes(other));
                prop_assert_eq!(changed.verdict(present, leader, late), verdict, "nobody else has a veto");
            }
        }
    }
}
